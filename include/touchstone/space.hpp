// Points, orientations and colors in a scene. Frames are right-handed: +x is right, +y down and
// +z forward.
#pragma once

#include "touchstone/color.hpp"
#include "touchstone/export.hpp"

namespace touchstone {

struct Vec2 {
  float x = 0;
  float y = 0;

  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

struct BoundingBox {
  Vec3 least{};
  Vec3 greatest{};
};

/// A matrix, by columns. As an orientation, they are an object's axes in the world.
struct Mat3 {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  friend bool operator==(const Mat3&, const Mat3&) = default;
};

/// Channels are encoded, and 1 is full; lights may be brighter.
struct Rgb {
  float r = 0;
  float g = 0;
  float b = 0;

  friend bool operator==(const Rgb&, const Rgb&) = default;
};

using Color = Rgba<float>;

/// In degrees. Roll applies first, then pitch, then yaw.
struct Angles {
  float yaw = 0;    ///< Turns the nose, +z, to the right.
  float pitch = 0;  ///< Raises the nose.
  float roll = 0;   ///< Lowers the right side.
};

TOUCHSTONE_API Mat3 rotation(Angles angles);

/// The orientation without roll whose +z is along `direction`; the identity for zero.
TOUCHSTONE_API Mat3 look(Vec3 direction);

/// The orientation without roll that faces `target` from `eye`.
TOUCHSTONE_API Mat3 look_at(Vec3 eye, Vec3 target);

}  // namespace touchstone
