#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "support/model_color.hpp"
#include "support/model_coverage.hpp"
#include "support/model_pixel.hpp"

namespace touchstone::model {
namespace {

constexpr double far_limit = 16777216;
constexpr double lod_error = 0.01;
constexpr double depth_error = 1e-6;
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Corner {
  Point at;
  double z = 0;
  double rhw = 1;
  Color color;
  Color specular;
  std::array<Coordinates, 2> uv;  // Of each stage.
  bool outlines_back_face = false;
};

using Corners = std::vector<Corner>;  // Of a line or a triangle.
using Weights = std::array<double, 3>;

// They run on past a line's ends and a triangle's edges.
Weights screen_weights(const Corners& corners, int x, int y) {
  const Point pixel = center_of(x, y);
  if (corners.size() == 2) {
    const auto major = is_steep(corners[0].at, corners[1].at) ? &Point::y : &Point::x;
    const double along = static_cast<double>(pixel.*major - corners[0].at.*major) /
                         static_cast<double>(corners[1].at.*major - corners[0].at.*major);
    return {1 - along, along, 0};
  }
  const auto area = static_cast<double>(cross(corners[0].at, corners[1].at, corners[2].at));
  Weights weights;
  for (int i = 0; i < 3; ++i) {
    const std::int64_t part = cross(corners[(i + 1) % 3].at, corners[(i + 2) % 3].at, pixel);
    weights[i] = static_cast<double>(part) / area;
  }
  return weights;
}

struct Perspective {
  Weights weights{};
  double rhw = 0;
  bool near_horizon = false;  // Rounding could change the sign of rhw.
};

Perspective perspective(const Corners& corners, const Weights& on_screen) {
  Perspective result{on_screen};
  double magnitude = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    result.weights[i] *= corners[i].rhw;
    result.rhw += result.weights[i];
    magnitude += std::abs(result.weights[i]);
  }
  for (double& weight : result.weights) weight /= result.rhw;
  result.near_horizon = std::abs(result.rhw) < 1e-9 * magnitude;
  return result;
}

// Relative to the first corner, so that a constant stays constant.
template <typename Attribute>
double interpolate(const Corners& corners, const Weights& weights, Attribute of) {
  const double first = of(corners[0]);
  return first + weights[1] * (of(corners[1]) - first) + weights[2] * (of(corners.back()) - first);
}

Color color_at(const Corners& corners, const Weights& weights, Color Corner::*member) {
  Color color;
  for (int c = 0; c < 4; ++c) {
    color[c] = {
        interpolate(corners, weights, [&](const Corner& k) { return (k.*member)[c].exact; })};
  }
  return color;
}

Coordinates uv_at(const Corners& corners, const Weights& weights, int stage) {
  return {interpolate(corners, weights, [&](const Corner& k) { return k.uv[stage].u; }),
          interpolate(corners, weights, [&](const Corner& k) { return k.uv[stage].v; })};
}

Value lod_at(const Corners& corners, int stage, Size texels, int x, int y) {
  const auto at = [&](int dx, int dy) {
    return perspective(corners, screen_weights(corners, x - x % 2 + dx, y - y % 2 + dy));
  };
  const std::array block{at(0, 0), at(1, 0), at(0, 1)};
  if (std::ranges::any_of(block, &Perspective::near_horizon))
    return {infinity, -infinity, infinity};
  if (std::ranges::any_of(block, [](const Perspective& p) { return p.rhw <= 0; }))
    return {infinity};
  const Coordinates origin = uv_at(corners, block[0].weights, stage);
  const auto distance = [&](const Perspective& neighbor) {
    const Coordinates uv = uv_at(corners, neighbor.weights, stage);
    return std::hypot((uv.u - origin.u) * texels.width, (uv.v - origin.v) * texels.height);
  };
  const double lod = std::log2(std::max(distance(block[1]), distance(block[2])));
  return {lod, lod - lod_error, lod + lod_error};
}

Color fragment_color(const State& state, const Corners& corners, const Weights& on_screen, int x,
                     int y) {
  const Weights weights = perspective(corners, on_screen).weights;
  const auto read = [&](const auto& stage, int index) {
    return sample({*stage.texture, stage.filter, stage.address, stage.border},
                  uv_at(corners, weights, index),
                  lod_at(corners, index, stage.texture->size(), x, y));
  };
  return shade(state, {.color = color_at(corners, weights, &Corner::color),
                       .specular = color_at(corners, weights, &Corner::specular),
                       .texel = state.texture ? read(state, 0) : from_bytes(opaque_white),
                       .texel2 = state.stage2 ? read(*state.stage2, 1) : Color{}});
}

Value fragment_depth(const Corners& corners, const Weights& on_screen) {
  const auto [least, most] = std::minmax({corners[0].z, corners[1].z, corners.back().z});
  const double z = interpolate(corners, on_screen, [](const Corner& k) { return k.z; });
  const double error = least == most ? 0 : depth_error * std::max({1.0, -least, most});
  return {std::clamp(z, 0.0, 1.0), std::clamp(z - error, 0.0, 1.0),
          std::clamp(z + error, 0.0, 1.0)};
}

bool within(const std::optional<Rect>& rect, std::int64_t x, std::int64_t y) {
  return !rect ||
         (x >= rect->x && x - rect->x < rect->width && y >= rect->y && y - rect->y < rect->height);
}

// Draws those pixels within `reach` of the corners' box that `covers` accepts.
template <typename Covers>
void fill(Picture& picture, const State& state, const Corners& corners, bool faces_back, int reach,
          Covers covers) {
  const auto span = [&](std::int64_t Point::*axis, int side) {
    const auto [low, high] =
        std::minmax({corners[0].at.*axis, corners[1].at.*axis, corners.back().at.*axis});
    return std::pair{static_cast<int>(std::max<std::int64_t>(low / 16 - reach, 0)),
                     static_cast<int>(std::min<std::int64_t>(high / 16 + reach, side - 1))};
  };
  const auto [left, right] = span(&Point::x, picture.size.width);
  const auto [top, bottom] = span(&Point::y, picture.size.height);
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      if (!within(state.scissor, x, y) || !covers(center_of(x, y))) continue;
      Weights weights = screen_weights(corners, x, y);
      for (double& weight : weights) weight = std::clamp(weight, 0.0, 1.0);  // Past a line's end.
      apply(state,
            {fragment_color(state, corners, weights, x, y), fragment_depth(corners, weights),
             faces_back},
            picture.at(x, y));
    }
  }
}

void fill_triangle(Picture& picture, const State& state, const Corners& corners, bool faces_back) {
  std::array clockwise{corners[0].at, corners[1].at, corners[2].at};
  if (cross(clockwise[0], clockwise[1], clockwise[2]) < 0) std::swap(clockwise[1], clockwise[2]);
  fill(picture, state, corners, faces_back, 0,
       [&](Point center) { return triangle_covers(clockwise, center); });
}

float tame(float value) {
  return std::isfinite(value) ? static_cast<float>(std::clamp<double>(value, -far_limit, far_limit))
                              : 0;
}

Corner make_corner(const Draw& draw, std::size_t index) {
  const Vertex& vertex = draw.vertices[index];
  const float tiling = draw.state.stage2 ? draw.state.stage2->tiling : 0;
  const Uv second =
      draw.uv2.empty() ? Uv{tame(vertex.u) * tiling, tame(vertex.v) * tiling} : draw.uv2[index];
  return {.at = {std::llrint(vertex.x * 16.0), std::llrint(vertex.y * 16.0)},
          .z = tame(vertex.z),
          .rhw = std::clamp<double>(vertex.rhw, 1e-13, 1e13),
          .color = from_bytes(from_argb(vertex.color)),
          .specular = from_bytes(from_argb(vertex.specular)),
          .uv = {{{tame(vertex.u), tame(vertex.v)}, {tame(second.u), tame(second.v)}}},
          .outlines_back_face = !draw.marks.empty() && draw.marks[index].back != 0};
}

void draw_triangle(Picture& picture, const State& state, const Corners& corners) {
  const bool is_clockwise = cross(corners[0].at, corners[1].at, corners[2].at) > 0;
  if (state.cull == (is_clockwise ? Cull::clockwise : Cull::counter_clockwise)) return;
  fill_triangle(picture, state, corners, is_clockwise != (state.front_face == Winding::clockwise));
}

void draw_line(Picture& picture, const State& state, const Corners& ends) {
  const int width = std::max(static_cast<int>(std::lrint(state.line_width)), 1);
  fill(picture, state, ends, ends[0].outlines_back_face || ends[1].outlines_back_face, width,
       [&](Point center) { return line_covers(ends[0].at, ends[1].at, width, center); });
}

void draw_point(Picture& picture, const State& state, const Corner& vertex) {
  const std::int64_t half = std::llrint(state.point_size * 8);
  const auto corner = [&](int dx, int dy) {
    Corner moved = vertex;
    moved.at = {vertex.at.x + dx * half, vertex.at.y + dy * half};
    return moved;
  };
  for (const int side : {-1, 1}) {
    fill_triangle(picture, state, {corner(-1, -1), corner(side, -side), corner(1, 1)},
                  vertex.outlines_back_face);
  }
}

// `positions` are those of one point, line or triangle in the draw's sequence of vertices.
void draw_primitive(Picture& picture, const Draw& draw, const std::vector<std::size_t>& positions) {
  Corners k;
  bool flat = false;
  for (const std::size_t position : positions) {
    const std::size_t index = draw.indices ? (*draw.indices)[position] : position;
    const Vertex& vertex = draw.vertices[index];
    if (!(std::abs(vertex.x) <= far_limit && std::abs(vertex.y) <= far_limit) ||
        !std::isfinite(vertex.z)) {
      ++picture.dropped;
      return;
    }
    flat |= !std::isfinite(vertex.rhw) || vertex.rhw <= 0;
    k.push_back(make_corner(draw, index));
  }
  for (Corner& corner : k) corner.rhw = flat ? 1 : corner.rhw;
  if (k.size() == 1) draw_point(picture, draw.state, k[0]);
  if (k.size() == 2) draw_line(picture, draw.state, k);
  if (k.size() == 3) draw_triangle(picture, draw.state, k);
}

void run(Picture& picture, const Draw& draw) {
  const std::size_t count = draw.indices ? draw.indices->size() : draw.vertices.size();
  const Primitive kind = draw.primitive;
  for (std::size_t i = 0; i < count; ++i) {
    const auto emit = [&](bool due, const std::vector<std::size_t>& positions) {
      if (due) draw_primitive(picture, draw, positions);
    };
    emit(kind == Primitive::points, {i});
    emit(kind == Primitive::lines && i % 2 == 1, {i - 1, i});
    emit(kind == Primitive::triangles && i % 3 == 2, {i - 2, i - 1, i});
    emit(kind == Primitive::fan && i >= 2, {0, i - 1, i});
    emit(kind == Primitive::strip && i >= 2 && i % 2 == 0, {i - 2, i - 1, i});
    emit(kind == Primitive::strip && i >= 2 && i % 2 == 1, {i, i - 1, i - 2});
  }
}

std::array<double, 4> channels(Rgba8 color) {
  return {color.r * 1.0, color.g * 1.0, color.b * 1.0, color.a * 1.0};
}

void run(Picture& picture, const Clear& clear) {
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      if (!within(clear.rect, x, y)) continue;
      Pixel& pixel = picture.at(x, y);
      for (int c = 0; clear.color && c < 4; ++c) pixel.color[c] = {channels(*clear.color)[c]};
      if (clear.depth) pixel.depth = {*clear.depth};
      if (clear.stencil) pixel.stencil = *clear.stencil;
    }
  }
}

void run(Picture& /*picture*/, OverlayMark /*mark*/) {}
void run(Picture& /*picture*/, const Copy& /*copy*/) { ADD_FAILURE() << "the model has no copies"; }
void run(Picture& /*picture*/, const RenderPass& /*pass*/) { ADD_FAILURE() << "nor passes"; }

}  // namespace

Image Picture::image() const {
  Image image(size);
  std::ranges::transform(pixels, image.pixels().begin(), [](const Pixel& pixel) {
    const auto level = [&](int c) {
      return static_cast<std::uint8_t>(std::lround(pixel.color[c].exact));
    };
    return Rgba8{level(0), level(1), level(2), level(3)};
  });
  return image;
}

int Picture::decided() const {
  return static_cast<int>(std::ranges::count_if(
      pixels, [](const Pixel& pixel) { return pixel.writes > 0 && !pixel.undecided; }));
}

Picture render(const Frame& frame) {
  Picture picture{frame.size(), std::vector<Pixel>(frame.size().area())};
  for (const Command& command : frame.commands()) {
    std::visit([&](const auto& step) { run(picture, step); }, command);
  }
  return picture;
}

testing::AssertionResult allows(const Picture& picture, const Rendering& rendering) {
  if (rendering.image.size() != picture.size) return testing::AssertionFailure() << "wrong size";
  if (rendering.dropped != picture.dropped) {
    return testing::AssertionFailure()
           << "expected " << picture.dropped << " dropped, found " << rendering.dropped;
  }
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const Pixel& pixel = picture.pixels[i];
    for (int c = 0; !pixel.undecided && c < (rendering.depth.empty() ? 4 : 5); ++c) {
      const Value value = c < 4 ? pixel.color[c] : pixel.depth;
      const double found =
          c < 4 ? channels(rendering.image.pixels()[i])[c] : rendering.depth.pixels()[i];
      if (found >= value.low && found <= value.high) continue;
      return testing::AssertionFailure()
             << "pixel (" << i % picture.size.width << ", " << i / picture.size.width << "), "
             << "rgbaz"[c] << ": expected " << value.low << " to " << value.high << " (exactly "
             << value.exact << "), found " << found << " after " << pixel.writes << " writes";
    }
  }
  return testing::AssertionSuccess();
}

std::array<double, 4> bias(const Picture& picture, const Image& image) {
  std::array<double, 4> mean{};
  const int count = picture.decided();
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const Pixel& pixel = picture.pixels[i];
    for (int c = 0; pixel.writes > 0 && !pixel.undecided && c < 4; ++c) {
      mean[c] += (channels(image.pixels()[i])[c] - pixel.color[c].exact) / count;
    }
  }
  return mean;
}

}  // namespace touchstone::model
