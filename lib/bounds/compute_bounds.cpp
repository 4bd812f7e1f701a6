// The bounds of a whole frame, as two pictures.
#include "bounds/plan.hpp"
#include "core/float_environment.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

Bounds compute_bounds(const Frame& frame, const Profile& profile, int threads) {
  const FloatEnvironment environment;
  bounds::TileWorkers workers(threads);
  const bounds::Plan plan(frame, profile, workers.pool());
  Bounds result{Image::uninitialized(frame.size()), Image::uninitialized(frame.size())};
  workers.for_each(plan.tile_count(), [&](std::size_t index, int, bounds::Tile& tile) {
    tile.place(plan.tile_box(index));
    plan.work_out(tile);
    for (int slot = 0; slot < bounds::tile_pixels; ++slot) {
      const PixelBounds pixel = plan.reported({tile.low[slot], tile.high[slot]});
      tile.low[slot] = pixel.low;
      tile.high[slot] = pixel.high;
    }
    copy_to_image(tile.low, tile.box, result.low);
    copy_to_image(tile.high, tile.box, result.high);
  });
  return result;
}

}  // namespace touchstone
