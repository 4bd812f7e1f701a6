#include "scene/checks.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "touchstone/error.hpp"

namespace touchstone::pipeline {
namespace {

void check_not_negative(std::string_view what, float value) {
  if (!(std::isfinite(value) && value >= 0)) {
    throw Error(fmt::format("{}: expected a finite number, 0 or more, found {}", what, value));
  }
}

// Runs `check_one` on each entry, and puts the entry's place before an error.
template <typename Entries, typename Check>
void check_entries(std::string_view array, const Entries& entries, Check check_one) {
  std::size_t index = 0;
  try {
    for (; index < entries.size(); ++index) check_one(entries[index]);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", entry_name(array, index), error.what()));
  }
}

template <typename Object>
void check_placement(const Object& object) {
  check_finite("position", object.position);
  if constexpr (requires { object.orientation; }) check_finite("orientation", object.orientation);
  if constexpr (requires { object.scale; }) check_not_negative("scale", object.scale);
  if constexpr (requires { object.color; }) check_finite("color", object.color);
  if constexpr (requires { object.material; }) pipeline::check(object.material);
}

void check(const MeshObject& object) {
  check_placement(object);
  if (object.radius) check_not_negative("radius", *object.radius);
  if (object.levels.empty()) throw Error("levels: expected at least one mesh, found none");
  check_entries("levels", object.levels, [](const Level& level) {
    if (!level.mesh) throw Error("expected a mesh, found null");
    if (std::isnan(level.until)) throw Error("until: expected a depth, found NaN");
  });
  const auto check_level = [&](std::size_t level) {
    if (level < object.levels.size()) return;
    throw Error(fmt::format("level: expected an index below the count of levels, {}, found {}",
                            object.levels.size(), level));
  };
  check_level(object.level);
  check_entries("copies", object.copies, [&](const MeshCopy& copy) {
    check_finite("position", copy.position);
    check_level(copy.level);
  });
}

void check(const SpriteSet& set) {
  check_placement(set);
  check_entries("sprites", set.sprites, [](const Sprite& sprite) {
    check_finite("offset", sprite.offset);
    check_finite("half_size", sprite.half_size);
    check_finite("bias", sprite.bias);
    check_finite("color", sprite.color * sprite.fade);
    check_finite("top_left", sprite.top_left);
    check_finite("bottom_right", sprite.bottom_right);
  });
}

void check(const StarField& field) {
  check_placement(field);
  constexpr std::uint32_t largest_mask = (1U << 24) - 1;  // Floats hold whole numbers up to here.
  if (field.dust_mask == 0 || field.dust_mask > largest_mask ||
      !std::has_single_bit(field.dust_mask + 1)) {
    throw Error(fmt::format("dust_mask: expected a power of two less one, from 1 to {}, found {}",
                            largest_mask, field.dust_mask));
  }
  check_entries("stars", field.stars, [](const Star& star) {
    check_finite("position", star.position);
    check_finite("color", star.color);
  });
}

void check(const LineObject& object) {
  check_placement(object);
  check_each_finite("vertices", object.vertices);
  check_length("colors", object.colors.size(), object.vertices.size(), "vertex");
  check_each_finite("colors", object.colors);
  for (std::size_t i = 0; i < object.segments.size(); ++i) {
    for (const std::uint32_t end : object.segments[i]) {
      check_vertex_index("segments", i, end, object.vertices.size());
    }
  }
}

void check(const Ball& ball) {
  check_placement(ball);
  check_not_negative("size", ball.size);
}

void check(const Light& light) {
  check_placement(light);
  check_finite("toward", light.toward);
  check_finite("alpha", light.alpha);
  check_finite("intensity", light.intensity);
  check_not_negative("range", light.range);
}

void check(const std::shared_ptr<Portal>& portal) {
  if (!portal) throw Error("expected a portal, found null");
  check_placement(*portal);
  check_finite("normal", portal->normal);
}

template <typename Object>
void check_if_shown(const Object& object) {
  try {
    if (!object.hidden) check(object);
  } catch (const Error& error) {
    if (object.name.empty()) throw;
    throw Error(fmt::format("\"{}\": {}", object.name, error.what()));
  }
}

void check(const SceneObject& any) {
  std::visit(
      [](const auto& object) {
        if (!object) throw Error("expected an object, found null");
        check_if_shown(*object);
      },
      any);
}

}  // namespace

std::string entry_name(std::string_view array, std::size_t index) {
  return fmt::format("{}[{}]", array, index);
}

void fail_not_finite(std::string_view what) {
  throw Error(fmt::format("{}: expected finite numbers, found NaN or infinity", what));
}

void check_positive(std::string_view what, float value) {
  if (!(std::isfinite(value) && value > 0)) {
    throw Error(fmt::format("{}: expected a finite number above 0, found {}", what, value));
  }
}

void check_length(std::string_view what, std::size_t length, std::size_t expected,
                  std::string_view unit) {
  if (length != 0 && length != expected) {
    throw Error(fmt::format("{}: expected {} entries, one for each {}, found {}", what, expected,
                            unit, length));
  }
}

void check_vertex_index(std::string_view array, std::size_t entry, std::size_t index,
                        std::size_t vertices) {
  if (index >= vertices) {
    throw Error(fmt::format("{}: expected an index below the vertex count, {}, found {}",
                            entry_name(array, entry), vertices, index));
  }
}

void check(const Material& material) {
  check_finite("material.first.tint", material.first.tint);
  if (material.second) check_finite("material.second.tint", material.second->tint);
}

void check_named(const MeshObject& object) { check_if_shown(object); }

void check(const Scene& scene) {
  if (scene.supersample < 1 || scene.supersample > max_side) {
    throw Error(
        fmt::format("supersample: expected 1 to {}, found {}", max_side, scene.supersample));
  }
  check_positive("detail", scene.detail);
  check_positive("finer", scene.finer);
  if (scene.sun) check_not_negative("sun.limit", scene.sun->limit);
  check_entries("lights", scene.lights, [](const Light& light) { check(light); });
  check_entries("portals", scene.portals, [](const auto& portal) { check(portal); });
  constexpr std::array<std::string_view, 3> layer_names{"background", "world", "overlay"};
  for (std::size_t i = 0; i < layer_names.size(); ++i) {
    check_entries(layer_names[i], scene.objects(static_cast<Layer>(i)),
                  [](const SceneObject& any) { check(any); });
  }
}

}  // namespace touchstone::pipeline
