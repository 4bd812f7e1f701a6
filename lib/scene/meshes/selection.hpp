// Decides whether a mesh object is drawn, and at which level of detail.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "scene/layers/stage.hpp"
#include "scene/view.hpp"

namespace touchstone::pipeline {

/// A mesh object that is to be drawn.
struct Instance {
  const MeshObject* object = nullptr;
  const Mesh* mesh = nullptr;
  Transform transform{};
  Vec3 position{};        ///< In the world: the object's, or that of one of its copies.
  float morph = 0;        ///< How far it has moved toward the next level, 0 to 1.
  bool may_cross = true;  ///< Whether any of it may lie outside a plane.
  std::optional<Portal::Seen> portal{};  ///< Set if it is portal-clipped, even by none.
};

enum class CopyOrder : std::uint8_t { first_to_last, last_to_first };

/// Visits an object that has no copies; or else each copy, as an object that lasts for the call.
void for_each_copy(MeshObject& object, CopyOrder order,
                   const std::function<void(MeshObject&)>& visit);

/// The radius of an object's sphere, scaled.
float scaled_radius(const MeshObject& object);

/// Tests an object against the budget, the view and its levels. Updates its level and `report`.
std::optional<Instance> select(MeshObject& object, const Stage& stage, SceneReport& report);

}  // namespace touchstone::pipeline
