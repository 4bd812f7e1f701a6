#include "model/painting.hpp"

#include <cmath>

#include "core/thread_pool.hpp"
#include "touchstone/random.hpp"

namespace touchstone::painting {
namespace {

constexpr int cloud_side = 256;
constexpr int least_side_for_threads = 256;

// From 0 to 1, and far from its neighbors'.
float scattered_threshold(int x, int y) {
  const std::uint32_t phase =
      static_cast<std::uint32_t>(x) * 3242174889U + static_cast<std::uint32_t>(y) * 2447445414U;
  return static_cast<float>(phase >> 24) / 256;
}

Rgba8 quantize(Color color, float threshold) {
  const auto level = [&](float x) {
    return static_cast<std::uint8_t>(saturate(x) * 255 + threshold);
  };
  return {level(color.r), level(color.g), level(color.b), level(color.a)};
}

// Adds gradient noise on a lattice of `cells` each way, shifted so that no two lattices line up.
void add_octave(std::vector<float>& samples, int cells, float amplitude, Random& random) {
  std::vector<Vec2> slopes(Size{cells, cells}.area());
  for (Vec2& slope : slopes) {
    const Vec3 direction = unit(Vec3{random.fraction() - 0.5F, random.fraction() - 0.5F, 0});
    slope = Vec2{direction.x, direction.y} * amplitude;
  }
  const int shift = random.next();
  const int pitch = cloud_side / cells;
  const auto within_cell = [&](int at) {
    return (static_cast<float>(at % pitch) + 0.5F) / static_cast<float>(pitch);
  };
  for (int y = 0; y < cloud_side; ++y) {
    for (int x = 0; x < cloud_side; ++x) {
      const Vec2 t{within_cell(x), within_cell(y)};
      const auto corner = [&](int right, int down) {
        const int row = (y / pitch + down) & (cells - 1);
        const int column = (x / pitch + right) & (cells - 1);
        return dot(slopes[row * cells + column],
                   t - Vec2{static_cast<float>(right), static_cast<float>(down)});
      };
      const float across = ramp(0, 1, t.x);
      samples[(y + shift / 128) % cloud_side * cloud_side + (x + shift) % cloud_side] +=
          mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
              ramp(0, 1, t.y));
    }
  }
}

}  // namespace

Image paint(Size size, const std::function<Color(Vec2)>& shade, bool dither) {
  Image image = Image::uninitialized(size);
  const auto center = [](int pixel, int side) {
    return static_cast<float>(2 * pixel + 1 - side) / static_cast<float>(side);
  };
  ThreadPool pool(size.height >= least_side_for_threads ? 0 : 1);
  pool.for_each(size.height, [&](std::size_t row, int /*worker*/) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < size.width; ++x) {
      image.at(x, y) = quantize(shade({center(x, size.width), center(y, size.height)}),
                                dither ? scattered_threshold(x, y) : 0.5F);
    }
  });
  return image;
}

Clouds::Clouds(std::uint32_t seed) : samples_(Size{cloud_side, cloud_side}.area()) {
  Random random(seed);
  float amplitude = 1.3F;
  for (int cells = 4; cells <= cloud_side / 4; cells *= 2) {
    add_octave(samples_, cells, amplitude, random);
    amplitude *= 0.56F;
  }
}

float Clouds::at(Vec2 point) const {
  const Vec2 texel = point * cloud_side;
  const auto floor = [](float x) {
    const int toward_zero = static_cast<int>(x);
    return toward_zero - static_cast<int>(x < static_cast<float>(toward_zero));
  };
  const int left = floor(texel.x);
  const int top = floor(texel.y);
  const auto row = [&](int y) {
    const float* samples = &samples_[(y & (cloud_side - 1)) * std::size_t{cloud_side}];
    return mix(samples[left & (cloud_side - 1)], samples[(left + 1) & (cloud_side - 1)],
               texel.x - static_cast<float>(left));
  };
  return mix(row(top), row(top + 1), texel.y - static_cast<float>(top));
}

}  // namespace touchstone::painting
