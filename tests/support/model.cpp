#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "support/model_color.hpp"

namespace touchstone::model {
namespace {

constexpr double far_limit = 16777216;
constexpr double lod_error = 0.01;
constexpr double depth_error = 1e-6;
constexpr double infinity = std::numeric_limits<double>::infinity();

// Positions are whole sixteenths below 2^29, so that their cross products fit 64 bits.
struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

struct Corner {
  Point at;
  double z = 0;
  double rhw = 1;
  Color color;
  Color specular;
  std::array<Coordinates, 2> uv;  // Of each stage.
};

using Corners = std::array<Corner, 3>;
using Weights = std::array<double, 3>;

// Positive if a, b, c run clockwise on the screen.
std::int64_t cross(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool covers(const Corners& clockwise, int x, int y) {
  for (int i = 0; i < 3; ++i) {
    const Point from = clockwise[i].at;
    const Point to = clockwise[(i + 1) % 3].at;
    const std::int64_t side = cross(from, to, {std::int64_t{x} * 16, std::int64_t{y} * 16});
    const bool top = from.y == to.y && to.x > from.x;
    const bool left = to.y < from.y;
    if (side < 0 || (side == 0 && !top && !left)) return false;
  }
  return true;
}

Weights screen_weights(const Corners& corners, int x, int y) {
  const Point pixel{std::int64_t{x} * 16, std::int64_t{y} * 16};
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

Perspective perspective(const Corners& corners, int x, int y) {
  Perspective result{screen_weights(corners, x, y)};
  double magnitude = 0;
  for (int i = 0; i < 3; ++i) {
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
  return first + weights[1] * (of(corners[1]) - first) + weights[2] * (of(corners[2]) - first);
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
  const int left = x - x % 2;
  const int top = y - y % 2;
  const std::array block{perspective(corners, left, top), perspective(corners, left + 1, top),
                         perspective(corners, left, top + 1)};
  if (std::ranges::any_of(block, &Perspective::near_horizon)) return {infinity, 0, infinity};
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

Color fragment_color(const State& state, const Corners& corners, int x, int y) {
  const Weights weights = perspective(corners, x, y).weights;
  const auto read = [&](const auto& stage, int index) {
    return sample(*stage.texture, stage.filter, stage.address, uv_at(corners, weights, index),
                  lod_at(corners, index, stage.texture->size(), x, y));
  };
  return shade(state, {.color = color_at(corners, weights, &Corner::color),
                       .specular = color_at(corners, weights, &Corner::specular),
                       .texel = state.texture ? read(state, 0) : from_bytes(opaque_white),
                       .texel2 = state.stage2 ? read(*state.stage2, 1) : Color{}});
}

Value fragment_depth(const Corners& corners, int x, int y) {
  const auto [least, most] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
  const double z =
      interpolate(corners, screen_weights(corners, x, y), [](const Corner& k) { return k.z; });
  const double error = least == most ? 0 : depth_error * std::max({1.0, -least, most});
  return {std::clamp(z, 0.0, 1.0), std::clamp(z - error, 0.0, 1.0),
          std::clamp(z + error, 0.0, 1.0)};
}

bool holds(Compare compare, double a, double b) {
  switch (compare) {
    case Compare::always:
      return true;
    case Compare::never:
      return false;
    case Compare::less:
      return a < b;
    case Compare::less_equal:
      return a <= b;
    case Compare::equal:
      return a == b;
    case Compare::not_equal:
      return a != b;
    case Compare::greater_equal:
      return a >= b;
    default:
      return a > b;
  }
}

// The exact outcome. Marks the pixel undecided if values in range could give the other one.
bool passes(Compare compare, Value a, Value b, Pixel& pixel) {
  const bool outcome = holds(compare, a.exact, b.exact);
  const bool may_tie = a.low <= b.high && b.low <= a.high;
  pixel.undecided |= holds(compare, a.low, b.high) != outcome ||
                     holds(compare, a.high, b.low) != outcome ||
                     (may_tie && holds(compare, 0, 0) != outcome);
  return outcome;
}

// The whole levels in the range of a value from 0 to 1.
Value in_levels(Value value) {
  constexpr double slack = 1e-9;
  return {value.exact * 255, std::ceil(value.low * 255 - slack),
          std::floor(value.high * 255 + slack)};
}

void draw_fragment(const State& state, const Corners& corners, int x, int y, Pixel& pixel) {
  const Value depth = fragment_depth(corners, x, y);
  const Color source = fragment_color(state, corners, x, y);
  if (const auto& test = state.alpha_test) {
    Value alpha = in_levels(source[3]);
    alpha.exact = std::round(alpha.exact);
    if (!passes(test->compare, alpha, {static_cast<double>(test->reference)}, pixel)) return;
  }
  if (!passes(state.depth_test, depth, pixel.depth, pixel)) return;
  Color stored = pixel.color;
  for (Value& c : stored) c = {std::round(c.exact) / 255, c.low / 255, c.high / 255};
  const Color blended = blend(state, source, stored);
  const ColorMask& mask = state.color_mask;
  for (int c = 0; c < 4; ++c) {
    if (std::array{mask.r, mask.g, mask.b, mask.a}[c]) pixel.color[c] = in_levels(blended[c]);
  }
  if (state.depth_write) pixel.depth = depth;
  ++pixel.writes;
}

bool within(const std::optional<Rect>& rect, std::int64_t x, std::int64_t y) {
  return !rect ||
         (x >= rect->x && x - rect->x < rect->width && y >= rect->y && y - rect->y < rect->height);
}

void fill(Picture& picture, const State& state, Corners corners, Cull cull) {
  const std::int64_t area = cross(corners[0].at, corners[1].at, corners[2].at);
  if (area == 0 || (area > 0 && cull == Cull::clockwise)) return;
  if (area < 0 && cull == Cull::counter_clockwise) return;
  if (area < 0) std::swap(corners[1], corners[2]);
  const auto span = [&](std::int64_t Point::*axis, int side) {
    const auto [low, high] =
        std::minmax({corners[0].at.*axis, corners[1].at.*axis, corners[2].at.*axis});
    return std::pair{static_cast<int>(std::max<std::int64_t>(low / 16, 0)),
                     static_cast<int>(std::min<std::int64_t>(high / 16, side - 1))};
  };
  const auto [left, right] = span(&Point::x, picture.size.width);
  const auto [top, bottom] = span(&Point::y, picture.size.height);
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      if (within(state.scissor, x, y) && covers(corners, x, y)) {
        draw_fragment(state, corners, x, y, picture.at(x, y));
      }
    }
  }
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
          .uv = {{{tame(vertex.u), tame(vertex.v)}, {tame(second.u), tame(second.v)}}}};
}

Corner shifted(Corner corner, int dx, int dy) {
  corner.at = {corner.at.x + dx, corner.at.y + dy};
  return corner;
}

// `positions` are those of one point, line or triangle in the draw's sequence of vertices.
void draw_primitive(Picture& picture, const Draw& draw, const std::vector<std::size_t>& positions) {
  std::vector<Corner> k;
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
  if (k.size() == 3) return fill(picture, draw.state, {k[0], k[1], k[2]}, draw.state.cull);

  if (k.size() == 1) k = {shifted(k[0], -8, 0), shifted(k[0], 8, 0)};
  const int dy = std::abs(k[1].at.x - k[0].at.x) >= std::abs(k[1].at.y - k[0].at.y) ? 8 : 0;
  const int dx = 8 - dy;
  k = {shifted(k[0], -dx, -dy), shifted(k[1], -dx, -dy), shifted(k[1], dx, dy),
       shifted(k[0], dx, dy)};
  fill(picture, draw.state, {k[0], k[1], k[2]}, Cull::none);
  fill(picture, draw.state, {k[0], k[2], k[3]}, Cull::none);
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
