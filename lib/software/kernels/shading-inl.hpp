// Shading: texel times colour, the second stage, specular and fog.
#if defined(TOUCHSTONE_SOFTWARE_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SHADING_INL
#undef TOUCHSTONE_SOFTWARE_SHADING_INL
#else
#define TOUCHSTONE_SOFTWARE_SHADING_INL
#endif

#include "software/kernels/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// A vertex colour's factors at the fragments from `at` on.
template <typename Reader>
HWY_INLINE Color interpolate(const ColorInterpolant& color, const Fragments& fragments,
                             const Reader& read, int at) {
  const Shorts weight1 = weight_factor(load(fragments.weight1[at]));
  const Shorts weight2 = weight_factor(load(fragments.weight2[at]));
  const auto half = [&](const Interpolant<std::int32_t>& columns) HWY_ATTR {
    const Shorts partial = hn::SaturatedSub(
        as_shorts(read(columns.first)), minus_times(as_shorts(read(columns.to_second)), weight1));
    return hn::SaturatedSub(partial, minus_times(as_shorts(read(columns.to_third)), weight2));
  };
  return {half(color.red_blue), half(color.green_alpha)};
}

HWY_INLINE Color combine(Color color, Color texel, Combine how, Shorts opacity) {
  const auto keeping_alpha = [&](Color rgb) HWY_ATTR {
    return Color{rgb.red_blue, with_alpha(rgb.green_alpha, color.green_alpha)};
  };
  const auto sum = [](Color a, Color b) HWY_ATTR {
    return Color{saturated_sum(a.red_blue, b.red_blue),
                 saturated_sum(a.green_alpha, b.green_alpha)};
  };
  switch (how) {
    case Combine::modulate:
      return times(color, to_factors(texel));
    case Combine::modulate2x: {
      const Color product = times(color, to_factors(texel));
      return keeping_alpha(sum(product, product));
    }
    case Combine::add:
      return keeping_alpha(sum(color, texel));
    case Combine::texture_alpha:
      return keeping_alpha(mix(color, texel, to_factor(alpha_of(texel))));
    default: {
      const Shorts weight = times(alpha_of(texel), opacity);
      const Color mixed = mix(color, texel, to_factor(weight));
      const Shorts alpha = times(weight, to_factor(alpha_of(texel)));
      return {mixed.red_blue, with_alpha(mixed.green_alpha, alpha)};
    }
  }
}

HWY_NOINLINE inline void apply_stage2(const Stage2& stage, Fragments& fragments, int size) {
  const Combine how = stage.combine;
  const Shorts opacity = weight_factor(splat(stage.opacity));
  for (int at = 0; at < size; at += lanes) {
    store_color(combine(load_color(fragments.color, at), load_color(fragments.samples[1].texel, at),
                        how, opacity),
                fragments.color, at);
  }
}

/// Takes the specular colour's factors from fragments.other.
HWY_NOINLINE inline void apply_specular_and_fog(const State& state, Fragments& fragments,
                                                int size) {
  const bool adds = state.specular;
  const bool fogs = state.fog.has_value();
  const Color fog = unpack(splat(std::bit_cast<std::int32_t>(state.fog.value_or(Rgba8{}))));
  for (int at = 0; at < size; at += lanes) {
    const Color specular = load_color(fragments.other, at);
    const Color shaded = load_color(fragments.color, at);
    Color color = shaded;
    if (adds) {
      const Color shine = times({white_level(), white_level()}, specular);
      color = {saturated_sum(color.red_blue, shine.red_blue),
               saturated_sum(color.green_alpha, shine.green_alpha)};
    }
    if (fogs) color = mix(fog, color, alpha_of(specular));
    store_color({color.red_blue, with_alpha(color.green_alpha, shaded.green_alpha)},
                fragments.color, at);
  }
}

/// Fills fragments.color with levels.
template <typename Layout>
HWY_NOINLINE void shade(Workspace& work, const Layout& layout) {
  const State& state = *work.batch.pipeline->state;
  Fragments& fragments = work.fragments;
  const bool textured = state.texture != nullptr;
  if (textured) sample(work, 0, layout);
  layout.for_each([&](int at, const auto& read) HWY_ATTR {
    const Color texel =
        textured ? load_color(fragments.samples[0].texel, at) : Color{white_level(), white_level()};
    store_color(times(texel, interpolate(work.batch.color, fragments, read, at)), fragments.color,
                at);
  });
  if (state.stage2) {
    sample(work, 1, layout);
    apply_stage2(*state.stage2, fragments, layout.size());
  }
  if (state.specular || state.fog) {
    layout.for_each([&](int at, const auto& read) HWY_ATTR {
      store_color(interpolate(work.batch.specular, fragments, read, at), fragments.other, at);
    });
    apply_specular_and_fog(state, fragments, layout.size());
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
