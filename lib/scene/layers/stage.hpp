// What all objects of one layer are drawn with, and the device state that a pass gets from it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "scene/layers/batch.hpp"
#include "scene/layers/limit_counter.hpp"
#include "touchstone/scene.hpp"

namespace touchstone::pipeline {

inline bool is_opaque(const Material& material) { return material.first.blend == blend::off; }

inline std::size_t pass_count(const Material& material) { return material.second ? 2 : 1; }

inline const Pass& pass_at(const Material& material, std::size_t index) {
  return index == 1 && material.second ? *material.second : material.first;
}

/// Null if it is of another kind.
inline MeshObject* as_mesh(const SceneObject& any) {
  const auto* mesh = std::get_if<std::shared_ptr<MeshObject>>(&any);
  return mesh != nullptr ? mesh->get() : nullptr;
}

/// The viewport's pixels, or nothing if they are all. Clipping alone would let the width of a line
/// or point spill out of them.
std::optional<Rect> viewport_scissor(const Projection& view);

struct Stage {
  const Scene& scene;
  const Projection& view;                ///< What geometry is clipped to.
  const LookSettings& look;              ///< The scene's, made effective.
  std::span<const Light> vertex_lights;  ///< Unhidden, and in the order in which they add.
  LimitCounter& counter;                 ///< Only for the thread that draws the scene.
  Layer layer;
  std::optional<Rect> scissor{};

  /// Whether the frame's alpha is kept. Until the frame ends it holds the share of each pixel that
  /// is uncovered: no blend can turn any fragment's alpha into 1, but one can turn it into 0.
  [[nodiscard]] bool transparent() const { return scene.background.a != 255; }

  /// Sets the blend of `state`, and with it what becomes of the frame's alpha.
  void set_blend(State& state, Blend blend) const;

  /// Whether the user's surface function for an object's pass is there, and makes it see-through.
  [[nodiscard]] bool has_function(const std::string& name, const Pass& pass) const;
  [[nodiscard]] bool is_see_through(const std::string& name, const Pass& pass) const;

  /// A pass's draw, without vertices. `enhancements` has what the look needs from the object.
  [[nodiscard]] Draw start_draw(const std::string& name, const Pass& pass,
                                DrawEnhancements enhancements = {}) const;
};

}  // namespace touchstone::pipeline
