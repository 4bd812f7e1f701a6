#include "touchstone/image_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/files.hpp"
#include "core/size_check.hpp"
#include "core/thread_pool.hpp"
#include "image/png.hpp"
#include "touchstone/error.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

Picture decode_picture(std::span<const std::uint8_t> bytes, std::string_view name,
                       const Limits& limits) {
  try {
    if (!as_text(bytes).starts_with(png_signature)) throw Error("expected a PNG file");
    check_size("picture size", measure_png(bytes), limits);
    return decode_png(bytes);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

Picture load_picture(const std::filesystem::path& path, const Limits& limits) {
  return decode_picture(read_file(path).span(), path.string(), limits);
}

std::vector<Picture> load_pictures(std::span<const std::filesystem::path> paths,
                                   const Limits& limits, int threads) {
  std::vector<Picture> pictures(paths.size());
  ThreadPool(threads).for_each(
      paths.size(), [&](std::size_t i, int) { pictures[i] = load_picture(paths[i], limits); });
  return pictures;
}

template <typename To, typename From, typename Convert>
static BasicImage<To> convert_samples(const BasicImage<From>& image, Convert convert) {
  if (image.empty()) return {};
  auto result = BasicImage<To>::uninitialized(image.size());
  std::ranges::transform(image.pixels(), result.pixels().begin(), [&](From p) {
    return To{convert(p.r), convert(p.g), convert(p.b), convert(p.a)};
  });
  return result;
}

Image to_8_bits(Picture picture) {
  if (auto* image = std::get_if<Image>(&picture.samples)) return std::move(*image);
  return convert_samples<Rgba8>(std::get<Image16>(picture.samples), [](unsigned sample) {
    return static_cast<std::uint8_t>((sample + 128) / 257);
  });
}

Image16 to_16_bits(Picture picture) {
  if (auto* image = std::get_if<Image16>(&picture.samples)) return std::move(*image);
  return convert_samples<Rgba16>(std::get<Image>(picture.samples), [](unsigned sample) {
    return static_cast<std::uint16_t>(sample * 257);
  });
}

Image load_image(const std::filesystem::path& path, const Limits& limits) {
  return to_8_bits(load_picture(path, limits));
}

void save_png(const std::filesystem::path& path, const Image& image, const PngOptions& options) {
  write_file(path, encode_png(image, options));
}

void save_image(const std::filesystem::path& path, const Image& image) {
  const std::string extension = lowercase_extension(path);
  if (!extension.empty() && extension != ".png") {
    throw Error(fmt::format("{}: expected the extension .png", path.string()));
  }
  save_png(path, image);
}

void save_depth(const std::filesystem::path& path, const DepthImage& /*depth*/) {
  throw Error(fmt::format("{}: EXR needs the OpenImageIO module", path.string()));
}

std::vector<TextureSet> load_textures(std::span<const TextureFiles> batch,
                                      const TextureOptions& options) {
  std::vector<TextureSet> sets(batch.size());
  ThreadPool(options.threads).for_each(batch.size(), [&](std::size_t i, int) {
    if (!batch[i].color) return;
    const PictureFile& file = *batch[i].color;
    const Buffer<std::uint8_t> bytes = file.bytes ? *file.bytes : read_file(file.path);
    sets[i].color =
        Texture::create(to_8_bits(decode_picture(bytes.span(), file.path.string(), options.limits)),
                        batch[i].mips.value_or(Mips::box));
  });
  return sets;
}

TextureFiles find_texture_files(const std::filesystem::path& name) {
  return {.color = PictureFile{name}};
}

TextureRef load_texture(const std::filesystem::path& path, std::optional<Mips> mips,
                        const TextureOptions& options) {
  const TextureFiles files{.color = PictureFile{path}, .mips = mips};
  return load_textures({&files, 1}, options).front().color;
}

}  // namespace touchstone
