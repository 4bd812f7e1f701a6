#include "bounds/verify/strays.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <mutex>
#include <tuple>

#include "bounds/verify/absences.hpp"
#include "bounds/verify/origins.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bounds {
namespace {

std::int32_t channels_outside(const StrayPixel& stray) {
  const Rgba8 excess = excess_of(stray.found, stray.bounds);
  return written_bits({excess.r != 0, excess.g != 0, excess.b != 0, excess.a != 0});
}

// Follows one stray pixel through the frame, in the channels that are outside. The first guess is
// the last command that moved them far enough to account for the excess or, failing that, the
// one that moved them most. One that replaces them clears all before it.
class Inquiry {
 public:
  explicit Inquiry(const StrayPixel& stray)
      : stray_(stray), slot_(slot_of(stray.x, stray.y)), channels_(channels_outside(stray)) {}

  [[nodiscard]] const StrayPixel& stray() const { return stray_; }

  void after(std::size_t command, std::int32_t written, std::int32_t replaced, const Tile& tile) {
    if ((written & channels_) == 0) return;
    const PixelBounds now = tile.hull(slot_);
    const int moved = std::max(distance(now.low, last_.low), distance(now.high, last_.high));
    last_ = now;
    const bool replaces = (channels_ & ~replaced) == 0 && tile.covered.contains(slot_);
    if (!replaces && moved < std::min(stray_.excess, blamed_move_)) return;
    stray_.command = command;
    blamed_move_ = moved;
  }

 private:
  [[nodiscard]] int distance(Rgba8 a, Rgba8 b) const {
    const auto each = std::bit_cast<std::int32_t>(excess_of(a, {b, b}));
    return most_of(std::bit_cast<Rgba8>(each & channels_));
  }

  StrayPixel stray_;
  int slot_;
  std::int32_t channels_;
  PixelBounds last_{opaque_black, opaque_black};
  int blamed_move_ = 0;
};

std::vector<StrayPixel> blamed_strays(const Plan& plan, FillRule rule, const Shot& shot,
                                      const PixelSet& outside, Tile& tile) {
  tile.want_only(outside);
  plan.work_out(tile, rule);
  std::vector<Inquiry> inquiries;
  std::array<std::uint16_t, tile_pixels> inquiry_at{};
  outside.for_each_slot([&](int slot) {
    inquiry_at[slot] = static_cast<std::uint16_t>(inquiries.size());
    inquiries.emplace_back(compare_pixel(plan, tile, shot, pixel_at(tile.box, slot)));
  });
  const auto question = [&](std::size_t command) {
    const std::int32_t written = written_channels(plan.frame().commands()[command]);
    const std::int32_t replaced = replaced_channels(plan.frame().commands()[command]);
    (tile.touched & outside).for_each_slot([&](int slot) {
      inquiries[inquiry_at[slot]].after(command, written, replaced, tile);
    });
  };
  plan.work_out(tile, rule, {.after_command = question});
  std::vector<StrayPixel> strays(inquiries.size());
  std::ranges::transform(inquiries, strays.begin(), &Inquiry::stray);
  return strays;
}

// Collects stray pixels from any thread. Their order does not affect the result.
class Collector {
 public:
  explicit Collector(const Plan& plan) : plan_(plan) {}

  // A pixel that is already known is left out.
  void add(std::span<const StrayPixel> pixels, Blaming blaming) {
    if (pixels.empty()) return;
    const std::scoped_lock lock(mutex_);
    auto& [strays, excess] = findings_;
    if (excess.empty()) excess = Image(plan_.frame().size());
    const auto rank = [](const StrayPixel& pixel) {
      return std::tuple(-pixel.excess, pixel.y, pixel.x);
    };
    for (const StrayPixel& pixel : pixels) {
      if (excess.at(pixel.x, pixel.y) != Rgba8{}) continue;
      excess.at(pixel.x, pixel.y) = excess_of(pixel.found, pixel.bounds);
      ++strays.outside;
      if (pixel.command) ++blamed_[*pixel.command];
      if (blaming == Blaming::by_fault && pixel.command) {
        open_.push_back({{pixel.x, pixel.y}, *pixel.command, channels_outside(pixel)});
      }
      if (!strays.worst || rank(pixel) < rank(*strays.worst)) strays.worst = pixel;
    }
  }

  // Moves blame to the commands that account for the strays as a whole.
  void pass_blame(const Shot& shot, const Survey& survey, TileWorkers& workers) {
    if (open_.empty()) return;
    StrayPixel& worst = *findings_.strays.worst;
    const Pixel worst_pixel{worst.x, worst.y};
    std::ranges::sort(open_, {}, [&](const BlamedPixel& stray) {
      const auto [x, y] = stray.pixel;
      return std::tuple(stray.pixel != worst_pixel, plan_.tile_at(x, y), slot_of(x, y));
    });
    for (const BlamedPixel& stray : open_) --blamed_[stray.command];
    find_origins(plan_, shot, survey, open_, workers);
    for (const BlamedPixel& stray : open_) ++blamed_[stray.command];
    if (open_.front().pixel == worst_pixel) worst.command = open_.front().command;
  }

  Findings finish() {
    std::vector<Blame>& blame = findings_.strays.blame;
    for (const auto& [command, pixels] : blamed_) {
      if (pixels == 0) continue;
      blame.push_back({command, plan_.name_of(command), pixels,
                       kind_of(plan_.frame().commands()[command]), plan_.earlier_pass_of(command)});
    }
    std::ranges::stable_sort(blame, std::greater(), &Blame::pixels);
    return std::move(findings_);
  }

 private:
  const Plan& plan_;
  std::mutex mutex_;
  Findings findings_;
  std::map<std::size_t, std::uint64_t> blamed_;
  std::vector<BlamedPixel> open_;  // Those whose blame is only a first guess.
};

}  // namespace

Findings find_strays(const Plan& plan, const Shot& shot, const Survey& survey, Blaming blaming,
                     TileWorkers& workers) {
  Collector collector(plan);
  workers.for_each(plan.tile_count(), [&](std::size_t index, Tile& tile) {
    const PixelSet& outside = survey.tiles[index].outside;
    if (outside.size() == 0) return;
    tile.place(plan.tile_box(index));
    collector.add(blamed_strays(plan, survey.rule, shot, outside, tile), blaming);
  });
  collector.add(find_absences(plan, survey.rule, shot, workers), Blaming::by_pixel);
  collector.pass_blame(shot, survey, workers);
  return collector.finish();
}

}  // namespace touchstone::bounds
