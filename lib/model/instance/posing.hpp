// Moves a model's parts: by an animation, and then by the poses of its parts and pivots.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "touchstone/model_instance.hpp"

namespace touchstone {

/// The model's parts at a moment of an animation. Throws as Model::animation does.
std::vector<Part> animated_parts(const Model& model, const Playback& playback);

/// An instance's parts as they are to be drawn. The instance's model must outlive this.
class PosedParts {
 public:
  explicit PosedParts(ModelInstance& instance);

  [[nodiscard]] std::span<const Part> parts() const { return moved_ ? *moved_ : model_->parts(); }
  /// Whether an animation, a pivot or a joint has moved them.
  [[nodiscard]] bool uses_rig() const { return moved_.has_value(); }
  /// Where each part is, for a model at `place`.
  [[nodiscard]] std::vector<Place> places(const Place& place, float scale) const;

 private:
  const Model* model_;
  std::optional<std::vector<Part>> moved_;
  std::vector<Place> poses_;  // Of each part, unless it is in `moved_` already.
};

}  // namespace touchstone
