// Judges a GPU's picture by the bounds of its frame.
#include <fmt/core.h>

#include <algorithm>

#include "core/float_environment.hpp"
#include "core/opaque.hpp"
#include "harness/comparison.hpp"
#include "harness/judge.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

// The shot's row in which a pixel of Verdict::unexplained lies.
int unexplained_row(const Verdict& verdict, int y) {
  const bool flipped = std::ranges::count(verdict.causes, Cause::flipped_rows) > 0;
  return flipped ? verdict.excess.height() - 1 - y : y;
}

// Where a cause leaves some pixels unexplained, only those are red, or they would be lost among the
// rest.
void mark_strays(const Verdict& verdict, Image& picture) {
  const Image& unexplained = verdict.unexplained_excess;
  for (int y = 0; y < verdict.excess.height(); ++y) {
    const int row = unexplained_row(verdict, y);
    for (int x = 0; x < verdict.excess.width(); ++x) {
      if (!unexplained.empty() && unexplained.at(x, row) != Rgba8{}) {
        picture.at(x, y) = failing_color;
      } else if (verdict.excess.at(x, y) != Rgba8{}) {
        picture.at(x, y) = unexplained.empty() ? failing_color : explained_color;
      }
    }
  }
}

void add_evidence(const Verdict& verdict, const Frame& frame, const Image& shot,
                  const VerifyOptions& options, const std::filesystem::path& trace,
                  Record& record) {
  Profile profile = options.profile;
  profile.fill_rule = verdict.fill_rule;
  const Bounds bounds = nearest_bounds(frame, shot, profile, options.threads);
  record.pictures["low"] = to_planes(bounds.low);
  record.pictures["high"] = to_planes(bounds.high);
  record.blame = verdict.blame;
  if (const auto& worst = verdict.worst) {
    record.worst = {worst->x, worst->y};
    Explanation explanation = explain(frame, worst->x, worst->y, profile);
    if (!trace.empty()) {
      explanation.calls =
          find_calls(trace, explanation, verdict.blame.empty() ? "" : verdict.blame[0].name);
    }
    record.history = describe(explanation);
  }
}

}  // namespace

Judgment judge_by_bounds(const GoldenCase& golden_case, const Image& given, const Frame& frame,
                         const Image& reference, const VerifyOptions& options,
                         const Evidence& evidence) {
  const Image opaque = options.opaque ? made_opaque(given) : Image();
  const Image& shot = options.opaque ? opaque : given;
  if (shot.empty()) throw Error(golden_case.name + ": expected a picture, found an empty image");
  Judgment judgment{{golden_case}, diff(reference, shot, {}, options.ignore)};
  Record& record = judgment.record;
  record.refusal = "only bounds can judge it, and goldens come from the software device";
  if (shot.size() == frame.size()) {
    const Verdict& verdict = judgment.verdict.emplace(verify(frame, shot, options));
    record.status = verdict.passed ? CaseStatus::passed : CaseStatus::out_of_bounds;
    record.summary =
        fmt::format("{}from the reference, {}", describe(verdict), describe(*judgment.difference));
    if (verdict.passed && !evidence.even_if_passed) return judgment;
    add_evidence(verdict, frame, shot, options, evidence.trace, record);
  } else {
    record.status = CaseStatus::wrong_size;
    record.summary = describe_wrong_size("shot", shot.size(), frame.size());
  }
  record.pictures["expected"] = to_planes(reference);
  judgment.actual = shot;
  judgment.diff = diff_picture(reference, shot, 255);
  if (!judgment.verdict) return judgment;
  mark_strays(*judgment.verdict, judgment.diff);
  if (judgment.verdict->ignored > 0)
    IgnoredPixels(options.ignore, shot.size()).paint(judgment.diff);
  return judgment;
}

CaseResult check_bounds(const GoldenCase& golden_case, const Image& shot, const Frame& frame,
                        const VerifyOptions& options) {
  const FloatEnvironment environment;
  const Image reference = make_software_device({.threads = options.threads})->render(frame).image;
  return save_judgment(judge_by_bounds(golden_case, shot, frame, reference, options));
}

}  // namespace touchstone
