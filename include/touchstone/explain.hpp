// Why a pixel has its value, and what a correct GPU may make of it.
#pragma once

#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/history.hpp"
#include "touchstone/names.hpp"
#include "touchstone/profile.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

constexpr Names<4> enum_names(Outcome /*tag*/) {
  return {"written", "cleared", "failed_alpha_test", "failed_depth_test"};
}

struct ExplainedStep {
  PixelStep step{};
  std::string name{};    ///< The draw's; for a scene, the object's.
  PixelBounds bounds{};  ///< Of the pixel, after this step.
};

struct Explanation {
  int x = 0;
  int y = 0;
  std::vector<ExplainedStep> steps{};
  Rgba8 color = opaque_black;  ///< Always the pixel that the software device renders.
  float depth = 0;
  /// Always those of compute_bounds(). They also allow for primitives that the reference just
  /// misses, which are not among the steps.
  PixelBounds bounds{};
};

/// Throws Error if the pixel is outside the frame or the profile is not valid.
TOUCHSTONE_API Explanation explain(const Frame& frame, int x, int y, const Profile& profile = {});

/// Lines for a person to read, each ending in a newline.
TOUCHSTONE_API std::string describe(const Explanation& explanation);
/// One JSON object, as `touchstone explain --json` prints it.
TOUCHSTONE_API std::string to_json(const Explanation& explanation);

}  // namespace touchstone
