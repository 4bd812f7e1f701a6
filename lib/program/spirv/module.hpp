// A SPIR-V module, cut into instructions and indexed. Nothing in it is trusted: each look at it is
// checked, and throws Error.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "program/interface.hpp"

namespace touchstone::program::spirv {

using Id = Word;

/// Throws Error: the module breaks SPIR-V's rules.
[[noreturn]] void damaged(std::string_view expected, std::string_view found);
/// Throws Error, naming what we lack.
[[noreturn]] void unsupported(std::string_view what);
/// Such as "Capability Float64" for ("Capability", 10), and "OpNop" for ("Op", 0).
std::string name_of(std::string_view kind, Word value);

struct Instruction {
  std::span<const Word> words;  ///< The first holds the opcode.
  std::uint32_t place = 0;      ///< Of that word in the module.
  std::uint32_t line = 0;       ///< In the source; 0 if the module does not say.

  [[nodiscard]] Word opcode() const { return words[0] & 0xffff; }
  [[nodiscard]] std::size_t size() const { return words.size(); }
  Word operator[](std::size_t index) const;
  /// The string that starts at the word `index`.
  [[nodiscard]] std::string text(std::size_t index) const;
  /// Its result's id, if it has one and a type, which is then word 1.
  [[nodiscard]] std::optional<Id> typed_result() const;
  /// Throws Error with its line or place before `message`.
  [[noreturn]] void blame(std::string_view message) const;
};

struct Type {
  enum class Kind : std::uint8_t {
    nothing,
    scalar,
    vector,
    matrix,
    array,
    structure,
    handle,
    pointer
  };

  Id id = 0;
  Kind kind = Kind::nothing;
  Scalar scalar = Scalar::real;  ///< Also of a vector's or a matrix's elements.
  std::uint32_t count = 0;       ///< Of its parts: components, columns, elements or members.
  std::uint32_t scalars = 0;     ///< When flattened. A handle has two: its texture and its sampler.
  std::uint32_t depth = 0;
  const Type* element = nullptr;  ///< Or what a pointer points to.
  std::vector<const Type*> members{};
  std::vector<std::uint32_t> starts{};  ///< Of the members, when flattened.
  Resource resource{};                  ///< What a handle's type says of it.

  [[nodiscard]] const Type& part(Word index) const;
  [[nodiscard]] std::uint32_t start_of(Word index) const;
};

/// In place of a member's number, for the thing itself.
inline constexpr Word whole = ~0U;

class Module {
 public:
  explicit Module(std::span<const std::uint8_t> bytes);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] const Type& type(Id id) const;
  /// Its first literal, or 0 if it has none.
  [[nodiscard]] std::optional<Word> decoration(Id id, Word which, Word member = whole) const;
  [[nodiscard]] std::string name(Id id, Word member = whole) const;
  /// From OpFunction to just before OpFunctionEnd, without lines and debug information.
  [[nodiscard]] std::span<const Instruction> function(Id id) const;

  std::vector<Instruction> entry_points;
  std::vector<Instruction> execution_modes;
  std::vector<Instruction> globals;  ///< Constants and variables, in order.
  bool has_clip_distances = false;

 private:
  void add(const Instruction& instruction);
  void add_declaration(const Instruction& instruction);
  void add_type(const Instruction& instruction);
  [[nodiscard]] Type composite_type(const Instruction& instruction) const;
  [[nodiscard]] Type handle_type(const Instruction& instruction) const;

  std::vector<Word> words_;
  std::unordered_map<Id, Type> types_;
  std::map<Id, Word> integers_;  ///< The constants that may be an array's length.
  std::map<std::tuple<Id, Word, Word>, Word> decorations_;
  std::map<std::pair<Id, Word>, std::string> names_;
  std::map<Id, std::vector<Instruction>> functions_;
  std::vector<Instruction>* open_function_ = nullptr;
  std::unordered_set<Id> ignored_sets_;
};

}  // namespace touchstone::program::spirv
