// The bounds of a whole frame, as two pictures.
#include "bounds/plan.hpp"
#include "bounds/verify/shot.hpp"
#include "core/float_environment.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {
namespace {

// With a shot, each pixel's bounds are those of its nearest alternative, and without, of them all.
Bounds draw_bounds(const Frame& frame, const Image* shot, const Profile& profile, int threads) {
  const FloatEnvironment environment;
  bounds::TileWorkers workers(threads);
  const Frame plain = plain_frame(frame);
  const bounds::Plan plan(plain, profile, workers.pool());
  Bounds result{Image::uninitialized(frame.size()), Image::uninitialized(frame.size())};
  const auto copy = [&](const bounds::Tile& tile, int x, int y, bool is_first_rule) {
    bounds::Alternatives all = tile.alternatives(bounds::slot_of(x, y));
    if (!is_first_rule) all.add({result.low.at(x, y), result.high.at(x, y)});
    const PixelBounds pixel = shot != nullptr ? plan.nearest(all, shot->at(x, y)) : all.hull();
    result.low.at(x, y) = plan.reported(pixel).low;
    result.high.at(x, y) = plan.reported(pixel).high;
  };
  workers.for_each(plan.tile_count(), [&](std::size_t index, bounds::Tile& tile) {
    tile.place(plan.tile_box(index));
    for (const FillRule rule : plan.fill_rules()) {
      plan.work_out(tile, rule);
      for (int y = tile.box.top; y < tile.box.bottom; ++y) {
        for (int x = tile.box.left; x < tile.box.right; ++x) {
          copy(tile, x, y, rule == plan.fill_rules().front());
        }
      }
      if (!tile.depends_on_fill_rule) break;
    }
  });
  return result;
}

}  // namespace

Bounds compute_bounds(const Frame& frame, const Profile& profile, int threads) {
  return draw_bounds(frame, nullptr, profile, threads);
}

Bounds nearest_bounds(const Frame& frame, const Image& shot, const Profile& profile, int threads) {
  bounds::check_shot_size(frame, shot);
  return draw_bounds(frame, &shot, profile, threads);
}

}  // namespace touchstone
