#include "program/textures/texture_view.hpp"

#include "core/mips.hpp"

namespace touchstone::program {

TextureView::TextureView(const TextureRef& texture, const TargetWords& targets)
    : format(texture->format()), shape(texture->shape()), samples(texture->samples()) {
  const auto words_of = [&](const TextureRef& part, int level) {
    return part->is_target() ? targets(part, level) : part->words(level).data();
  };
  Size size = texture->size();
  levels.reserve(texture->level_count());
  planes.reserve(texture->level_count());
  for (int level = 0; level < texture->level_count(); ++level, size = halved(size)) {
    Level& added = levels.emplace_back(Level{size, 1, static_cast<int>(planes.size())});
    if (texture->kind() == TextureKind::stack) {
      added.layers = static_cast<int>(texture->parts()[level].size());
      for (const TextureRef& part : texture->parts()[level]) planes.push_back(words_of(part, 0));
    } else {
      planes.push_back(words_of(texture, level));
      while (static_cast<int>(planes.size()) < samples) {
        planes.push_back(planes.back() + size.area() * texel_words(format));
      }
    }
  }
}

}  // namespace touchstone::program
