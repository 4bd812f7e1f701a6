// Fragment programs: their inputs, and what they give.
#pragma once

#include <functional>

#include "specification/look_ups.hpp"
#include "specification/rules.hpp"
#include "support/plain_evaluation.hpp"

namespace touchstone::specification {

/// A primitive of a draw with a program.
struct Shape {
  Surface surface;
  bool faces_back = false;
  /// A bit for each sample that it covers, whatever the scissor and the target's size.
  std::function<unsigned(PixelPosition)> coverage;
};

struct Shaded {
  std::array<std::optional<Texel>, max_color_targets> colors{};  ///< As channels.
  std::optional<Texel> second{};
  std::optional<float> depth{};
  bool discarded = false;
};

class Shader {
 public:
  Shader(const Draw& draw, int samples, const program::TargetWords& targets);

  [[nodiscard]] bool tests_early() const;
  Shaded shade(const Shape& shape, PixelPosition pixel);

 private:
  [[nodiscard]] float varying(const Corner& corner, std::size_t index) const;
  [[nodiscard]] Word input(const Shape& shape, std::size_t index, PixelPosition pixel) const;

  const Draw& draw_;
  int samples_;
  BoundProgram bound_;
  PlainSampler sampler_;
  program::PlainEvaluation evaluation_;
};

}  // namespace touchstone::specification
