// Compares every pixel of a shot with its bounds, and finds the fill rule that fits it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "bounds/verify/shot.hpp"
#include "bounds/visibility.hpp"

namespace touchstone::bounds {

/// Ignored pixels count nowhere in it.
struct TileSurvey {
  PixelSet outside;
  PixelSet unproven;
  std::array<std::uint16_t, 256> widths{};  ///< How many pixels have bounds of each width.
  std::vector<Showing> commands;            ///< Their unproven pixels are the marked ones.
  bool holds_for_either_rule = false;
};

struct Survey {
  FillRule rule = FillRule::top_left;  ///< Of those allowed, it leaves the fewest pixels outside.
  bool rules_tie = false;              ///< The other one is allowed, and leaves as many.
  std::uint64_t outside = 0;
  std::vector<TileSurvey> tiles;
};

/// Stops early once over `limit` pixels are outside. Then only `outside` is of use, and is over it.
Survey survey(const Plan& plan, const Shot& shot, TileWorkers& workers,
              std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());

struct PixelSample {
  std::vector<Pixel> pixels;
  std::uint64_t total = 0;  ///< Of those that they were taken from.
};

/// Gives some pixels of the tile with this index.
using TilePixels = std::function<PixelSet(std::size_t index)>;

/// At most `most` of them, spread evenly.
PixelSample sample_pixels(const Plan& plan, const TilePixels& pixels_of, std::size_t most);

/// How a pixel of a tile that has been worked out compares with its nearest alternative.
StrayPixel compare_pixel(const Plan& plan, const Tile& tile, const Shot& shot, Pixel pixel);

}  // namespace touchstone::bounds
