#include "touchstone/camera.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "core/size_check.hpp"
#include "scene/checks.hpp"
#include "scene/view.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

void check(const Camera& camera) {
  pipeline::check_finite("camera.position", camera.position);
  pipeline::check_finite("camera.orientation", camera.orientation);
  pipeline::check_positive("camera.near", camera.near);
  pipeline::check_positive("camera.fy", camera.fy);
  if (camera.fx) pipeline::check_positive("camera.fx", *camera.fx);
  if (camera.orthographic) {
    pipeline::check_positive("camera.orthographic.height", camera.orthographic->height);
  }
  const auto [left, top, right, bottom] = camera.viewport;
  if (!pipeline::is_viewport(camera.viewport)) {
    throw Error(
        fmt::format("camera.viewport: expected 0 <= left < right <= 1 and 0 <= top < bottom <= 1, "
                    "found [{}, {}, {}, {}]",
                    left, top, right, bottom));
  }
}

float far_plane(const Orthographic& box, float near) {
  const float far = box.far.value_or(near + 1000 * box.height);
  if (std::isnormal(far - near) && far > near) return far;
  throw Error(fmt::format(
      "camera.orthographic.far: expected a finite number above `near`, {}, found {}", near, far));
}

}  // namespace

float focal_length(float degrees) {
  const FloatEnvironment environment;
  if (!(degrees > 0 && degrees < 180)) {
    throw Error(fmt::format("expected an angle between 0 and 180 degrees, found {}", degrees));
  }
  const portable::SinCos half = portable::sin_cos_degrees(double{degrees} / 2);
  return static_cast<float>(0.5 * half.cos / half.sin);
}

Projection::Projection(const Camera& camera, Size size) : camera_(camera), size_(size) {
  const FloatEnvironment environment;
  check_size("screen size", size);
  check(camera);
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float fy = camera.fy;
  // An orthographic view has no margin, so that a unit can be a whole number of pixels.
  const float margin = camera.orthographic ? 0 : 0.1F;
  const float fx = camera.fx.value_or(fy * (height - margin) / (width - margin));
  const auto [left, top, right, bottom] = camera.viewport;
  scale_ = {(width - margin) * fx, (height - margin) * fy};
  center_ = {width * 0.5F, height * 0.5F};
  bounds_ = {(left - 0.5F) / fx, (top - 0.5F) / fy, (right - 0.5F) / fx, (bottom - 0.5F) / fy};
  edges_ = {width * left, height * top, width * right, height * bottom};
  if (camera.orthographic) far_ = far_plane(*camera.orthographic, camera.near);
  depth_scale_ =
      0.99999F * (camera.orthographic ? 1 / (far_ - camera.near) : std::sqrt(camera.near));
}

Projection Projection::widened(float pixels) const {
  const FloatEnvironment environment;
  const auto grow = [](const Sides& sides, float x, float y) {
    return Sides{sides.left - x, sides.top - y, sides.right + x, sides.bottom + y};
  };
  Projection wider = *this;
  wider.bounds_ = grow(bounds_, pixels / scale_.x, pixels / scale_.y);
  wider.edges_ = grow(edges_, pixels, pixels);
  return wider;
}

Vec3 Projection::to_camera(Vec3 point) const {
  const FloatEnvironment environment;
  return pipeline::to_camera(camera_, point);
}

Vec2 Projection::to_screen(Vec2 view) const {
  const FloatEnvironment environment;
  return pipeline::to_screen(*this, view);
}

Vertex Projection::project(Vec3 point) const {
  const FloatEnvironment environment;
  return pipeline::project(*this, point);
}

Vec3 Projection::unproject(Vec2 pixel, float z) const {
  const FloatEnvironment environment;
  return {(pixel.x - center_.x) / scale_.x * divisor(z),
          (pixel.y - center_.y) / scale_.y * divisor(z), z};
}

}  // namespace touchstone
