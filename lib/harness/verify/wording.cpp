// Verdicts and explanations, as text and as JSON.
#include "harness/verify/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/float_environment.hpp"
#include "formats/json.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {
namespace {

constexpr std::size_t most_blame_lines = 5;

constexpr std::array<std::string_view, 5> cause_sentences{
    "the rows are flipped; the top row comes first",
    "red and blue are swapped",
    "a half-pixel shift; the frame's pixel centers are at whole numbers",
    "an sRGB conversion; textures and the target hold plain 8-bit values",
    "the fill rule; top and left edges are inside",
};

std::string text_of(Rgba8 color) {
  return fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a);
}

std::string text_of(const PixelBounds& bounds) {
  const auto& [low, high] = bounds;
  return fmt::format("({}..{}, {}..{}, {}..{}, {}..{})", low.r, high.r, low.g, high.g, low.b,
                     high.b, low.a, high.a);
}

std::string pixel_count(std::uint64_t count) {
  return fmt::format("{} pixel{}", count, count == 1 ? "" : "s");
}

std::string headline(const Verdict& verdict) {
  if (verdict.outside > 0) return "failed: " + pixel_count(verdict.outside) + " outside the bounds";
  return verdict.passed ? "passed: every pixel is within its bounds"
                        : "failed: no pixel is outside, but too many bounds are too wide to tell";
}

std::string text_of(std::string_view stage, const std::optional<TexelRead>& read) {
  if (!read) return "";
  return fmt::format("  {:8}uv ({:.6g}, {:.6g}), level {}, texel {}\n", stage, read->u, read->v,
                     read->level, text_of(read->texel));
}

std::string text_of(const ExplainedStep& explained) {
  const PixelStep& step = explained.step;
  const std::string result = fmt::format("  pixel   {} -> {}, bounds {}\n", text_of(step.before),
                                         text_of(step.after), text_of(explained.bounds));
  if (step.outcome == Outcome::cleared) return fmt::format("clear {}\n{}", step.command, result);
  std::string outcome(name_of(step.outcome));
  std::ranges::replace(outcome, '_', ' ');
  return fmt::format("{}, primitive {}: {}\n  depth   {} against {}\n{}{}  color   {}\n{}",
                     draw_label(step.command, explained.name), step.primitive, outcome, step.depth,
                     step.stored_depth, text_of("texture", step.texture),
                     text_of("stage2", step.stage2), text_of(step.color), result);
}

Json json_of(const PixelBounds& bounds) {
  return Json::object({{"low", bounds.low}, {"high", bounds.high}});
}

Json json_of(const std::optional<StrayPixel>& pixel) {
  if (!pixel) return {};
  return Json::object({{"x", pixel->x},
                       {"y", pixel->y},
                       {"found", pixel->found},
                       {"bounds", json_of(pixel->bounds)},
                       {"excess", pixel->excess},
                       {"draw", pixel->command}});
}

Json json_of(const std::optional<TexelRead>& read) {
  if (!read) return {};
  return Json::object(
      {{"uv", Json::array({read->u, read->v})}, {"level", read->level}, {"texel", read->texel}});
}

Json json_of(const ExplainedStep& explained) {
  const PixelStep& step = explained.step;
  return Json::object({{"draw", step.command},
                       {"name", explained.name},
                       {"primitive", step.primitive},
                       {"outcome", step.outcome},
                       {"depth", step.depth},
                       {"stored_depth", step.stored_depth},
                       {"texture", json_of(step.texture)},
                       {"stage2", json_of(step.stage2)},
                       {"color", step.color},
                       {"before", step.before},
                       {"after", step.after},
                       {"bounds", json_of(explained.bounds)},
                       {"left_out_before", step.left_out_before}});
}

}  // namespace

std::string draw_label(std::size_t command, const std::string& name) {
  return fmt::format("draw {}{}", command, name.empty() ? "" : " " + Json(name).text());
}

Json describe_blame(std::span<const Blame> blame) {
  Json list = Json::array();
  for (const Blame& draw : blame) {
    list.push(Json::object({{"draw", draw.command}, {"name", draw.name}, {"pixels", draw.pixels}}));
  }
  return list;
}

std::string describe(const Verdict& verdict) {
  const FloatEnvironment environment;
  std::string text = fmt::format("{} ({:.2f}% unproven, median width {})\n", headline(verdict),
                                 100 * verdict.unproven, verdict.median_width);
  if (verdict.cause) {
    text += fmt::format("likely cause: {}\n",
                        cause_sentences.at(static_cast<std::size_t>(*verdict.cause)));
  }
  if (const auto& worst = verdict.worst) {
    text += fmt::format("worst pixel: ({}, {}) is {}, {} outside {}\n", worst->x, worst->y,
                        text_of(worst->found), worst->excess, text_of(worst->bounds));
  }
  for (std::size_t i = 0; i < std::min(verdict.blame.size(), most_blame_lines); ++i) {
    const Blame& blame = verdict.blame[i];
    text += fmt::format("blame: {}, {}\n", draw_label(blame.command, blame.name),
                        pixel_count(blame.pixels));
  }
  if (verdict.blame.size() > most_blame_lines) {
    text += fmt::format("blame: {} more\n", verdict.blame.size() - most_blame_lines);
  }
  return text;
}

std::string to_json(const Verdict& verdict) {
  const FloatEnvironment environment;
  return Json::object({{"passed", verdict.passed},
                       {"outside", verdict.outside},
                       {"unproven", verdict.unproven},
                       {"median_width", verdict.median_width},
                       {"worst", json_of(verdict.worst)},
                       {"blame", describe_blame(verdict.blame)},
                       {"cause", verdict.cause}})
      .text();
}

std::string describe(const Explanation& explanation) {
  const FloatEnvironment environment;
  std::string text;
  for (const ExplainedStep& step : explanation.steps) {
    if (const std::size_t count = step.step.left_out_before; count > 0) {
      text += fmt::format("... {} step{} left out ...\n", count, count == 1 ? "" : "s");
    }
    text += text_of(step);
  }
  if (text.empty()) text = "nothing covers it\n";
  return text + fmt::format("pixel ({}, {}) is {} at depth {}, bounds {}\n", explanation.x,
                            explanation.y, text_of(explanation.color), explanation.depth,
                            text_of(explanation.bounds));
}

std::string to_json(const Explanation& explanation) {
  const FloatEnvironment environment;
  Json steps = Json::array();
  for (const ExplainedStep& step : explanation.steps) steps.push(json_of(step));
  return Json::object({{"x", explanation.x},
                       {"y", explanation.y},
                       {"steps", steps},
                       {"left_out", explanation.left_out},
                       {"color", explanation.color},
                       {"depth", explanation.depth},
                       {"bounds", json_of(explanation.bounds)}})
      .text();
}

}  // namespace touchstone
