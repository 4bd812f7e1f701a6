// Looks into what has been submitted to a scene.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/scene.hpp"

namespace touchstone {

/// In the order added.
inline std::vector<std::string> names_in(const Scene& scene, Layer layer = Layer::world) {
  std::vector<std::string> names;
  for (const SceneObject& object : scene.objects(layer)) {
    names.push_back(std::visit([](const auto& pointer) { return pointer->name; }, object));
  }
  return names;
}

/// The first of that name, or null.
template <typename Object>
const Object* find_in(const Scene& scene, std::string_view name) {
  for (const Layer layer : {Layer::background, Layer::world, Layer::overlay}) {
    for (const SceneObject& object : scene.objects(layer)) {
      const auto* pointer = std::get_if<std::shared_ptr<Object>>(&object);
      if (pointer != nullptr && (*pointer)->name == name) return pointer->get();
    }
  }
  return nullptr;
}

/// The same; throws if there is none.
template <typename Object = MeshObject>
const Object& named(const Scene& scene, std::string_view name) {
  const auto* object = find_in<Object>(scene, name);
  if (object == nullptr) throw Error("the scene has no " + std::string(name));
  return *object;
}

inline testing::AssertionResult near(Vec3 actual, Vec3 expected, float margin = 1e-4F) {
  if (std::abs(actual.x - expected.x) <= margin && std::abs(actual.y - expected.y) <= margin &&
      std::abs(actual.z - expected.z) <= margin) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "found " << actual.x << ", " << actual.y << ", " << actual.z;
}

template <typename Channels>
Vec3 rgb(const Channels& color) {
  return {color.r, color.g, color.b};
}

}  // namespace touchstone
