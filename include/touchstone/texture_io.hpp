// Loading textures and their maps, from any format that image_io.hpp reads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/export.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

/// A picture's file, on disk or in memory.
struct PictureFile {
  std::filesystem::path path{};  ///< With `bytes`, only the name that messages use.
  std::optional<Buffer<std::uint8_t>> bytes{};
};

/// A picture, and the maps that the enhanced look reads beside it. Any of them may be absent.
struct TextureFiles {
  std::optional<PictureFile> color{};
  /// For `color`. By default the file's own chain if it has one, else Mips::box.
  std::optional<Mips> mips{};

  std::optional<PictureFile> normal{};  ///< Green is up.
  std::optional<PictureFile> emissive{};
  /// Occlusion, roughness and metalness, in red, green and blue.
  std::optional<PictureFile> orm{};
  /// Without `orm`: roughness and metalness in green and blue, as glTF has them.
  std::optional<PictureFile> metal_roughness{};
  /// Without the above, the red channels of these; 255, 255 and 0 for those that are absent.
  std::optional<PictureFile> occlusion{};
  std::optional<PictureFile> roughness{};
  std::optional<PictureFile> metallic{};

  /// Drops a map that is not of the picture's size, or has fewer levels: one that was found by its
  /// name alone may have been made for another picture.
  bool maps_must_fit = false;
};

struct TextureSet {
  TextureRef color{};
  TextureRef normal{};    ///< Its blocks() hold x and y, as RG16 or BC5.
  TextureRef material{};  ///< Occlusion, roughness, metalness, and the normals' mean length.
  TextureRef emissive{};
  std::vector<std::string> warnings{};  ///< Maps that were dropped; a cache that was not written.
};

struct TextureOptions {
  Limits limits{};  ///< `texel_bytes` holds for a batch as a whole.
  int threads = 0;  ///< 0 means all cores. The result does not depend on it.
  /// The finest levels are dropped until neither side is longer than this.
  int size_limit = max_side;
  /// Compresses normal maps to BC5 and the rest to BC7, which loses a little.
  bool compress = false;
  /// Where compressed textures are kept between runs. By default `touchstone` in the user's cache
  /// folder; an empty path keeps nothing.
  std::optional<std::filesystem::path> cache_folder{};
  /// Called with each file before it is read, on the caller's thread. It may throw to refuse it.
  std::function<void(const std::filesystem::path&)> on_picture_file{};
  /// Called with the bytes that a batch will take, once its headers are read. It may throw to
  /// refuse it, or return false to have nothing decoded: each texture is then one white texel.
  std::function<bool(std::uint64_t texel_bytes)> admit{};
};

/// Finds the picture `name` and its maps, `name_normal`, `name_orm` and so on, each as `.ktx2`,
/// `.dds` or `.png`, in that order. If `name` is itself a file, that is the picture, and its maps
/// may have its extension too. Throws Error if there is no picture.
TOUCHSTONE_API TextureFiles find_texture_files(const std::filesystem::path& name);

/// Loads a batch in parallel, giving a set for each entry. Throws Error, naming the file, for the
/// first that is unreadable or past a limit.
TOUCHSTONE_API std::vector<TextureSet> load_textures(std::span<const TextureFiles> batch,
                                                     const TextureOptions& options = {});

/// One picture, without maps; `mips` is as in TextureFiles.
TOUCHSTONE_API TextureRef load_texture(const std::filesystem::path& path,
                                       std::optional<Mips> mips = std::nullopt,
                                       const TextureOptions& options = {});

}  // namespace touchstone
