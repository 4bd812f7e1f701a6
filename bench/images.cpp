// Times PNG and the block encoders on one thread, and measures what the encoders lose.
// Usage: image_bench PICTURE...   A picture with "normal" in its name is encoded as BC5.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>

#include "core/files.hpp"
#include "image/blocks.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

// The least processor time of three runs, in milliseconds.
template <typename Work>
double time_of(Work work) {
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, std::clock() - start);
  }
  return 1000.0 * static_cast<double>(least) / CLOCKS_PER_SEC;
}

// Over the first `channels` of each pixel, in decibels.
double psnr(const Image& original, const Image& decoded, std::size_t channels) {
  const auto a = bytes_of(original.pixels());
  const auto b = bytes_of(decoded.pixels());
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (i % 4 < channels) squares += (a[i] - b[i]) * (a[i] - b[i]);
  }
  return 10 *
         std::log10(255.0 * 255 * static_cast<double>(original.size().area() * channels) / squares);
}

void measure(const std::filesystem::path& path) {
  Picture picture;
  const double load = time_of([&] { picture = load_picture(path); });
  const Image image = to_8_bits(picture);
  const Image16 wide = to_16_bits(picture);
  const auto save = [&](PngEffort effort) {
    std::size_t bytes = 0;
    const double time = time_of([&] { bytes = encode_png(image, {effort}).size(); });
    return fmt::format("{:.1f} ms, {} KiB", time, bytes / 1024);
  };

  const std::string name = path.filename().string();
  const bool normals = name.find("ormal") != std::string::npos;
  BlockChain chain;
  const double encode = time_of([&] {
    chain =
        normals ? encode_bc5({&wide, 1}) : encode_bc7({&image, 1}, bc7::ErrorMeasure::perceptual);
  });
  Image decoded;
  const double decode = time_of([&] { decoded = std::move(decode_levels(chain).front()); });
  const std::size_t channels = normals ? 2 : (is_opaque(image) ? 3 : 4);
  fmt::print("| {} | {}x{} | {:.1f} ms | {} | {} | {} | {:.1f} dB | {:.0f} ms | {:.1f} ms |\n",
             name, image.width(), image.height(), load, save(PngEffort::fast),
             save(PngEffort::small), normals ? "BC5" : "BC7", psnr(image, decoded, channels),
             encode, decode);
}

}  // namespace
}  // namespace touchstone

int main(int count, char** arguments) try {
  fmt::print(
      "| Picture | Size | Load | Fast PNG | Small PNG | Format | PSNR | Encode | Decode |\n");
  fmt::print("|---|---|---|---|---|---|---|---|---|\n");
  for (int i = 1; i < count; ++i) touchstone::measure(arguments[i]);
} catch (const touchstone::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
