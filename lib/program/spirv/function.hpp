// A function's blocks, in an order in which one sweep with masks can run them.
#pragma once

#include "program/spirv/module.hpp"

namespace touchstone::program::spirv {

struct Block {
  Id label = 0;
  std::span<const Instruction> body;  ///< After the label, up to and with its branch.
  std::optional<Id> loop_merge;       ///< Where lanes go on, if the block heads a loop.
};

struct Function {
  Function(const Module& module, Id id);

  [[nodiscard]] std::size_t position_of(Id label) const;

  const Type* result = nullptr;
  std::vector<Id> parameters;
  /// Those that can be reached. A branch goes to a later block, or back to its loop's header, and
  /// the blocks of an `if`, a `switch` or a loop lie together before its merge block.
  std::vector<Block> blocks;
  /// The results that another block may use, and their sizes. Lanes reach that block by different
  /// ways and on different turns, so these are kept like variables.
  std::map<Id, std::uint32_t> kept;
  std::map<Id, std::uint32_t> phis;  ///< And their sizes.

 private:
  void order(const std::map<Id, Block>& all, Id first);
  void find_kept(const Module& module);

  std::map<Id, std::size_t> positions_;
};

}  // namespace touchstone::program::spirv
