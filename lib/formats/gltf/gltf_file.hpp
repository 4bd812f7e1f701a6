// An open glTF file: its document, and the bytes of its buffers and images, read when first needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

#include "formats/gltf/gltf_json.hpp"
#include "formats/models/model_budget.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone::gltf {

using Bytes = Buffer<std::uint8_t>;

class File {
  // These come first, as the sections are made from them.
  ModelBudget& budget_;
  std::optional<Bytes> binary_chunk_;
  JsonDocument json_;

 public:
  /// Reads a .gltf or a .glb, whichever its content is. Throws Error unless it is of version 2.
  File(const std::filesystem::path& path, const Limits& limits, ModelBudget& budget);

  const Field root = json_.root();
  const Section accessors{root, "accessors"};
  const Section animations{root, "animations"};
  const Section materials{root, "materials"};
  const Section meshes{root, "meshes"};
  const Section nodes{root, "nodes"};
  const Section samplers{root, "samplers"};
  const Section scenes{root, "scenes"};
  const Section skins{root, "skins"};
  const Section textures{root, "textures"};
  const Section views{root, "bufferViews"};

  /// The bytes of a buffer view, decompressed if need be.
  const Bytes& view(const Field& reference);
  /// An image's file or bytes, not yet decoded.
  const PictureFile& image(const Field& reference);

 private:
  JsonDocument read_document(const std::filesystem::path& path, const Limits& limits);
  [[nodiscard]] bool has_bytes(const Field& buffer) const;
  Bytes read_buffer(const Field& buffer);
  Bytes bytes_in_buffer(const Field& range);
  PictureFile read_image(const Field& image);

  const Section buffers_{root, "buffers"};
  const Section images_{root, "images"};
  std::map<std::filesystem::path, Bytes> read_files_;  ///< By their canonical paths.
  std::map<std::size_t, Bytes> read_buffers_;
  std::map<std::size_t, Bytes> read_views_;
  std::map<std::size_t, PictureFile> read_images_;
};

/// The entry `key` of `cache`, which `make` returns the first time.
template <typename Cache, typename Make>
typename Cache::mapped_type& cached(Cache& cache, const typename Cache::key_type& key, Make make) {
  const auto found = cache.find(key);
  return found != cache.end() ? found->second : cache.emplace(key, make()).first->second;
}

}  // namespace touchstone::gltf
