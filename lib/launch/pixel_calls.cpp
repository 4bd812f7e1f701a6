// Looks up in a trace the calls that a pixel's history names.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "launch/process.hpp"
#include "launch/state_calls.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

// Without its text. The driver names a command as in "world / sky / call 1207: glDrawElements".
std::optional<TraceCall> call_named(std::string_view name) {
  constexpr std::string_view word = "call ";
  constexpr std::string_view separator = " / ";
  const std::size_t start = name.rfind(word);
  TraceCall call;
  if (start == std::string_view::npos ||
      std::from_chars(name.data() + start + word.size(), name.data() + name.size(), call.number)
              .ec != std::errc()) {
    return {};
  }
  const std::string_view before = name.substr(0, start);
  if (before.ends_with(separator)) call.groups = before.substr(0, start - separator.size());
  return call;
}

// None for a line that is not a call.
std::optional<TraceCall> read_call(std::string_view line) {
  constexpr std::size_t longest = 240;
  TraceCall call;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), call.number);
  if (error != std::errc() || !line.substr(end - line.data()).starts_with(' ')) return {};
  line.remove_prefix(end + 1 - line.data());
  call.text = line.size() <= longest ? line : std::string(line.substr(0, longest)) + "...";
  return call;
}

// The name of the last command that wrote a color, in the scene if that was passed on.
std::string last_writer(const Explanation& explanation) {
  const Explanation& scene = explanation.earlier.empty() ? explanation : explanation.earlier.back();
  std::string name;
  for (const ExplainedStep& each : scene.steps) {
    const Outcome outcome = each.step.outcome;
    const bool wrote =
        outcome == Outcome::written || outcome == Outcome::cleared || outcome == Outcome::copied;
    if (wrote && call_named(each.name)) name = each.name;
  }
  return name;
}

}  // namespace

PixelCalls find_calls(const std::filesystem::path& trace, const Explanation& explanation,
                      const std::string& subject_name) {
  std::map<std::uint64_t, TraceCall> wanted;
  const auto want = [&](const std::optional<TraceCall>& call) {
    if (call) wanted.emplace(call->number, *call);
  };
  for (const ExplainedStep& step : explanation.steps) want(call_named(step.name));
  for (const Explanation& earlier : explanation.earlier) {
    for (const ExplainedStep& step : earlier.steps) want(call_named(step.name));
  }
  const std::optional<TraceCall> subject =
      call_named(subject_name.empty() ? last_writer(explanation) : subject_name);
  want(subject);
  if (wanted.empty()) return {};

  const launch::ScratchFolder scratch;
  const launch::Process dump{
      .command = {"apitrace", "dump", "--color=never", "--arg-names=no", "--multiline=no",
                  fmt::format("--calls=0-{}", wanted.rbegin()->first), absolute(trace).string()},
      .log = scratch.path() / "calls",
      .package = "apitrace"};
  if (const int status = dump.run(); status != 0) {
    throw Error(fmt::format("{}: `apitrace dump` ended with status {}", trace.string(), status));
  }
  PixelCalls calls;
  launch::StateCalls state;
  std::ifstream lines(dump.log);
  for (std::string line; std::getline(lines, line);) {
    std::optional<TraceCall> call = read_call(line);
    if (!call) continue;
    if (const auto found = wanted.find(call->number); found != wanted.end()) {
      calls.drawing.push_back({call->number, call->text, found->second.groups});
    }
    if (subject && call->number == subject->number) {
      calls.subject = call->number;
      calls.state = state.in_force(call->text);
    }
    state.add(*call);
  }
  return calls;
}

}  // namespace touchstone
