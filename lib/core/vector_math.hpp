// Arithmetic on a scene's vectors. Sums run x, y, z, as in the SIMD kernels: their order reaches
// pixels, so it cannot be left to a matrix library. The caller holds a FloatEnvironment.
#pragma once

#include <cmath>

#include "touchstone/space.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 v, float s) { return {v.x * s, v.y * s}; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

constexpr Uv operator+(Uv a, Uv b) { return {a.u + b.u, a.v + b.v}; }
constexpr Uv operator-(Uv a, Uv b) { return {a.u - b.u, a.v - b.v}; }
constexpr Uv operator*(Uv a, float s) { return {a.u * s, a.v * s}; }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(Vec3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
constexpr Vec3 operator/(Vec3 v, float s) { return {v.x / s, v.y / s, v.z / s}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr Vec3 narrow(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

/// The squares are taken in double precision, so that no scale overflows or vanishes.
inline float length(Vec3 v) {
  return static_cast<float>(std::sqrt(double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z));
}

/// `v` at length 1, and zero for zero.
inline Vec3 unit(Vec3 v) {
  const float size = length(v);
  return size > 0 ? v / size : Vec3{};
}

constexpr Vec3 operator*(const Mat3& m, Vec3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
constexpr Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
constexpr Mat3 operator*(const Mat3& m, float s) { return {m.x * s, m.y * s, m.z * s}; }
constexpr Mat3 transpose(const Mat3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

constexpr Rgb operator*(Rgb c, float s) { return {c.r * s, c.g * s, c.b * s}; }
constexpr Color operator+(Color a, Color b) { return {a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a}; }
constexpr Color operator-(Color a, Color b) { return {a.r - b.r, a.g - b.g, a.b - b.b, a.a - b.a}; }
constexpr Color operator*(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a}; }
constexpr Color operator*(Color c, float s) { return {c.r * s, c.g * s, c.b * s, c.a * s}; }
constexpr Color with_alpha(Rgb c, float alpha) { return {c.r, c.g, c.b, alpha}; }

/// Exact at t = 0, and when a equals b.
template <typename Value>
constexpr Value mix(Value a, Value b, float t) {
  return (b - a) * t + a;
}

inline bool is_finite(float v) { return std::isfinite(v); }
inline bool is_finite(Vec2 v) { return is_finite(v.x) && is_finite(v.y); }
inline bool is_finite(Uv v) { return is_finite(v.u) && is_finite(v.v); }
inline bool is_finite(Vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }
inline bool is_finite(Rgb c) { return is_finite(Vec3{c.r, c.g, c.b}); }
inline bool is_finite(Color c) { return is_finite(Rgb{c.r, c.g, c.b}) && is_finite(c.a); }
inline bool is_finite(const Mat3& m) { return is_finite(m.x) && is_finite(m.y) && is_finite(m.z); }

}  // namespace touchstone
