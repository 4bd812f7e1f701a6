// Times the block encoders on one thread, and measures what they lose.
// Usage: image_bench PICTURE...   A picture with "normal" in its name is encoded as BC5.
#include <fmt/core.h>

#include <cmath>

#include "core/files.hpp"
#include "image/blocks/blocks.hpp"
#include "processor_time.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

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
  const Picture picture = load_picture(path);
  const Image image = to_8_bits(picture);
  const Image16 wide = to_16_bits(picture);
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
  fmt::print("| {} | {}x{} | {} | {:.1f} dB | {:.0f} ms | {:.1f} ms |\n", name, image.width(),
             image.height(), normals ? "BC5" : "BC7", psnr(image, decoded, channels), encode,
             decode);
}

}  // namespace
}  // namespace touchstone

int main(int count, char** arguments) try {
  fmt::print("| Picture | Size | Format | PSNR | Encode | Decode |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (int i = 1; i < count; ++i) touchstone::measure(arguments[i]);
} catch (const touchstone::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
