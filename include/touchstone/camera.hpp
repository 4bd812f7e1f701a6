// The camera, and its projection onto a screen.
#pragma once

#include <limits>
#include <optional>

#include "touchstone/export.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/space.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

/// A rectangle by its sides; the default is the unit square.
struct Sides {
  float left = 0;
  float top = 0;
  float right = 1;
  float bottom = 1;
};

/// A view along parallel rays, in which things are the same size at any depth.
struct Orthographic {
  float height = 2;  ///< How much of the world the screen shows from top to bottom.
  /// Nothing deeper is drawn. By default it is 1000 heights past the near plane.
  std::optional<float> far{};
};

struct Camera {
  Vec3 position{};
  Mat3 orientation{};
  float fy = 0.8F;            ///< The focal length in screen heights; see focal_length().
  std::optional<float> fx{};  ///< In screen widths. By default, pixels are square.
  Sides viewport{};           ///< Fractions of the screen. It crops the view, and never moves it.
  float near = 0.1F;          ///< In perspective there is no far plane.
  std::optional<Orthographic> orthographic{};  ///< By default, the view is in perspective.
};

/// The `fy` that sees `degrees` from top to bottom. Throws Error unless that is between 0 and 180.
TOUCHSTONE_API float focal_length(float degrees);

/// A camera on a screen. "View units" are x and y in the camera's frame, over divisor(z).
class TOUCHSTONE_API Projection {
 public:
  /// Throws Error for a number that is not finite, a `near`, `fx` or `fy` that is not above 0, an
  /// orthographic view with no height or depth, or a viewport that is empty or leaves the screen.
  Projection(const Camera& camera, Size size);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] Size size() const { return size_; }
  /// Pixels in one view unit.
  [[nodiscard]] Vec2 scale() const { return scale_; }
  /// Where the camera's axis meets the screen.
  [[nodiscard]] Vec2 center() const { return center_; }
  /// The viewport in view units.
  [[nodiscard]] const Sides& bounds() const { return bounds_; }
  /// The viewport in pixels.
  [[nodiscard]] const Sides& edges() const { return edges_; }
  /// What x and y are divided by at depth `z`. In perspective it is `z`. An orthographic camera
  /// has one divisor: the depth at which its `fy` would show the same height in perspective.
  [[nodiscard]] float divisor(float z) const {
    return camera_.orthographic ? camera_.orthographic->height * camera_.fy : z;
  }
  /// The z of the far plane; infinite in perspective.
  [[nodiscard]] float far() const { return far_; }
  /// Depth is this over the square root of z, or if orthographic, this times far() less z.
  [[nodiscard]] float depth_scale() const { return depth_scale_; }

  /// The same projection, with the viewport grown by `pixels` on each side.
  [[nodiscard]] Projection widened(float pixels) const;

  /// From the world to the camera's frame.
  [[nodiscard]] Vec3 to_camera(Vec3 point) const;
  /// From view units to pixels.
  [[nodiscard]] Vec2 to_screen(Vec2 view) const;
  /// The position, depth and rhw of a point in the camera's frame, which is first held to the near
  /// plane and then to the viewport.
  [[nodiscard]] Vertex project(Vec3 point) const;
  /// The point in the camera's frame that lies `z` ahead and is seen at `pixel`.
  [[nodiscard]] Vec3 unproject(Vec2 pixel, float z) const;

 private:
  Camera camera_;
  Size size_;
  Vec2 scale_;
  Vec2 center_;
  Sides bounds_;
  Sides edges_;
  float far_ = std::numeric_limits<float>::infinity();
  float depth_scale_ = 0;
};

}  // namespace touchstone
