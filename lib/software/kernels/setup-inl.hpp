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

/// Its steps come in this order, and each takes what it needs from the columns.
class Setup {
 public:
  HWY_INLINE Setup(Batch& batch, int first) : batch_(batch), first_(first) {}

  /// Leaves rhw as it is given, and the depth as differences between corners.
  HWY_INLINE void load_positions() const {
    Corners corners;
    PerCorner<Floats> z;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      auto words = load_transposed([&](int lane) { return batch_.vertex[k][first_ + lane]; });
      corners.x[k] = snap(as_float(words[0]));
      corners.y[k] = snap(as_float(words[1]));
      z[k] = hn::Clamp(as_float(words[2]), splat(-coordinate_limit), splat(coordinate_limit));
      put(as_float(words[3]), batch_.rhw[k]);
    }
    const Pipeline& pipeline = *batch_.pipeline;
    if (pipeline.figure == Figure::point) spread_point(corners, get(batch_.flags), pipeline.radius);
    if (is_line()) step_across_line(corners);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      put(corners.x[k], batch_.x[k]);
      put(corners.y[k], batch_.y[k]);
    }
    put(z[0], batch_.depth.first);
    put(z[1] - z[0], batch_.depth.to_second);
    put(z[2] - z[0], batch_.depth.to_third);
    const Floats least = hn::Min(hn::Min(z[0], z[1]), z[2]);
    const Floats greatest = hn::Max(hn::Max(z[0], z[1]), z[2]);
    const Floats slack = hn::Max(hn::Neg(least), greatest) * splat(0x1p-19F);
    put(least - slack, batch_.least_depth);
    put(greatest + slack, batch_.greatest_depth);
  }

  HWY_INLINE void set_up_geometry(const Box& tile) const {
    Corners corners = snapped();
    Areas areas = areas_of(corners);
    const unsigned wide = is_line() ? 0 : mask_bits(areas.wide);
    Boxes boxes = is_line() ? boxes_around(corners, 1, batch_.pipeline->radius, batch_.clip)
                            : pixel_boxes(corners, batch_.clip);
    const IntMask sizable = hn::Min(boxes.right - boxes.left, boxes.bottom - boxes.top) > splat(12);
    if (wide == 0 && !is_line() && !hn::AllFalse(di, sizable)) trim_rows(corners, boxes);
    put(boxes.left, batch_.left);
    put(boxes.top, batch_.top);
    put(boxes.right, batch_.right);
    put(boxes.bottom, batch_.bottom);
    put((splat(first_) + lane_numbers()) * splat(record_triangle) +
            (boxes.top - splat(tile.top)) * splat(record_row),
        batch_.first_row);
    put(boxes.bottom - boxes.top, batch_.row_count);

    batch_.wide |= std::uint64_t{wide} << first_;
    put(areas.modular, batch_.area);
    // A triangle of no area covers nothing; any finite figure will do for it.
    put(splat(1.0F) / select(areas.rounded == hn::Zero(df), splat(1.0F), areas.rounded),
        batch_.inverse_area);
    set_up_edges(corners, tile);

    // A packed fragment costs more than a lane of a run, but runs leave lanes idle at the end of
    // each span, and take a while to start. Either way gives the same bytes.
    const Floats pixels =
        hn::Abs(areas.rounded) * splat(0.5F / (steps_per_pixel * steps_per_pixel));
    const Floats rows = to_float(corners.y[2] - corners.y[0]) * splat(1.0F / steps_per_pixel);
    const FloatMask large = pixels > rows * splat(lanes / 4.0F) + splat(80.0F);
    batch_.large |= std::uint64_t{wide | mask_bits(hn::RebindMask(di, large))} << first_;
  }

  HWY_INLINE void set_up_depth_and_rhw() const {
    const Floats inverse_area = get(batch_.inverse_area);
    put(get(batch_.depth.to_second) * inverse_area, batch_.depth.to_second);
    put(get(batch_.depth.to_third) * inverse_area, batch_.depth.to_third);

    PerCorner<Floats> rhw = corner_rhw();
    const auto of_bits = [&](const auto& choose) TOUCHSTONE_INLINED {
      return choose(choose(bits_of(rhw[0]), bits_of(rhw[1])), bits_of(rhw[2]));
    };
    const IntMask usable = hn::And(
        of_bits([](Ints a, Ints b) TOUCHSTONE_INLINED { return hn::Min(a, b); }) > hn::Zero(di),
        of_bits([](Ints a, Ints b) TOUCHSTONE_INLINED { return hn::Max(a, b); }) <
            bits_of(hn::Inf(df)));
#pragma GCC unroll 3
    for (Floats& each : rhw) {
      each = hn::Clamp(select(usable, each, splat(1.0F)), splat(least_rhw), splat(greatest_rhw));
    }
    put(hn::IfThenElseZero(hn::And(rhw[0] == rhw[1], rhw[0] == rhw[2]), inverse_area),
        batch_.affine_scale);
    const Floats greatest = hn::Max(hn::Max(rhw[0], rhw[1]), rhw[2]);
    put(greatest, batch_.greatest_rhw);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) put(rhw[k] / greatest, batch_.rhw[k]);
  }

  /// Sets up the colors, and leaves the first stage's coordinates as they are given.
  HWY_INLINE void load_attributes() const {
    PerCorner<Ints> color;
    PerCorner<Ints> specular;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      auto words =
          load_transposed([&](int lane) { return &batch_.vertex[k][first_ + lane]->color; });
      color[k] = words[0];
      specular[k] = words[1];
      put(as_float(words[2]), batch_.u[k]);
      put(as_float(words[3]), batch_.v[k]);
    }
    set_up_color(color, batch_.color);
    if (batch_.pipeline->resolved.reads_specular) set_up_color(specular, batch_.specular);
  }

  HWY_INLINE void set_up_rhw_plane() const {
    RhwPlane& plane = batch_.rhw_plane;
    const Floats x = to_float(get(batch_.x[0])) * splat(1.0F / steps_per_pixel);
    const Floats y = to_float(get(batch_.y[0])) * splat(1.0F / steps_per_pixel);
    PerCorner<Floats> rhw = corner_rhw();
    put(x, plane.corner_x);
    put(y, plane.corner_y);
    put(x, plane.anchor_x);
    put(y, plane.anchor_y);
    put(rhw[0], plane.at_anchor);
    auto changes = gradient(rhw[1] - rhw[0], rhw[2] - rhw[0]);
    put(changes[0], plane.per_x);
    put(changes[1], plane.per_y);
    for (auto wide = batch_.wide >> first_ & ((1U << lanes) - 1); wide != 0; wide &= wide - 1) {
      anchor_at_origin(batch_, first_ + std::countr_zero(wide));
    }
  }

  /// Replaces the first stage's coordinates with the draw's second ones, or else tiles them.
  HWY_INLINE void load_second_coordinates() const {
    const Floats tiling = splat(batch_.pipeline->state->stage2->tiling);
    for (int k = 0; k < 3; ++k) {
      put(clean(get(batch_.u[k])) * tiling, batch_.u[k]);
      put(clean(get(batch_.v[k])) * tiling, batch_.v[k]);
      for (int triangle = first_; triangle < first_ + lanes; ++triangle) {
        const Job& job = *batch_.job[triangle];
        if (job.draw->uv2.empty()) continue;
        const Uv own = job.draw->uv2[batch_.vertex[k][triangle] - job.vertices];
        batch_.u[k][triangle] = own.u;
        batch_.v[k][triangle] = own.v;
      }
    }
  }

  HWY_INLINE void set_up_coordinates(const Sampler& sampler, StageColumns& stage) const {
    const auto set_up_axis = [&](const PerCorner<Column<float>>& values, Address address,
                                 int texels, Interpolant<float>& interpolant,
                                 Column<float>& whole_periods,
                                 Footprint& footprint) TOUCHSTONE_INLINED {
      const Floats first = clean(get(values[0]));
      const Floats to_second = clean(get(values[1])) - first;
      const Floats to_third = clean(get(values[2])) - first;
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
        set_up_footprint(to_second * size * get(batch_.rhw[1]),
                         to_third * size * get(batch_.rhw[2]), footprint);
      }
    };
    const Size size = sampler.texture->size();
    set_up_axis(batch_.u, sampler.address.u, size.width, stage.u, stage.u_periods,
                stage.u_footprint);
    set_up_axis(batch_.v, sampler.address.v, size.height, stage.v, stage.v_periods,
                stage.v_footprint);
  }

  HWY_INLINE void choose_levels(const Sampler& sampler, StageColumns& stage) const {
    set_up_levels(sampler, batch_.rhw_plane, stage, first_,
                  {get(batch_.left), get(batch_.top), get(batch_.right), get(batch_.bottom)});
  }

 private:
  template <typename V, typename T>
  HWY_INLINE void put(V value, Column<T>& column) const {
    store(value, column[first_]);
  }

  [[nodiscard]] HWY_INLINE Ints get(const Column<std::int32_t>& column) const {
    return load(column[first_]);
  }
  [[nodiscard]] HWY_INLINE Floats get(const Column<float>& column) const {
    return load(column[first_]);
  }

  [[nodiscard]] HWY_INLINE Corners snapped() const {
    return {{get(batch_.x[0]), get(batch_.x[1]), get(batch_.x[2])},
            {get(batch_.y[0]), get(batch_.y[1]), get(batch_.y[2])}};
  }

  [[nodiscard]] HWY_INLINE PerCorner<Floats> corner_rhw() const {
    return {get(batch_.rhw[0]), get(batch_.rhw[1]), get(batch_.rhw[2])};
  }

  static HWY_INLINE Floats clean(Floats value) {
    const Floats limit = splat(coordinate_limit);
    return hn::Clamp(hn::IfThenElseZero(hn::IsFinite(value), value), hn::Neg(limit), limit);
  }

  [[nodiscard]] bool is_line() const { return batch_.pipeline->figure == Figure::line; }

  // A line's third corner lies one step from its first, along its minor axis. The edge function
  // opposite its second corner then counts the steps along its major one.
  static HWY_INLINE void step_across_line(Corners& corners) {
    auto& [x, y] = corners;
    const IntMask steep = hn::Abs(x[1] - x[0]) < hn::Abs(y[1] - y[0]);
    x[2] = x[0] + hn::IfThenElseZero(steep, splat(1));
    y[2] = y[0] + hn::IfThenZeroElse(steep, splat(1));
  }

  // The change over one step, in x and in y, of the edge functions.
  [[nodiscard]] HWY_INLINE std::array<std::array<Ints, 2>, 2> edge_steps(Corners corners) const {
    const auto& [x, y] = corners;
    return {{{y[2] - y[0], is_line() ? hn::Zero(di) : y[0] - y[1]},
             {x[0] - x[2], is_line() ? hn::Zero(di) : x[1] - x[0]}}};
  }

  HWY_INLINE void set_up_edges(Corners corners, const Box& tile) const {
    const Ints px = splat(tile.left * steps_per_pixel) - corners.x[0];
    const Ints py = splat(tile.top * steps_per_pixel) - corners.y[0];
    auto [per_x, per_y] = edge_steps(corners);
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      put(px * per_x[i] + py * per_y[i], batch_.edges[i].at_corner);
      put(hn::ShiftLeft<reference_subpixel_bits>(per_x[i]), batch_.edges[i].per_x);
      put(hn::ShiftLeft<reference_subpixel_bits>(per_y[i]), batch_.edges[i].per_y);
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

  // The change over one pixel, in x and in y, of what is 0 at the first corner, and `second` and
  // `third` at the others.
  [[nodiscard]] HWY_INLINE std::array<Floats, 2> gradient(Floats second, Floats third) const {
    auto steps = edge_steps(snapped());
    const Floats scale = get(batch_.inverse_area) * splat(float{steps_per_pixel});
    return {(second * to_float(steps[0][0]) + third * to_float(steps[0][1])) * scale,
            (second * to_float(steps[1][0]) + third * to_float(steps[1][1])) * scale};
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

  // From the coordinate, relative to the first corner's, times rhw at the other two.
  HWY_INLINE void set_up_footprint(Floats second, Floats third, Footprint& footprint) const {
    PerCorner<Floats> rhw = corner_rhw();
    auto changes = gradient(second, third);
    put(changes[0] * rhw[0], footprint.along_x);
    put(changes[1] * rhw[0], footprint.along_y);
    put((second * (rhw[2] - rhw[0]) - third * (rhw[1] - rhw[0])) *
            (get(batch_.inverse_area) * splat(float{steps_per_pixel * steps_per_pixel})),
        footprint.twist);
  }

  Batch& batch_;
  int first_;
};

/// Takes the whole batch through one step. The processor overlaps the turns of so short a loop,
/// where one of all the steps would mostly wait for its own results.
template <auto step, typename... Arguments>
HWY_NOINLINE void run_step(Batch& batch, Arguments&... arguments) {
  for (int first = 0, count = batch.count; first < count; first += lanes) {
    (Setup(batch, first).*step)(arguments...);
  }
}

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
  run_step<&Setup::load_positions>(batch);
  run_step<&Setup::set_up_geometry>(batch, tile);
  run_step<&Setup::set_up_depth_and_rhw>(batch);

  const Pipeline& pipeline = *batch.pipeline;
  if (pipeline.shader || (!pipeline.resolved.shades && !pipeline.observed)) return;
  run_step<&Setup::load_attributes>(batch);
  if (pipeline.samplers[0].filter.needs_detail || pipeline.samplers[1].filter.needs_detail) {
    run_step<&Setup::set_up_rhw_plane>(batch);
  }
  for (int stage = 0; stage < 2; ++stage) {
    const Sampler& sampler = pipeline.samplers[stage];
    if (sampler.texture == nullptr) continue;
    if (stage == 1) run_step<&Setup::load_second_coordinates>(batch);
    run_step<&Setup::set_up_coordinates>(batch, sampler, batch.stages[stage]);
    run_step<&Setup::choose_levels>(batch, sampler, batch.stages[stage]);
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
