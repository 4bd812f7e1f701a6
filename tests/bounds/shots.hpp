// Pictures for the tests of bounds to judge.
#pragma once

#include "software/drawing.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// What the reference device itself keeps to.
inline Profile snapped_profile() { return built_in_profile("vulkan").value(); }

/// The frame, with `change` made to each draw.
template <typename Change>
Frame changed(const Frame& frame, Size size, Change change) {
  std::vector<Command> commands(frame.commands().begin(), frame.commands().end());
  for (Command& command : commands) {
    if (auto* draw = std::get_if<Draw>(&command)) change(*draw);
  }
  return frame_of(size, commands);
}

template <typename Change>
Frame with_all_vertices(const Frame& frame, Change change) {
  return changed(frame, frame.size(), [&](Draw& draw) { draw = with_vertices(draw, change); });
}

inline Image flipped(const Image& image) {
  Image result(image.size());
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::copy(image.row(y), result.row(image.height() - 1 - y).begin());
  }
  return result;
}

/// What the reference draws if its rows run upward, as OpenGL's do, seen top row first. Its fill
/// rule, snapping ties and 2x2 blocks are all mirrored. The frame has no scissor or culling.
inline Image drawn_upward(const Frame& frame) {
  const auto last_row = static_cast<float>(frame.size().height - 1);
  return flipped(rendered(with_all_vertices(frame, [&](Vertex& vertex) {
                   vertex.y = last_row - vertex.y;
                 })).image);
}

inline Verdict judged(const Frame& frame, const Image& shot, const Profile& profile = {}) {
  return verify(frame, shot, {.profile = profile, .max_unproven = 1, .threads = 1});
}

inline testing::AssertionResult within_bounds(const Frame& frame, const Image& shot,
                                              const Profile& profile = {}) {
  const Verdict verdict = judged(frame, shot, profile);
  return testing::AssertionResult(verdict.passed) << describe(verdict);
}

}  // namespace touchstone
