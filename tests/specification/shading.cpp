// Shading: texel times color, the second stage, specular and fog.
#include "specification/shades.hpp"

namespace touchstone::specification {
namespace {

int weight_factor(float weight) { return -round(weight * 32768); }

// C or S: factors.
Color interpolated(const Surface& surface, const Weights& at, Rgba8 Corner::*member) {
  return each_channel([&](int i) {
    const auto c = [&](int corner) { return factor(shades(surface.corners[corner].*member)[i]); };
    const auto d = [&](int corner) { return std::max(minus(c(corner), c(0)), -32767); };
    return minus(minus(c(0), mul(d(1), weight_factor(at.w1))), mul(d(2), weight_factor(at.w2)));
  });
}

int combine(const Stage2& stage, const Color& c, const Color& t, int i) {
  const int product = times(c[i], factor(t[i]));
  switch (stage.combine) {
    case Combine::modulate:
      return product;
    case Combine::modulate2x:
      return i == alpha ? c[i] : sum(product, product);
    case Combine::add:
      return i == alpha ? c[i] : sum(c[i], t[i]);
    case Combine::texture_alpha:
      return i == alpha ? c[i] : mix(c[i], t[i], factor(t[alpha]));
    case Combine::detail: {
      const int w = times(t[alpha], weight_factor(stage.opacity));
      return i == alpha ? times(w, factor(t[alpha])) : mix(c[i], t[i], factor(w));
    }
  }
  std::abort();
}

}  // namespace

Color shade(const State& state, const Surface& surface, const Weights& at, const Color& texel,
            const Color& second_texel) {
  const Color color = interpolated(surface, at, &Corner::color);
  const Color specular = interpolated(surface, at, &Corner::specular);
  Color c = each_channel([&](int i) { return times(texel[i], color[i]); });
  if (const auto& stage = state.stage2) {
    c = each_channel([&](int i) { return combine(*stage, c, second_texel, i); });
  }
  for (int i = 0; i < alpha; ++i) {
    if (state.specular) c[i] = sum(c[i], times(white, specular[i]));
    if (state.fog) c[i] = mix(shades(*state.fog)[i], c[i], specular[alpha]);
  }
  return c;
}

}  // namespace touchstone::specification
