// --ignore and --ignore-mask, for every command that compares pictures.
#pragma once

#include <filesystem>
#include <vector>

#include "jobs/arguments.hpp"
#include "touchstone/ignore.hpp"

namespace touchstone {

struct IgnoreArguments {
  std::vector<Rect> rects{};
  std::vector<std::filesystem::path> masks{};
  std::vector<IgnoreMask> held_masks{};  ///< Those that a caller has in memory.

  void declare(Arguments& arguments);
  /// Throws Error if a mask cannot be read, or if writing `output` would replace one.
  [[nodiscard]] IgnoredRegions load(const OutputFile& output = {}) const;
};

}  // namespace touchstone
