// The C functions for pictures, textures and targets.
#include <bit>
#include <optional>
#include <vector>

#include "c/handles.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/stacks.hpp"
#include "touchstone/texture_io.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

std::optional<Mips> to_mips(uint32_t mips) {
  check_at_most("mips", mips, TOUCHSTONE_MIPS_LINEAR_LIGHT);
  if (mips == TOUCHSTONE_MIPS_DEFAULT) return std::nullopt;
  return static_cast<Mips>(mips - TOUCHSTONE_MIPS_NONE);
}

TextureRef from_levels(const TouchstonePixels* levels, size_t count) {
  check_at_most("count", count, std::bit_width(unsigned{max_side}));
  std::vector<Image> chain;
  for (const TouchstonePixels& level : read_structs("levels", levels, count)) {
    chain.push_back(CallerPixels(fmt::format("levels[{}]", chain.size()), &level).read());
  }
  return Texture::from_levels(std::move(chain));
}

TextureRef make_target(uint32_t kind, Size size, Mips mips) {
  if (!is_depth_kind(kind)) return Texture::color_target(size, mips);
  if (mips != Mips::none) {
    throw Error(fmt::format("mips: expected none for a depth target, found {}", name_of(mips)));
  }
  return Texture::depth_target(size);
}

TextureRef from_texels(TexelFormat format, Size size, const uint32_t* words, size_t count) {
  check_size("texture size", size);
  std::span<const uint32_t> rest(required("words", words), count);
  std::vector<Texels> levels;
  for (const int most = full_level_count(size); levels.empty() || !rest.empty();
       size = halved(size)) {
    const size_t needed = size.area() * texel_words(format);
    if (rest.size() < needed || static_cast<int>(levels.size()) == most) {
      throw Error(
          fmt::format("word_count: expected those of whole levels, found {} after {} of them",
                      rest.size(), levels.size()));
    }
    levels.push_back({format, size, std::vector(rest.data(), rest.data() + needed)});
    rest = rest.subspan(needed);
  }
  return Texture::from_texels(std::move(levels));
}

TextureRef make_stack(TextureShape shape, const TouchstoneTexture* const* handles, size_t count,
                      size_t layers) {
  check_at_most("count", count, size_t{max_layers} * std::bit_width(unsigned{max_side}));
  TextureParts parts(1);
  for (size_t i = 0; i < count; ++i) {
    if (parts.back().size() == layers) {
      parts.emplace_back();
      if (shape == TextureShape::volume) layers = std::max<size_t>(layers / 2, 1);
    }
    parts.back().push_back(texture_of("parts", required("parts", handles)[i]));
  }
  if (parts.back().size() != layers) {
    throw Error(fmt::format("count: expected the parts of whole levels, found {}", count));
  }
  return parts.size() == 1 ? stack_layers(shape, parts[0])
                           : Texture::stack(shape, std::move(parts));
}

}  // namespace

TouchstoneStatus touchstone_save_png(const TouchstonePixels* pixels, const char* path) {
  return call(__func__,
              [&] { save_png(required("path", path), CallerPixels("pixels", pixels).read()); });
}

TouchstoneStatus touchstone_texture_create(const TouchstonePixels* pixels, uint32_t mips,
                                           TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] {
      return Texture::create(CallerPixels("pixels", pixels).read(),
                             to_mips(mips).value_or(Mips::box));
    });
  });
}

TouchstoneStatus touchstone_texture_from_levels(const TouchstonePixels* levels, size_t count,
                                                TouchstoneTexture** texture) {
  return call(__func__, [&] { create(texture, [&] { return from_levels(levels, count); }); });
}

TouchstoneStatus touchstone_texture_load(const char* path, uint32_t mips,
                                         TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] { return load_texture(required("path", path), to_mips(mips)); });
  });
}

TouchstoneStatus touchstone_texture_size(const TouchstoneTexture* texture, int32_t* width,
                                         int32_t* height) {
  return call(__func__, [&] { give_size(find(texture)->texture->size(), width, height); });
}

TouchstoneStatus touchstone_texture_read(const TouchstoneTexture* texture,
                                         const TouchstonePixels* target) {
  return call(__func__, [&] {
    const TextureRef source = find(texture)->texture;
    if (source->is_target()) {
      throw Error(
          "texture: expected a picture, found a target; touchstone_device_read reads those");
    }
    if (source->levels().empty()) throw Error("texture: expected a picture of an 8-bit format");
    const CallerPixels pixels("target", target);
    pixels.expect(source->size());
    pixels.write(source->levels().front());
  });
}

TouchstoneStatus touchstone_target_create(uint32_t kind, int32_t width, int32_t height,
                                          uint32_t mips, TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] {
      return make_target(kind, {width, height}, to_mips(mips).value_or(Mips::none));
    });
  });
}

TouchstoneStatus touchstone_texture_from_texels(uint32_t format, int32_t width, int32_t height,
                                                const uint32_t* words, size_t word_count,
                                                TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] {
      return from_texels(to_enum<TexelFormat>("format", format), {width, height}, words,
                         word_count);
    });
  });
}

TouchstoneStatus touchstone_target_create_with(uint32_t format, int32_t width, int32_t height,
                                               int32_t samples, TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] {
      return Texture::target({width, height}, to_enum<TexelFormat>("format", format), samples);
    });
  });
}

TouchstoneStatus touchstone_texture_stack(uint32_t shape, const TouchstoneTexture* const* parts,
                                          size_t count, size_t layers,
                                          TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture,
           [&] { return make_stack(to_enum<TextureShape>("shape", shape), parts, count, layers); });
  });
}
