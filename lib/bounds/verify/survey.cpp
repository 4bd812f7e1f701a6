#include "bounds/verify/survey.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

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
  const PixelSet judged = shot.load(tile.box, found);
  Comparison comparison;
  plan.kernel().compare(tile, plan.writes_alpha(), found, comparison);
  // The kernel saw only the hull of these pixels' alternatives.
  (tile.split & judged).for_each_slot([&](int slot) {
    const Alternatives& alternatives = tile.split_alternatives[slot];
    if (excess_of(found[slot], plan.nearest(alternatives, found[slot])) != Rgba8{}) {
      comparison.outside.add(slot);
    }
    comparison.width[slot] = alternatives.width();
    if (comparison.width[slot] <= unproven_width) comparison.unproven.remove(slot);
  });
  (~judged).for_each_slot([&](int slot) { comparison.width[slot] = no_width; });
  return {comparison.outside & judged, count_widths(comparison.width),
          visibility.count(judged, comparison.unproven)};
}

}  // namespace

Survey survey(const Plan& plan, const Shot& shot, TileWorkers& workers, std::uint64_t limit) {
  const std::span<const FillRule> rules = plan.fill_rules();
  Survey result{.rule = rules.front(), .tiles = std::vector<TileSurvey>(plan.tile_count())};
  // Only the tiles in which the rule matters are worked out by the second one too.
  std::vector<std::unique_ptr<TileSurvey>> by_second_rule(plan.tile_count());
  std::atomic<std::uint64_t> first_outside = 0;
  std::atomic<std::uint64_t> second_outside = 0;
  workers.for_each(plan.tile_count(), [&](std::size_t index, Tile& tile) {
    if (first_outside > limit && second_outside > limit) return;
    tile.place(plan.tile_box(index));
    const TileSurvey& first = result.tiles[index] = survey_tile(plan, rules.front(), shot, tile);
    auto& second = by_second_rule[index];
    if (rules.size() > 1 && tile.depends_on_fill_rule) {
      second = std::make_unique<TileSurvey>(survey_tile(plan, rules.back(), shot, tile));
    }
    first_outside += first.outside.size();
    second_outside += (second ? *second : first).outside.size();
  });
  result.outside = std::min(first_outside.load(), second_outside.load());
  result.rules_tie = rules.size() > 1 && first_outside == second_outside;
  if (second_outside < first_outside) {
    result.rule = rules.back();
    for (std::size_t i = 0; i < result.tiles.size(); ++i) {
      if (by_second_rule[i]) result.tiles[i] = std::move(*by_second_rule[i]);
    }
  }
  return result;
}

StrayPixel compare_pixel(const Plan& plan, const Tile& tile, const Shot& shot, Pixel pixel) {
  const Rgba8 found = shot.at(pixel.x, pixel.y);
  const PixelBounds nearest = plan.nearest(tile.alternatives(slot_of(pixel.x, pixel.y)), found);
  return {pixel.x, pixel.y, found, nearest, most_of(excess_of(found, nearest))};
}

}  // namespace touchstone::bounds
