// Targets: their starting values, their mips, and resolving their samples.
#include "specification/targets.hpp"

#include "program/textures/texel_value.hpp"
#include "specification/shades.hpp"

namespace touchstone::specification {
namespace {

Image halved(const Image& above) {
  Image level({std::max(above.width() / 2, 1), std::max(above.height() / 2, 1)});
  const auto at = [&](int x, int y) {
    return bytes(above.at(std::min(x, above.width() - 1), std::min(y, above.height() - 1)));
  };
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      level.at(x, y) = from_bytes(each_channel([&](int i) {
        const int upper = at(2 * x, 2 * y)[i] + at(2 * x + 1, 2 * y)[i];
        const int lower = at(2 * x, 2 * y + 1)[i] + at(2 * x + 1, 2 * y + 1)[i];
        return (upper + lower + 2) / 4;
      }));
    }
  }
  return level;
}

template <typename Value>
BasicImage<Value> resolved_image(const Plane& plane) {
  BasicImage<Value> image(plane.size);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Word word = plane.resolved(x, y)[0];
      if constexpr (sizeof(Value) == 1) {
        image.at(x, y) = static_cast<Value>(word);
      } else {
        image.at(x, y) = std::bit_cast<Value>(word);
      }
    }
  }
  return image;
}

}  // namespace

Plane::Plane(TexelFormat given_format, Size given_size, int given_samples)
    : format(given_format), size(given_size), samples(given_samples) {
  const Word one = is_integer(format) ? 1 : bits(1);
  const Texel black = program::encode_texel(format, {0, 0, 0, one});
  for (std::size_t i = 0; i < size.area() * samples; ++i) {
    words.insert(words.end(), black.begin(), black.begin() + texel_words(format));
  }
}

Texel Plane::at(int x, int y, int sample) const {
  Texel texel{};
  const std::size_t count = texel_words(format);
  std::copy_n(&words[((sample * size.height + y) * size.width + x) * count], count, texel.begin());
  return texel;
}

void Plane::set(int x, int y, int sample, const Texel& texel) {
  const std::size_t count = texel_words(format);
  std::copy_n(texel.begin(), count, &words[((sample * size.height + y) * size.width + x) * count]);
}

Texel Plane::resolved(int x, int y) const {
  bool are_equal = true;
  for (int sample = 1; sample < samples; ++sample) are_equal &= at(x, y, sample) == at(x, y, 0);
  if (are_equal || !is_color(format) || is_integer(format)) return at(x, y, 0);
  Texel sum{};
  for (int sample = 0; sample < samples; ++sample) {
    const Texel channels = program::decode_texel(format, at(x, y, sample));
    for (int i = 0; i < 4; ++i) {
      sum[i] = bits(real(sum[i]) + real(channels[i]) * (1 / static_cast<float>(samples)));
    }
  }
  return program::encode_texel(format, sum);
}

Contents::Contents(const Texture& texture)
    : values(texture.format(), texture.size(), texture.samples()),
      stencil(TexelFormat::stencil8, texture.size(), texture.samples()) {
  if (!texture.is_target()) {
    values.words.assign(texture.words(0).begin(), texture.words(0).end());
    if (texture.format() == TexelFormat::stencil8) stencil = values;
  } else if (is_8_bit(texture.format()) && texture.samples() == 1) {
    levels.resize(texture.level_count());
    update_levels();
  }
}

void Contents::update_levels() {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = i == 0 ? resolved_image<Rgba8>(values) : halved(levels[i - 1]);
  }
}

TargetContents Contents::read() const {
  if (is_8_bit(values.format)) return {.color = resolved_image<Rgba8>(values)};
  if (!is_color(values.format)) {
    return {.depth = resolved_image<float>(values),
            .stencil = resolved_image<std::uint8_t>(stencil)};
  }
  Plane one(values.format, values.size, 1);
  for (int y = 0; y < one.size.height; ++y) {
    for (int x = 0; x < one.size.width; ++x) one.set(x, y, 0, values.resolved(x, y));
  }
  return {.texels = {one.format, one.size, one.words}};
}

}  // namespace touchstone::specification
