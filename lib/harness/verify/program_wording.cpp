#include "harness/verify/program_wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/verify/wording.hpp"

namespace touchstone {
namespace {

// Integers keep all their digits.
std::string number_text(double value) {
  const bool is_whole = std::abs(value) <= 0x1p32 && value == std::floor(value);
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

template <typename Text>
std::string list_text(std::size_t count, Text text_at) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += (i == 0 ? "" : ", ") + text_at(i);
  return count == 1 ? text : "(" + text + ")";
}

// Null if there are none.
const OutputBounds* bounds_of(const ExplainedStep& explained, const NamedValues& output) {
  const auto found = std::ranges::find(explained.output_bounds, output.name, &OutputBounds::name);
  return found != explained.output_bounds.end() ? &*found : nullptr;
}

std::string read_line(const ProgramRead& read) {
  std::string text = "  read    " + on_one_line(read.texture);
  for (const NamedValues& argument : read.arguments) {
    text += fmt::format(", {} {}", argument.name, text_of(argument.values));
  }
  return text + " -> " + text_of(read.result) + '\n';
}

Json json_of(const OutputBounds* bounds) {
  return bounds != nullptr ? Json::object({{"low", bounds->low}, {"high", bounds->high}}) : Json();
}

Json json_of(const NamedValues& named) {
  return Json::object({{"name", named.name}, {"values", named.values}});
}

Json json_of(const ProgramRead& read) {
  Json arguments = Json::object();
  for (const NamedValues& argument : read.arguments) arguments.add(argument.name, argument.values);
  return Json::object(
      {{"texture", read.texture}, {"arguments", arguments}, {"result", read.result}});
}

}  // namespace

std::string text_of(std::span<const double> values) {
  return list_text(values.size(), [&](std::size_t i) { return number_text(values[i]); });
}

std::string text_of(const OutputBounds& bounds) {
  return list_text(bounds.low.size(), [&](std::size_t i) {
    return number_text(bounds.low[i]) + ".." + number_text(bounds.high[i]);
  });
}

std::string program_lines(const ExplainedStep& explained) {
  if (!explained.step.program) return "";
  const ProgramRun& run = *explained.step.program;
  std::string text = fmt::format("  program {}\n", on_one_line(run.name));
  for (const NamedValues& input : run.inputs) {
    text += fmt::format("  in      {} {}\n", on_one_line(input.name), text_of(input.values));
  }
  for (const ProgramRead& read : run.reads) text += read_line(read);
  if (run.read_count > run.reads.size()) {
    text += fmt::format("  read    {} more\n", run.read_count - run.reads.size());
  }
  for (const NamedValues& output : run.outputs) {
    const OutputBounds* bounds = bounds_of(explained, output);
    text += fmt::format("  out     {} {}{}\n", on_one_line(output.name), text_of(output.values),
                        bounds != nullptr ? ", bounds " + text_of(*bounds) : "");
  }
  if (explained.widened_by.empty()) return text;
  return text + fmt::format("  widened by {}\n",
                            operation_label(explained.widened_by, explained.widened_line));
}

Json program_json(const ExplainedStep& explained) {
  if (!explained.step.program) return {};
  const ProgramRun& run = *explained.step.program;
  Json inputs = Json::array();
  for (const NamedValues& input : run.inputs) inputs.push(json_of(input));
  Json reads = Json::array();
  for (const ProgramRead& read : run.reads) reads.push(json_of(read));
  Json outputs = Json::array();
  for (const NamedValues& output : run.outputs) {
    outputs.push(json_of(output).add("bounds", json_of(bounds_of(explained, output))));
  }
  Json widened;
  if (!explained.widened_by.empty()) {
    const std::uint32_t line = explained.widened_line;
    widened = Json::object(
        {{"operation", explained.widened_by}, {"line", line > 0 ? Json(line) : Json()}});
  }
  return Json::object({{"name", run.name},
                       {"inputs", inputs},
                       {"reads", reads},
                       {"read_count", run.read_count},
                       {"outputs", outputs},
                       {"widened_by", widened}});
}

Json values_json(const ExplainedStep& explained) {
  const PixelStep& step = explained.step;
  if (!step.value_before || !step.value_after || !explained.value_bounds) return {};
  const auto list = [](const std::array<double, 4>& values) {
    return std::vector(values.begin(), values.end());
  };
  return Json::object({{"before", list(*step.value_before)},
                       {"after", list(*step.value_after)},
                       {"bounds", json_of(&*explained.value_bounds)}});
}

}  // namespace touchstone
