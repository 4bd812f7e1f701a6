#include "looks/shadows/boxes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/primitives.hpp"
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

void add_area(MapArea& area, const MapArea& more) {
  for (const int axis : {0, 1}) {
    area[axis] = {std::min(area[axis].low, more[axis].low),
                  std::max(area[axis].high, more[axis].high)};
  }
}

// Finds the part of each map that lit draws cover.
class Receivers {
 public:
  Receivers(const ShadowBoxes& boxes, const std::array<double, cascade_count>& ends)
      : boxes_(boxes), ends_(ends) {}

  void add(const Draw& draw) {
    const DrawEnhancements& given = *draw.enhancements;
    const std::size_t count = primitive_count(draw);
    for (std::size_t primitive = 0; primitive < count; ++primitive) {
      const std::array<std::uint32_t, 3> corners = primitive_vertices(draw, primitive);
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vector point = widened(given.surface[corners[i]].position);
        if (given.cockpit) {
          add_point(cockpit_map, point);
        } else {
          add_edge(point, given.surface[corners[(i + 1) % corners.size()]].position);
        }
      }
    }
  }

  void add(const Receivers& others) {
    for (std::size_t map = 0; map < areas_.size(); ++map) add_area(areas_[map], others.areas_[map]);
  }

  [[nodiscard]] const MapArea& area(std::size_t map) const { return areas_.at(map); }

 private:
  // Its first end, and wherever it passes from one cascade to the next.
  void add_edge(const Vector& from, const Float3& to) {
    const auto [nearer, farther] = std::minmax<double>({from[2], to[2]});
    for (std::size_t cascade = 0; cascade < cascade_count; ++cascade) {
      const double end = ends_[cascade];
      if (nearer > end) continue;
      if (from[2] <= end && (cascade == 0 || from[2] > ends_[cascade - 1]))
        add_point(cascade, from);
      if (farther <= end) return;
      const double share = (end - from[2]) / (to[2] - from[2]);
      const Vector crossing{from[0] + share * (to[0] - from[0]),
                            from[1] + share * (to[1] - from[1]), end};
      add_point(cascade, crossing);
      if (cascade + 1 < cascade_count) add_point(cascade + 1, crossing);
    }
  }

  void add_point(std::size_t map, const Vector& point) {
    if (const std::optional<ShadowBox>& box = boxes_[map]) {
      for (const int axis : {0, 1}) areas_[map][axis].add(times(box->from_camera[axis], point));
    }
  }

  const ShadowBoxes& boxes_;
  std::array<double, cascade_count> ends_;
  std::array<MapArea, shadow_map_count> areas_{};
};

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
  const Stretch whole = Stretch{0, 1.0 * detail.side}.grown(-std::ceil(reach));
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
    add_area(box.lookups, shaded);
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

ShadowBoxes fit_shadow_boxes(const Frame& frame, const LookSettings& settings,
                             ThreadPool& threads) {
  const FrameEnhancements& data = enhancements_of(frame);
  const auto key = std::ranges::find(data.lights, PixelLightKind::key, &PixelLight::kind);
  if (key == data.lights.end() || settings.shadows == ShadowQuality::off) return {};

  const LightSpace light(data.view, key->vector);
  const ShadowDetail detail = shadow_detail(settings.shadows);
  ShadowBoxes boxes;
  std::array<double, cascade_count> ends{};
  for (std::size_t cascade = 0; cascade < cascade_count; ++cascade) {
    const double start = cascade == 0 ? data.view.near : ends.at(cascade - 1);
    ends.at(cascade) = cascade_end(detail, data.view, cascade);
    boxes.at(cascade) = light.box(around_slice(data.view, start, ends.at(cascade)), detail.side);
  }
  if (const auto cockpit = around_cockpit(data.casters); cockpit && settings.cockpit_shadows) {
    boxes[cockpit_map] = light.box(*cockpit, detail.side);
  }

  Receivers all(boxes, ends);
  std::mutex mutex;
  threads.for_each(frame.commands().size(), [&](std::size_t i, int /*worker*/) {
    const auto* draw = std::get_if<Draw>(&frame.commands()[i]);
    if (draw == nullptr || enhancements_of(*draw).surface.empty()) return;
    Receivers own(boxes, ends);
    own.add(*draw);
    const std::scoped_lock lock(mutex);
    all.add(own);
  });
  for (std::size_t map = 0; map < boxes.size(); ++map) {
    std::optional<ShadowBox>& box = boxes.at(map);
    if (box) box = narrowed(*box, all.area(map), map, data.casters, detail);
  }
  return boxes;
}

}  // namespace touchstone::looks
