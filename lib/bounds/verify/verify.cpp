// Reaches the verdict on a shot.
#include "touchstone/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "bounds/verify/causes.hpp"
#include "bounds/verify/strays.hpp"
#include "bounds/verify/unproven.hpp"
#include "bounds/verify/verdict.hpp"
#include "core/float_environment.hpp"
#include "core/opaque.hpp"
#include "core/state_tables.hpp"
#include "touchstone/input.hpp"
#include "touchstone/looks.hpp"

namespace touchstone {
namespace {

void measure_widths(const bounds::Survey& survey, std::uint64_t judged, Verdict& verdict) {
  std::array<std::uint64_t, 256> widths{};
  for (const bounds::TileSurvey& tile : survey.tiles) {
    std::ranges::transform(widths, tile.widths, widths.begin(), std::plus());
  }
  const std::uint64_t unproven =
      std::accumulate(widths.begin() + unproven_width + 1, widths.end(), std::uint64_t{0});
  verdict.unproven = static_cast<double>(unproven) / static_cast<double>(judged);
  for (std::uint64_t reached = widths[0]; 2 * reached < judged;) {
    reached += widths[++verdict.median_width];
  }
}

}  // namespace

VerifyOptions options_for(const Input& input, VerifyOptions options) {
  options.ignore.add(input.ignore.magnified(input.finish.supersample));
  options.opaque = options.opaque || input.from_opengl;
  // Under OpenGL ES, even desktop drivers do so.
  if (input.from_opengl && options.profile.name == Profile().name)
    options.profile.mediump_bits = 16;
  if (input.unprovable) options.max_unproven = 1;
  if (input.tolerance.threshold > 0 || input.tolerance.max_pixels > 0) {
    options.tolerance = input.tolerance;
  }
  return options;
}

Verdict bounds::verdict_on(const Plan& plan, const Image& given, const VerifyOptions& options,
                           TileWorkers& workers) {
  const Frame& frame = plan.frame();
  const Image opaque = options.opaque ? made_opaque(given) : Image();
  const Image& shot = options.opaque ? opaque : given;
  const IgnoredPixels ignored(options.ignore, frame.size());
  const Shot view{shot, ignored};
  const Survey survey = bounds::survey(plan, view, workers);
  Diagnosis diagnosis;
  if (survey.outside > 0) diagnosis = find_causes(plan, view, survey, workers);
  // A cause is a mistake in every draw, and no one of them accounts for it.
  const auto blaming = diagnosis.causes.empty() ? Blaming::by_fault : Blaming::by_pixel;
  auto [strays, excess] = find_strays(plan, view, survey, blaming, workers);

  const std::uint64_t judged = frame.size().area() - ignored.count();
  const double max_unproven = options.tolerance ? 1 : options.max_unproven;
  Verdict verdict{.outside = strays.outside,
                  .worst = strays.worst,
                  .blame = std::move(strays.blame),
                  .excess = std::move(excess),
                  .fill_rule = survey.rules_tie ? FillRule::either : survey.rule,
                  .unproven_draws = unproven_draws(plan, survey, judged, max_unproven),
                  .ignored = ignored.count(),
                  .unproven_causes = unproven_causes(plan, survey, workers)};
  measure_widths(survey, judged, verdict);
  std::erase_if(verdict.unproven_draws, [&](const UnprovenDraw& draw) {
    const std::int32_t written = written_channels(frame.commands()[draw.command]);
    return options.opaque && (written & written_bits(ColorMask())) == 0;
  });
  if (!diagnosis.causes.empty()) verdict.cause = diagnosis.causes.front();
  verdict.causes = std::move(diagnosis.causes);
  verdict.unexplained = std::move(diagnosis.unexplained.strays);
  verdict.unexplained_excess = std::move(diagnosis.unexplained.excess);
  verdict.passed = verdict.outside == 0 && verdict.unproven <= max_unproven &&
                   std::ranges::none_of(verdict.unproven_draws, &UnprovenDraw::fails);
  if (const auto& tolerance = options.tolerance) {
    verdict.unproven_differing =
        unproven_differing(plan, survey, shot, tolerance->threshold, options.threads);
    verdict.passed = verdict.passed && verdict.unproven_differing <= tolerance->max_pixels;
  }
  return verdict;
}

Verdict verify(const Frame& frame, const Image& shot, const VerifyOptions& options) {
  const FloatEnvironment environment;
  bounds::check_shot_size(frame, shot);
  if (!(options.max_unproven >= 0 && options.max_unproven <= 1)) {
    throw Error(fmt::format("max_unproven: expected 0 to 1, found {}", options.max_unproven));
  }
  bounds::TileWorkers workers(options.threads);
  const Frame plain = plain_frame(frame);
  const bounds::Plan plan(plain, options.profile, workers.pool());
  return verdict_on(plan, shot, options, workers);
}

}  // namespace touchstone
