// Explanations, as text and as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/float_environment.hpp"
#include "harness/verify/call_wording.hpp"
#include "harness/verify/program_wording.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {
namespace {

std::string pass_name(const Explanation& explanation, std::size_t pass) {
  return pass < explanation.pass_names.size() ? explanation.pass_names[pass] : "";
}

// The lines of one step.
class StepText {
 public:
  StepText(const Explanation& explanation, const ExplainedStep& explained)
      : explanation_(explanation), explained_(explained), step_(explained.step) {}

  [[nodiscard]] std::string text() const {
    if (step_.outcome == Outcome::cleared) return fill_lines(CommandKind::clear, "");
    if (step_.outcome != Outcome::copied) return fragment_lines();
    const PixelPosition from = explained_.copied_from.value_or(PixelPosition{});
    return fill_lines(CommandKind::copy, fmt::format(", from ({}, {}){}", from.x, from.y,
                                                     of_pass(explained_.source_pass)));
  }

 private:
  [[nodiscard]] std::string fill_lines(CommandKind kind, std::string_view origin) const {
    std::string text =
        fmt::format("{}{}\n", command_label(kind, step_.command, explained_.name), origin);
    if (step_.depth != step_.stored_depth) {
      text += fmt::format("  depth   {} -> {}\n", step_.stored_depth, step_.depth);
    }
    return text + stencil_line() + pixel_line();
  }

  [[nodiscard]] std::string fragment_lines() const {
    std::string outcome(name_of(step_.outcome));
    std::ranges::replace(outcome, '_', ' ');
    return fmt::format("{}, primitive {}: {}\n  depth   {} against {}\n",
                       command_label(CommandKind::draw, step_.command, explained_.name),
                       step_.primitive, outcome, step_.depth, step_.stored_depth) +
           samples_line() + stencil_line() + program_lines(explained_) +
           texel_lines("texture", step_.texture, explained_.source_pass) +
           texel_lines("stage2", step_.stage2, explained_.stage2_source_pass) +
           (step_.program ? "" : fmt::format("  color   {}\n", text_of(step_.color))) +
           pixel_line();
  }

  [[nodiscard]] std::string samples_line() const {
    if (explained_.samples == 1) return "";
    return fmt::format("  samples {} covered, {} passed, of {}\n",
                       std::popcount(step_.covered_samples), std::popcount(step_.passed_samples),
                       explained_.samples);
  }

  [[nodiscard]] std::string stencil_line() const {
    if (!explained_.uses_stencil) return "";
    return fmt::format("  stencil {} -> {}\n", step_.stencil_before, step_.stencil_after);
  }

  [[nodiscard]] std::string texel_lines(std::string_view stage,
                                        const std::optional<TexelRead>& read,
                                        std::optional<std::size_t> source_pass) const {
    if (!read) return "";
    const std::string mix =
        read->coarser_share > 0
            ? fmt::format(", with {:.4g}% of level {}", 100 * read->coarser_share, read->level + 1)
            : "";
    return fmt::format("  {:8}uv ({:.6g}, {:.6g}), level {}, texel {}\n", stage, read->u, read->v,
                       read->level, text_of(read->texel)) +
           fmt::format("  {:8}read at ({:.6g}, {:.6g}){}{}\n", "", read->x, read->y,
                       of_pass(source_pass), mix);
  }

  [[nodiscard]] std::string pixel_line() const {
    if (!explanation_.has_color) return "";
    if (step_.value_before && step_.value_after && explained_.value_bounds) {
      return fmt::format("  pixel   {} -> {}, bounds {}\n", text_of(*step_.value_before),
                         text_of(*step_.value_after), text_of(*explained_.value_bounds));
    }
    return fmt::format("  pixel   {} -> {}, bounds {}\n", text_of(step_.before),
                       text_of(step_.after), text_of(explained_.bounds));
  }

  [[nodiscard]] std::string of_pass(std::optional<std::size_t> pass) const {
    if (!pass) return "";
    return " of " + command_label(CommandKind::pass, *pass, pass_name(explanation_, *pass));
  }

  const Explanation& explanation_;
  const ExplainedStep& explained_;
  const PixelStep& step_;
};

std::string step_lines(const Explanation& explanation) {
  std::string text;
  std::optional<std::size_t> pass;
  for (const ExplainedStep& step : explanation.steps) {
    if (const std::size_t count = step.step.left_out_before; count > 0) {
      text += fmt::format("... {} step{} left out ...\n", count, count == 1 ? "" : "s");
    }
    if (explanation.pass_names.size() > 1 && pass != step.pass) {
      text += fmt::format("in {}:\n", command_label(CommandKind::pass, step.pass,
                                                    pass_name(explanation, step.pass)));
    }
    pass = step.pass;
    text += StepText(explanation, step).text();
  }
  return text.empty() ? "nothing covers it\n" : text;
}

std::string result_lines(const Explanation& explanation) {
  std::string text = fmt::format("pixel ({}, {}) is ", explanation.x, explanation.y);
  if (!explanation.has_color) {
    const int stencil = explanation.steps.empty() ? 0 : explanation.steps.back().step.stencil_after;
    return text + fmt::format("at depth {}, with stencil {}\n", explanation.depth, stencil);
  }
  if (const auto& steps = explanation.steps; !steps.empty() && steps.back().step.value_after) {
    return text + fmt::format("{} at depth {}\n", text_of(*steps.back().step.value_after),
                              explanation.depth);
  }
  text += fmt::format("{} at depth {}, bounds {}\n", text_of(explanation.color), explanation.depth,
                      text_of(explanation.bounds));
  if (explanation.alternatives.size() == 1) return text;
  for (const PixelBounds& range : explanation.alternatives) {
    text += fmt::format("  either  {}\n", text_of(range));
  }
  return text;
}

Json json_of(const std::optional<TexelRead>& read, std::optional<std::size_t> source_pass) {
  if (!read) return {};
  return Json::object({{"uv", Json::array({read->u, read->v})},
                       {"level", read->level},
                       {"texel", read->texel},
                       {"at", Json::array({read->x, read->y})},
                       {"coarser_share", read->coarser_share},
                       {"pass", source_pass}});
}

Json json_of(const ExplainedStep& explained) {
  const PixelStep& step = explained.step;
  Json stencil;
  if (explained.uses_stencil) {
    stencil = Json::object({{"before", step.stencil_before}, {"after", step.stencil_after}});
  }
  Json copy;
  if (const auto& from = explained.copied_from) {
    copy = Json::object({{"at", Json::array({from->x, from->y})}, {"pass", explained.source_pass}});
  }
  Json samples;
  if (explained.samples > 1) {
    samples = Json::object({{"count", explained.samples},
                            {"covered", step.covered_samples},
                            {"passed", step.passed_samples}});
  }
  return Json::object({{"draw", step.command},
                       {"name", explained.name},
                       {"primitive", step.primitive},
                       {"outcome", step.outcome},
                       {"depth", step.depth},
                       {"stored_depth", step.stored_depth},
                       {"texture", json_of(step.texture, explained.source_pass)},
                       {"stage2", json_of(step.stage2, explained.stage2_source_pass)},
                       {"color", step.color},
                       {"before", step.before},
                       {"after", step.after},
                       {"bounds", json_of(explained.bounds)},
                       {"left_out_before", step.left_out_before},
                       {"pass", explained.pass},
                       {"stencil", stencil},
                       {"copy", copy},
                       {"samples", samples},
                       {"program", program_json(explained)},
                       {"values", values_json(explained)}});
}

}  // namespace

std::string describe(const Explanation& explanation) {
  const FloatEnvironment environment;
  std::string text;
  for (const auto& each : explanation.earlier) {
    text.insert(0, step_lines(each) + result_lines(each) + "which is passed on\n");
  }
  return text + step_lines(explanation) + result_lines(explanation) + call_lines(explanation.calls);
}

std::string to_json(const Explanation& explanation) {
  const FloatEnvironment environment;
  Json steps = Json::array();
  for (const ExplainedStep& step : explanation.steps) steps.push(json_of(step));
  Json alternatives = Json::array();
  for (const PixelBounds& range : explanation.alternatives) alternatives.push(json_of(range));
  Json earlier = Json::array();
  for (const Explanation& each : explanation.earlier) earlier.push(Json::raw(to_json(each)));
  return Json::object({{"x", explanation.x},
                       {"y", explanation.y},
                       {"steps", steps},
                       {"left_out", explanation.left_out},
                       {"color", explanation.color},
                       {"depth", explanation.depth},
                       {"bounds", json_of(explanation.bounds)},
                       {"alternatives", alternatives},
                       {"passes", explanation.pass_names},
                       {"has_color", explanation.has_color},
                       {"earlier", earlier},
                       {"calls", json_of(explanation.calls)}})
      .text();
}

}  // namespace touchstone
