#include "vulkan/shadow_boxes.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace touchstone::vulkan {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

Vector3d vector(const Float3& v) { return {v[0], v[1], v[2]}; }

struct Sphere {
  Vector3d center;  // In camera space.
  double radius;
};

// It is found in camera space, so its size does not change as the camera turns.
Sphere around_slice(const ShadowView& view, double start, double end) {
  const Vector3d middle((view.left + view.right) / 2, (view.top + view.bottom) / 2, 1);
  Sphere sphere{middle * (start + end) / 2, 0};
  for (const double z : {start, end}) {
    for (const float x : {view.left, view.right}) {
      for (const float y : {view.top, view.bottom}) {
        sphere.radius = std::max(sphere.radius, (z * Vector3d(x, y, 1) - sphere.center).norm());
      }
    }
  }
  return sphere;
}

std::optional<Sphere> around_cockpit(const std::vector<ShadowCaster>& casters) {
  Eigen::AlignedBox3d box;
  for (const ShadowCaster& caster : casters) {
    if (caster.kind != CasterKind::cockpit) continue;
    box.extend(vector(caster.center) - Vector3d::Constant(caster.radius));
    box.extend(vector(caster.center) + Vector3d::Constant(caster.radius));
  }
  if (box.isEmpty()) return std::nullopt;
  return Sphere{box.center(), box.diagonal().norm() / 2};
}

// The light's axes are fixed in the world, whatever the camera does.
class LightSpace {
 public:
  LightSpace(const ShadowView& view, const Float3& toward_light) {
    Matrix3d camera;
    camera << vector(view.axes[0]), vector(view.axes[1]), vector(view.axes[2]);
    const Vector3d z = -(camera * vector(toward_light)).normalized();
    const Vector3d up = std::abs(z.y()) >= 0.9 ? Vector3d::UnitX() : Vector3d::UnitY();
    const Vector3d x = up.cross(z).normalized();
    Matrix3d from_world;
    from_world << x.transpose(), z.cross(x).transpose(), z.transpose();
    turn_ = from_world * camera;
    eye_ = from_world * Vector3d(view.position.data());
  }

  // The box moves by whole texels, so that the edges of shadows hold still.
  [[nodiscard]] std::optional<ShadowBox> box(const Sphere& sphere, int side, double end) const {
    const double texel = 2 * sphere.radius / side;
    Vector3d center = eye_ + turn_ * sphere.center;
    for (const int axis : {0, 1}) center[axis] = std::floor(center[axis] / texel) * texel;
    if (!center.allFinite()) return std::nullopt;

    ShadowBox box{.radius = sphere.radius, .end = end};
    for (int axis = 0; axis < 3; ++axis) {
      const double scale = (axis == 1 ? -0.5 : 0.5) / sphere.radius;
      box.from_camera[axis] = {scale * turn_(axis, 0), scale * turn_(axis, 1),
                               scale * turn_(axis, 2), 0.5 + scale * (eye_[axis] - center[axis])};
    }
    return box;
  }

 private:
  Matrix3d turn_;  // From camera space.
  Vector3d eye_;
};

}  // namespace

bool ShadowBox::reached_by(const ShadowCaster& caster) const {
  const auto from_center = [&](const std::array<double, 4>& row) {
    return Vector3d(row.data()).dot(vector(caster.center)) + row[3] - 0.5;
  };
  const double reach = 0.5 + 0.5 * caster.radius / radius;
  return std::abs(from_center(from_camera[0])) <= reach &&
         std::abs(from_center(from_camera[1])) <= reach && from_center(from_camera[2]) <= reach;
}

Affine ShadowBox::from(const Affine& to_camera) const {
  Affine product{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      double sum = column == 3 ? from_camera[row][3] : 0;
      for (std::size_t k = 0; k < 3; ++k) sum += from_camera[row][k] * to_camera[k][column];
      product[row][column] = static_cast<float>(sum);
    }
  }
  return product;
}

ShadowBoxes fit_shadow_boxes(const FrameEnhancements& frame, const LookSettings& settings) {
  const auto key = std::ranges::find(frame.lights, PixelLightKind::key, &PixelLight::kind);
  if (key == frame.lights.end() || settings.shadows == ShadowQuality::off) return {};

  const LightSpace light(frame.view, key->vector);
  const ShadowDetail detail = shadow_detail(settings.shadows);
  ShadowBoxes boxes;
  double start = frame.view.near;
  for (std::size_t cascade = 0; cascade < cascade_count; ++cascade) {
    const double end = detail.ends[cascade] * frame.view.near / 100;
    boxes[cascade] = light.box(around_slice(frame.view, start, end), detail.side, end);
    start = end;
  }
  if (const auto cockpit = around_cockpit(frame.casters); cockpit && settings.cockpit_shadows) {
    boxes[cockpit_map] = light.box(*cockpit, detail.side, 0);
  }
  return boxes;
}

}  // namespace touchstone::vulkan
