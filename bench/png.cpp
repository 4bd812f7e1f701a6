// Times our PNG code beside libpng, on one thread and in memory.
// Usage: png_bench PNG...   Each file has 8 bits a sample.
#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <vector>

#include "core/files.hpp"
#include "image/samples.hpp"
#include "processor_time.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

// libpng aborts on an error, but is given only files that our own code has read.
Image libpng_read(ByteSpan file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp reader, png_bytep bytes, std::size_t count) {
    auto& rest = *static_cast<ByteSpan*>(png_get_io_ptr(reader));
    std::copy_n(rest.begin(), count, bytes);
    rest = rest.subspan(count);
  });
  png_read_info(png, info);
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
  Image image = Image::uninitialized({static_cast<int>(png_get_image_width(png, info)),
                                      static_cast<int>(png_get_image_height(png, info))});
  std::vector<png_bytep> rows(image.height());
  for (int y = 0; y < image.height(); ++y) rows[y] = reinterpret_cast<png_bytep>(&image.at(0, y));
  png_read_image(png, rows.data());
  png_destroy_read_struct(&png, &info, nullptr);
  return image;
}

// With the nearest settings to ours: for `fast`, level 1 and Paeth's filter; else its best.
Bytes libpng_write(const Image& image, PngEffort effort) {
  Bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
    auto& written = *static_cast<Bytes*>(png_get_io_ptr(writer));
    written.insert(written.end(), bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_compression_level(png, effort == PngEffort::fast ? 1 : 9);
  png_set_filter(png, 0, effort == PngEffort::fast ? PNG_FILTER_PAETH : PNG_ALL_FILTERS);
  const bool opaque = is_opaque(image);
  png_set_IHDR(png, info, image.width(), image.height(), 8,
               opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, 0, 0);
  png_write_info(png, info);
  if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image.height(); ++y) png_write_row(png, bytes_of(image.row(y)).data());
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

void measure(const std::filesystem::path& path) {
  const Buffer<std::uint8_t> file = read_file(path);
  const auto read = [&](ByteSpan bytes) { return to_8_bits(decode_picture(bytes, path.string())); };
  const Image image = read(file.span());
  const auto check = [&](const Image& found) {
    if (found != image) throw Error(path.string() + ": libpng and our code disagree");
  };
  check(libpng_read(file.span()));
  fmt::print("| {}, {}x{} | {:.2f} / {:.2f} |", path.filename().string(), image.width(),
             image.height(), time_of([&] { read(file.span()); }, 15),
             time_of([&] { libpng_read(file.span()); }, 15));
  for (const auto& [effort, runs] : {std::pair{PngEffort::fast, 7}, {PngEffort::small, 1}}) {
    Bytes ours;
    Bytes theirs;
    const double our_ms = time_of([&, how = effort] { ours = encode_png(image, {how}); }, runs);
    const double their_ms = time_of([&, how = effort] { theirs = libpng_write(image, how); }, runs);
    check(libpng_read(ours));
    check(read(theirs));
    fmt::print(" {:.2f} / {:.2f} | {} / {} |", our_ms, their_ms, ours.size(), theirs.size());
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace touchstone

int main(int count, char** words) try {
  fmt::print("| Ours / libpng | Read, ms | `fast`, ms | Bytes | `small`, ms | Bytes |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (int i = 1; i < count; ++i) touchstone::measure(words[i]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
