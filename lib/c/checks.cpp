// The C functions that judge pictures and explain pixels.
#include <string>

#include "c/handles.hpp"
#include "c/options.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "core/platform/text.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/verify.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

const Input& judged_input(const TouchstoneFrame& frame) {
  if (frame.input.finish != Finish{}) {
    throw Error("expected a frame with no supersampling or transparency");
  }
  return frame.input;
}

void check_against_golden(const TouchstonePixels* pixels, const char* name,
                          const TouchstoneGoldenOptions& options) {
  GoldenCase golden_case{.name = required("name", name), .gpu = text_or(options.gpu, "")};
  if (*text_or(options.golden, "") != 0) golden_case.folders.golden = options.golden;
  if (*text_or(options.out, "") != 0) golden_case.folders.out = options.out;
  check_at_most("threshold", options.threshold, 255);
  const Tolerance tolerance{static_cast<int>(options.threshold), options.max_pixels};
  const auto drawn = options.frame != nullptr ? find(options.frame) : nullptr;
  IgnoredRegions ignore = to_ignored_regions(options.ignore);
  if (drawn) ignore.add(drawn->input.ignore);
  const CaseResult result = check_golden(golden_case, CallerPixels("pixels", pixels).read(),
                                         tolerance, drawn ? &drawn->input.frame : nullptr, ignore);
  if (result.failed()) throw Failure(TOUCHSTONE_DIFFERS, result.message);
}

TouchstoneVerdict to_c(const Verdict& verdict) {
  std::string& cause = platform::thread_text("verdict cause");
  std::string& causes = platform::thread_text("verdict causes");
  std::string& fill_rule = platform::thread_text("verdict fill_rule");
  std::string& text = platform::thread_text("verdict text");
  std::string& json = platform::thread_text("verdict json");
  cause = verdict.cause ? name_of(*verdict.cause) : "";
  causes.clear();
  for (const Cause each : verdict.causes)
    causes.append(causes.empty() ? "" : ",").append(name_of(each));
  fill_rule = name_of(verdict.fill_rule);
  text = describe(verdict);
  json = to_json(verdict);
  TouchstoneVerdict out{};
  out.outside = verdict.outside;
  out.unproven = verdict.unproven;
  out.worst_x = verdict.worst ? verdict.worst->x : -1;
  out.worst_y = verdict.worst ? verdict.worst->y : -1;
  out.cause = cause.c_str();
  out.text = text.c_str();
  out.json = json.c_str();
  out.causes = causes.c_str();
  out.unexplained = verdict.causes.empty() ? verdict.outside : verdict.unexplained.outside;
  out.fill_rule = fill_rule.c_str();
  out.ignored = verdict.ignored;
  return out;
}

TouchstoneExplanation to_c(const Explanation& explanation) {
  std::string& text = platform::thread_text("explanation text");
  std::string& json = platform::thread_text("explanation json");
  text = describe(explanation);
  json = to_json(explanation);
  TouchstoneExplanation out{};
  out.color = to_argb(explanation.color);
  out.depth = explanation.depth;
  out.low = to_argb(explanation.bounds.low);
  out.high = to_argb(explanation.bounds.high);
  out.step_count = explanation.steps.size() + explanation.left_out;
  out.text = text.c_str();
  out.json = json.c_str();
  return out;
}

// A null `pass` stands for the picture.
void explain_into(TouchstoneExplanation* explanation, const TouchstoneFrame* handle,
                  const char* pass, PixelPosition pixel, const TouchstoneVerifyOptions* options) {
  const OutputStruct out("explanation", required("explanation", explanation));
  const Input input = judged_input(*find(handle));
  const Frame frame = plain_frame(input.frame);
  const TextureRef target = pass != nullptr ? target_of_pass(frame, pass) : nullptr;
  const Profile profile = options_for(input, to_verify_options(options)).profile;
  out.fill(to_c(explain(frame, pixel.x, pixel.y, profile, target)));
}

}  // namespace

TouchstoneStatus touchstone_check_golden(const TouchstonePixels* pixels, const char* name,
                                         const char* golden, const char* out) {
  TouchstoneGoldenOptions options{};
  options.golden = golden;
  options.out = out;
  return call(__func__, [&] { check_against_golden(pixels, name, options); });
}

TouchstoneStatus touchstone_check_golden_with(const TouchstonePixels* pixels, const char* name,
                                              const TouchstoneGoldenOptions* options) {
  return call(__func__,
              [&] { check_against_golden(pixels, name, read_options("options", options)); });
}

TouchstoneStatus touchstone_verify(const TouchstoneFrame* frame, const TouchstonePixels* shot,
                                   const TouchstoneVerifyOptions* options,
                                   TouchstoneVerdict* verdict) {
  return call(__func__, [&] {
    const OutputStruct out("verdict", verdict);
    const auto drawn = find(frame);
    const Input& input = judged_input(*drawn);
    const Verdict result = verify(input.frame, CallerPixels("shot", shot).read(),
                                  options_for(input, to_verify_options(options)));
    if (out.wanted()) out.fill(to_c(result));
    if (!result.passed) throw Failure(TOUCHSTONE_DIFFERS, describe(result));
  });
}

TouchstoneStatus touchstone_explain(const TouchstoneFrame* frame, int32_t x, int32_t y,
                                    const TouchstoneVerifyOptions* options,
                                    TouchstoneExplanation* explanation) {
  return call(__func__, [&] { explain_into(explanation, frame, nullptr, {x, y}, options); });
}

TouchstoneStatus touchstone_explain_pass(const TouchstoneFrame* frame, const char* pass, int32_t x,
                                         int32_t y, const TouchstoneVerifyOptions* options,
                                         TouchstoneExplanation* explanation) {
  return call(__func__, [&] {
    explain_into(explanation, frame, required("pass", pass), {x, y}, options);
  });
}
