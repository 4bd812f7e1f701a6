// Compares a shot with its bounds tile by tile, and blames a command for each pixel outside them.
#include <algorithm>
#include <cstdlib>

#include "harness/verify/findings.hpp"

namespace touchstone::bounds {
namespace {

// Follows one stray pixel through the frame. The blame falls on the last command that moved its
// bounds far enough to account for the excess or, failing that, on the one that moved them most.
class Inquiry {
 public:
  explicit Inquiry(const StrayPixel& stray) : stray_(stray) {}

  [[nodiscard]] const StrayPixel& stray() const { return stray_; }

  void after(std::size_t command, const Tile& tile) {
    const PixelBounds now = tile.at(stray_.x, stray_.y);
    const int moved = std::max(most_of(excess_of(now.low, {last_.low, last_.low})),
                               most_of(excess_of(now.high, {last_.high, last_.high})));
    last_ = now;
    if (moved == 0 || moved < std::min(stray_.excess, blamed_move_)) return;
    stray_.command = command;
    blamed_move_ = moved;
  }

 private:
  StrayPixel stray_;
  PixelBounds last_{opaque_black, opaque_black};
  int blamed_move_ = 0;
};

// Spoils the tile's bounds.
std::vector<StrayPixel> blamed_strays(const Plan& plan, const Image& shot,
                                      const TilePlane<Rgba8>& excess, Tile& tile) {
  std::vector<Inquiry> inquiries;
  tile.want_nothing();
  for (int y = tile.box.top; y < tile.box.bottom; ++y) {
    for (int x = tile.box.left; x < tile.box.right; ++x) {
      const int levels = most_of(excess[slot_of(x, y)]);
      if (levels == 0) continue;
      inquiries.emplace_back(StrayPixel{x, y, shot.at(x, y), plan.reported(tile.at(x, y)), levels});
      tile.want(x, y);
    }
  }
  std::optional<std::size_t> current;
  const auto before = [&](const Step& next) {
    if (current && *current != next.command) {
      for (Inquiry& inquiry : inquiries) inquiry.after(*current, tile);
    }
    current = next.command;
  };
  plan.work_out(tile, before);
  before({.command = plan.frame().commands().size()});

  std::vector<StrayPixel> strays(inquiries.size());
  std::ranges::transform(inquiries, strays.begin(), &Inquiry::stray);
  return strays;
}

}  // namespace

WidthCounts find_strays(const Plan& plan, const Image& shot, TileWorkers& workers,
                        Findings& findings) {
  std::vector<WidthCounts> widths(workers.pool().threads());
  workers.for_each(plan.tile_count(), [&](std::size_t index, int worker, Tile& tile) {
    tile.place(plan.tile_box(index));
    plan.work_out(tile);
    TilePlane<Rgba8> samples{};
    copy_from_image(shot, tile.box, samples);
    if (plan.kernel().compare(tile, plan.writes_alpha(), samples, widths[worker]) > 0) {
      findings.add(blamed_strays(plan, shot, samples, tile));
    }
  });
  WidthCounts total{};
  for (const WidthCounts& counts : widths) {
    std::ranges::transform(total, counts, total.begin(), std::plus());
  }
  return total;
}

}  // namespace touchstone::bounds
