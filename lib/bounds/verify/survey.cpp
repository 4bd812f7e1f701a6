#include "bounds/verify/survey.hpp"

#include <algorithm>
#include <atomic>

namespace touchstone::bounds {
namespace {

// A width that no pixel has, for those that are not judged.
constexpr int no_width = 256;

std::array<std::uint16_t, 256> count_widths(const TilePlane<std::int32_t>& widths) {
  // Four sets, so that equal neighbors do not wait for one another.
  std::array<std::array<std::uint16_t, no_width + 1>, 4> sets{};
  for (int slot = 0; slot < tile_pixels; slot += 4) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) ++sets[i][widths[slot + i]];
  }
  std::array<std::uint16_t, 256> counts{};
  for (const auto& set : sets) {
    for (std::size_t width = 0; width < counts.size(); ++width) counts[width] += set[width];
  }
  return counts;
}

TileSurvey survey_tile(const Plan& plan, FillRule rule, const Shot& shot, Tile& tile) {
  const Visibility visibility(plan, tile, rule);
  TilePlane<Rgba8> found{};
  shot.load(tile.box, found);
  const PixelSet judged = shot.judged(tile.box);
  Comparison comparison;
  plan.kernel().compare(tile, plan.writes_alpha(), found, comparison);
  // The kernel saw only the hull of these pixels' alternatives.
  (tile.split & judged).for_each_slot([&](int slot) {
    const Alternatives& alternatives = tile.split_alternatives[slot];
    if (excess_of(found[slot], plan.nearest(alternatives, found[slot])) != Rgba8{}) {
      comparison.outside.add(slot);
    }
    comparison.width[slot] = alternatives.width(plan.writes_alpha());
    if (comparison.width[slot] <= unproven_width) comparison.unproven.remove(slot);
  });
  (~judged).for_each_slot([&](int slot) { comparison.width[slot] = no_width; });
  return {comparison.outside & judged, comparison.unproven & judged, count_widths(comparison.width),
          visibility.count(judged, comparison.unproven), !tile.depends_on_fill_rule};
}

// `other`, if given, is by the other rule, and saves working out most tiles again.
Survey survey_by(FillRule rule, const Plan& plan, const Shot& shot, TileWorkers& workers,
                 std::uint64_t limit, const Survey* other) {
  std::vector<TileSurvey> tiles(plan.tile_count());
  std::atomic<std::uint64_t> outside = 0;
  workers.for_each(tiles.size(), [&](std::size_t index, Tile& tile) {
    if (outside > limit) return;
    tile.place(plan.tile_box(index));
    const bool is_known = other != nullptr && other->tiles[index].holds_for_either_rule;
    tiles[index] = is_known ? other->tiles[index] : survey_tile(plan, rule, shot, tile);
    outside += tiles[index].outside.size();
  });
  return {.rule = rule, .outside = outside, .tiles = std::move(tiles)};
}

}  // namespace

Survey survey(const Plan& plan, const Shot& shot, TileWorkers& workers, std::uint64_t limit) {
  const std::span<const FillRule> rules = plan.fill_rules();
  Survey first = survey_by(rules.front(), plan, shot, workers, limit, nullptr);
  if (rules.size() == 1) return first;
  Survey second =
      survey_by(rules.back(), plan, shot, workers, std::min(limit, first.outside), &first);
  if (second.outside < first.outside) return second;
  first.rules_tie = second.outside == first.outside;
  return first;
}

PixelSample sample_pixels(const Plan& plan, const TilePixels& pixels_of, std::size_t most) {
  PixelSample sample;
  for (std::size_t index = 0; index < plan.tile_count(); ++index) {
    sample.total += pixels_of(index).size();
  }
  const std::uint64_t count = std::min<std::uint64_t>(sample.total, most);
  // One from each of `count` equal runs. Steps of the golden ratio within them make no pattern.
  const auto next = [&] {
    const std::uint64_t run = sample.pixels.size();
    const std::uint64_t first = run * sample.total / count;
    const std::uint64_t share = static_cast<std::uint32_t>((run + 1) * 0x9E3779B9U);
    return first + (((run + 1) * sample.total / count - first) * share >> 32);
  };
  std::uint64_t seen = 0;
  for (std::size_t index = 0; index < plan.tile_count() && sample.pixels.size() < count; ++index) {
    std::uint64_t wanted = next();
    pixels_of(index).for_each_slot([&](int slot) {
      if (seen++ != wanted) return;
      sample.pixels.push_back(pixel_at(plan.tile_box(index), slot));
      wanted = next();
    });
  }
  return sample;
}

StrayPixel compare_pixel(const Plan& plan, const Tile& tile, const Shot& shot, Pixel pixel) {
  const Rgba8 found = shot.at(pixel.x, pixel.y);
  const PixelBounds nearest = plan.nearest(tile.alternatives(slot_of(pixel.x, pixel.y)), found);
  return {pixel.x, pixel.y, found, nearest, most_of(excess_of(found, nearest))};
}

}  // namespace touchstone::bounds
