// Fills a batch's columns from its vertices, a triangle to a lane.
#if defined(TOUCHSTONE_SOFTWARE_SETUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SETUP_INL
#undef TOUCHSTONE_SOFTWARE_SETUP_INL
#else
#define TOUCHSTONE_SOFTWARE_SETUP_INL
#endif

#include "software/kernels/channels-inl.hpp"
#include "software/kernels/mip_level-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// One value at each corner.
template <typename V>
using PerCorner = std::array<V, 3>;

/// The edge functions opposite a triangle's second and third corners, in full, at any pixel.
struct ExactEdges {
  ExactEdges(const Batch& batch, int triangle, int x, int y) {
    const auto from_first = [&](const auto& columns, int corner) {
      return std::int64_t{columns[corner][triangle]} - columns[0][triangle];
    };
    const std::int64_t x1 = from_first(batch.x, 1);
    const std::int64_t y1 = from_first(batch.y, 1);
    const std::int64_t x2 = from_first(batch.x, 2);
    const std::int64_t y2 = from_first(batch.y, 2);
    const std::int64_t px = x * steps_per_pixel - batch.x[0][triangle];
    const std::int64_t py = y * steps_per_pixel - batch.y[0][triangle];
    area = x1 * y2 - y1 * x2;
    value = {px * y2 - py * x2, x1 * py - y1 * px};
    per_x = {y2 * steps_per_pixel, -y1 * steps_per_pixel};
    per_y = {-x2 * steps_per_pixel, x1 * steps_per_pixel};
  }

  std::int64_t area;
  std::array<std::int64_t, 2> value;
  std::array<std::int64_t, 2> per_x;
  std::array<std::int64_t, 2> per_y;
};

class Setup {
 public:
  HWY_INLINE Setup(Batch& batch, int first) : batch_(batch), first_(first) {}

  HWY_INLINE void run(const Box& tile) {
    const Pipeline& pipeline = *batch_.pipeline;
    set_up_geometry(tile);
    if (pipeline.shader || (!pipeline.resolved.shades && !pipeline.observed)) return;
    PerCorner<Ints> color;
    PerCorner<Ints> specular;
    PerCorner<Floats> u;
    PerCorner<Floats> v;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      auto words =
          load_transposed([&](int lane) { return &batch_.vertex[k][first_ + lane]->color; });
      color[k] = words[0];
      specular[k] = words[1];
      u[k] = as_float(words[2]);
      v[k] = as_float(words[3]);
    }
    set_up_color(color, batch_.color);
    if (pipeline.resolved.reads_specular) set_up_color(specular, batch_.specular);
    if (pipeline.samplers[0].filter.needs_detail || pipeline.samplers[1].filter.needs_detail) {
      set_up_rhw_plane();
    }
    for (int stage = 0; stage < 2; ++stage) {
      if (pipeline.samplers[stage].texture == nullptr) continue;
      if (stage == 1) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; ++k) {
          u[k] = second_coordinate(batch_, first_, k, u[k], &Uv::u);
          v[k] = second_coordinate(batch_, first_, k, v[k], &Uv::v);
        }
      }
      set_up_stage(pipeline.samplers[stage], batch_.stages[stage], u, v);
    }
  }

 private:
  template <typename V, typename T>
  HWY_INLINE void put(V value, Column<T>& column) const {
    store(value, column[first_]);
  }

  static HWY_INLINE Floats clean(Floats value) {
    const Floats limit = splat(coordinate_limit);
    return hn::Clamp(hn::IfThenElseZero(hn::IsFinite(value), value), hn::Neg(limit), limit);
  }

  [[nodiscard]] bool is_line() const { return batch_.pipeline->figure == Figure::line; }

  // A line's third corner lies one step from its first, along its minor axis. The edge function
  // opposite its second corner then counts the steps along its major one.
  HWY_INLINE void step_across_line() {
    auto& [x, y] = corners_;
    const IntMask steep = hn::Abs(x[1] - x[0]) < hn::Abs(y[1] - y[0]);
    x[2] = x[0] + hn::IfThenElseZero(steep, splat(1));
    y[2] = y[0] + hn::IfThenZeroElse(steep, splat(1));
  }

  HWY_INLINE void set_up_geometry(const Box& tile) {
    PerCorner<Floats> z;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      auto words = load_transposed([&](int lane) { return batch_.vertex[k][first_ + lane]; });
      corners_.x[k] = snap(as_float(words[0]));
      corners_.y[k] = snap(as_float(words[1]));
      z[k] = hn::Clamp(as_float(words[2]), splat(-coordinate_limit), splat(coordinate_limit));
      rhw_[k] = as_float(words[3]);
    }
    const Pipeline& pipeline = *batch_.pipeline;
    if (pipeline.figure == Figure::point) {
      spread_point(corners_, load(batch_.flags[first_]), pipeline.radius);
    }
    if (is_line()) step_across_line();
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      put(corners_.x[k], batch_.x[k]);
      put(corners_.y[k], batch_.y[k]);
    }

    Areas areas = areas_of(corners_);
    wide_ = is_line() ? 0 : mask_bits(areas.wide);
    boxes_ = is_line() ? boxes_around(corners_, 1, pipeline.radius, batch_.clip)
                       : pixel_boxes(corners_, batch_.clip);
    const IntMask sizable =
        hn::Min(boxes_.right - boxes_.left, boxes_.bottom - boxes_.top) > splat(12);
    if (wide_ == 0 && !is_line() && !hn::AllFalse(di, sizable)) trim_rows(corners_, boxes_);
    put((splat(first_) + lane_numbers()) * splat(record_triangle) +
            (boxes_.top - splat(tile.top)) * splat(record_row),
        batch_.first_row);
    put(boxes_.bottom - boxes_.top, batch_.row_count);

    batch_.wide |= std::uint64_t{wide_} << first_;
    put(areas.modular, batch_.area);
    // A triangle of no area covers nothing; any finite figure will do for it.
    inverse_area_ = splat(1.0F) / select(areas.rounded == hn::Zero(df), splat(1.0F), areas.rounded);
    put(z[0], batch_.depth.first);
    const Floats slack =
        hn::Max(hn::Max(hn::Abs(z[0]), hn::Abs(z[1])), hn::Abs(z[2])) * splat(0x1p-19F);
    put(hn::Min(hn::Min(z[0], z[1]), z[2]) - slack, batch_.least_depth);
    put(hn::Max(hn::Max(z[0], z[1]), z[2]) + slack, batch_.greatest_depth);
    put((z[1] - z[0]) * inverse_area_, batch_.depth.to_second);
    put((z[2] - z[0]) * inverse_area_, batch_.depth.to_third);
    set_up_edges(tile);
    set_up_rhw();

    // A packed fragment costs more than a lane of a run, but runs leave lanes idle at the end of
    // each span, and take a while to start. Either way gives the same bytes.
    const Floats pixels =
        hn::Abs(areas.rounded) * splat(0.5F / (steps_per_pixel * steps_per_pixel));
    const Floats rows = to_float(corners_.y[2] - corners_.y[0]) * splat(1.0F / steps_per_pixel);
    const FloatMask large = pixels > rows * splat(lanes / 4.0F) + splat(80.0F);
    batch_.large |= std::uint64_t{wide_ | mask_bits(hn::RebindMask(di, large))} << first_;
  }

  HWY_INLINE void set_up_edges(const Box& tile) {
    const auto& [x, y] = corners_;
    const Ints px = splat(tile.left * steps_per_pixel) - x[0];
    const Ints py = splat(tile.top * steps_per_pixel) - y[0];
    per_x_[0] = y[2] - y[0];
    per_y_[0] = x[0] - x[2];
    per_x_[1] = is_line() ? hn::Zero(di) : y[0] - y[1];
    per_y_[1] = is_line() ? hn::Zero(di) : x[1] - x[0];
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      put(px * per_x_[i] + py * per_y_[i], batch_.edges[i].at_corner);
      put(hn::ShiftLeft<reference_subpixel_bits>(per_x_[i]), batch_.edges[i].per_x);
      put(hn::ShiftLeft<reference_subpixel_bits>(per_y_[i]), batch_.edges[i].per_y);
    }
  }

  HWY_INLINE void set_up_rhw() {
    FloatMask usable = hn::FirstN(df, lanes);
#pragma GCC unroll 3
    for (const Floats rhw : rhw_) {
      usable = hn::And(usable, hn::And(rhw > hn::Zero(df), rhw < hn::Inf(df)));
    }
#pragma GCC unroll 3
    for (Floats& rhw : rhw_) {
      rhw = hn::Clamp(select(usable, rhw, splat(1.0F)), splat(least_rhw), splat(greatest_rhw));
    }
    put(hn::IfThenElseZero(hn::And(rhw_[0] == rhw_[1], rhw_[0] == rhw_[2]), inverse_area_),
        batch_.affine_scale);
    const Floats greatest = hn::Max(hn::Max(rhw_[0], rhw_[1]), rhw_[2]);
    put(greatest, batch_.greatest_rhw);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      rhw_[k] = rhw_[k] / greatest;
      put(rhw_[k], batch_.rhw[k]);
    }
  }

  HWY_INLINE void set_up_color(const PerCorner<Ints>& argb, ColorInterpolant& interpolant) const {
    PerCorner<Color> color{argb_factors(argb[0]), argb_factors(argb[1]), argb_factors(argb[2])};
    const auto set_up = [&](Shorts Color::*half,
                            Interpolant<std::int32_t>& columns) TOUCHSTONE_INLINED {
      // -32768 is kept out: targets disagree about its square.
      const auto difference = [&](int k) TOUCHSTONE_INLINED {
        return as_ints(hn::Max(hn::SaturatedSub(color[k].*half, color[0].*half), shorts(-32767)));
      };
      put(as_ints(color[0].*half), columns.first);
      put(difference(1), columns.to_second);
      put(difference(2), columns.to_third);
    };
    set_up(&Color::red_blue, interpolant.red_blue);
    set_up(&Color::green_alpha, interpolant.green_alpha);
  }

  // The change over one pixel of what is 0 at the first corner, and `second` and `third` at the
  // others.
  [[nodiscard]] HWY_INLINE Floats gradient(const std::array<Ints, 2>& steps, Floats second,
                                           Floats third) const {
    return (second * to_float(steps[0]) + third * to_float(steps[1])) *
           (inverse_area_ * splat(float{steps_per_pixel}));
  }

  HWY_INLINE void set_up_rhw_plane() const {
    RhwPlane& plane = batch_.rhw_plane;
    const Floats x = to_float(corners_.x[0]) * splat(1.0F / steps_per_pixel);
    const Floats y = to_float(corners_.y[0]) * splat(1.0F / steps_per_pixel);
    put(x, plane.corner_x);
    put(y, plane.corner_y);
    put(x, plane.anchor_x);
    put(y, plane.anchor_y);
    put(rhw_[0], plane.at_anchor);
    put(gradient(per_x_, rhw_[1] - rhw_[0], rhw_[2] - rhw_[0]), plane.per_x);
    put(gradient(per_y_, rhw_[1] - rhw_[0], rhw_[2] - rhw_[0]), plane.per_y);
    for (unsigned wide = wide_; wide != 0; wide &= wide - 1) {
      anchor_at_origin(batch_, first_ + std::countr_zero(wide));
    }
  }

  // A wide triangle's corner may be too far from the target to anchor a plane of floats.
  static HWY_NOINLINE void anchor_at_origin(Batch& batch, int triangle) {
    const ExactEdges edges(batch, triangle, 0, 0);
    if (edges.area == 0) return;
    const double first = batch.rhw[0][triangle];
    const double rise = (batch.rhw[1][triangle] - first) * static_cast<double>(edges.value[0]) +
                        (batch.rhw[2][triangle] - first) * static_cast<double>(edges.value[1]);
    batch.rhw_plane.anchor_x[triangle] = 0;
    batch.rhw_plane.anchor_y[triangle] = 0;
    batch.rhw_plane.at_anchor[triangle] =
        static_cast<float>(first + rise / static_cast<double>(edges.area));
  }

  // The second stage's coordinate at one corner: the draw's own, or else the first stage's, tiled.
  static HWY_NOINLINE Floats second_coordinate(const Batch& batch, int first, int corner,
                                               Floats first_stage, float Uv::*axis) {
    std::array<float, lanes> values;
    store(clean(first_stage) * splat(batch.pipeline->state->stage2->tiling), values[0]);
    for (int lane = 0; lane < lanes; ++lane) {
      const Job& job = *batch.job[first + lane];
      if (job.draw->uv2.empty()) continue;
      values[lane] = job.draw->uv2[batch.vertex[corner][first + lane] - job.vertices].*axis;
    }
    return load(values[0]);
  }

  HWY_INLINE void set_up_stage(const Sampler& sampler, StageColumns& stage,
                               const PerCorner<Floats>& u, const PerCorner<Floats>& v) const {
    const auto set_up_axis = [&](const PerCorner<Floats>& values, Address address, int texels,
                                 Interpolant<float>& interpolant, Column<float>& whole_periods,
                                 Footprint& footprint) TOUCHSTONE_INLINED {
      const Floats first = clean(values[0]);
      const Floats to_second = clean(values[1]) - first;
      const Floats to_third = clean(values[2]) - first;
      const Floats periods = splat(address == Address::mirror ? 0.5F : 1.0F);
      const Floats start = first * periods;
      const bool repeats = address == Address::wrap || address == Address::mirror;
      const Floats whole = repeats ? hn::Floor(start) : hn::Zero(df);
      put(start - whole, interpolant.first);
      if (batch_.pipeline->observed) put(whole, whole_periods);
      put(to_second * periods, interpolant.to_second);
      put(to_third * periods, interpolant.to_third);
      if (sampler.filter.needs_detail) {
        const Floats size = splat(static_cast<float>(texels));
        set_up_footprint(to_second * size * rhw_[1], to_third * size * rhw_[2], footprint);
      }
    };
    const Size size = sampler.texture->size();
    set_up_axis(u, sampler.address.u, size.width, stage.u, stage.u_periods, stage.u_footprint);
    set_up_axis(v, sampler.address.v, size.height, stage.v, stage.v_periods, stage.v_footprint);
    set_up_levels(sampler, batch_.rhw_plane, stage, first_, boxes_);
  }

  // From the coordinate, relative to the first corner's, times rhw at the other two.
  HWY_INLINE void set_up_footprint(Floats second, Floats third, Footprint& footprint) const {
    put(gradient(per_x_, second, third) * rhw_[0], footprint.along_x);
    put(gradient(per_y_, second, third) * rhw_[0], footprint.along_y);
    put((second * (rhw_[2] - rhw_[0]) - third * (rhw_[1] - rhw_[0])) *
            (inverse_area_ * splat(float{steps_per_pixel * steps_per_pixel})),
        footprint.twist);
  }

  Batch& batch_;
  int first_;
  Corners corners_;
  Boxes boxes_;
  unsigned wide_ = 0;
  Floats inverse_area_;
  std::array<Ints, 2> per_x_;  // The edge functions' change over one step.
  std::array<Ints, 2> per_y_;
  PerCorner<Floats> rhw_;
};

inline void set_up_batch(Batch& batch, const Box& tile) {
  batch.clip = intersect(batch.pipeline->clip, tile);
  batch.wide = 0;
  batch.large = 0;
  for (StageColumns& stage : batch.stages) {
    stage.varying = 0;
    stage.finest_level = PreparedTexture::most_levels;
  }
  // Lanes past the end repeat the last triangle.
  for (int i = batch.count; i % lanes != 0; ++i) {
    batch.job[i] = batch.job[i - 1];
    batch.flags[i] = batch.flags[i - 1];
    for (auto& vertex : batch.vertex) vertex[i] = vertex[i - 1];
  }
  for (int first = 0; first < batch.count; first += lanes) Setup(batch, first).run(tile);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
