// The texture stages: from each fragment's weights to its filtered texel.
#if defined(TOUCHSTONE_SOFTWARE_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SAMPLING_INL
#undef TOUCHSTONE_SOFTWARE_SAMPLING_INL
#else
#define TOUCHSTONE_SOFTWARE_SAMPLING_INL
#endif

#include "software/kernels/fragment-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// A coordinate's place in a padded level, in 1/256 texel, in the low bits of texel_rounder.
/// `size` is the level's, in the same unit; `point` is 1 for a point sample, and otherwise 0.
HWY_INLINE Ints place(Floats periods, Floats size, Address address, Floats point) {
  const Floats half_texel = splat(128.0F);
  // A bilinear sample starts half a texel back, and the padding lies one texel back.
  const Floats rounder = splat(texel_rounder + 128) + point * half_texel;
  if (address == Address::wrap) return bits_of((periods - hn::Floor(periods)) * size + rounder);
  Floats position = periods * size;
  if (address == Address::mirror) {
    const Floats period = size + size;
    const Floats whole = splat(texel_rounder);
    const Floats forward = ((periods - hn::Floor(periods)) * period + whole) - whole;
    // A point sample on a boundary takes the texel after it, which the mirror puts before it.
    position = hn::Min(forward, period - point - forward);
  }
  // The centers of the outermost texels, or of those in the border.
  const Floats margin = address == Address::border ? hn::Neg(half_texel) : half_texel;
  return bits_of(hn::Min(hn::Max(position, margin), size - margin) + rounder);
}

inline bool has_two_filters(const ResolvedFilter& filter) {
  return filter.minify != filter.magnify;
}

inline bool is_nearest_throughout(const ResolvedFilter& filter) {
  return filter.minify == TexelFilter::nearest && filter.magnify == TexelFilter::nearest;
}

/// Fills the index, across and down of a stage's samples. `levels(reader)` gives a function from
/// a fragment's number to the LevelShape there.
template <typename Layout, typename Levels>
HWY_NOINLINE void locate(Workspace& work, int stage, const Layout& layout, const Levels levels) {
  const Sampler& sampler = work.batch.pipeline->samplers[stage];
  const StageColumns& columns = work.batch.stages[stage];
  Fragments& fragments = work.fragments;
  FragmentSamples& samples = fragments.samples[stage];
  const Floats all_nearest = splat(is_nearest_throughout(sampler.filter) ? 1.0F : 0.0F);
  const auto last =
      splat(static_cast<std::uint32_t>(sampler.texture->last_index(columns.finest_level)));
  const auto locate_all = [&](Addressing address, bool two_filters) TOUCHSTONE_INLINED {
    layout.for_each([&](const auto& read) TOUCHSTONE_INLINED {
      return [&, u = FloatPlane(columns.u, read), v = FloatPlane(columns.v, read),
              shape_at = levels(read)](int at) TOUCHSTONE_INLINED {
        const Floats weight1 = load(fragments.weight1[at]);
        const Floats weight2 = load(fragments.weight2[at]);
        LevelShape shape = shape_at(at);
        const Floats point = two_filters ? load(fragments.nearest[at]) : all_nearest;
        Ints across = place(u(weight1, weight2), shape.width, address.u, point);
        Ints down = place(v(weight1, weight2), shape.height, address.v, point);
        if (two_filters) {
          // With no share for their neighbors, filtering leaves the nearest texels as they are.
          const Ints kept = select(point > hn::Zero(df), splat(~255), splat(~0));
          across = across & kept;
          down = down & kept;
        }
        const Ints index =
            hn::ShiftRight<8>(down) * shape.pitch + (hn::ShiftRight<8>(across) + shape.origin);
        // Lanes that hold no fragment may point anywhere.
        store(hn::BitCast(di, hn::Min(hn::BitCast(du, index), last)), samples.index[at]);
        store(across, samples.across[at]);
        store(down, samples.down[at]);
      };
    });
  };
  // The usual modes get loops without branches.
  const bool two_filters = has_two_filters(sampler.filter);
  if (has_fast_paths && sampler.address == Addressing{Address::wrap} && !two_filters) {
    locate_all({Address::wrap}, false);
  } else if (has_fast_paths && sampler.address == Addressing{Address::clamp} && !two_filters) {
    locate_all({Address::clamp}, false);
  } else {
    locate_all(sampler.address, two_filters);
  }
}

/// `words` are the four of each lane's footprint. `byte` is 0, or 0x80 to take the top-left texel
/// alone.
HWY_INLINE Color filter(const std::array<Ints, 4>& words, Ints across, Ints down,
                        std::uint32_t byte) {
  // A lane holds 256 * upper + lower, so modulo 2^16 these two products sum to
  // upper * (256 - f) + lower * f.
  const auto f = hn::BitCast(dus, pick_bytes(down, 0x80008000 + byte * 0x00010001));
  const auto rest = hn::BitCast(dus, shorts(256) - pick_bytes(down, byte * 0x01010101));
  const auto share = hn::BitCast(dus, pick_bytes(across, 0x00800080 + byte * 0x01000100));
  const auto column = [&](Ints pair) TOUCHSTONE_INLINED {
    const auto both = hn::BitCast(dus, pair);
    return both * f + hn::ShiftRight<8>(both) * rest;
  };
  const auto row = [&](Ints first, Ints second) TOUCHSTONE_INLINED {
    const auto left = column(first);
    const auto sum = left - hn::MulHigh(left, share) + hn::MulHigh(column(second), share);
    return hn::BitCast(ds, hn::ShiftRight<1>(sum));
  };
  return {row(words[0], words[2]), row(words[1], words[3])};
}

/// So many of a texture's pairs may be expected to stay in the second cache.
inline constexpr std::int32_t cached_pairs = 1 << 15;

/// Filters the first `size` located samples into `texels`.
HWY_NOINLINE inline void fetch(Workspace& work, int stage, int size, FragmentColors& texels) {
  const Sampler& sampler = work.batch.pipeline->samplers[stage];
  FragmentSamples& samples = work.fragments.samples[stage];
  const std::uint32_t byte = is_nearest_throughout(sampler.filter) ? 0x80 : 0;
  const auto filter_all = [&](const auto& address) TOUCHSTONE_INLINED {
    const auto words_at = [&](std::ptrdiff_t at) TOUCHSTONE_INLINED {
      return load_transposed([&](int lane) TOUCHSTONE_INLINED { return address(at + lane); });
    };
    // Each vector is loaded a turn early, so that the long chain of its filter need not wait.
    auto words = words_at(0);
    for (std::ptrdiff_t at = 0; at < size; at += lanes) {
      auto next = words_at(at + lanes < size ? at + lanes : at);
      store_color(filter(words, load(samples.across[at]), load(samples.down[at]), byte), texels,
                  at);
      words = next;
    }
  };
  // Packed fragments may stop short of a whole vector.
  store(hn::Zero(di), samples.index[size]);
  if (const TexelPair* pairs = sampler.texture->pairs(work.batch.stages[stage].finest_level)) {
    // Many loads can wait on memory at once here, and only a few in the loop below.
    if (sampler.texture->last_index(work.batch.stages[stage].finest_level) > cached_pairs) {
#pragma GCC unroll 4
      for (std::ptrdiff_t i = 0; i < size; i += 4) {
        TOUCHSTONE_PREFETCH(pairs + static_cast<std::uint32_t>(samples.index[i]));
      }
    }
    filter_all(
        [&](std::ptrdiff_t i) { return pairs + static_cast<std::uint32_t>(samples.index[i]); });
    return;
  }
  auto& footprints = work.fragments.footprints;
  for (int i = 0; i < size; ++i) {
    footprints[i] =
        sampler.texture->footprint(sampler.texture->level_at(samples.index[i]),
                                   samples.across[i] >> 8 & 0x7FFF, samples.down[i] >> 8 & 0x7FFF);
  }
  filter_all([&](std::ptrdiff_t i) { return footprints[i].data(); });
}

/// Takes fragments.detail from rough_log_rho to the level that is read, by any filter, and fills
/// fragments.nearest.
HWY_NOINLINE inline void apply_filter(const ResolvedFilter& filter, Fragments& fragments,
                                      int size) {
  const auto is_nearest = [](TexelFilter which) TOUCHSTONE_INLINED {
    return splat(which == TexelFilter::nearest ? 1.0F : 0.0F);
  };
  for (int at = 0; at < size; at += lanes) {
    const Ints biased = detail_of(load(fragments.detail[at])) + splat(filter.bias);
    const Ints detail = hn::Clamp(biased, splat(filter.least_detail), splat(filter.most_detail));
    store(select(detail > hn::Zero(di), is_nearest(filter.minify), is_nearest(filter.magnify)),
          fragments.nearest[at]);
    Ints level = hn::Clamp(detail, hn::Zero(di), splat(filter.last_level << detail_bits));
    if (filter.mip != MipFilter::linear) {
      level = (level + splat(1 << (detail_bits - 1))) & splat(-(1 << detail_bits));
    }
    store(level, fragments.detail[at]);
  }
}

/// Fills fragments.detail.
template <typename Layout>
HWY_NOINLINE void choose_levels(Workspace& work, int stage, const Layout& layout) {
  const ResolvedFilter filter = work.batch.pipeline->samplers[stage].filter;
  const RhwPlane& plane = work.batch.rhw_plane;
  const Ints left = splat(work.tile.box.left);
  const Ints top = splat(work.tile.box.top);
  layout.for_each([&](const auto& read) TOUCHSTONE_INLINED {
    return [&, read](int at) TOUCHSTONE_INLINED {
      const Ints records = layout.records(at);
      RhoTerms terms = rho_terms(plane, work.batch.stages[stage], read, record_x(records) + left,
                                 record_y(records) + top);
      const Floats squared = rho_squared(terms, plane, read);
      const Ints within = rough_log_rho(squared, filter.last_level);
      store(!filter.is_plain                  ? rough_log_rho(squared)
            : filter.mip == MipFilter::linear ? detail_of(within)
                                              : hn::ShiftLeft<detail_bits>(nearest_level(within)),
            work.fragments.detail[at]);
    };
  });
  if (!filter.is_plain) apply_filter(filter, work.fragments, layout.size());
}

/// Locates each fragment in its chosen level, or in the `coarser` (1) one.
template <typename Layout>
void locate_in_chosen_levels(Workspace& work, int stage, const Layout& layout, int coarser) {
  const PreparedTexture* texture = work.batch.pipeline->samplers[stage].texture;
  const auto* detail = &work.fragments.detail;
  locate(work, stage, layout, [=](const auto&) TOUCHSTONE_INLINED {
    return [=, shapes = LevelShapes(*texture)](int at) TOUCHSTONE_INLINED {
      return shapes(hn::ShiftRight<detail_bits>(load((*detail)[at])) + splat(coarser));
    };
  });
}

template <typename Layout>
void locate_in_triangles_levels(Workspace& work, int stage, const Layout& layout) {
  const StageColumns* columns = &work.batch.stages[stage];
  locate(work, stage, layout, [=](const auto& read) TOUCHSTONE_INLINED {
    LevelShape shape{read(columns->width), read(columns->height), read(columns->pitch),
                     read(columns->origin)};
    return [shape](int) TOUCHSTONE_INLINED { return shape; };
  });
}

/// Notes what `stage` has just read for the first fragment, which belongs to `triangle`.
HWY_NOINLINE inline void observe_sample(Workspace& work, int stage, int triangle, bool mixed) {
  const Sampler& sampler = work.batch.pipeline->samplers[stage];
  const StageColumns& columns = work.batch.stages[stage];
  const Fragments& fragments = work.fragments;
  const FragmentSamples& samples = fragments.samples[stage];
  const auto coordinate = [&](const Interpolant<float>& axis, float periods,
                              Address address) TOUCHSTONE_INLINED {
    const Floats within = FloatPlane(axis, OneTriangle{triangle})(load(fragments.weight1[0]),
                                                                  load(fragments.weight2[0]));
    return (double{periods} + hn::GetLane(within)) * (address == Address::mirror ? 2 : 1);
  };
  const bool nearest = has_two_filters(sampler.filter) ? fragments.nearest[0] > 0
                                                       : is_nearest_throughout(sampler.filter);
  // The inverse of place(). A nearest texel is given by its center.
  const auto texels = [&](std::int32_t place) {
    return ((place & (nearest ? 0x7FFF00 : 0x7FFFFF)) - 128) / 256.0;
  };
  work.observed_reads[stage] = {
      .u = coordinate(columns.u, columns.u_periods[triangle], sampler.address.u),
      .v = coordinate(columns.v, columns.v_periods[triangle], sampler.address.v),
      .level = sampler.texture->level_at(samples.index[0]),
      .texel = std::bit_cast<Rgba8>(hn::GetLane(pack(load_color(samples.texel, 0)))),
      .x = texels(samples.across[0]),
      .y = texels(samples.down[0]),
      .coarser_share =
          mixed ? fragments.detail[0] % (1 << detail_bits) / double{1 << detail_bits} : 0};
}

/// Fills the texels of one stage.
template <typename Layout>
void sample(Workspace& work, int stage, const Layout& layout) {
  const Pipeline& pipeline = *work.batch.pipeline;
  Fragments& fragments = work.fragments;
  FragmentColors& texels = fragments.samples[stage].texel;
  const bool varies = layout.touches(work.batch.stages[stage].varying);
  const bool mixes = varies && pipeline.samplers[stage].filter.mip == MipFilter::linear;
  if (varies) choose_levels(work, stage, layout);
  if (mixes) {
    locate_in_chosen_levels(work, stage, layout, 1);
    fetch(work, stage, layout.size(), fragments.other);
  }
  if (varies) {
    locate_in_chosen_levels(work, stage, layout, 0);
  } else {
    locate_in_triangles_levels(work, stage, layout);
  }
  fetch(work, stage, layout.size(), texels);
  for (int at = 0; mixes && at < layout.size(); at += lanes) {
    const Ints fraction = load(fragments.detail[at]) & splat((1 << detail_bits) - 1);
    store_color(
        mix(load_color(texels, at), load_color(fragments.other, at), hn::Neg(both_low(fraction))),
        texels, at);
  }
  if (pipeline.observed) observe_sample(work, stage, layout.first_triangle(), mixes);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
