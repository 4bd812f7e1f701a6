#include "touchstone/texture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone {
namespace {

void check_blocks(const BlockChain& blocks, std::span<const Image> levels) {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::size_t expected = level_bytes(blocks.format, levels[i].size());
    const std::size_t found = i < blocks.levels.size() ? blocks.levels[i].size() : 0;
    if (found != expected) {
      throw Error(fmt::format("texture level {}: expected {} bytes of blocks, found {}", i,
                              expected, found));
    }
  }
}

template <typename Level, typename SizeOf>
void check_chain(const std::vector<Level>& levels, SizeOf size_of) {
  if (levels.empty()) throw Error("texture: expected at least one level, found none");
  check_size("texture size", size_of(levels.front()));
  for (std::size_t i = 1; i < levels.size(); ++i) {
    if (size_of(levels[i - 1]).area() == 1) {
      throw Error(fmt::format("texture level {}: expected the chain to end at 1x1", i));
    }
    const Size expected = halved(size_of(levels[i - 1]));
    const Size found = size_of(levels[i]);
    if (found != expected) {
      throw Error(fmt::format("texture level {}: expected {}x{}, found {}x{}", i, expected.width,
                              expected.height, found.width, found.height));
    }
  }
}

template <typename Enum>
void check_named(std::string_view key, Enum value) {
  if (static_cast<std::size_t>(value) >= enum_names(value).size()) {
    throw Error(fmt::format("{}: expected one of its named values, found {}", key,
                            static_cast<int>(value)));
  }
}

void check_texels(const Texels& level, std::size_t number, TexelFormat format) {
  const std::size_t expected = level.size.area() * texel_words(format);
  if (level.format != format || level.words.size() != expected) {
    throw Error(fmt::format("texture level {}: expected {} words of {}, found {}{}", number,
                            expected, name_of(format), level.words.size(),
                            level.format == format ? "" : " of another format"));
  }
  // The bits of floats from 0 to 1 sort as integers do.
  const auto is_depth = [](std::uint32_t bits) {
    return bits <= std::bit_cast<std::uint32_t>(1.0F);
  };
  if (is_color(format) || format == TexelFormat::stencil8) return;
  if (const auto* bad = std::ranges::find_if_not(level.words, is_depth); bad != level.words.end()) {
    throw Error(fmt::format("texture level {}: expected depths from 0 to 1, found {}", number,
                            std::bit_cast<float>(*bad)));
  }
}

void check_first_layers(TextureShape shape, const std::vector<TextureRef>& layers) {
  const std::size_t count = layers.size();
  const auto expect = [&](bool holds, std::string_view expected) {
    if (holds) return;
    throw Error(fmt::format("{} texture: expected {}, found {} of {}x{}", name_of(shape), expected,
                            count, layers[0]->size().width, layers[0]->size().height));
  };
  expect(count <= max_layers, fmt::format("at most {} layers", max_layers));
  if (shape == TextureShape::plane) expect(count == 1, "one layer");
  if (shape == TextureShape::cube) {
    expect(count % 6 == 0 && layers[0]->size().width == layers[0]->size().height,
           "square faces, in sixes");
  }
}

void check_parts(TextureShape shape, const TextureParts& parts) {
  if (parts.empty() || parts[0].empty() || !parts[0][0]) {
    throw Error("stack: expected at least one picture or target, found none");
  }
  check_first_layers(shape, parts[0]);
  const TexelFormat format = parts[0][0]->format();
  Size size = parts[0][0]->size();
  std::size_t count = parts[0].size();
  for (std::size_t level = 0; level < parts.size(); ++level) {
    if (parts[level].size() != count) {
      throw Error(fmt::format("texture level {}: expected {} layers, found {}", level, count,
                              parts[level].size()));
    }
    for (const TextureRef& part : parts[level]) {
      if (part && part->kind() != TextureKind::stack && part->samples() == 1 &&
          part->format() == format && part->size() == size) {
        continue;
      }
      throw Error(fmt::format(
          "texture level {}, layer {}: expected a picture or target of {}x{}, with one sample of "
          "{}",
          level, &part - parts[level].data(), size.width, size.height, name_of(format)));
    }
    const bool is_volume = shape == TextureShape::volume;
    if (size.area() == 1 && (!is_volume || count == 1) && level + 1 < parts.size()) {
      throw Error(fmt::format("texture level {}: expected the chain to end at 1x1", level + 1));
    }
    size = halved(size);
    if (is_volume) count = std::max<std::size_t>(count / 2, 1);
  }
}

void check_marks(const Texture& texture, const TextureMarks& marks) {
  const std::span<const Image> levels = texture.levels();
  for (std::size_t i = 0; i < marks.errors.size(); ++i) {
    if (i >= levels.size() ||
        (!marks.errors[i].empty() && marks.errors[i].size() != levels[i].size())) {
      throw Error(
          fmt::format("errors[{}]: expected the size of that level of an 8-bit picture", i));
    }
  }
  const int most_bits = texture.is_target() ? 16 : 0;
  if (std::ranges::max(marks.bits) > most_bits) {
    throw Error("bits: expected at most 16 for a target, and 0 for any other texture");
  }
  if (marks.resolve > Resolve::any_mix) throw Error("resolve: expected one of its named values");
}

}  // namespace

Texture::Texture(TextureKind kind, TexelFormat format, Size size, int level_count)
    : kind_(kind), format_(format), size_(size), level_count_(level_count) {}

TextureRef Texture::create(Image picture, Mips mips) {
  return from_levels(mip_chain(std::move(picture), mips));
}

TextureRef Texture::from_levels(std::vector<Image> levels,
                                std::shared_ptr<const BlockChain> blocks) {
  check_chain(levels, [](const Image& level) { return level.size(); });
  if (blocks) check_blocks(*blocks, levels);
  Texture texture(TextureKind::picture, TexelFormat::rgba8, levels.front().size(),
                  static_cast<int>(levels.size()));
  texture.levels_ = std::move(levels);
  texture.blocks_ = std::move(blocks);
  return std::make_shared<const Texture>(std::move(texture));
}

TextureRef Texture::from_texels(std::vector<Texels> levels) {
  check_chain(levels, [](const Texels& level) { return level.size; });
  const TexelFormat format = levels.front().format;
  check_named("format", format);
  for (std::size_t i = 0; i < levels.size(); ++i) check_texels(levels[i], i, format);
  Texture texture(TextureKind::picture, format, levels.front().size,
                  static_cast<int>(levels.size()));
  if (is_8_bit(format)) {
    for (const Texels& level : levels) {
      Image& image = texture.levels_.emplace_back(Image::uninitialized(level.size));
      std::memcpy(image.pixels().data(), level.words.data(), image.pixels().size_bytes());
    }
  } else {
    texture.other_levels_ = std::move(levels);
  }
  return std::make_shared<const Texture>(std::move(texture));
}

TextureRef Texture::color_target(Size size, Mips mips) {
  check_size("target size", size);
  if (mips == Mips::linear_light) {
    throw Error("a target's mips: expected none or box, found linear_light");
  }
  const int levels = mips == Mips::box ? full_level_count(size) : 1;
  return std::make_shared<const Texture>(
      Texture(TextureKind::color_target, TexelFormat::rgba8, size, levels));
}

TextureRef Texture::depth_target(Size size) { return target(size, TexelFormat::depth32f); }

TextureRef Texture::target(Size size, TexelFormat format, int samples) {
  check_size("target size", size);
  check_named("format", format);
  if (format == TexelFormat::stencil8) {
    throw Error("a target's format: expected a color or depth one, found stencil8");
  }
  if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
    throw Error(fmt::format("samples: expected 1, 2, 4 or 8, found {}", samples));
  }
  Texture texture(is_color(format) ? TextureKind::color_target : TextureKind::depth_target, format,
                  size, 1);
  texture.samples_ = samples;
  return std::make_shared<const Texture>(std::move(texture));
}

TextureRef Texture::stack(TextureShape shape, TextureParts parts) {
  check_named("shape", shape);
  check_parts(shape, parts);
  Texture texture(TextureKind::stack, parts[0][0]->format(), parts[0][0]->size(),
                  static_cast<int>(parts.size()));
  texture.shape_ = shape;
  texture.parts_ = std::move(parts);
  return std::make_shared<const Texture>(std::move(texture));
}

TextureRef Texture::marked(const Texture& texture, TextureMarks marks) {
  check_marks(texture, marks);
  Texture copy = texture;
  copy.marks_ = std::move(marks);
  return std::make_shared<const Texture>(std::move(copy));
}

std::span<const std::uint32_t> Texture::words(int level) const {
  if (levels_.empty()) return other_levels_.at(level).words.span();
  const std::span<const Rgba8> pixels = levels_.at(level).pixels();
  return {reinterpret_cast<const std::uint32_t*>(pixels.data()), pixels.size()};
}

std::uint64_t Texture::texel_bytes() const {
  if (kind_ == TextureKind::stack) return 0;
  const std::size_t stencil = kind_ == TextureKind::depth_target ? 1 : 0;
  const std::size_t each = (texel_words(format_) * sizeof(std::uint32_t) + stencil) * samples_;
  std::uint64_t bytes = 0;
  Size size = size_;
  for (int level = 0; level < level_count_; ++level, size = halved(size)) {
    bytes += size.area() * each;
  }
  return bytes;
}

}  // namespace touchstone
