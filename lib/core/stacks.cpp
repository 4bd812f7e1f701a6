#include "touchstone/stacks.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/mips.hpp"

namespace touchstone {

TextureRef stack_layers(TextureShape shape, const std::vector<TextureRef>& layers) {
  TextureRef first_level = Texture::stack(shape, {layers});
  int levels = shape == TextureShape::volume ? 1 : full_level_count(first_level->size());
  for (const TextureRef& layer : layers) {
    levels = std::min(levels, layer->is_target() ? 1 : layer->level_count());
  }
  TextureParts parts{layers};
  Size size = first_level->size();
  for (int level = 1; level < levels; ++level) {
    size = halved(size);
    std::vector<TextureRef>& smaller = parts.emplace_back();
    std::unordered_map<TextureRef, TextureRef> made;
    for (const TextureRef& layer : layers) {
      TextureRef& part = made[layer];
      if (!part)
        part = Texture::from_texels({{layer->format(), size, {layer, layer->words(level)}}});
      smaller.push_back(part);
    }
  }
  return Texture::stack(shape, std::move(parts));
}

}  // namespace touchstone
