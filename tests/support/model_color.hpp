// The model's sampling, shading and blending. Colors run from 0 to 1 here.
#pragma once

#include "support/model.hpp"

namespace touchstone::model {

struct Coordinates {
  double u = 0;
  double v = 0;
};

Color from_bytes(Rgba8 color);

struct Sampler {
  const Texture& texture;
  Filter filter;
  Addressing address;
  Rgba8 border;
};

/// `lod` is log2(rho), and may be infinite.
Color sample(const Sampler& sampler, Coordinates at, Value lod);

struct Inputs {
  Color color;
  Color specular;
  Color texel;
  Color texel2;
};

/// The range includes the shading error.
Color shade(const State& state, const Inputs& inputs);

/// The range includes the blending error. Nothing is rounded.
Color blend(const State& state, const Color& source, const Color& destination);

}  // namespace touchstone::model
