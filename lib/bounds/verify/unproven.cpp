#include "bounds/verify/unproven.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "bounds/verify/doubts.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::bounds {
namespace {

// A draw is sizeable if it shows in a hundredth of the judged pixels, but 64 are always needed, and
// 4096 are always enough.
std::uint64_t sizeable_pixels(std::uint64_t judged) {
  return std::clamp<std::uint64_t>(judged / 100, 64, 4096);
}

}  // namespace

std::vector<UnprovenDraw> unproven_draws(const Plan& plan, const Survey& survey,
                                         std::uint64_t judged, double max_unproven) {
  std::vector<Showing> totals(plan.frame().commands().size());
  for (const TileSurvey& tile : survey.tiles) {
    for (const Showing& showing : tile.commands) {
      totals[showing.command].pixels += showing.pixels;
      totals[showing.command].marked += showing.marked;
    }
  }
  std::vector<UnprovenDraw> draws;
  for (std::size_t command = 0; command < totals.size(); ++command) {
    const std::uint64_t pixels = totals[command].pixels;
    const std::uint64_t unproven = totals[command].marked;
    if (unproven == 0 || !std::holds_alternative<Draw>(plan.frame().commands()[command])) continue;
    const bool fails = max_unproven <= default_max_unproven && pixels >= sizeable_pixels(judged) &&
                       2 * unproven > pixels;
    draws.push_back({command, plan.name_of(command), pixels, unproven, fails});
  }
  std::ranges::stable_sort(draws, std::greater(), [](const UnprovenDraw& draw) {
    return std::pair(draw.fails, draw.unproven);
  });
  return draws;
}

std::vector<UnprovenCause> unproven_causes(const Plan& plan, const Survey& survey,
                                           TileWorkers& workers) {
  const auto unproven = [&](std::size_t index) { return survey.tiles[index].unproven; };
  // Each takes about as long as a tile does, so a few unproven pixels get fewer.
  const std::uint64_t total = sample_pixels(plan, unproven, 0).total;
  const PixelSample sample =
      sample_pixels(plan, unproven, std::clamp<std::uint64_t>(total / 32, 8, 64));
  std::vector<std::optional<UnprovenCause>> found(sample.pixels.size());
  workers.for_each(found.size(), [&](std::size_t i, Tile& tile) {
    found[i] = cause_at(plan, survey.rule, sample.pixels[i], tile);
  });
  const auto key = [](const UnprovenCause& cause) {
    return std::tie(cause.command, cause.doubt, cause.operation, cause.line);
  };
  std::vector<UnprovenCause> causes;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!found[i]) continue;
    auto known = std::ranges::find(causes, key(*found[i]), key);
    if (known == causes.end()) known = causes.insert(known, *found[i]);
    known->pixels += (i + 1) * sample.total / found.size() - i * sample.total / found.size();
  }
  std::ranges::stable_sort(causes, std::greater(), &UnprovenCause::pixels);
  return causes;
}

std::uint64_t unproven_differing(const Plan& plan, const Survey& survey, const Image& shot,
                                 int threshold, int threads) {
  Image reference;
  std::uint64_t differing = 0;
  for (std::size_t index = 0; index < survey.tiles.size(); ++index) {
    survey.tiles[index].unproven.for_each_slot([&](int slot) {
      if (reference.empty()) {
        reference = make_software_device({.threads = threads})->render(plan.frame()).image;
      }
      const auto [x, y] = pixel_at(plan.tile_box(index), slot);
      const PixelBounds exact = plan.reported({reference.at(x, y), reference.at(x, y)});
      differing += most_of(excess_of(shot.at(x, y), exact)) > threshold ? 1 : 0;
    });
  }
  return differing;
}

}  // namespace touchstone::bounds
