// The pattern of the polygon stipple.
#pragma once

#include <array>
#include <cstdint>

namespace touchstone::gl {

struct PolygonStipple {
  PolygonStipple() { rows.fill(~0U); }

  std::array<std::uint32_t, 32> rows;  ///< From the bottom, with bit x for column x.
};

}  // namespace touchstone::gl
