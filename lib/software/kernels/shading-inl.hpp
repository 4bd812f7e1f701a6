// Shading: texel times color, the second stage, specular and fog.
#if defined(TOUCHSTONE_SOFTWARE_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SHADING_INL
#undef TOUCHSTONE_SOFTWARE_SHADING_INL
#else
#define TOUCHSTONE_SOFTWARE_SHADING_INL
#endif

#include "software/kernels/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// A vertex color's factors across triangles.
class ColorPlane {
 public:
  template <typename Reader>
  HWY_INLINE ColorPlane(const ColorInterpolant& color, const Reader& read)
      : first_{as_shorts(read(color.red_blue.first)), as_shorts(read(color.green_alpha.first))},
        to_second_{as_shorts(read(color.red_blue.to_second)),
                   as_shorts(read(color.green_alpha.to_second))},
        to_third_{as_shorts(read(color.red_blue.to_third)),
                  as_shorts(read(color.green_alpha.to_third))} {}

  /// The first corner's, which is the color everywhere if the triangle is_flat.
  [[nodiscard]] HWY_INLINE Color first() const { return first_; }

  HWY_INLINE Color operator()(const Fragments& fragments, int at) const {
    const Shorts weight1 = weight_factor(load(fragments.weight1[at]));
    const Shorts weight2 = weight_factor(load(fragments.weight2[at]));
    const auto half = [&](Shorts first, Shorts to_second, Shorts to_third) TOUCHSTONE_INLINED {
      return hn::SaturatedSub(hn::SaturatedSub(first, minus_times(to_second, weight1)),
                              minus_times(to_third, weight2));
    };
    return {half(first_.red_blue, to_second_.red_blue, to_third_.red_blue),
            half(first_.green_alpha, to_second_.green_alpha, to_third_.green_alpha)};
  }

 private:
  Color first_;
  Color to_second_;
  Color to_third_;
};

inline bool is_flat(const ColorInterpolant& color, int triangle) {
  return is_constant(color.red_blue, triangle) && is_constant(color.green_alpha, triangle);
}

/// Samples the first stage, if there is one.
template <typename Layout>
const FragmentColors& first_texels(Workspace& work, const Layout& layout) {
  if (work.batch.pipeline->samplers[0].texture == nullptr) return work.fragments.white;
  sample(work, 0, layout);
  return work.fragments.samples[0].texel;
}

HWY_INLINE Color combine(Color color, Color texel, Combine how, Shorts opacity) {
  const auto keeping_alpha = [&](Color rgb) TOUCHSTONE_INLINED {
    return Color{rgb.red_blue, with_alpha(rgb.green_alpha, color.green_alpha)};
  };
  const auto sum = [](Color a, Color b) TOUCHSTONE_INLINED {
    return Color{saturated_sum(a.red_blue, b.red_blue),
                 saturated_sum(a.green_alpha, b.green_alpha)};
  };
  switch (how) {
    case Combine::modulate:
      return times(color, to_factors(texel));
    case Combine::modulate2x: {
      Color product = times(color, to_factors(texel));
      return keeping_alpha(sum(product, product));
    }
    case Combine::add:
      return keeping_alpha(sum(color, texel));
    case Combine::texture_alpha:
      return keeping_alpha(mix(color, texel, to_factor(alpha_of(texel))));
    case Combine::detail:
      break;
  }
  const Shorts weight = times(alpha_of(texel), opacity);
  Color mixed = mix(color, texel, to_factor(weight));
  const Shorts alpha = times(weight, to_factor(alpha_of(texel)));
  return {mixed.red_blue, with_alpha(mixed.green_alpha, alpha)};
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

/// Takes the specular color's factors from fragments.other.
HWY_NOINLINE inline void apply_specular_and_fog(const State& state, Fragments& fragments,
                                                int size) {
  const bool adds = state.specular;
  const bool fogs = state.fog.has_value();
  Color fog = unpack(splat(std::bit_cast<std::int32_t>(state.fog.value_or(Rgba8{}))));
  for (int at = 0; at < size; at += lanes) {
    Color specular = load_color(fragments.other, at);
    Color shaded = load_color(fragments.color, at);
    Color color = shaded;
    if (adds) {
      Color shine = times({shorts(white_shade), shorts(white_shade)}, specular);
      color = {saturated_sum(color.red_blue, shine.red_blue),
               saturated_sum(color.green_alpha, shine.green_alpha)};
    }
    if (fogs) color = mix(fog, color, alpha_of(specular));
    store_color({color.red_blue, with_alpha(color.green_alpha, shaded.green_alpha)},
                fragments.color, at);
  }
}

/// Fills fragments.color with shades.
template <typename Layout>
HWY_NOINLINE void shade(Workspace& work, const Layout& layout) {
  const State& state = *work.batch.pipeline->state;
  Fragments& fragments = work.fragments;
  const FragmentColors& texels = first_texels(work, layout);
  const auto modulate = [&](bool has_one_color) TOUCHSTONE_INLINED {
    layout.for_each([&](const auto& read) TOUCHSTONE_INLINED {
      return [&, plane = ColorPlane(work.batch.color, read)](int at) TOUCHSTONE_INLINED {
        Color color = has_one_color ? plane.first() : plane(fragments, at);
        store_color(times(load_color(texels, at), color), fragments.color, at);
      };
    });
  };
  layout.has_one(work.batch.color) ? modulate(true) : modulate(false);
  if (state.stage2) {
    sample(work, 1, layout);
    apply_stage2(*state.stage2, fragments, layout.size());
  }
  if (work.batch.pipeline->resolved.reads_specular) {
    layout.for_each([&](const auto& read) TOUCHSTONE_INLINED {
      return [&, color = ColorPlane(work.batch.specular, read)](int at)
                 TOUCHSTONE_INLINED { store_color(color(fragments, at), fragments.other, at); };
    });
    apply_specular_and_fog(state, fragments, layout.size());
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
