// In which pixels of a tile each command may show, once the frame is finished.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// How many pixels a command may show in, and how many of those belong to some set.
struct Showing {
  std::size_t command = 0;
  std::uint64_t pixels = 0;
  std::uint64_t marked = 0;
};

/// A command may show where it may write a color, unless a later one is sure to replace that.
class Visibility {
 public:
  /// Works out the tile, as Plan::work_out does.
  Visibility(const Plan& plan, Tile& tile, FillRule rule);

  /// Each command that may show `within` those pixels, the last first.
  [[nodiscard]] std::vector<Showing> count(const PixelSet& within, const PixelSet& marked) const;

 private:
  /// What one command did to one word of a PixelSet.
  struct Write {
    std::uint32_t command;
    int word;
    std::uint64_t touched;
    std::uint64_t replaced;
  };

  std::vector<Write> writes_;
};

}  // namespace touchstone::bounds
