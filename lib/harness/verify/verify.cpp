// Reaches the verdict on a shot.
#include "touchstone/verify.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/float_environment.hpp"
#include "harness/verify/findings.hpp"
#include "touchstone/input.hpp"

namespace touchstone {
namespace {

void check_arguments(const Frame& frame, const Image& shot, const VerifyOptions& options) {
  if (shot.size() != frame.size()) {
    throw Error(fmt::format("expected a shot of {}x{}, the size of the frame, found {}x{}",
                            frame.size().width, frame.size().height, shot.width(), shot.height()));
  }
  if (!(options.max_unproven >= 0 && options.max_unproven <= 1)) {
    throw Error(fmt::format("max_unproven: expected 0 to 1, found {}", options.max_unproven));
  }
}

int median(const bounds::WidthCounts& widths, std::uint64_t pixels) {
  int width = 0;
  for (std::uint64_t reached = widths[0]; 2 * reached < pixels;) reached += widths[++width];
  return width;
}

}  // namespace

VerifyOptions options_for(const Input& input, VerifyOptions options) {
  options.ignore.add(input.ignore.magnified(input.finish.supersample));
  if (input.unprovable) options.max_unproven = 1;
  return options;
}

Verdict verify(const Frame& frame, const Image& shot, const VerifyOptions& options) {
  const FloatEnvironment environment;
  check_arguments(frame, shot, options);
  bounds::TileWorkers workers(options.threads);
  const bounds::Plan plan(frame, options.profile, workers.pool());
  bounds::Findings findings(plan);
  const bounds::WidthCounts widths = find_strays(plan, shot, workers, findings);
  const std::uint64_t strays = findings.outside();
  find_absences(plan, shot, workers, findings);

  Verdict verdict = findings.finish();
  if (strays > 0) verdict.cause = find_cause(plan, shot, workers, strays);
  const std::uint64_t unproven =
      std::accumulate(widths.begin() + unproven_width + 1, widths.end(), std::uint64_t{0});
  verdict.unproven = static_cast<double>(unproven) / static_cast<double>(frame.size().area());
  verdict.median_width = median(widths, frame.size().area());
  verdict.passed = verdict.outside == 0 && verdict.unproven <= options.max_unproven;
  return verdict;
}

}  // namespace touchstone
