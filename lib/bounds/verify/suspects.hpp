// The commands that could make one pixel wrong, in whichever pass.
#pragma once

#include <cstdint>
#include <map>

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// What a command has to do with a pixel. Where it has several of these, the first counts.
enum class Link : std::uint8_t {
  shown,
  aside,      ///< It shows in a texture that was read there, other than as a whole picture.
  faint,      ///< It was blended in, and changed almost nothing.
  hidden,     ///< It covers the pixel, but fails a test or writes no color.
  overdrawn,  ///< It covers the pixel, and a later command replaces that.
  near,       ///< It covers a neighbor.
};

inline constexpr std::size_t link_count = 6;

struct Suspicion {
  Link link;
  int distance;  ///< How many targets back it is.

  friend auto operator<=>(const Suspicion&, const Suspicion&) = default;
};

/// By command.
using Suspects = std::map<std::size_t, Suspicion>;

/// In the picture's own passes, a command shows only if it writes one of the bytes `channels`.
Suspects suspects_at(const Plan& plan, FillRule rule, Pixel pixel, std::int32_t channels,
                     Tile& tile);

}  // namespace touchstone::bounds
