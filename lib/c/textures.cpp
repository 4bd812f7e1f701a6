// The C functions for pictures, textures and targets.
#include <bit>
#include <optional>
#include <vector>

#include "c/handles.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "touchstone/image_io.hpp"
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
