#include "contest.hpp"

#include <ctime>
#include <functional>
#include <vector>

#include "core/primitives.hpp"
#include "llvmpipe/drawing.hpp"
#include "touchstone/diff.hpp"

namespace touchstone::bench {
namespace {

constexpr int frames_per_round = 3;
// llvmpipe filters with 8-bit weights and estimates mip levels, which moves texels this far.
constexpr int close_levels = 16;

class Contestant {
 public:
  Contestant(std::function<void()> draw, const Rules& rules)
      : draw_(std::move(draw)),
        clock_(rules.cpu_time ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC) {
    draw_();
  }

  void run_round() {
    for (int i = 0; i < frames_per_round; ++i) {
      const double start = now();
      draw_();
      times_.push_back(now() - start);
    }
  }

  [[nodiscard]] Timing timing() const { return summarize(times_); }

 private:
  [[nodiscard]] double now() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  }

  std::function<void()> draw_;
  clockid_t clock_;
  std::vector<double> times_;
};

// Counts fragments by drawing the pass again, with each of them adding one level.
void count_work(const FramePass& pass, Device& device, Result& result) {
  FrameBuilder counting(pass.size);
  for (const Command& command : pass.commands) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    result.primitives += primitive_count(*draw);
    std::vector<Vertex> vertices(draw->vertices.begin(), draw->vertices.end());
    for (Vertex& vertex : vertices) vertex.color = to_argb({1, 0, 0, 0});
    counting.draw({.primitive = draw->primitive,
                   .state = {.blend = blend::add,
                             .cull = draw->state.cull,
                             .scissor = draw->state.scissor,
                             .point_size = draw->state.point_size,
                             .line_width = draw->state.line_width},
                   .vertices = std::move(vertices),
                   .indices = draw->indices});
  }
  const Image counts = device.render(counting.finish()).image;
  for (const Rgba8 count : counts.pixels()) result.fragments += count.r;
}

// One pixel in 200 may differ, and one more for each line, since llvmpipe only nears the rule for
// their ends. Each renderer has its own rule for alpha to coverage, which may touch one in 40.
Peer judge(Timing timing, const Frame& frame, const Image& ours, const Image& theirs) {
  Tolerance tolerance{.threshold = close_levels, .max_pixels = frame.size().area() / 200};
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    if (draw && draw->primitive == Primitive::lines) tolerance.max_pixels += primitive_count(*draw);
    if (draw && draw->state.alpha_to_coverage) tolerance.max_pixels += frame.size().area() / 40;
  }
  const Difference difference = diff(ours, theirs, tolerance);
  return {timing,
          static_cast<double>(difference.differing) / static_cast<double>(frame.size().area()),
          difference.passed()};
}

// The peer is given `input`, and we are given each frame that `next_frame` makes of that.
template <typename Input>
Result race(const Input& input, const std::function<Frame()>& next_frame, const Rules& rules) {
  const auto device = make_software_device(rules.device);
  const Frame frame = next_frame();
  Result result;
  for (const FramePass& pass : frame.passes()) count_work(pass, *device, result);
  Rendering rendering;
  Contestant ours([&] { device->render_into(next_frame(), rendering); }, rules);
  if (rules.with_peer) {
    LlvmpipeDrawing drawing(input, {rules.device.threads});
    Contestant peer([&] { drawing.draw(); }, rules);
    for (int round = 0; round < rules.rounds; ++round) {
      ours.run_round();
      peer.run_round();
    }
    result.peer = judge(peer.timing(), frame, rendering.image, drawing.read());
  } else {
    for (int round = 0; round < rules.rounds; ++round) ours.run_round();
  }
  result.ours = ours.timing();
  return result;
}

}  // namespace

Result contest(const Frame& frame, const Rules& rules) {
  return race(
      frame, [&] { return frame; }, rules);
}

Result contest(const trial::Commands& commands, const Rules& rules) {
  return race(
      commands, [&] { return commands.frame(true); }, rules);
}

}  // namespace touchstone::bench
