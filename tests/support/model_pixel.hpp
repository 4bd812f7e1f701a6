// What the model's fragments do to a pixel: the tests, then blending or the logic operation.
#pragma once

#include "support/model.hpp"

namespace touchstone::model {

struct Fragment {
  Color color;  ///< From 0 to 1.
  Value depth;
  bool faces_back = false;
};

void apply(const State& state, const Fragment& fragment, Pixel& pixel);

}  // namespace touchstone::model
