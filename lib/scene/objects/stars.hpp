// The star pipeline: the sky and dust, as points and streaks.
#pragma once

#include <cstdint>
#include <optional>

#include "scene/layers/arena.hpp"
#include "scene/layers/stage.hpp"

namespace touchstone::pipeline {

/// A field in this frame and the last.
struct MovingField {
  const StarField* field;
  StarField::Seen now;
  StarField::Seen before;
};

/// Replaces what the field remembers.
MovingField advance(StarField& field, const Camera& camera);

/// Brings a coordinate into the dust's cube, whose side is `mask` + 1.
float wrap_dust(float coordinate, std::uint32_t mask);

/// Nothing if no star is in view.
std::optional<DrawBatch> star_batch(const MovingField& moving, const Stage& stage, Arena& arena);

}  // namespace touchstone::pipeline
