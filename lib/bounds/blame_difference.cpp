// Finds the sample and the command behind a pixel that differs from its golden.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "core/box.hpp"
#include "core/state_tables.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {
namespace {

// Each channel in which the two differ, or all if they do not.
ColorMask differing_channels(Rgba8 a, Rgba8 b) {
  return {a.r != b.r || a == b, a.g != b.g || a == b, a.b != b.b || a == b, a.a != b.a || a == b};
}

std::int32_t bits_written_by(const Command& command) {
  if (const auto* draw = std::get_if<Draw>(&command)) return written_bits(draw->state.color_mask);
  return std::get<Clear>(command).color ? -1 : 0;
}

std::optional<std::size_t> last_writer(const Frame& frame, int x, int y, ColorMask channels) {
  std::optional<std::size_t> writer;
  for (const PixelStep& step : pixel_history(frame, x, y).steps) {
    const bool wrote = step.outcome == Outcome::written || step.outcome == Outcome::cleared;
    if (wrote && (bits_written_by(frame.commands()[step.command]) & written_bits(channels)) != 0) {
      writer = step.command;
    }
  }
  return writer;
}

}  // namespace

BlamedSample blame_difference(const Frame& frame, const Image& expected, const Image& actual, int x,
                              int y) {
  const Size size = actual.size();
  const int scale = frame.size().width / std::max(size.width, 1);
  if (expected.size() != size || frame.size() != Size{size.width * scale, size.height * scale} ||
      !clip_box(size).contains(x, y)) {
    throw Error(fmt::format("expected two pictures of a {}x{} frame that hold pixel ({}, {})",
                            frame.size().width, frame.size().height, x, y));
  }
  const ColorMask channels = differing_channels(expected.at(x, y), actual.at(x, y));
  std::vector<BlamedSample> samples;
  for (int row = y * scale; row < (y + 1) * scale; ++row) {
    for (int column = x * scale; column < (x + 1) * scale; ++column) {
      samples.push_back({column, row, last_writer(frame, column, row, channels)});
    }
  }
  return *std::ranges::max_element(samples, {}, &BlamedSample::command);
}

}  // namespace touchstone
