// Finds the sample and the command behind a pixel that differs from its golden.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "bounds/visibility.hpp"
#include "core/float_environment.hpp"
#include "core/state_tables.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/looks.hpp"

namespace touchstone {
namespace {

// Each channel in which the two differ, or all if they do not.
ColorMask differing_channels(Rgba8 a, Rgba8 b) {
  return {a.r != b.r || a == b, a.g != b.g || a == b, a.b != b.b || a == b, a.a != b.a || a == b};
}

std::optional<std::size_t> last_writer(const Frame& frame, int x, int y, ColorMask channels) {
  std::optional<std::size_t> writer;
  for_each_pixel_step(frame, x, y, [&](const PixelStep& step) {
    const bool wrote = step.outcome == Outcome::written || step.outcome == Outcome::cleared ||
                       step.outcome == Outcome::copied;
    const std::int32_t written = bounds::written_channels(frame.commands()[step.command]);
    if (wrote && (written & written_bits(channels)) != 0) writer = step.command;
  });
  return writer;
}

// For each command, the share of its samples that lie in pixels which differ, in the tiles that
// hold `samples`. A draw that has changed makes all its pixels differ, and its neighbor only those
// that the two share.
std::map<std::optional<std::size_t>, double> differing_shares(const Frame& frame,
                                                              const Image& expected,
                                                              const Image& actual,
                                                              const Box& samples) {
  using namespace bounds;
  const int scale = samples.width();
  ThreadPool pool(1);
  const Plan plan(frame, built_in_profile("vulkan").value(), pool);
  const auto tile = std::make_unique<Tile>();
  std::map<std::size_t, Showing> totals;
  for (int y = samples.top & -tile_side; y < samples.bottom; y += tile_side) {
    for (int x = samples.left & -tile_side; x < samples.right; x += tile_side) {
      tile->place(plan.tile_box(plan.tile_at(x, y)));
      const PixelSet all = PixelSet::of(tile->box);
      PixelSet differing;
      all.for_each_slot([&](int slot) {
        const Pixel sample = pixel_at(tile->box, slot);
        const auto pixel_of = [&](const Image& picture) {
          return picture.at(sample.x / scale, sample.y / scale);
        };
        if (pixel_of(expected) != pixel_of(actual)) differing.add(slot);
      });
      for (const Showing& own : Visibility(plan, *tile, FillRule::top_left).count(all, differing)) {
        totals[own.command].pixels += own.pixels;
        totals[own.command].marked += own.marked;
      }
    }
  }
  std::map<std::optional<std::size_t>, double> shares;
  for (const auto& [command, total] : totals) {
    shares[command] = static_cast<double>(total.marked) / static_cast<double>(total.pixels);
  }
  return shares;
}

}  // namespace

BlamedSample blame_difference(const Frame& given, const Image& expected, const Image& actual, int x,
                              int y) {
  const FloatEnvironment environment;
  const Frame frame = plain_frame(given);
  const Size size = actual.size();
  const int scale = frame.size().width / std::max(size.width, 1);
  if (expected.size() != size || frame.size() != Size{size.width * scale, size.height * scale} ||
      !clip_box(size).contains(x, y)) {
    throw Error(fmt::format("expected two pictures of a {}x{} frame that hold pixel ({}, {})",
                            frame.size().width, frame.size().height, x, y));
  }
  const ColorMask channels = differing_channels(expected.at(x, y), actual.at(x, y));
  const Box square{x * scale, y * scale, (x + 1) * scale, (y + 1) * scale};
  std::vector<BlamedSample> samples;
  for (int row = square.top; row < square.bottom; ++row) {
    for (int column = square.left; column < square.right; ++column) {
      samples.push_back({column, row, last_writer(frame, column, row, channels)});
    }
  }
  if (samples.size() == 1) return samples.front();
  auto shares = differing_shares(frame, expected, actual, square);
  return std::ranges::max(samples, {}, [&](const BlamedSample& sample) {
    return std::pair(shares[sample.command], sample.command);
  });
}

}  // namespace touchstone
