#include "support/random_draws.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "support/any_state.hpp"

namespace touchstone {

// SplitMix64.
std::uint32_t RandomDraws::bits() {
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return static_cast<std::uint32_t>(z >> 32);
}

int RandomDraws::below(int count) { return static_cast<int>(bits() % count); }
bool RandomDraws::chance(double probability) { return between(0, 1) < probability; }
double RandomDraws::between(double low, double high) {
  return low + (high - low) * bits() * 0x1p-32;
}
double RandomDraws::scale(double low, double high) {
  return low * std::pow(high / low, between(0, 1));
}

Image RandomDraws::noise(Size size) {
  Image image(size);
  for (Rgba8& pixel : image.pixels()) pixel = from_argb(bits());
  return image;
}

TextureRef RandomDraws::texture() {
  const Size size =
      chance(0.5) ? Size{1 + below(70), 1 + below(70)} : Size{1 << below(8), 1 << below(8)};
  const Mips mips = chance(0.85) ? Mips::box : Mips::none;
  return Texture::create(noise(size), mips);
}

Rect RandomDraws::rect() {
  return {below(target_.width) - target_.width / 4, below(target_.height) - target_.height / 4,
          below(target_.width + 1), below(target_.height + 1)};
}

float RandomDraws::number(const FieldRules& rules) {
  return static_cast<float>(between(rules.likely.least, rules.likely.most));
}

State RandomDraws::state() {
  auto state = any_value<State>(*this);
  // Most programs test depth, blend or both.
  if (chance(0.4)) state.depth_test = Compare::greater_equal;
  state.depth_write |= chance(0.4);
  if (chance(0.4)) state.blend = any_value<Blend>(*this);
  return state;
}

Clear RandomDraws::clear(bool in_part) {
  Clear clear;
  if (chance(0.8)) clear.color = from_argb(bits());
  if (chance(0.5)) clear.depth = static_cast<float>(between(0, 0.6));
  if (chance(0.4)) clear.stencil = any_value<std::uint8_t>(*this);
  if (in_part) clear.rect = rect();
  return clear;
}

RandomDraws::Position RandomDraws::on_target() {
  return {between(-1, target_.width), between(-1, target_.height)};
}

RandomDraws::Position RandomDraws::around(Position center, double distance) {
  const double angle = between(0, 2 * std::numbers::pi);
  return {center.x + distance * std::cos(angle), center.y + distance * std::sin(angle)};
}

std::vector<RandomDraws::Position> RandomDraws::outline(Shape shape) {
  const Position center = on_target();
  const double side = std::max(target_.width, target_.height);
  const auto scattered = [&](double least, double most) {
    return std::vector{around(center, scale(least, most)), around(center, scale(least, most)),
                       around(center, scale(least, most))};
  };
  switch (shape) {
    case Shape::tiny:
      return scattered(0.3, 3);
    case Shape::small:
      return scattered(2, 14);
    case Shape::large:
      return scattered(side / 6, side * 1.5);
    case Shape::sliver:
      return {center, around(center, scale(0.06, 2)), on_target()};
    case Shape::far: {
      // The first edge passes through the target.
      const Position end = around(center, scale(side, 0x1p24 - 2 * side));
      const double back = scale(1e-4, 1);
      return {end,
              {center.x - (end.x - center.x) * back, center.y - (end.y - center.y) * back},
              around(center, scale(1, 0x1p24 - 2 * side))};
    }
    case Shape::grid:
      break;
  }
  std::vector<Position> corners = scattered(1, 10);
  const double steps = 1 + below(2);
  for (auto& [x, y] : corners) {
    x = std::round(x * steps) / steps;
    y = std::round(y * steps) / steps;
  }
  return corners;
}

std::vector<Vertex> RandomDraws::triangles(const TriangleRecipe& recipe) {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  std::vector<Vertex> vertices;
  for (int i = 0; i < recipe.count; ++i) {
    const double rhw = scale(1e-3, 10);
    const double span = recipe.uv_span * scale(1.0 / 64, 1);
    const Position uv{between(-1, 1) * recipe.uv_reach, between(-1, 1) * recipe.uv_reach};
    for (const Position corner : outline(recipe.shape)) {
      vertices.push_back({.x = narrow(corner.x),
                          .y = narrow(corner.y),
                          .z = narrow(between(0, 1)),
                          .rhw = narrow(rhw * scale(1, recipe.rhw_ratio)),
                          .color = bits(),
                          .specular = bits(),
                          .u = narrow(uv.x + between(-0.5, 0.5) * span),
                          .v = narrow(uv.y + between(-0.5, 0.5) * span)});
    }
    std::swap(vertices.back(), vertices[vertices.size() - 1 - below(3)]);
  }
  return vertices;
}

std::vector<Vertex> RandomDraws::wild_triangles(int count) {
  using Float = std::numeric_limits<float>;
  constexpr std::array wild{Float::quiet_NaN(),
                            Float::infinity(),
                            Float::denorm_min(),
                            1e-40F,
                            Float::min(),
                            Float::max(),
                            0x1p24F,
                            0x1p31F,
                            0x1.000002p24F,
                            1e13F,
                            1e-13F,
                            0.0F};
  std::vector<Vertex> vertices;
  for (int i = 0; i < count; ++i) {
    for (Vertex vertex : triangles({.shape = static_cast<Shape>(below(6))})) {
      for (float* value : {&vertex.x, &vertex.y, &vertex.z, &vertex.rhw, &vertex.u, &vertex.v}) {
        if (!chance(0.125)) continue;
        *value = wild[below(wild.size())];
        if (chance(0.4)) *value = -*value;
      }
      vertices.push_back(vertex);
    }
  }
  return vertices;
}

Draw RandomDraws::jittered_mesh(double cell, std::uint32_t color) {
  const auto corners = [&](int side) { return static_cast<std::uint32_t>((side + 2) / cell) + 4; };
  const std::uint32_t columns = corners(target_.width);
  // Snapping moves a corner by up to 1/32 more; no triangle may fold over.
  const double jitter = cell / 4 - 0.04;
  const auto place = [&](std::uint32_t index) {
    return static_cast<float>((index - 1.0) * cell - 1 + between(-jitter, jitter));
  };
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < columns * corners(target_.height); ++i) {
    vertices.push_back({.x = place(i % columns),
                        .y = place(i / columns),
                        .rhw = static_cast<float>(scale(0.1, 10)),
                        .color = color});
    if (i % columns == 0 || i < columns) continue;
    const std::uint32_t above = i - columns;
    indices.insert(indices.end(), {above - 1, above, i, above - 1, i - 1, i});
  }
  return {.state = {.blend = blend::add}, .vertices = vertices, .indices = indices};
}

Draw RandomDraws::draw() {
  const auto shape = static_cast<Shape>(below(6));
  const auto primitive = chance(0.6) ? Primitive::triangles : static_cast<Primitive>(below(5));
  const bool joined = primitive == Primitive::strip || primitive == Primitive::fan;
  const bool big = shape == Shape::large || shape == Shape::far || joined;
  Draw draw{.primitive = primitive,
            .state = state(),
            .vertices = triangles({.shape = shape, .count = 1 + below(big ? 2 : 40)})};
  if (draw.state.stage2 && chance(0.5)) {
    std::vector<Uv> own(draw.vertices.size());
    for (Uv& uv : own)
      uv = {static_cast<float>(between(-1, 2)), static_cast<float>(between(-1, 2))};
    draw.uv2 = own;
  }
  if (!joined && chance(0.3)) {
    std::vector<std::uint32_t> backward(draw.vertices.size());
    std::ranges::generate(backward, [next = backward.size()]() mutable {
      return static_cast<std::uint32_t>(--next);
    });
    draw.indices = backward;
  }
  return draw;
}

Frame RandomDraws::frame(int commands) {
  FrameBuilder builder(target_);
  for (int i = 0; i < commands; ++i) {
    if (chance(i == 0 ? 0.3 : 0.9)) {
      builder.draw(draw());
    } else {
      builder.clear(clear(i > 0));
    }
  }
  return builder.finish();
}

Frame frame_of(Size size, const std::vector<Command>& commands) {
  FrameBuilder builder(size);
  for (const Command& command : commands) builder.add(command);
  return builder.finish();
}

Draw quad(float left, float top, float right, float bottom, std::uint32_t color, const State& state,
          float z) {
  const auto corner = [&](float x, float y, float u, float v) {
    return Vertex{.x = x, .y = y, .z = z, .color = color, .u = u, .v = v};
  };
  return {.primitive = Primitive::fan,
          .state = state,
          .vertices = {corner(left, top, 0, 0), corner(right, top, 1, 0),
                       corner(right, bottom, 1, 1), corner(left, bottom, 0, 1)}};
}

}  // namespace touchstone
