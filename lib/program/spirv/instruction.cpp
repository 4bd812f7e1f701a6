// Reading one instruction, and the wording of the reader's errors.
#include <fmt/core.h>

#include <spirv/unified1/spirv.hpp>

#include "program/limits.hpp"
#include "program/spirv/module.hpp"
#include "touchstone/error.hpp"

namespace touchstone::program::spirv {

void damaged(std::string_view expected, std::string_view found) {
  throw Error(fmt::format("damaged SPIR-V: expected {}, found {}", expected, found));
}

void unsupported(std::string_view what) { throw Error(fmt::format("{} is not supported", what)); }

std::string name_of(std::string_view kind, Word value) {
  constexpr std::string_view names = ","
#include "spirv_names.inc"
      ;
  const std::string ending = fmt::format(" = {},", value);
  for (auto end = names.find(ending); end != names.npos; end = names.find(ending, end + 1)) {
    const std::size_t start = names.rfind(',', end) + 1;
    const std::string_view name = names.substr(start, end - start);
    if (!name.starts_with(kind)) continue;
    return kind == "Op" ? std::string(name) : fmt::format("{} {}", kind, name.substr(kind.size()));
  }
  return fmt::format("{} {}", kind, value);
}

Word Instruction::operator[](std::size_t index) const {
  if (index >= size()) {
    damaged(fmt::format("at least {} words in {}", index + 1, name_of("Op", opcode())),
            std::to_string(size()));
  }
  return words[index];
}

std::string Instruction::text(std::size_t index) const {
  for (std::string text;;) {
    const auto letter = static_cast<char>((*this)[index + text.size() / 4] >> text.size() % 4 * 8);
    if (letter == 0) return text;
    text += letter;
    limits::name_bytes.check(text.size());
  }
}

std::optional<Id> Instruction::typed_result() const {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(static_cast<spv::Op>(opcode()), &has_result, &has_type);
  return has_result && has_type && size() > 2 ? std::optional(words[2]) : std::nullopt;
}

void Instruction::blame(std::string_view message) const {
  throw Error(
      fmt::format("{} {}: {}", line != 0 ? "line" : "word", line != 0 ? line : place, message));
}

}  // namespace touchstone::program::spirv
