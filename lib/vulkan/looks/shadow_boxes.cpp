#include "vulkan/looks/shadow_boxes.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "vulkan/frame_check.hpp"
#include "vulkan/triangles/triangle_list.hpp"

namespace touchstone::vulkan {
namespace {

using Eigen::AlignedBox2d;
using Eigen::AlignedBox3d;
using Eigen::Matrix3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

Vector3d vector(const Float3& v) { return {v[0], v[1], v[2]}; }

struct Sphere {
  Vector3d center;  // In camera space.
  double radius;
};

// It is found in camera space, so its size does not change as the camera turns.
Sphere around_slice(const ShadowView& view, double start, double end) {
  const auto at = [&](double x, double y, double z) {
    const double divisor = view.fixed_divisor > 0 ? view.fixed_divisor : z;
    return Vector3d(x * divisor, y * divisor, z);
  };
  Sphere sphere{at((view.left + view.right) / 2, (view.top + view.bottom) / 2, (start + end) / 2),
                0};
  for (const double z : {start, end}) {
    for (const float x : {view.left, view.right}) {
      for (const float y : {view.top, view.bottom}) {
        sphere.radius = std::max(sphere.radius, (at(x, y, z) - sphere.center).norm());
      }
    }
  }
  return sphere;
}

std::optional<Sphere> around_cockpit(const std::vector<ShadowCaster>& casters) {
  AlignedBox3d box;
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
  [[nodiscard]] std::optional<ShadowBox> box(const Sphere& sphere, int side) const {
    const double texel = 2 * sphere.radius / side;
    Vector3d center = eye_ + turn_ * sphere.center;
    for (const int axis : {0, 1}) center[axis] = std::floor(center[axis] / texel) * texel;
    if (!center.allFinite()) return std::nullopt;

    ShadowBox box{.radius = sphere.radius};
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

Vector3d in_map(const ShadowBox& box, const Vector3d& point) {
  const auto row = [&](int i) {
    return Vector3d(box.from_camera[i].data()).dot(point) + box.from_camera[i][3];
  };
  return {row(0), row(1), row(2)};
}

AlignedBox2d grown(const AlignedBox2d& area, double by) {
  return {area.min() - Vector2d::Constant(by), area.max() + Vector2d::Constant(by)};
}

// The camera-space box around each draw that takes light: the world's, then the cockpit's.
std::array<std::vector<AlignedBox3d>, 2> receivers_of(const Frame& frame) {
  std::array<std::vector<AlignedBox3d>, 2> receivers;
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr || surface_of(*draw).empty()) continue;
    AlignedBox3d& box = receivers.at(draw->enhancements->cockpit ? 1 : 0).emplace_back();
    for (const SurfacePoint& point : surface_of(*draw)) box.extend(vector(point.position));
  }
  return receivers;
}

// The u and v of the receivers' parts between two view depths.
AlignedBox2d area_of(const std::vector<AlignedBox3d>& receivers, const ShadowBox& box, double start,
                     double end) {
  AlignedBox2d area;
  for (AlignedBox3d receiver : receivers) {
    receiver.min().z() = std::max(receiver.min().z(), start);
    receiver.max().z() = std::min(receiver.max().z(), end);
    if (receiver.isEmpty()) continue;
    for (int i = 0; i < 8; ++i) {
      area.extend(in_map(box, receiver.corner(static_cast<AlignedBox3d::CornerType>(i))).head<2>());
    }
  }
  return area;
}

bool casts_into(const ShadowCaster& caster, std::size_t map) {
  const CasterKind left_out = map == cockpit_map ? CasterKind::undrawn : CasterKind::cockpit;
  return caster.kind != left_out && caster.strength > 0 && caster.indices.size() >= 3;
}

// Gives the box its casters and the part of the map to draw; nothing, if there is no such part.
std::optional<ShadowBox> narrowed(ShadowBox box, const AlignedBox2d& receivers, std::size_t map,
                                  const std::vector<ShadowCaster>& casters,
                                  const ShadowDetail& detail) {
  // Past the outermost tap, with the filter's own texel and the step along the normal.
  const double spread = map == cockpit_map ? 3 * detail.spacing : detail.spacing;
  const double reach = (spread * detail.taps / 2 + 3) / detail.side;
  const AlignedBox2d whole(Vector2d::Zero(), Vector2d::Ones());
  if (receivers.isEmpty()) return std::nullopt;
  const AlignedBox2d wanted = grown(receivers, reach).intersection(whole);
  AlignedBox2d shaded;
  for (const ShadowCaster& caster : casters) {
    const Vector3d center = in_map(box, vector(caster.center));
    const double radius = caster.radius / (2 * box.radius);
    const AlignedBox2d part =
        grown(AlignedBox2d(center.head<2>()), radius + reach).intersection(wanted);
    const bool reaches = center.allFinite() && !part.isEmpty() && center.z() - radius <= 1;
    if (!reaches || !casts_into(caster, map)) continue;
    box.casters.push_back(&caster);
    shaded.extend(part);
  }
  if (box.casters.empty()) return std::nullopt;

  const auto lookups = shaded.cast<float>();
  box.lookups = {lookups.min().x(), lookups.min().y(), lookups.max().x(), lookups.max().y()};
  const AlignedBox2d read = grown(shaded, reach).intersection(whole);
  const Eigen::Array2i first = (read.min().array() * detail.side).floor().cast<int>();
  const Eigen::Array2i size = (read.max().array() * detail.side).ceil().cast<int>() - first;
  box.texels = {first.x(), first.y(), size.x(), size.y()};
  return box;
}

}  // namespace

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

double cascade_end(const ShadowDetail& detail, const ShadowView& view, std::size_t cascade) {
  return detail.ends.at(cascade) * view.near / 100;
}

ShadowBoxes fit_shadow_boxes(const Frame& frame, const LookSettings& settings) {
  const FrameEnhancements& data = enhancements_of(frame);
  const auto key = std::ranges::find(data.lights, PixelLightKind::key, &PixelLight::kind);
  if (key == data.lights.end() || settings.shadows == ShadowQuality::off) return {};

  const LightSpace light(data.view, key->vector);
  const ShadowDetail detail = shadow_detail(settings.shadows);
  const auto receivers = receivers_of(frame);
  ShadowBoxes boxes;
  const auto fit = [&](std::size_t map, const Sphere& sphere, double start, double end) {
    if (const auto box = light.box(sphere, detail.side)) {
      const AlignedBox2d area = area_of(receivers.at(map == cockpit_map ? 1 : 0), *box, start, end);
      boxes.at(map) = narrowed(*box, area, map, data.casters, detail);
    }
  };
  constexpr double any = std::numeric_limits<double>::infinity();
  double start = data.view.near;
  for (std::size_t cascade = 0; cascade < cascade_count; ++cascade) {
    const double end = cascade_end(detail, data.view, cascade);
    fit(cascade, around_slice(data.view, start, end), cascade == 0 ? -any : start, end);
    start = end;
  }
  if (const auto cockpit = around_cockpit(data.casters); cockpit && settings.cockpit_shadows) {
    fit(cockpit_map, *cockpit, -any, any);
  }
  return boxes;
}

}  // namespace touchstone::vulkan
