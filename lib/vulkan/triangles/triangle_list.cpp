#include "vulkan/triangles/triangle_list.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include "program/program.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

float in_pixels(std::int64_t steps) { return static_cast<float>(steps) * (1.0F / pixel_steps); }

GpuVertex vertex_at(const PrimitiveRange& range, const Corner& corner) {
  return {.x = in_pixels(corner.x),
          .y = in_pixels(corner.y),
          .z = corner.z,
          .rhw = corner.rhw,
          .color = vertex_color(corner.color),
          .specular = vertex_color(corner.specular),
          .uv = corner.uv,
          .uv2 = corner.uv2,
          .layers = range.layers};
}

// Far from 0, interpolated floats no longer tell texels apart. Taking an even number from a
// coordinate that wraps or mirrors changes no texel.
void bring_near_zero(float& a, float& b, float& c, Address address) {
  constexpr float near_enough = 8;
  if (std::abs(a) < near_enough || (address != Address::wrap && address != Address::mirror)) return;
  const float nearest = std::clamp(0.F, std::min({a, b, c}), std::max({a, b, c}));
  for (float* coordinate : {&a, &b, &c}) *coordinate -= 2 * std::trunc(nearest / 2);
}

void bring_near_zero(Uv& a, Uv& b, Uv& c, Addressing address) {
  bring_near_zero(a.u, b.u, c.u, address.u);
  bring_near_zero(a.v, b.v, c.v, address.v);
}

void bring_near_zero(const PrimitiveRange& range, Triangle& triangle) {
  if (!range.is_fixed) return;
  const State& state = range.draw->state;
  auto& [a, b, c] = triangle;
  bring_near_zero(a.uv, b.uv, c.uv, state.address);
  if (state.stage2) bring_near_zero(a.uv2, b.uv2, c.uv2, state.stage2->address);
}

bool tells_faces_apart(const Draw& draw) {
  if (draw.state.stencil_back) return true;
  return draw.program &&
         std::ranges::count(draw.program.program()->interface.inputs,
                            program::BuiltIn::front_facing, &program::Port::built_in) > 0;
}

bool takes_derivatives(const Draw& draw) {
  return draw.program && std::ranges::count(draw.program.program()->code.operations,
                                            program::Op::derivative, &program::Operation::op) > 0;
}

// How far along its line, from 0 to 1, each end of a quad takes its values from. One column is held
// to the line's ends, as its partner in a 2x2 block is, and the quad leans toward that partner.
template <typename Share>
std::array<double, 2> ways_along(const LineQuad& quad, const Share& share) {
  if (!quad.is_one_column) return {share(quad.major[0]), share(quad.major[1])};
  const auto held = [&](std::int64_t column) {
    return std::clamp(share(column * pixel_steps), 0.0, 1.0);
  };
  const std::int64_t column = quad.major[0] / pixel_steps;
  return {held(column), held(column) + (held(column | 1) - held(column & ~1)) / 2};
}

}  // namespace

bool runs_fixed_stages(const Draw& draw, const RenderPass& pass) {
  return !draw.program && (pass.color || draw.state.alpha_test || draw.state.alpha_to_coverage ||
                           draw.state.scissor);
}

void TriangleList::reset() {
  word_count_ = 0;
  indices_.clear();
  stretches_.clear();
  dropped_ = 0;
}

std::size_t TriangleList::add(const PrimitiveRange& range) {
  const Draw& draw = *range.draw;
  const bool two_sided = tells_faces_apart(draw);
  const bool in_pairs = draw.primitive == Primitive::lines && takes_derivatives(draw);
  const std::size_t before = indices_.size();
  for (std::size_t primitive = range.first; primitive < range.first + range.count; ++primitive) {
    const Assembled assembled = assemble(draw, primitive);
    dropped_ += assembled.dropped ? 1 : 0;
    if (assembled.count == 0) continue;
    const std::size_t first = indices_.size();
    if (stretches_.empty() || stretches_.back().stride != range.stride) {
      stretches_.push_back({range.stride, word_count_, first});
      vertex_count_ = 0;
      ++stretch_number_;
    }
    if (draw.primitive == Primitive::lines) {
      add_line(range, primitive, assembled.triangles[0], in_pairs);
    } else {
      for (const Triangle& triangle : assembled) add_triangle(range, triangle);
    }
    if (!two_sided || !assembled.back) continue;
    for (std::size_t i = first; i < indices_.size(); i += 3)
      std::swap(indices_[i + 1], indices_[i + 2]);
  }
  return indices_.size() - before;
}

void TriangleList::add_triangle(const PrimitiveRange& range, Triangle triangle) {
  // The GPU's depths depend on which corner comes first, and second passes must tie.
  const auto reading_order = [](const Corner& corner) { return std::tie(corner.y, corner.x); };
  std::rotate(triangle.begin(), std::ranges::min_element(triangle, {}, reading_order),
              triangle.end());
  bring_near_zero(range, triangle);
  if (lies_inside(triangle, range.grid->viewport)) {
    for (const Corner& corner : triangle) {
      indices_.push_back(range.is_fixed ? shared_fixed_vertex(range, corner)
                                        : shared_program_vertex(range, corner));
    }
    return;
  }
  const std::uint32_t first = vertex_count_;
  for (const CutCorner& corner : cut(triangle, range.grid->viewport, range.grid->subpixel_bits)) {
    add_within(range, triangle, corner.weights, corner.x, corner.y);
  }
  add_fan(first);
}

// `half` is of the line's parallelogram, and so has the values of both its ends.
void TriangleList::add_line(const PrimitiveRange& range, std::size_t primitive, Triangle half,
                            bool in_pairs) {
  const Draw& draw = *range.draw;
  const auto indices = primitive_vertices(draw, primitive);
  const auto end = [&](int which) {
    return LineEnd{snap(draw.vertices[indices[which]].x), snap(draw.vertices[indices[which]].y)};
  };
  const auto quads = splitter_.split(end(0), end(1), line_thickness(draw.state), range.grid->target,
                                     range.grid->viewport, in_pairs);
  const bool steep = splitter_.steep();

  bring_near_zero(range, half);
  std::int64_t Corner::*const major = steep ? &Corner::y : &Corner::x;
  const auto [low, high] = std::ranges::minmax(half, {}, major);
  const Triangle ends{low, high, low};
  const auto share = [start = low.*major, run = high.*major - low.*major](std::int64_t place) {
    return static_cast<double>(place - start) / static_cast<double>(run);
  };
  for (const LineQuad& quad : quads) {
    const std::array shares{share(quad.major[0]), share(quad.major[1])};
    const std::array<double, 2> ways = ways_along(quad, share);
    std::optional<std::array<GpuVertex, 2>> column;
    if (quad.is_one_column && range.is_fixed) {
      column = column_ends(vertex_at(range, ends[0]), vertex_at(range, ends[1]), shares);
    }
    // Clockwise from the top left, each corner's end and side.
    constexpr std::array<std::array<int, 2>, 4> shallow_corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    const std::uint32_t first = vertex_count_;
    for (auto [which, side] : shallow_corners) {
      if (steep) std::swap(which, side);
      float x = in_pixels(quad.major[which]);
      float y = in_pixels(quad.minor[which] + side * quad.thickness);
      if (steep) std::swap(x, y);
      const double way = ways[which];
      column ? add_vertex((*column)[which], x, y)
             : add_within(range, ends, {1 - way, way, 0}, x, y);
    }
    add_fan(first);
  }
}

void TriangleList::add_within(const PrimitiveRange& range, const Triangle& corners,
                              const Weights& weights, float x, float y) {
  if (range.is_fixed) {
    const auto& [a, b, c] = corners;
    return add_vertex(
        within({vertex_at(range, a), vertex_at(range, b), vertex_at(range, c)}, weights), x, y);
  }
  const std::span<float> vertex = next_vertex();
  vertex[0] = x;
  vertex[1] = y;
  within(*range.draw, corners, weights, vertex);
  keep_vertex();
}

void TriangleList::add_vertex(GpuVertex vertex, float x, float y) {
  vertex.x = x;
  vertex.y = y;
  std::memcpy(next_vertex().data(), &vertex, sizeof vertex);
  keep_vertex();
}

void TriangleList::add_fan(std::uint32_t first) {
  for (std::uint32_t last = first + 2; last < vertex_count_; ++last) {
    indices_.insert(indices_.end(), {first, last - 1, last});
  }
}

// A vertex is shared only if all its bytes agree, so what `recent_` holds needs no clearing.
std::uint32_t TriangleList::shared_fixed_vertex(const PrimitiveRange& range, const Corner& corner) {
  const GpuVertex vertex = vertex_at(range, corner);
  Recent& recent = recent_[corner.vertex % recent_.size()];
  if (!begins_with(recent.place, vertex)) {
    std::memcpy(next_vertex().data(), &vertex, sizeof vertex);
    recent = {keep_vertex()};
  }
  return recent.place;
}

// Varyings are many, so they are known by where they came from.
std::uint32_t TriangleList::shared_program_vertex(const PrimitiveRange& range,
                                                  const Corner& corner) {
  const std::array position{in_pixels(corner.x), in_pixels(corner.y), corner.z, corner.rhw};
  const std::size_t count = range.stride - position_words;
  const float* varyings = range.draw->varyings.data() + corner.vertex * count;
  Recent& recent = recent_[corner.vertex % recent_.size()];
  if (recent.stretch != stretch_number_ || recent.varyings != varyings ||
      !begins_with(recent.place, position)) {
    std::copy_n(varyings, count, std::copy(position.begin(), position.end(), next_vertex().data()));
    recent = {keep_vertex(), stretch_number_, varyings};
  }
  return recent.place;
}

template <typename Start>
bool TriangleList::begins_with(std::uint32_t place, const Start& start) const {
  const Stretch& stretch = stretches_.back();
  return place < vertex_count_ && std::memcmp(&words_[stretch.first_word + place * stretch.stride],
                                              &start, sizeof start) == 0;
}

std::span<float> TriangleList::next_vertex() {
  const std::size_t stride = stretches_.back().stride;
  if (words_.size() < word_count_ + stride) words_.resize(2 * (word_count_ + stride));
  return {&words_[word_count_], stride};
}

std::uint32_t TriangleList::keep_vertex() {
  word_count_ += stretches_.back().stride;
  return vertex_count_++;
}

}  // namespace touchstone::vulkan
