// The C functions that judge pictures and explain pixels.
#include <string>

#include "c/handles.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/shaders.hpp"
#include "touchstone/verify.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

VerifyOptions to_verify_options(const TouchstoneVerifyOptions* pointer) {
  const TouchstoneVerifyOptions given = read_options("options", pointer);
  VerifyOptions options{.threads = given.threads};
  if (given.profile != nullptr) options.profile = load_profile(given.profile);
  if (given.subpixel_bits != 0) options.profile.subpixel_bits = given.subpixel_bits;
  if (given.max_unproven != nullptr) options.max_unproven = *given.max_unproven;
  return options;
}

Frame judged_frame(const TouchstoneFrame* handle) {
  const auto found = find(handle);
  if (needs_gpu(found->input.frame) || found->input.finish != Finish{}) {
    throw Error("expected a frame in the reference look, with no supersampling or transparency");
  }
  return found->input.frame;
}

TouchstoneVerdict to_c(const Verdict& verdict) {
  thread_local std::string cause;
  thread_local std::string text;
  thread_local std::string json;
  cause = verdict.cause ? name_of(*verdict.cause) : "";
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
  return out;
}

TouchstoneExplanation to_c(const Explanation& explanation) {
  thread_local std::string text;
  thread_local std::string json;
  text = describe(explanation);
  json = to_json(explanation);
  TouchstoneExplanation out{};
  out.color = to_argb(explanation.color);
  out.depth = explanation.depth;
  out.low = to_argb(explanation.bounds.low);
  out.high = to_argb(explanation.bounds.high);
  out.step_count = explanation.steps.size();
  out.text = text.c_str();
  out.json = json.c_str();
  return out;
}

}  // namespace

TouchstoneStatus touchstone_check_golden(const TouchstonePixels* pixels, const char* name,
                                         const char* golden, const char* out) {
  return call(__func__, [&] {
    GoldenCase golden_case{.name = required("name", name)};
    if (*text_or(golden, "") != 0) golden_case.folders.golden = golden;
    if (*text_or(out, "") != 0) golden_case.folders.out = out;
    const CaseResult result = check_golden(golden_case, CallerPixels("pixels", pixels).read());
    if (result.failed()) throw Failure(TOUCHSTONE_DIFFERS, result.message);
  });
}

TouchstoneStatus touchstone_verify(const TouchstoneFrame* frame, const TouchstonePixels* shot,
                                   const TouchstoneVerifyOptions* options,
                                   TouchstoneVerdict* verdict) {
  return call(__func__, [&] {
    const OutputStruct out("verdict", verdict);
    const Frame judged = judged_frame(frame);
    const Verdict result =
        verify(judged, CallerPixels("shot", shot).read(), to_verify_options(options));
    if (out.wanted()) out.fill(to_c(result));
    if (!result.passed) throw Failure(TOUCHSTONE_DIFFERS, describe(result));
  });
}

TouchstoneStatus touchstone_explain(const TouchstoneFrame* frame, int32_t x, int32_t y,
                                    const TouchstoneVerifyOptions* options,
                                    TouchstoneExplanation* explanation) {
  return call(__func__, [&] {
    const OutputStruct out("explanation", required("explanation", explanation));
    out.fill(to_c(explain(judged_frame(frame), x, y, to_verify_options(options).profile)));
  });
}
