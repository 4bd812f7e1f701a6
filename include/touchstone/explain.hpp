// Why a pixel has its value, and what a correct GPU may make of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/history.hpp"
#include "touchstone/names.hpp"
#include "touchstone/profile.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

constexpr Names<8> enum_names(Outcome /*tag*/) {
  return {"written", "cleared",   "failed_alpha_test", "failed_depth_test", "failed_stencil_test",
          "copied",  "discarded", "uncovered"};
}

/// The least and the greatest that each number of a program's output, or of a texel, may be.
struct OutputBounds {
  std::string name{};
  std::vector<double> low{};
  std::vector<double> high{};
};

struct ExplainedStep {
  PixelStep step{};
  std::string name{};    ///< The command's; for a scene, the object's.
  PixelBounds bounds{};  ///< Of the pixel, after this step.
  std::size_t pass = 0;  ///< Its index in Frame::passes().
  bool uses_stencil = false;
  std::optional<PixelPosition> copied_from{};  ///< For a copy, the pixel of its source.
  /// If the draw's texture or the copy's source is a target: the last pass before it to draw there.
  std::optional<std::size_t> source_pass{};
  std::optional<std::size_t> stage2_source_pass{};
  int samples = 1;  ///< Of its pass.
  /// For a target that is not `rgba8`: `bounds`, as a program would read them.
  std::optional<OutputBounds> value_bounds{};
  /// Of its program. None if the fragment is sure to be hidden before that runs.
  std::vector<OutputBounds> output_bounds{};
  std::string widened_by{};        ///< If those are wide, as UnprovenCause::operation.
  std::uint32_t widened_line = 0;  ///< As UnprovenCause::line.
};

/// One call of an apitrace file.
struct TraceCall {
  std::uint64_t number = 0;
  std::string text{};    ///< With its arguments, which are cut short if they are long.
  std::string groups{};  ///< For a call that draws, its debug groups, as in "world / sky".
};

/// The OpenGL calls behind a pixel. Each list is in order.
struct PixelCalls {
  std::vector<TraceCall> drawing{};
  std::optional<std::uint64_t> subject{};  ///< The number of one of those.
  std::vector<TraceCall> state{};          ///< The latest to set each state that bears on it.
};

struct Explanation {
  int x = 0;
  int y = 0;
  std::vector<ExplainedStep> steps{};
  Rgba8 color = opaque_black;  ///< Always the pixel that the software device renders.
  float depth = 0;
  /// Always those of compute_bounds(). They also allow for primitives that the reference just
  /// misses, which are not among the steps.
  PixelBounds bounds{};
  /// The separate ranges within `bounds`, of which a correct GPU's pixel lies in one.
  std::vector<PixelBounds> alternatives{};
  std::size_t left_out = 0;               ///< Steps, as in PixelHistory.
  std::vector<std::string> pass_names{};  ///< One for each of Frame::passes().
  bool has_color = true;  ///< Not in a depth target, whose colors and bounds mean nothing.
  /// If the pixel was passed on from another target, by a copy or an effect: the pixel there, then
  /// the one that that came from, and so on. With a look, the last is the scene's.
  std::vector<Explanation> earlier{};
  PixelCalls calls{};  ///< Empty, until it is given the result of find_calls().
};

/// What to follow for a pass: its color target, or else its depth target. `pass` is its name or,
/// failing that, its index in Frame::passes(), or "main". Throws Error if there is none, or if
/// passes with different targets have that name. For the passes of a look, give this and explain()
/// one result of plain_frame().
TOUCHSTONE_API TextureRef target_of_pass(const Frame& frame, std::string_view pass);

/// `target` is as for pixel_history(). Throws Error as that does, or if the profile is not valid.
TOUCHSTONE_API Explanation explain(const Frame& frame, int x, int y, const Profile& profile = {},
                                   const TextureRef& target = {});

/// The calls that the steps name, from the trace that the frame was loaded from. The subject is the
/// command called `subject_name` or, by default, the last to write the pixel. Throws Error if
/// apitrace cannot list them.
TOUCHSTONE_API PixelCalls find_calls(const std::filesystem::path& trace,
                                     const Explanation& explanation,
                                     const std::string& subject_name = "");

/// The pixel of a frame, and the command, behind a pixel that differs from its golden.
struct BlamedSample {
  int x = 0;  ///< In the frame, which is larger than the picture if that is supersampled.
  int y = 0;
  /// The last to write there a channel that differs; none if no command does.
  std::optional<std::size_t> command{};
};

/// Looks at every sample of pixel (x, y) of `actual`, a finished picture of `frame`. Where they
/// show several draws, it picks the one whose nearby pixels differ from `expected` most often.
/// Throws Error unless the pictures have one size, which is the frame's divided by a whole number,
/// and hold the pixel.
TOUCHSTONE_API BlamedSample blame_difference(const Frame& frame, const Image& expected,
                                             const Image& actual, int x, int y);

/// Lines for a person to read, each ending in a newline.
TOUCHSTONE_API std::string describe(const Explanation& explanation);
/// One JSON object, as `touchstone explain --json` prints it.
TOUCHSTONE_API std::string to_json(const Explanation& explanation);

}  // namespace touchstone
