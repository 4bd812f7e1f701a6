#include "bounds/deviation.hpp"

#include <algorithm>
#include <cmath>

namespace touchstone::bounds {

Curve::Curve(double (*function)(double)) {
  for (int level = 0; level < 256; ++level) {
    const double value = std::clamp(255 * function(level / 255.0), 0.0, 255.0);
    down[level] = static_cast<std::uint8_t>(std::floor(value + 1e-6));
    nearest[level] = static_cast<std::uint8_t>(std::round(value));
    up[level] = static_cast<std::uint8_t>(std::ceil(value - 1e-6));
  }
}

}  // namespace touchstone::bounds
