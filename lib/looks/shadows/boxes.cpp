#include "looks/shadows/boxes.hpp"

#include <algorithm>
#include <cmath>

#include "looks/checks.hpp"

namespace touchstone::looks {
namespace {

// Positions in the world need more digits than a Vec3 has. Sums run x, y, z, as their order reaches
// pixels.
using Vector = std::array<double, 3>;

Vector widened(const Float3& v) { return {v[0], v[1], v[2]}; }
double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector unit(const Vector& v) {
  const double length = std::sqrt(dot(v, v));
  return {v[0] / length, v[1] / length, v[2] / length};
}

double distance(const Vector& a, const Vector& b) {
  const Vector gap{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return std::sqrt(dot(gap, gap));
}

double times(const Row& row, const Vector& point) {
  return dot({row[0], row[1], row[2]}, point) + row[3];
}

struct Sphere {
  Vector center;  // In camera space.
  double radius;
};

// It is found in camera space, so its size does not change as the camera turns.
Sphere around_slice(const ShadowView& view, double start, double end) {
  const auto at = [&](double x, double y, double z) {
    const double divisor = view.fixed_divisor > 0 ? view.fixed_divisor : z;
    return Vector{x * divisor, y * divisor, z};
  };
  Sphere sphere{at((view.left + view.right) / 2, (view.top + view.bottom) / 2, (start + end) / 2),
                0};
  for (const double z : {start, end}) {
    for (const float x : {view.left, view.right}) {
      for (const float y : {view.top, view.bottom}) {
        sphere.radius = std::max(sphere.radius, distance(at(x, y, z), sphere.center));
      }
    }
  }
  return sphere;
}

std::optional<Sphere> around_cockpit(const std::vector<ShadowCaster>& casters) {
  Extent box;
  for (const ShadowCaster& caster : casters) {
    if (caster.kind != CasterKind::cockpit) continue;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      box[axis].add(double{caster.center[axis]} - caster.radius);
      box[axis].add(double{caster.center[axis]} + caster.radius);
    }
  }
  const auto& [x, y, z] = box;
  if (x.empty()) return std::nullopt;
  const Vector center{(x.low + x.high) / 2, (y.low + y.high) / 2, (z.low + z.high) / 2};
  return Sphere{center, distance(center, {x.low, y.low, z.low})};
}

// The light's axes are fixed in the world, whatever the camera does.
class LightSpace {
 public:
  LightSpace(const ShadowView& view, const Float3& toward_light) {
    const auto& [right, down, forward] = view.axes;
    Vector along{};
    for (std::size_t i = 0; i < along.size(); ++i) {
      along[i] = -dot({right[i], down[i], forward[i]}, widened(toward_light));
    }
    const Vector z = unit(along);
    const Vector x = unit(cross(std::abs(z[1]) >= 0.9 ? Vector{1, 0, 0} : Vector{0, 1, 0}, z));
    const std::array axes{x, cross(z, x), z};
    for (std::size_t i = 0; i < axes.size(); ++i) {
      from_camera_[i] = {dot(axes[i], widened(right)), dot(axes[i], widened(down)),
                         dot(axes[i], widened(forward)), dot(axes[i], view.position)};
    }
  }

  // The box moves by whole texels, so that the edges of shadows hold still.
  [[nodiscard]] std::optional<ShadowBox> box(const Sphere& sphere, int side) const {
    ShadowBox box{.texel = 2 * sphere.radius / side};
    const Vector sides{1.0 * side, -1.0 * side, 1};
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
      const Row& row = from_camera_[axis];
      double center = times(row, sphere.center);
      if (axis < 2) center = std::floor(center / box.texel) * box.texel;
      const double scale = sides[axis] / (2 * sphere.radius);
      box.from_camera[axis] = {scale * row[0], scale * row[1], scale * row[2],
                               std::abs(sides[axis]) / 2 + scale * (row[3] - center)};
      if (!std::isfinite(box.from_camera[axis][3])) return std::nullopt;
    }
    return box;
  }

 private:
  std::array<Row, 3> from_camera_{};
};

// The points of a draw that takes light.
struct Receiver {
  Extent extent;
  std::array<Stretch, 2> slopes;  // Of x / z and y / z, if every z is above 0.
};

// The world's, then the cockpit's.
std::array<std::vector<Receiver>, 2> receivers_of(const Frame& frame) {
  std::array<std::vector<Receiver>, 2> receivers;
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr || enhancements_of(*draw).surface.empty()) continue;
    const DrawEnhancements& given = *draw->enhancements;
    Receiver receiver{extent_of(given.surface.span()), {}};
    for (const SurfacePoint& point : given.surface) {
      for (const int axis : {0, 1}) {
        receiver.slopes.at(axis).add(point.position.at(axis) / point.position[2]);
      }
    }
    receivers.at(given.cockpit ? 1 : 0).push_back(receiver);
  }
  return receivers;
}

// Holds all of it that lies between two view depths. A floor is narrower near the camera.
Extent part_of(const Receiver& receiver, Stretch depths) {
  Extent part = receiver.extent;
  const Stretch z = part[2] = part[2].within(depths);
  if (z.empty() || receiver.extent[2].low <= 0) return part;
  for (const int axis : {0, 1}) {
    const Stretch slopes = receiver.slopes.at(axis).grown(1e-5);
    part.at(axis) = part.at(axis).within({std::min(slopes.low * z.low, slopes.low * z.high),
                                          std::max(slopes.high * z.low, slopes.high * z.high)});
  }
  return part;
}

MapArea area_of(const std::vector<Receiver>& receivers, const ShadowBox& box, Stretch depths) {
  MapArea area;
  for (const Receiver& receiver : receivers) {
    const auto [x, y, z] = part_of(receiver, depths);
    if (z.empty()) continue;
    for (int i = 0; i < 8; ++i) {
      const Vector corner{(i & 1) != 0 ? x.high : x.low, (i & 2) != 0 ? y.high : y.low,
                          (i & 4) != 0 ? z.high : z.low};
      for (const int axis : {0, 1}) area.at(axis).add(times(box.from_camera.at(axis), corner));
    }
  }
  return area;
}

bool casts_into(const ShadowCaster& caster, std::size_t map) {
  const CasterKind left_out = map == cockpit_map ? CasterKind::undrawn : CasterKind::cockpit;
  return caster.kind != left_out && caster.strength > 0 && caster.indices.size() >= 3;
}

// Gives the box its casters and the part of the map to draw; nothing, if there is no such part.
std::optional<ShadowBox> narrowed(ShadowBox box, const MapArea& receivers, std::size_t map,
                                  const std::vector<ShadowCaster>& casters,
                                  const ShadowDetail& detail) {
  // Past the outermost tap, with the filter's own texel and the step along the normal.
  const double spread = map == cockpit_map ? 3 * detail.spacing : detail.spacing;
  const double reach = spread * detail.taps / 2 + 3;
  const Stretch whole{0, 1.0 * detail.side};
  for (const ShadowCaster& caster : casters) {
    const Vector center = widened(caster.center);
    const double radius = caster.radius / box.texel;
    const auto part = [&](int axis) {
      const double at = times(box.from_camera.at(axis), center);
      return Stretch{at, at}
          .grown(radius + reach)
          .within(receivers.at(axis).grown(reach))
          .within(whole);
    };
    const MapArea shaded{part(0), part(1)};
    const bool reaches = shaded[0].low < shaded[0].high && shaded[1].low < shaded[1].high &&
                         times(box.from_camera[2], center) - radius / detail.side <= 1;
    if (!reaches || !casts_into(caster, map)) continue;
    box.casters.push_back(&caster);
    for (const int axis : {0, 1}) {
      box.lookups.at(axis).add(shaded.at(axis).low);
      box.lookups.at(axis).add(shaded.at(axis).high);
    }
  }
  if (box.casters.empty()) return std::nullopt;

  // In fours, which is the period of a faint caster's pattern.
  const auto before = [&](Stretch s) {
    return 4 * static_cast<int>(std::floor((s.low - reach) / 4));
  };
  const auto after = [&](Stretch s) {
    return 4 * static_cast<int>(std::ceil((s.high + reach) / 4));
  };
  const auto [x, y] = box.lookups;
  box.texels = {before(x), before(y), after(x) - before(x), after(y) - before(y)};
  return box;
}

}  // namespace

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
  const auto fit = [&](std::size_t map, const Sphere& sphere, Stretch depths) {
    if (const auto box = light.box(sphere, detail.side)) {
      const MapArea area = area_of(receivers.at(map == cockpit_map ? 1 : 0), *box, depths);
      boxes.at(map) = narrowed(*box, area, map, data.casters, detail);
    }
  };
  double start = data.view.near;
  for (std::size_t cascade = 0; cascade < cascade_count; ++cascade) {
    const double end = cascade_end(detail, data.view, cascade);
    fit(cascade, around_slice(data.view, start, end), {cascade == 0 ? -unbounded : start, end});
    start = end;
  }
  if (const auto cockpit = around_cockpit(data.casters); cockpit && settings.cockpit_shadows) {
    fit(cockpit_map, *cockpit, {-unbounded, unbounded});
  }
  return boxes;
}

}  // namespace touchstone::looks
