// The camera's arithmetic for one point at a time. kernels.cpp does the same for arrays.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "core/vector_math.hpp"
#include "touchstone/camera.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone::pipeline {

/// From an object's frame to the camera's.
struct Transform {
  Mat3 matrix{};
  Vec3 offset{};

  Vec3 operator()(Vec3 point) const { return matrix * point + offset; }
};

inline Vec3 to_camera(const Camera& camera, Vec3 point) {
  return transpose(camera.orientation) * (point - camera.position);
}

inline Mat3 to_camera(const Camera& camera, const Mat3& orientation) {
  return transpose(camera.orientation) * orientation;
}

inline Transform to_camera(const Camera& camera, Vec3 position, const Mat3& orientation,
                           float scale) {
  return {to_camera(camera, orientation) * scale, to_camera(camera, position)};
}

inline Portal::Seen to_camera(const Camera& camera, const Portal& portal) {
  return {transpose(camera.orientation) * (portal.orientation * portal.normal),
          to_camera(camera, portal.position)};
}

/// The planes that a point lies outside, a bit each.
using Outcode = std::uint8_t;

namespace outside {
inline constexpr Outcode near = 1;
inline constexpr Outcode left = 2;
inline constexpr Outcode right = 4;
inline constexpr Outcode top = 8;
inline constexpr Outcode bottom = 16;
inline constexpr Outcode portal = 32;
inline constexpr Outcode far = 64;
}  // namespace outside

/// Behind the camera a point can be outside opposite sides; left and top then win.
inline Outcode full_outcode(const Projection& view, Vec3 p) {
  const auto axis = [&](float value, float least, float most, Outcode below, Outcode above) {
    if (value < least * view.divisor(p.z)) return below;
    return value > most * view.divisor(p.z) ? above : Outcode{0};
  };
  const Sides& bounds = view.bounds();
  return (p.z < view.camera().near ? outside::near : 0) | (p.z > view.far() ? outside::far : 0) |
         axis(p.x, bounds.left, bounds.right, outside::left, outside::right) |
         axis(p.y, bounds.top, bounds.bottom, outside::top, outside::bottom);
}

inline Vec2 to_screen(const Projection& view, Vec2 point) {
  return {view.scale().x * point.x + view.center().x, view.scale().y * point.y + view.center().y};
}

/// The view's bounds project up to 0.05 pixels inside the viewport, which would leave its first row
/// and column of pixel centers bare. So whatever comes this close moves onto the edge.
inline constexpr float edge_reach = 0.0625F;

/// Moves a coordinate that is near or before the viewport's left or top `edge` onto it.
inline float reach_edge(float coordinate, float edge) {
  return coordinate >= edge + edge_reach ? coordinate : edge;
}

/// `z` is not before the near plane.
inline float depth_at(const Projection& view, float z) {
  if (!view.camera().orthographic) return std::sqrt(1 / z) * view.depth_scale();
  return (z < view.far() ? view.far() - z : 0) * view.depth_scale();
}

/// Takes 1 over the divisor to rhw, which is 1 at the near plane.
inline float rhw_scale(const Projection& view) { return view.divisor(view.camera().near); }

inline Vertex project(const Projection& view, Vec3 point) {
  const auto within = [](float coordinate, float least, float most) {
    const float raised = reach_edge(coordinate, least);
    return raised < most ? raised : most;
  };
  const float near = view.camera().near;
  const float z = point.z > near ? point.z : near;
  const float w = 1 / view.divisor(z);
  const Vec2 pixel = to_screen(view, Vec2{point.x, point.y} * w);
  return {.x = within(pixel.x, view.edges().left, view.edges().right),
          .y = within(pixel.y, view.edges().top, view.edges().bottom),
          .z = depth_at(view, z),
          .rhw = rhw_scale(view) * w};
}

/// Adding this to a float from 0 to 255 leaves it, rounded half to even, in the low byte.
inline constexpr float rounding_bias = 0x1p23F;

/// To 0xAARRGGBB, saturating; NaN gives 0.
inline std::uint32_t pack(Color color) {
  const auto byte = [](float channel) {
    const float raised = channel > 0 ? channel : 0;
    return std::bit_cast<std::uint32_t>((raised < 1 ? raised : 1) * 255 + rounding_bias) & 0xFF;
  };
  return byte(color.a) << 24 | byte(color.r) << 16 | byte(color.g) << 8 | byte(color.b);
}

inline constexpr Color white{1, 1, 1, 1};

inline bool is_white(Color color) { return color == white; }

/// What a depth sorts by: never negative, -0 or NaN.
inline float sort_key(float depth) { return depth > 0 ? depth : 0; }

}  // namespace touchstone::pipeline
