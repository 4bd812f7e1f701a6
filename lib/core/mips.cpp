#include "core/mips.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "core/thread_pool.hpp"

namespace touchstone {
namespace {

// (sum + 2) / 4 of each channel, two channels to a word.
Rgba8 box_mean(Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d) {
  constexpr std::uint32_t even = 0x00FF00FF;
  const auto mean = [&](int shift) {
    const auto pair = [&](Rgba8 texel) {
      return std::bit_cast<std::uint32_t>(texel) >> shift & even;
    };
    return ((pair(a) + pair(b) + pair(c) + pair(d) + 0x00020002) >> 2 & even) << shift;
  };
  return std::bit_cast<Rgba8>(mean(0) | mean(8));
}

// Means in linear light, by tables in place of the sRGB curve.
class LinearLight {
 public:
  LinearLight() {
    for (int level = 0; level < 256; ++level) {
      light_[level] = portable::srgb_decode(level / 255.0);
      // Ties are common on the curve's straight part. A hair less makes them all round up.
      ceiling_[level] = level == 255 ? 2 : portable::srgb_decode((level + 0.5 - 1e-9) / 255);
    }
    for (int step = 0; step <= steps; ++step) {
      const auto* level = std::ranges::upper_bound(ceiling_, step / double{steps});
      lowest_level_[step] = static_cast<std::uint8_t>(level - ceiling_.data());
    }
  }

  [[nodiscard]] Rgba8 mean(Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d) const {
    const int alpha = a.a + b.a + c.a + d.a;
    if (alpha == 0) a.a = b.a = c.a = d.a = 1;
    const double share = 1.0 / (a.a + b.a + c.a + d.a);
    const auto channel = [&](std::uint8_t Rgba8::*sample) {
      const auto weighted = [&](Rgba8 texel) { return light_[texel.*sample] * texel.a; };
      return encode((weighted(a) + weighted(b) + weighted(c) + weighted(d)) * share);
    };
    return {channel(&Rgba8::r), channel(&Rgba8::g), channel(&Rgba8::b),
            static_cast<std::uint8_t>((alpha + 2) / 4)};
  }

 private:
  static constexpr int steps = 4096;  // Each is narrower than any level.

  [[nodiscard]] std::uint8_t encode(double light) const {
    const std::uint8_t level = lowest_level_[static_cast<int>(light * steps)];
    return static_cast<std::uint8_t>(level + (light >= ceiling_[level] ? 1 : 0));
  }

  std::array<double, 256> light_{};
  std::array<double, 256> ceiling_{};  // The light at which the next level starts.
  std::array<std::uint8_t, steps + 1> lowest_level_{};
};

}  // namespace

void for_each_row(ThreadPool* pool, Size grid, int band_cells,
                  const std::function<void(int y)>& work) {
  const int rows = pool != nullptr ? band_cells / grid.width + 1 : grid.height;
  const auto do_band = [&](std::size_t band, int /*worker*/) {
    const int first = static_cast<int>(band) * rows;
    for (int y = first; y < std::min(first + rows, grid.height); ++y) work(y);
  };
  if (rows >= grid.height) {
    do_band(0, 0);
  } else {
    pool->for_each((grid.height + rows - 1) / rows, do_band);
  }
}

std::vector<Image> mip_chain(Image picture, Mips mips, ThreadPool* pool) {
  if (mips == Mips::box) {
    return reductions(
        std::move(picture), [](auto... texels) { return box_mean(texels...); }, pool);
  }
  if (mips == Mips::linear_light) {
    const FloatEnvironment environment;
    static const LinearLight light;
    return reductions(
        std::move(picture), [](auto... texels) { return light.mean(texels...); }, pool);
  }
  std::vector<Image> levels;
  levels.push_back(std::move(picture));
  return levels;
}

void update_box_level(const Image& above, Image& level, const Box& box) {
  reduce_into(
      above, level, box, [](auto... texels) { return box_mean(texels...); }, nullptr);
}

}  // namespace touchstone
