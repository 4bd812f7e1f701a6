// What targets and pictures hold.
#pragma once

#include <vector>

#include "specification/rules.hpp"
#include "touchstone/device.hpp"

namespace touchstone::specification {

/// The colors, depths or stencil values of a level 0.
struct Plane {
  Plane(TexelFormat given_format, Size given_size, int given_samples);

  [[nodiscard]] Texel at(int x, int y, int sample) const;
  void set(int x, int y, int sample, const Texel& texel);
  [[nodiscard]] Texel resolved(int x, int y) const;

  TexelFormat format;
  Size size;
  int samples;
  std::vector<Word> words;
};

struct Contents {
  explicit Contents(const Texture& texture);

  /// Makes `levels` follow `values`.
  void update_levels();
  [[nodiscard]] TargetContents read() const;

  Plane values;
  Plane stencil;
  std::vector<Image> levels;  ///< Of a target with one sample of an 8-bit format.
};

}  // namespace touchstone::specification
