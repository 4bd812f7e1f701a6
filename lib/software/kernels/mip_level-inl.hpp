// Which mip level a 2x2 block of pixels reads, and where that level lies.
#if defined(TOUCHSTONE_SOFTWARE_MIP_LEVEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_MIP_LEVEL_INL
#undef TOUCHSTONE_SOFTWARE_MIP_LEVEL_INL
#else
#define TOUCHSTONE_SOFTWARE_MIP_LEVEL_INL
#endif

#include <limits>

#include "software/kernels/corners-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// What rho is made of at a block; Footprint explains the four differences.
struct RhoTerms {
  Floats u_along_x;
  Floats v_along_x;
  Floats u_along_y;
  Floats v_along_y;
  Floats rhw;
};

/// For the blocks that hold the target's pixels (x, y). Each term is monotonic in x and in y.
template <typename Reader>
HWY_INLINE RhoTerms rho_terms(const RhwPlane& plane, const StageColumns& stage, const Reader& read,
                              Ints x, Ints y) {
  const Floats block_x = to_float(x & splat(~1));
  const Floats block_y = to_float(y & splat(~1));
  const Floats dx = block_x - read(plane.corner_x);
  const Floats dy = block_y - read(plane.corner_y);
  const Floats u_twist = read(stage.u_footprint.twist);
  const Floats v_twist = read(stage.v_footprint.twist);
  return {read(stage.u_footprint.along_x) + u_twist * dy,
          read(stage.v_footprint.along_x) + v_twist * dy,
          read(stage.u_footprint.along_y) - u_twist * dx,
          read(stage.v_footprint.along_y) - v_twist * dx,
          (read(plane.at_anchor) + read(plane.per_y) * (block_y - read(plane.anchor_y))) +
              read(plane.per_x) * (block_x - read(plane.anchor_x))};
}

/// Never NaN. It grows with the size of each difference, and shrinks as rhw grows.
template <typename Reader>
HWY_INLINE Floats rho_squared(const RhoTerms& terms, const RhwPlane& plane, const Reader& read) {
  const Floats right = terms.rhw + read(plane.per_x);
  const Floats below = terms.rhw + read(plane.per_y);
  const auto length_squared = [&](Floats u, Floats v, Floats neighbor) TOUCHSTONE_INLINED {
    const Floats scale = splat(1.0F) / hn::Max(terms.rhw * neighbor, splat(0x1p-100F));
    return (u * scale) * (u * scale) + (v * scale) * (v * scale);
  };
  return select(hn::Min(terms.rhw, hn::Min(right, below)) > hn::Zero(df),
                hn::Max(length_squared(terms.u_along_x, terms.v_along_x, right),
                        length_squared(terms.u_along_y, terms.v_along_y, below)),
                splat(std::numeric_limits<float>::infinity()));
}

/// The bits of rho squared, less those of 1: nearly log2(rho) * 2^24.
HWY_INLINE Ints rough_log_rho(Floats squared) { return bits_of(squared) - bits_of(splat(1.0F)); }

/// The same, kept within the chain.
HWY_INLINE Ints rough_log_rho(Floats squared, int last_level) {
  return hn::Clamp(rough_log_rho(squared), hn::Zero(di), splat(last_level << 24));
}

/// The level nearest to detail_of(rough_log), by a shorter way.
HWY_INLINE Ints nearest_level(Ints rough_log) {
  return hn::ShiftRight<24>(rough_log + splat(1 << 23));
}

/// log2(rho) in 32768ths, by a cubic that is within 0.0006 of it.
HWY_INLINE Ints detail_of(Ints rough_log) {
  const Floats t = to_float(rough_log & splat((1 << 23) - 1)) * splat(0x1p-23F);
  const Floats fraction = t * (splat(23323.0F) + t * (splat(-9631.0F) + t * splat(2692.0F)));
  return hn::ShiftLeft<detail_bits - 1>(hn::ShiftRight<23>(rough_log)) +
         native::truncated(fraction);
}

struct LevelShape {
  Floats width;  ///< In 1/256 texel.
  Floats height;
  Ints pitch;
  Ints origin;
};

class LevelShapes {
 public:
  HWY_INLINE explicit LevelShapes(const PreparedTexture& texture) : table_(texture.table()) {}

  /// Levels past the last give the last.
  HWY_INLINE LevelShape operator()(Ints level) const {
    const Ints size = look_up(table_.size, level);
    const Ints width = size & splat(0xFFFF);
    return {to_float(hn::ShiftLeft<8>(width)), to_float(hn::ShiftLeft<8>(hn::ShiftRight<16>(size))),
            width + splat(2), look_up(table_.origin, level)};
  }

 private:
  const LevelTable& table_;
};

struct RoughLogRange {
  Ints least;
  Ints greatest;
};

/// Bounds over every block in `boxes`. They are exact bounds on what rho_squared gives there, since
/// each of its operations is monotonic: a shortcut that rests on them changes no pixel.
HWY_INLINE RoughLogRange rough_log_range(const RhwPlane& plane, const StageColumns& stage,
                                         EachTriangle read, const Boxes& boxes, int last_level) {
  // rhw is least at one corner of the box, and greatest at the opposite one.
  const FloatMask rises_right = read(plane.per_x) > hn::Zero(df);
  const FloatMask rises_down = read(plane.per_y) > hn::Zero(df);
  const Ints right = boxes.right - splat(1);
  const Ints bottom = boxes.bottom - splat(1);
  RhoTerms far = rho_terms(plane, stage, read, select(rises_right, boxes.left, right),
                           select(rises_down, boxes.top, bottom));
  RhoTerms near = rho_terms(plane, stage, read, select(rises_right, right, boxes.left),
                            select(rises_down, bottom, boxes.top));
  RhoTerms least = near;
  RhoTerms greatest = far;
#pragma GCC unroll 4
  for (const auto term :
       {&RhoTerms::u_along_x, &RhoTerms::v_along_x, &RhoTerms::u_along_y, &RhoTerms::v_along_y}) {
    const Floats low = hn::Min(near.*term, far.*term);
    const Floats high = hn::Max(near.*term, far.*term);
    least.*term = hn::Max(hn::Max(low, hn::Neg(high)), hn::Zero(df));
    greatest.*term = hn::Max(high, hn::Neg(low));
  }
  return {rough_log_rho(rho_squared(least, plane, read), last_level),
          rough_log_rho(rho_squared(greatest, plane, read), last_level)};
}

/// Finds which of a vector of triangles need one level only, and stores that level's shape.
HWY_INLINE void set_up_levels(const Sampler& sampler, const RhwPlane& plane, StageColumns& stage,
                              int first, const Boxes& boxes) {
  Ints level = hn::Zero(di);
  if (!sampler.filter.is_plain) {
    stage.varying = ~std::uint64_t{0};
  } else if (sampler.filter.needs_detail) {
    RoughLogRange range = rough_log_range(plane, stage, {first}, boxes, sampler.filter.last_level);
    const bool mixes = sampler.filter.mip == MipFilter::linear;
    level = mixes ? hn::ShiftRight<24>(range.least) : nearest_level(range.least);
    const IntMask varying =
        mixes ? range.greatest > hn::ShiftLeft<24>(level) : nearest_level(range.greatest) > level;
    stage.varying |= std::uint64_t{mask_bits(varying)} << first;
  }
  stage.finest_level = std::min(stage.finest_level, hn::GetLane(hn::MinOfLanes(di, level)));
  LevelShape shape = LevelShapes(*sampler.texture)(level);
  store(shape.width, stage.width[first]);
  store(shape.height, stage.height[first]);
  store(shape.pitch, stage.pitch[first]);
  store(shape.origin, stage.origin[first]);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
