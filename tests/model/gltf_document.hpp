// Writes a glTF file for a test, entry by entry.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/model_files.hpp"

namespace touchstone {

class GltfDocument : public ModelFiles {
 protected:
  /// Each of these returns the index of what it adds.
  std::size_t add(const std::string& section, std::string entry) {
    sections_[section].push_back(std::move(entry));
    return sections_[section].size() - 1;
  }

  /// The members that say where `bytes` are in the buffer.
  std::string store(std::span<const std::uint8_t> bytes) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    binary_ += as_text(bytes);
    return fmt::format(R"("buffer": 0, "byteOffset": {}, "byteLength": {})",
                       binary_.size() - bytes.size(), bytes.size());
  }

  std::size_t floats(int components, const std::vector<float>& numbers) {
    const std::string type = components == 1    ? "SCALAR"
                             : components == 16 ? "MAT4"
                                                : fmt::format("VEC{}", components);
    return add(
        "accessors",
        fmt::format(R"({{"bufferView": {}, "componentType": 5126, "count": {}, "type": "{}"}})",
                    add("bufferViews", "{" + store(bytes_of(numbers)) + "}"),
                    numbers.size() / components, type));
  }

  /// The first members of a primitive: a square that faces +z, with coordinates from 0 to 1.
  std::string square(float x = 0, float z = 0, float half = 1) {
    const float left = x - half;
    const float right = x + half;
    return fmt::format(R"("mode": 5, "attributes": {{"POSITION": {}, "TEXCOORD_0": {}}})",
                       floats(3, {left, -half, z, right, -half, z, left, half, z, right, half, z}),
                       floats(2, {0, 1, 1, 1, 0, 0, 1, 0}));
  }

  std::filesystem::path save() {
    write("model.bin", binary_);
    std::string text = R"({"asset": {"version": "2.0"})";
    for (auto [key, entries] : sections_) {
      if (key == "buffers") {
        entries[0] = fmt::format(R"({{"uri": "model.bin", "byteLength": {}}})", binary_.size());
      }
      text += fmt::format(R"(, "{}": [{}])", key, fmt::join(entries, ", "));
    }
    return write("model.gltf", text + "}");
  }

  std::map<std::string, std::vector<std::string>> sections_{{"buffers", {""}}};
  std::string binary_;
};

}  // namespace touchstone
