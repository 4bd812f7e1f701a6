// Verdicts, as text and as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/float_environment.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {
namespace {

constexpr std::size_t most_listed_draws = 5;

constexpr std::array<std::string_view, enum_names(Cause()).size()> cause_sentences{
    "the rows are flipped; the top row comes first",
    "red and blue are swapped",
    "a half-pixel shift; the frame's pixel centers are at whole numbers",
    "an sRGB conversion; textures and the target hold plain 8-bit values",
    "the fill rule; the shot keeps one that the profile does not allow",
    "red and blue are swapped in the vertex colors; the frame's are 0xAARRGGBB",
    "the driver made its own mips; upload the frame's levels in place of generating them, or read "
    "the driver's back and give them to the frame as the texture's \"levels\"",
};

constexpr std::array<std::string_view, enum_names(FillRule()).size()> fill_rule_sentences{
    "either; top-left and bottom-left fit alike", "top-left", "bottom-left, as is usual in OpenGL"};

constexpr std::array<std::string_view, enum_names(Doubt()).size()> doubt_sentences{
    "z-fighting; two surfaces lie at almost the same depth",
    "undefined contents; nothing has cleared or filled them",
    "a chaotic shader; it magnifies a GPU's small errors",
    "a texture whose detail is finer than the pixels",
    "points, lines or triangles that are finer than the pixels",
    "an alpha test or a discard that is too close to call",
    "a stencil value that is in doubt",
    "many blended layers, whose errors add up",
};

std::string pixel_count(std::uint64_t count) {
  return fmt::format("{} pixel{}", count, count == 1 ? "" : "s");
}

std::string headline(const Verdict& verdict) {
  if (verdict.outside > 0) return "failed: " + pixel_count(verdict.outside) + " outside the bounds";
  if (verdict.passed) return "passed: every pixel is within its bounds";
  if (verdict.unproven_differing) {
    return "failed: no pixel is outside, but too many unproven ones differ from the reference";
  }
  const bool by_draw = std::ranges::any_of(verdict.unproven_draws, &UnprovenDraw::fails);
  return fmt::format("failed: no pixel is outside, but {} is unproven",
                     by_draw ? "most of a draw" : "too much of the picture");
}

std::string label_of(const Blame& blame) {
  return command_label(blame.kind, blame.command, blame.name, blame.pass);
}

std::string label_of(const UnprovenCause& cause) {
  return command_label(cause.kind, cause.command, cause.name, cause.pass);
}

std::string label_of(const UnprovenDraw& draw) {
  return command_label(CommandKind::draw, draw.command, draw.name);
}

// A line for each of the first few draws, which ends in `detail(draw)`.
template <typename Entry, typename Detail>
std::string draw_lines(std::string_view label, const std::vector<Entry>& draws, Detail detail) {
  std::string text;
  for (const Entry& draw : std::span(draws).first(std::min(draws.size(), most_listed_draws))) {
    text += fmt::format("{}: {}, {}\n", label, label_of(draw), detail(draw));
  }
  if (draws.size() > most_listed_draws) {
    text += fmt::format("{}: {} more\n", label, draws.size() - most_listed_draws);
  }
  return text;
}

std::string stray_lines(const std::string& prefix, const std::optional<StrayPixel>& worst,
                        const std::vector<Blame>& blame) {
  if (!worst) return "";
  return fmt::format("{}worst pixel: ({}, {}) is {}, {} outside {}\n", prefix, worst->x, worst->y,
                     text_of(worst->found), worst->excess, text_of(worst->bounds)) +
         draw_lines(prefix + "blame", blame,
                    [](const Blame& draw) { return pixel_count(draw.pixels); });
}

std::string cause_lines(const Verdict& verdict) {
  std::string text;
  for (const Cause cause : verdict.causes) {
    text += fmt::format("likely cause: {}\n", cause_sentences.at(static_cast<std::size_t>(cause)));
  }
  const auto& [outside, worst, blame] = verdict.unexplained;
  if (outside == 0) return text;
  return text + fmt::format("unexplained: {} would still be outside\n", pixel_count(outside)) +
         stray_lines("unexplained ", worst, blame);
}

// Each doubt, the one with the most pixels first, and under it the commands that raise it.
std::string doubt_lines(const std::vector<UnprovenCause>& causes) {
  std::vector<std::pair<std::uint64_t, std::string>> parts;
  for (std::size_t doubt = 0; doubt < doubt_sentences.size(); ++doubt) {
    std::vector<UnprovenCause> own;
    std::uint64_t pixels = 0;
    for (const UnprovenCause& cause : causes) {
      if (cause.doubt == static_cast<Doubt>(doubt)) pixels += own.emplace_back(cause).pixels;
    }
    if (own.empty()) continue;
    const auto detail = [](const UnprovenCause& cause) {
      const std::string at = operation_label(cause.operation, cause.line);
      return (at.empty() ? "" : "at " + at + ", ") + "about " + pixel_count(cause.pixels);
    };
    parts.emplace_back(pixels, fmt::format("why: {}\n{}", doubt_sentences.at(doubt),
                                           draw_lines("  from", own, detail)));
  }
  std::ranges::sort(parts, std::greater());
  std::string text;
  for (const auto& [pixels, lines] : parts) text += lines;
  return text;
}

std::string unproven_lines(const Verdict& verdict) {
  std::string text = draw_lines("unproven", verdict.unproven_draws, [](const UnprovenDraw& draw) {
    return fmt::format("{} of {}{}", draw.unproven, pixel_count(draw.pixels),
                       draw.fails ? ", which is too many" : "");
  });
  text += doubt_lines(verdict.unproven_causes);
  if (const auto differing = verdict.unproven_differing) {
    return text +
           fmt::format("tolerance: {} unproven and past its threshold\n", pixel_count(*differing));
  }
  if (verdict.passed || verdict.outside > 0) return text;
  return text +
         "advice: the bounds there are too wide to tell right from wrong; if that is on purpose, "
         "put \"unprovable\": true in the frame or scene file, or raise --max-unproven\n";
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

Json json_of(const Strays& strays) {
  return Json::object({{"outside", strays.outside},
                       {"worst", json_of(strays.worst)},
                       {"blame", describe_blame(strays.blame)}});
}

Json json_of(const std::vector<UnprovenDraw>& draws) {
  Json list = Json::array();
  for (const UnprovenDraw& draw : draws) {
    list.push(Json::object({{"draw", draw.command},
                            {"name", draw.name},
                            {"pixels", draw.pixels},
                            {"unproven", draw.unproven},
                            {"fails", draw.fails}}));
  }
  return list;
}

Json json_of(const std::vector<UnprovenCause>& causes) {
  Json list = Json::array();
  for (const UnprovenCause& cause : causes) {
    list.push(Json::object({{"draw", cause.command},
                            {"name", cause.name},
                            {"kind", cause.kind},
                            {"pass", json_of(cause.pass)},
                            {"doubt", cause.doubt},
                            {"operation", cause.operation.empty() ? Json() : cause.operation},
                            {"line", cause.line > 0 ? Json(cause.line) : Json()},
                            {"pixels", cause.pixels}}));
  }
  return list;
}

}  // namespace

std::string describe(const Verdict& verdict) {
  const FloatEnvironment environment;
  std::string text = fmt::format("{} ({:.2f}% unproven, median width {})\n", headline(verdict),
                                 100 * verdict.unproven, verdict.median_width);
  // A cause such as flipped rows leaves the rule that fits the shot as it is without meaning.
  if (verdict.causes.empty()) {
    text += fmt::format("fill rule: {}\n",
                        fill_rule_sentences.at(static_cast<std::size_t>(verdict.fill_rule)));
  }
  if (verdict.ignored > 0) text += fmt::format("ignored: {}\n", pixel_count(verdict.ignored));
  return text + cause_lines(verdict) + stray_lines("", verdict.worst, verdict.blame) +
         unproven_lines(verdict);
}

std::string to_json(const Verdict& verdict) {
  const FloatEnvironment environment;
  return Json::object(
             {{"passed", verdict.passed},
              {"outside", verdict.outside},
              {"unproven", verdict.unproven},
              {"median_width", verdict.median_width},
              {"worst", json_of(verdict.worst)},
              {"blame", describe_blame(verdict.blame)},
              {"cause", verdict.cause},
              {"causes", verdict.causes},
              {"unexplained", verdict.causes.empty() ? Json() : json_of(verdict.unexplained)},
              {"fill_rule", verdict.fill_rule},
              {"unproven_draws", json_of(verdict.unproven_draws)},
              {"ignored", verdict.ignored},
              {"unproven_causes", json_of(verdict.unproven_causes)},
              {"unproven_differing", verdict.unproven_differing}})
      .text();
}

}  // namespace touchstone
