// The pictures on the GPU, and the stacks of nothing else. Pictures of one shape share arrays, so
// that their draws can be joined.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "touchstone/texture.hpp"
#include "vulkan/driver/command_list.hpp"
#include "vulkan/driver/resources.hpp"

namespace touchstone::vulkan {

/// Where a texture lies, until the store next changes.
struct TexturePlace {
  GpuImage* image = nullptr;
  int layer = -1;
};

/// Gives the place of any texture. Null has none.
using TextureFinder = std::function<TexturePlace(const TextureRef&)>;

/// Of an image that holds just that picture or stack.
ImageShape texture_shape(const Texture& texture, VkFormat format);

class TextureStore {
 public:
  explicit TextureStore(Gpu& gpu) : gpu_(gpu), commands_(gpu) {}

  /// Frees the layers of textures that have been destroyed, and uploads those of `textures` that
  /// are new, and have no target in them. Returns the GPU's milliseconds.
  double update(std::span<const TextureRef> textures);

  [[nodiscard]] std::optional<TexturePlace> find(const TextureRef& texture) const;
  [[nodiscard]] std::size_t texture_count() const { return entries_.size(); }
  [[nodiscard]] std::size_t array_count() const { return arrays_.size(); }

 private:
  struct Array {
    ImageShape layer_shape{};  ///< Of one texture, which may be a stack.
    bool is_shared = false;
    int used = 0;  ///< Layers that have been handed out, the freed ones included.
    std::vector<int> freed{};
    std::unique_ptr<GpuImage> image{};
  };

  struct Entry {
    std::weak_ptr<const Texture> texture{};
    Array* array = nullptr;
    int layer = 0;
  };

  void free_destroyed();
  Entry reserve(const TextureRef& texture);
  /// Returns the image that the array has outgrown, which commands still read.
  std::unique_ptr<GpuImage> make_room(Array& array);
  double upload(std::span<const Texture* const> textures);

  Gpu& gpu_;
  CommandList commands_;
  std::list<Array> arrays_;
  std::unordered_map<const Texture*, Entry> entries_;
};

}  // namespace touchstone::vulkan
