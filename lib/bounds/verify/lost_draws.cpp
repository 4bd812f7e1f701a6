#include "bounds/verify/lost_draws.hpp"

#include <algorithm>

#include "touchstone/software_device.hpp"

namespace touchstone::bounds {

bool looks_lost(const Frame& frame, std::size_t command, const Shot& shot,
                std::span<const Pixel> strays, int threads) {
  // The frame has kept to its own limits, whatever they were.
  constexpr std::uint64_t any = ~std::uint64_t{0};
  FrameBuilder builder =
      FrameBuilder::onto(frame.main_pass(), {.draws = any, .triangles = any, .texel_bytes = any});
  for (std::size_t index = 0; index < frame.commands().size(); ++index) {
    if (index != command) builder.add(frame.commands()[index]);
  }
  const Image without = make_software_device({.threads = threads})->render(builder.finish()).image;
  const auto fits = [&](Pixel pixel) {
    constexpr int near = 3;
    const Rgba8 color = without.at(pixel.x, pixel.y);
    Rgba8 gaps = excess_of(shot.at(pixel.x, pixel.y), {color, color});
    gaps.a = 0;
    return most_of(gaps) <= near;
  };
  return 4 * std::ranges::count_if(strays, fits) >= 3 * std::ssize(strays);
}

}  // namespace touchstone::bounds
