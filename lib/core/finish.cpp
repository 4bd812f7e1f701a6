#include "core/finish.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "touchstone/error.hpp"

namespace touchstone {
namespace {

using Sums = Rgba<std::uint32_t>;

// The image `factor` times smaller each way. Each of its pixels is `close` of a Total that `add`
// has been given the pixels of a square.
template <typename Total, typename Pixel, typename Add, typename Close>
BasicImage<Pixel> shrink(const BasicImage<Pixel>& image, int factor, Add add, Close close) {
  auto small = BasicImage<Pixel>::uninitialized(finished_size(image.size(), factor));
  std::vector<Total> totals;
  for (int y = 0; y < small.height(); ++y) {
    totals.assign(small.width(), Total{});
    for (int line = 0; line < factor; ++line) {
      const Pixel* pixel = &image.at(0, y * factor + line);
      for (Total& total : totals) {
        for (int i = 0; i < factor; ++i) add(total, *pixel++);
      }
    }
    std::ranges::transform(totals, small.row(y).begin(), close);
  }
  return small;
}

std::uint8_t rounded_quotient(std::uint32_t dividend, std::uint32_t divisor) {
  return static_cast<std::uint8_t>(std::min((dividend + divisor / 2) / divisor, 255U));
}

Rgba8 mean(Sums sums, std::uint32_t count) {
  return {rounded_quotient(sums.r, count), rounded_quotient(sums.g, count),
          rounded_quotient(sums.b, count), rounded_quotient(sums.a, count)};
}

// Added light can leave a channel above alpha, which straight alpha cannot hold. Alpha then rises
// to that channel, so a glow over nothing stays in the picture.
Rgba8 straight_mean(Sums sums, std::uint32_t count) {
  const std::uint32_t alpha = std::max({sums.r, sums.g, sums.b, sums.a});
  if (alpha * 2 < count) return {};
  return {rounded_quotient(sums.r * 255, alpha), rounded_quotient(sums.g * 255, alpha),
          rounded_quotient(sums.b * 255, alpha), rounded_quotient(alpha, count)};
}

}  // namespace

Size finished_size(Size frame, int supersample) {
  if (supersample < 1 || supersample > max_supersample || frame.width % supersample != 0 ||
      frame.height % supersample != 0) {
    throw Error(fmt::format("supersample: expected 1 to {} and a divisor of {}x{}, found {}",
                            max_supersample, frame.width, frame.height, supersample));
  }
  return {frame.width / supersample, frame.height / supersample};
}

Image finish_image(Image image, const Finish& finish) {
  if (finish == Finish()) return image;
  const auto add = [](Sums& sums, Rgba8 pixel) {
    sums = {sums.r + pixel.r, sums.g + pixel.g, sums.b + pixel.b, sums.a + pixel.a};
  };
  return shrink<Sums>(image, finish.supersample, add, [finish](Sums sums) {
    const std::uint32_t count = finish.supersample * finish.supersample;
    return finish.premultiplied ? straight_mean(sums, count) : mean(sums, count);
  });
}

DepthImage finish_depth(DepthImage depth, const Finish& finish) {
  if (depth.empty() || finish.supersample == 1) return depth;
  return shrink<float>(
      depth, finish.supersample, [](float& nearest, float z) { nearest = std::max(nearest, z); },
      [](float nearest) { return nearest; });
}

std::vector<std::string> gather_warnings(const Input& input, const Rendering& rendering) {
  std::vector<std::string> warnings = input.warnings;
  warnings.insert(warnings.end(), rendering.warnings.begin(), rendering.warnings.end());
  if (rendering.dropped > 0) {
    warnings.push_back(fmt::format(
        "primitives dropped for a corner that is not finite or is over 2^24 pixels away: {}",
        rendering.dropped));
  }
  return warnings;
}

Rendering render(Device& device, const Input& input) {
  Rendering rendering = device.render(input.frame);
  rendering.image = finish_image(std::move(rendering.image), input.finish);
  rendering.depth = finish_depth(std::move(rendering.depth), input.finish);
  rendering.warnings = gather_warnings(input, rendering);
  return rendering;
}

}  // namespace touchstone
