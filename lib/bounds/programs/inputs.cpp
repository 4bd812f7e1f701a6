#include "bounds/programs/inputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "bounds/planes.hpp"
#include "program/evaluator.hpp"
#include "program/fixed_stages.hpp"
#include "software/workspace.hpp"

namespace touchstone::bounds {
namespace {

using intervals::InputRanges;
using program::BuiltIn;
using program::Interpolation;
using program::Scalar;

constexpr float infinity = std::numeric_limits<float>::infinity();
// Of program::FixedVaryings, these many come first.
constexpr std::size_t fixed_colors = 8;

Varying going_to(const InputRanges& to, const Plane& plane = {}) {
  return {plane,
          0,
          {},
          to.low.data(),
          to.high.data(),
          to.step_error.empty() ? nullptr : to.step_error.data()};
}

Word bits(float value) { return std::bit_cast<Word>(value); }
Word mask(bool value) { return value ? ~Word{0} : 0; }

// The range is the same in the four lanes of each quad, and so is its error.
void fill_evenly(const InputRanges& to, const LaneRun& run, Word low, Word high) {
  if (to.low.empty()) return;
  std::fill_n(&to.low[run.first], run.count, low);
  std::fill_n(&to.high[run.first], run.count, high);
  if (!to.step_error.empty()) std::fill_n(&to.step_error[run.first], run.count, 0.0F);
}

// The x or y of gl_FragCoord.
void fill_place(const InputRanges& to, const float* from, int origin, const LaneRun& run) {
  if (to.low.empty()) return;
  fill_evenly(to, run, 0, 0);
  for (std::size_t lane = run.first; lane < run.first + run.count; ++lane) {
    to.low[lane] = to.high[lane] = bits(from[lane] + static_cast<float>(origin) + 0.5F);
  }
}

}  // namespace

FragmentInputs::FragmentInputs(const PassContext& context, const Draw& draw, const Program& program,
                               ProgramWorkspace& workspace)
    : context_(context),
      draw_(draw),
      pixels_(workspace.pixels),
      varying_count_(program.varyings.size()),
      has_helpers_(program::needs_quads(program)) {
  const std::vector<program::Port>& ports = program.interface.inputs;
  for (std::size_t number = 0; number < varying_count_; ++number) {
    const InputRanges to = workspace.evaluator.input(program.varyings[number]);
    if (!to.low.empty()) add_varying(number, ports[program.varyings[number]], to);
  }
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].built_in != BuiltIn::none) add_built_in(ports[i], workspace.evaluator.input(i));
  }
}

void FragmentInputs::add_varying(std::size_t number, const program::Port& port,
                                 const InputRanges& to) {
  if (port.interpolation == Interpolation::flat || port.type != Scalar::real) {
    flats_.push_back({number, port.type, to});
    return;
  }
  const int kind = (port.interpolation == Interpolation::no_perspective ? linear : perspective) +
                   (port.centroid ? perspective_centroid : 0);
  groups_[kind].numbers.push_back(number);
  groups_[kind].varyings.push_back(going_to(to));
}

void FragmentInputs::add_built_in(const program::Port& port, const InputRanges& to) {
  if (port.built_in == BuiltIn::frag_coord) frag_coord_.at(port.component) = to;
  if (port.built_in == BuiltIn::front_facing) front_facing_ = to;
  if (port.built_in == BuiltIn::helper_invocation) helper_ = to;
}

std::array<double, 3> FragmentInputs::values_of(std::size_t number) const {
  return {corners_[0][number], corners_[1][number], corners_[2][number]};
}

std::array<float, 3> FragmentInputs::errors_of(std::size_t number) const {
  if (!draw_.program) {
    if (number >= fixed_colors) return {shape_->uv_error, shape_->uv_error, shape_->uv_error};
    // A corner that a GPU makes by cutting has 16 bits of color.
    const float error =
        static_cast<float>(shape_->color_errors[number % 4]) / software::white_shade +
        (span(values_of(number)) > 0 ? 0x1p-16F : 0);
    return {error, error, error};
  }
  // A renderer that snaps exactly takes the vertices as they are, however they were made.
  if (draw_.varying_errors.empty() || context_.profile.snap_error == 0) return {};
  const auto at = [&](int corner) {
    return draw_.varying_errors[vertices_[corner] * varying_count_ + number];
  };
  return {at(0), at(1), at(2)};
}

void FragmentInputs::set_flat(Flat& flat) const {
  const float value = corners_[0][flat.number];
  const auto [a, b, c] = errors_of(flat.number);
  const float error = a + b + c == 0 ? 0 : std::isnan(a + b + c) ? infinity : std::max({a, b, c});
  if (flat.type == Scalar::real) {
    const bool is_known = error == 0 ? !std::isnan(value) : std::isfinite(std::abs(value) + error);
    flat.low = bits(is_known ? value - error : -infinity);
    flat.high = bits(is_known ? value + error : infinity);
    return;
  }
  // Signed integers are in the order of their bits once the sign is flipped.
  const Word flip = flat.type == Scalar::signed_integer ? Word{1} << 31 : 0;
  const auto end = [&](double by) {
    return static_cast<Word>(std::clamp((bits(value) ^ flip) + by, 0.0, 0x1p32 - 1)) ^ flip;
  };
  flat.low = end(-std::ceil(error));
  flat.high = end(std::ceil(error));
}

void FragmentInputs::start(const Shape& shape, const Outline& outline) {
  shape_ = &shape;
  const Triangle& triangle = outline.triangle;
  for (int i = 0; i < 3; ++i) {
    vertices_[i] = triangle[i].vertex;
    if (!draw_.program) fixed_corners_[i] = program::fixed_varyings(draw_, vertices_[i]);
    corners_[i] = draw_.program ? draw_.varyings.data() + vertices_[i] * varying_count_
                                : fixed_corners_[i].data();
  }
  const PlaneMaker maker(outline, shape.origin(), context_.pass.size, context_.profile);
  const PerspectiveMaker in_perspective(maker, triangle);
  for (std::size_t kind = 0; kind < groups_.size(); ++kind) {
    auto& [numbers, varyings] = groups_[kind];
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const PlaneMaker::Values values = values_of(numbers[i]);
      varyings[i].plane =
          kind % 2 == linear ? maker.plane(values) : in_perspective.weighted(values);
      varyings[i].span_error = static_cast<float>(span(values) * float_error);
      varyings[i].errors = errors_of(numbers[i]);
    }
  }
  for (Flat& flat : flats_) set_flat(flat);

  const bool is_thin_one = is_thin(draw_.primitive);
  along_line_ = maker.plane({0, 1, 1});
  rhw_ = maker.plane({triangle[0].rhw, triangle[1].rhw, triangle[2].rhw});
  without_perspective_ = shape;
  without_perspective_.rhw = {1, 0, 0, 0};
  without_perspective_.weights = {is_thin_one ? along_line_ : maker.plane({0, 1, 0}),
                                  is_thin_one ? Plane{} : maker.plane({0, 0, 1})};
}

// Past the end of a line, values may go on or stay those of the end.
void FragmentInputs::set_wander(std::size_t first, std::size_t count) {
  std::fill_n(&pixels_.wander[first], count, 0.0F);
  if (draw_.primitive != Primitive::lines) return;
  const Plane& along = along_line_;
  for (std::size_t lane = first; lane < first + count; ++lane) {
    const float share =
        along.at_origin + along.per_y * pixels_.y[lane] + along.per_x * pixels_.x[lane];
    pixels_.wander[lane] =
        std::max({0.0F, -share, share - 1}) / (std::abs(along.per_x) + std::abs(along.per_y));
  }
}

void FragmentInputs::fill_plane(const InputRanges& to, const Plane& plane,
                                const LaneRun& run) const {
  const Varying varying = going_to(to, plane);
  if (!to.low.empty()) context_.gpu.blocks.interpolate(without_perspective_, {&varying, 1}, run);
}

// A GPU may clamp it, as we do, or not.
void FragmentInputs::fill_depth(const InputRanges& to, const LaneRun& run) const {
  fill_plane(to, shape_->depth, run);
  for (std::size_t lane = run.first; !to.low.empty() && lane < run.first + run.count; ++lane) {
    const auto low = std::bit_cast<float>(to.low[lane]);
    const auto high = std::bit_cast<float>(to.high[lane]);
    to.low[lane] = bits(std::min(low, 1.0F));
    to.high[lane] = bits(std::max(high, 0.0F));
    if (to.step_error.empty() || (low >= 0 && high <= 1)) continue;
    std::fill_n(&to.step_error[lane & ~(quad_lanes - 1)], quad_lanes, infinity);
  }
}

void FragmentInputs::fill(std::size_t first, std::size_t count) {
  const LaneRun run{first, count, pixels_.x.data(), pixels_.y.data(), pixels_.wander.data()};
  const auto interpolate = [&](Kind kind, const Shape& shape) {
    if (groups_[kind].varyings.empty()) return;
    context_.gpu.blocks.interpolate(shape, groups_[kind].varyings, run);
  };
  for (const Flat& flat : flats_) fill_evenly(flat.to, run, flat.low, flat.high);
  fill_evenly(front_facing_, run, mask(!shape_->facing.may_be_back),
              mask(shape_->facing.may_be_front));
  // A GPU may cut a primitive anywhere, and each of a quad's pixels then helps the others.
  fill_evenly(helper_, run, 0, mask(has_helpers_));
  fill_place(frag_coord_[0], run.x, shape_->origin().x, run);
  fill_place(frag_coord_[1], run.y, shape_->origin().y, run);

  set_wander(first, count);
  interpolate(perspective, *shape_);
  interpolate(linear, without_perspective_);
  fill_plane(frag_coord_[3], rhw_, run);

  // The rest may be taken at any sample.
  if (context_.tile.samples() > 1) std::fill_n(&pixels_.wander[first], count, 0.5F);
  interpolate(perspective_centroid, *shape_);
  interpolate(linear_centroid, without_perspective_);
  fill_depth(frag_coord_[2], run);
}

}  // namespace touchstone::bounds
