#include "harness/verify/call_wording.hpp"

#include <fmt/core.h>

#include "harness/verify/wording.hpp"

namespace touchstone {
namespace {

std::string lines_of(const std::vector<TraceCall>& calls) {
  std::string text;
  for (const TraceCall& call : calls) {
    text += fmt::format("  {} {}{}\n", call.number, call.text,
                        call.groups.empty() ? "" : ", in " + on_one_line(call.groups));
  }
  return text;
}

Json list_of(const std::vector<TraceCall>& calls) {
  Json list = Json::array();
  for (const TraceCall& call : calls) {
    list.push(Json::object({{"call", call.number}, {"text", call.text}, {"groups", call.groups}}));
  }
  return list;
}

}  // namespace

std::string call_lines(const PixelCalls& calls) {
  if (calls.drawing.empty()) return "";
  const std::string text = "calls behind the pixel:\n" + lines_of(calls.drawing);
  if (!calls.subject || calls.state.empty()) return text;
  return text + fmt::format("state for call {}:\n{}", *calls.subject, lines_of(calls.state));
}

Json json_of(const PixelCalls& calls) {
  if (calls.drawing.empty()) return {};
  return Json::object({{"drawing", list_of(calls.drawing)},
                       {"subject", calls.subject},
                       {"state", list_of(calls.state)}});
}

}  // namespace touchstone
