// An open glTF file: its parsed document, and the bytes of its buffers and images.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/field.hpp"
#include "formats/models/model_budget.hpp"
#include "formats/models/tinygltf.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

/// Throws Error unless `index` is that of one of the `count` entries of `section`.
void check_gltf_index(std::string_view section, int index, std::size_t count);

template <typename Entry>
const Entry& gltf_entry(const std::vector<Entry>& entries, std::string_view section, int index) {
  check_gltf_index(section, index, entries.size());
  return entries[index];
}

/// Rethrows `error` as from `section[index]`.
[[noreturn]] void rethrow_from(const Error& error, std::string_view section, std::size_t index);

/// Returns `action()`, and gives its errors the place `section[index]`.
template <typename Action>
auto at_entry(std::string_view section, std::size_t index, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    rethrow_from(error, section, index);
  }
}

/// The member `key` of `object`; null if it has none, or is no object.
const tinygltf::Value& gltf_member(const tinygltf::Value& object, const char* key);
/// Null if there is no such extension.
const tinygltf::Value& gltf_extension(const tinygltf::ExtensionMap& extensions, const char* name);
/// The number `key` of `object`, or `absent`.
double gltf_number(const tinygltf::Value& object, const char* key, double absent);
/// The same for a list, whose length tidy_gltf has checked.
std::vector<double> gltf_numbers(const tinygltf::Value& object, const char* key,
                                 std::vector<double> absent);

class GltfFile {
 public:
  /// Reads a .gltf or a .glb, whichever its content is, and its buffers.
  GltfFile(const std::filesystem::path& path, const Limits& limits, ModelBudget& budget);

  [[nodiscard]] const tinygltf::Model& document() const { return document_; }
  /// The bytes of a buffer view, which have been checked to lie in their buffer.
  [[nodiscard]] Buffer<std::uint8_t> view(int index) const;
  /// An image's file or bytes, not yet decoded.
  const PictureFile& image(int index);

 private:
  [[nodiscard]] Buffer<std::uint8_t> read_buffer(const Field& buffer,
                                                 const std::optional<Buffer<std::uint8_t>>& binary,
                                                 ModelBudget& budget);
  [[nodiscard]] PictureFile read_image(const Field& image) const;

  JsonDocument json_;
  tinygltf::Model document_;
  std::vector<Buffer<std::uint8_t>> buffers_;
  std::map<std::filesystem::path, Buffer<std::uint8_t>> files_;  ///< By their canonical paths.
  std::vector<Field> image_fields_;
  std::map<int, PictureFile> images_;
};

}  // namespace touchstone
