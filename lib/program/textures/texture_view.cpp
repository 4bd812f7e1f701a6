#include "program/textures/texture_view.hpp"

#include <algorithm>

#include "core/mips.hpp"

namespace touchstone::program {

TextureView::TextureView(const TextureRef& texture, const TargetWords& parts)
    : format(texture->format()), shape(texture->shape()), samples(texture->samples()) {
  const auto words_of = [&](const TextureRef& part, int level) {
    const Word* const given = parts(part, level);
    return given != nullptr ? given : part->words(level).data();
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

Filter effective_filter(const TextureView& texture, const Sampling& sampling) {
  Filter filter = sampling.filter;
  if (texture.levels.size() == 1) filter.mip = MipFilter::none;
  if (!is_integer(texture.format)) return filter;
  filter.minify = filter.magnify = TexelFilter::nearest;
  if (filter.mip == MipFilter::linear) filter.mip = MipFilter::nearest;
  return filter;
}

FourWords border_channels(TexelFormat format, const Sampling& sampling) {
  std::array<double, 4> border{};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const float given = sampling.border[channel];
    border[channel] =
        is_float(format) || is_integer(format) ? given : std::clamp(given, 0.0F, 1.0F);
  }
  if (!is_color(format)) border = {border[0], 0, 0, 1};
  if (format == TexelFormat::rgb565 || format == TexelFormat::rg11b10f) border[3] = 1;
  return to_channels(format, border);
}

}  // namespace touchstone::program
