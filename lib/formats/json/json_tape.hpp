// Parsed JSON as one flat array, which costs no allocation for each value.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/field.hpp"
#include "touchstone/document.hpp"

namespace touchstone {

/// Values stand in the file's order. A container is followed by what it holds; in an object, that
/// is a string for each key and then the key's value.
struct JsonTape {
  /// A part of `strings`.
  struct TextRange {
    std::uint32_t offset;
    std::uint32_t length;
  };

  struct Node {
    Field::Kind kind;
    std::uint32_t next;  ///< The index after this value and all that it holds.
    union {
      double number;  ///< Also 0 or 1 for a boolean.
      TextRange text;
      std::uint32_t count;  ///< Of elements or members.
    };
  };

  std::filesystem::path file{};
  Limits limits{};
  std::vector<Node> nodes{};
  std::string strings{};
  const Document* held = nullptr;  ///< What it was parsed from, if that is in memory.

  [[nodiscard]] std::string_view text(std::uint32_t index) const {
    return {strings.data() + nodes[index].text.offset, nodes[index].text.length};
  }

  /// The path of the value at `index`, which may be in a container that is still open.
  [[nodiscard]] std::string path(std::uint32_t index) const;
  /// "FILE: PATH: ", or "FILE: " for the root.
  [[nodiscard]] std::string place(std::uint32_t index) const;
};

}  // namespace touchstone
