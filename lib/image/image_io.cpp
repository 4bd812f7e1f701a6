#include "touchstone/image_io.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "core/thread_pool.hpp"
#include "image/picture_source.hpp"
#include "image/pictures/formats.hpp"
#include "image/samples.hpp"

namespace touchstone {

Picture decode_picture(std::span<const std::uint8_t> bytes, std::string_view name,
                       const Limits& limits) {
  const FloatEnvironment environment;
  return PictureSource(std::string(name), {nullptr, bytes}, limits).picture();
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

Image to_8_bits(Picture picture) {
  if (auto* image = std::get_if<Image>(&picture.samples)) return std::move(*image);
  return narrowed(std::get<Image16>(picture.samples));
}

Image16 to_16_bits(Picture picture) {
  if (auto* image = std::get_if<Image16>(&picture.samples)) return std::move(*image);
  return widened(std::get<Image>(picture.samples));
}

Image load_image(const std::filesystem::path& path, const Limits& limits) {
  return to_8_bits(load_picture(path, limits));
}

void save_png(const std::filesystem::path& path, const Image& image, const PngOptions& options) {
  write_file(path, naming_file(path, [&] { return encode_png(image, options); }));
}

void save_image(const std::filesystem::path& path, const Image& image, int threads) {
  const FloatEnvironment environment;
  const std::string extension = lowercase_extension(path);
  write_file(path, naming_file(path, [&] {
               if (extension.empty() || extension == ".png")
                 return encode_png(image, {.threads = threads});
               check_size("image size", image.size());
               const PictureFormat* format = format_of_extension(extension);
               if (format == nullptr) {
                 throw Error("expected the extension .png, .jpg, .webp, .tga, .bmp, .tif or .exr");
               }
               const PixelsToSave pixels{image.size(), image.pixels(), is_opaque(image)};
               return format->guarded([&] { return format->codec().encode(pixels); },
                                      "cannot write");
             }));
}

void save_depth(const std::filesystem::path& path, const DepthImage& depth) {
  write_file(path, naming_file(path, [&] {
               if (lowercase_extension(path) != ".exr") throw Error("expected the extension .exr");
               check_size("depth size", depth.size());
               const PictureFormat& exr = *format_of_extension(".exr");
               return exr.guarded(
                   [&] { return exr.codec().encode_depth(depth.size(), depth.pixels()); },
                   "cannot write");
             }));
}

}  // namespace touchstone
