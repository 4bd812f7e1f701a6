#include "geometry/view_volume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone::geometry {
namespace {

constexpr float farthest_viewport = 1 << 20;

void check_viewport(const Viewport& viewport) {
  const std::array values{viewport.x, viewport.y, viewport.width, viewport.height};
  const auto is_near = [](float value) { return std::abs(value) <= farthest_viewport; };
  if (!std::ranges::all_of(values, is_near) || viewport.width < 0) {
    throw Error(fmt::format(
        "viewport: expected numbers within {} of 0, and a width that is not negative, found [{}]",
        farthest_viewport, fmt::join(values, ", ")));
  }
}

void check_space(const ClipSpace& space) {
  if (static_cast<std::size_t>(space.convention) >= enum_names(space.convention).size()) {
    throw Error(fmt::format("convention: expected one of its named values, found {}",
                            static_cast<int>(space.convention)));
  }
  if (space.viewport) check_viewport(*space.viewport);
  for (const float depth : {space.depth_range.near_depth, space.depth_range.far_depth}) {
    if (!(depth >= 0 && depth <= 1)) {
      throw Error(fmt::format("depth_range: expected 0 to 1, found {}", depth));
    }
  }
  if (space.clip_planes.size() > max_clip_planes) {
    throw Error(fmt::format("clip_planes: expected at most {}, found {}", max_clip_planes,
                            space.clip_planes.size()));
  }
  for (const ClipPlane& plane : space.clip_planes) {
    if (!std::ranges::all_of(plane, [](float value) { return std::isfinite(value); })) {
      throw Error(fmt::format("clip_planes[{}]: expected finite numbers, found [{}]",
                              &plane - space.clip_planes.data(), fmt::join(plane, ", ")));
    }
  }
}

}  // namespace

ViewVolume::ViewVolume(const ClipSpace& space, Size target, double band) : target_(target) {
  check_space(space);
  const Viewport viewport = space.viewport.value_or(
      Viewport{0, 0, static_cast<float>(target.width), static_cast<float>(target.height)});
  const bool is_opengl = space.convention == Convention::opengl;
  const double half_width = viewport.width / 2.0;
  const double half_height = viewport.height / 2.0;
  const double middle = viewport.y + half_height;
  const double near_depth = space.depth_range.near_depth;
  const double depths = space.depth_range.far_depth - near_depth;
  scale_ = {half_width, space.convention == Convention::vulkan ? half_height : -half_height,
            is_opengl ? depths / 2 : depths};
  // The APIs put pixel centers at halves, and we at whole numbers.
  center_ = {viewport.x + half_width - 0.5, (is_opengl ? target.height - middle : middle) - 0.5,
             is_opengl ? near_depth + depths / 2 : near_depth};

  const auto add = [&](const Homogeneous& normal) { planes_[plane_count_++] = {normal}; };
  if (!space.clamp_depth) {
    add({0, 0, 1, is_opengl ? 1.0 : 0.0});
    add({0, 0, -1, 1});
  }
  for (const auto& [a, b, c, d] : space.clip_planes) add({a, b, c, d});
  const double height = std::abs(half_height);
  for (const double sign : {1, -1}) add({sign * half_width, 0, 0, half_width + band});
  for (const double sign : {1, -1}) add({0, sign * height, 0, height + band});
}

std::vector<HalfSpace<with_distances>> ViewVolume::planes_with_distances() const {
  std::vector<HalfSpace<with_distances>> all(plane_count_);
  for (std::size_t i = 0; i < plane_count_; ++i) {
    std::ranges::copy(planes_[i].normal, all[i].normal.begin());
  }
  for (std::size_t axis = 4; axis < with_distances; ++axis) all.emplace_back().normal[axis] = 1;
  return all;
}

double ViewVolume::distance_to(const Position<2>& from, const Position<2>& to) const {
  const auto along = [&](std::size_t axis) {
    const auto [least, most] = std::minmax(from[axis], to[axis]);
    return std::max(least - center_[axis], center_[axis] - most) - std::abs(scale_[axis]);
  };
  return std::max(along(0), along(1));
}

std::optional<Rect> ViewVolume::within_viewport(const std::optional<Rect>& scissor) const {
  const auto edge = [&](std::size_t axis, double side) {
    return static_cast<int>(std::ceil(center_[axis] + side * std::abs(scale_[axis])));
  };
  const Box given = clip_box(target_, scissor);
  const Box box = intersect(given, {edge(0, -1), edge(1, -1), edge(0, 1), edge(1, 1)});
  if (box == given) return scissor;
  return box.empty() ? Rect{} : Rect{box.left, box.top, box.width(), box.height()};
}

}  // namespace touchstone::geometry
