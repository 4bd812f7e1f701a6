// Sampling: the levels that a stage reads, the position in each, and the texel's shade.
#include "specification/shades.hpp"

namespace touchstone::specification {
namespace {

// c, along one axis.
float coordinate(const Sampler& sampler, const Surface& surface, const Weights& at, float Uv::*axis,
                 Address mode) {
  const auto u = [&](int corner) { return surface.corners[corner].uv[sampler.stage].*axis; };
  const float m = mode == Address::mirror ? 0.5F : 1;
  float start = u(0) * m;
  if (mode == Address::wrap || mode == Address::mirror) start -= std::floor(start);
  return start + (((u(1) - u(0)) * m) * at.w1 + ((u(2) - u(0)) * m) * at.w2);
}

// T, in 1/256 texel.
int position(float c, int side, Address mode, TexelFilter filter) {
  const int n = 256 * side;
  const auto size = static_cast<float>(n);
  const float f = c - std::floor(c);
  switch (mode) {
    case Address::wrap:
      return round(f * size);
    case Address::clamp:
      return round(std::clamp(c * size, 128.0F, size - 128));
    case Address::mirror: {
      const int g = round(f * (2 * size));
      const int reflected = filter == TexelFilter::nearest ? 2 * n - 1 - g : 2 * n - g;
      return std::clamp(std::min(g, reflected), 128, n - 128);
    }
    case Address::border:
      return round(std::clamp(c * size, -128.0F, size + 128));
  }
  std::abort();
}

Rgba8 texel(const Sampler& sampler, const Image& level, int x, int y) {
  if (sampler.address.u == Address::border && (x < 0 || x >= level.width())) return sampler.border;
  if (sampler.address.v == Address::border && (y < 0 || y >= level.height())) return sampler.border;
  return level.at((x + level.width()) % level.width(), (y + level.height()) % level.height());
}

Color sample_level(const Sampler& sampler, const Image& level, Uv c, TexelFilter filter) {
  const int tx = position(c.u, level.width(), sampler.address.u, filter);
  const int ty = position(c.v, level.height(), sampler.address.v, filter);
  if (filter == TexelFilter::nearest) return shades(texel(sampler, level, tx >> 8, ty >> 8));

  const int x = (tx - 128) >> 8;
  const int y = (ty - 128) >> 8;
  const int fx = (tx - 128) & 255;
  const int fy = (ty - 128) & 255;
  const auto column = [&](int index) {
    const auto upper = bytes(texel(sampler, level, index, y));
    const auto lower = bytes(texel(sampler, level, index, y + 1));
    return each_channel([&](int i) { return upper[i] * (256 - fy) + lower[i] * fy; });
  };
  const Color left = column(x);
  const Color right = column(x + 1);
  return each_channel(
      [&](int i) { return (left[i] - (left[i] * fx >> 8) + (right[i] * fx >> 8)) >> 1; });
}

}  // namespace

Color sample(const Sampler& sampler, const Surface& surface, const Weights& at,
             PixelPosition pixel) {
  if (sampler.levels.empty()) return {white, white, white, white};
  const Uv c{coordinate(sampler, surface, at, &Uv::u, sampler.address.u),
             coordinate(sampler, surface, at, &Uv::v, sampler.address.v)};
  const int wanted =
      detail(rho2(surface, sampler.stage, sampler.levels[0].size(), pixel), sampler.filter);
  const TexelFilter filter = wanted > 0 ? sampler.filter.minify : sampler.filter.magnify;
  const int d = std::clamp(wanted, 0, static_cast<int>(sampler.levels.size() - 1) * 32768);
  const auto read = [&](int level) {
    return sample_level(sampler, sampler.levels[level], c, filter);
  };
  switch (sampler.filter.mip) {
    case MipFilter::none:
      return read(0);
    case MipFilter::nearest:
      return read((d + 16384) >> 15);
    case MipFilter::linear: {
      const int share = d % 32768;
      const Color finer = read(d >> 15);
      const Color coarser = share == 0 ? finer : read((d >> 15) + 1);
      return each_channel([&](int i) { return mix(finer[i], coarser[i], -share); });
    }
  }
  std::abort();
}

}  // namespace touchstone::specification
