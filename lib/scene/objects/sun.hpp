// Measures how far the sun's point is from being hidden.
#pragma once

#include <array>
#include <optional>

#include "touchstone/scene.hpp"

namespace touchstone::pipeline {

class SunGauge {
 public:
  /// Starts at the distance to the nearest side of the screen, up to the probe's limit.
  SunGauge(const std::optional<SunProbe>& probe, Size screen);

  /// Tests each triangle in order, whatever its depth.
  void cover(const Draw& draw);

  /// In pixels.
  [[nodiscard]] float visibility() const { return visibility_; }

 private:
  [[nodiscard]] bool is_near(const std::array<Vec2, 3>& corners) const;
  void cover(std::array<Vec2, 3> corners);

  Vec2 point_;
  float visibility_ = 0;
};

}  // namespace touchstone::pipeline
