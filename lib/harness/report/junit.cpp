#include "harness/report/junit.hpp"

#include <fmt/core.h>

#include <optional>
#include <set>

#include "formats/json.hpp"
#include "touchstone/report.hpp"

namespace touchstone {
namespace {

// Fit for both attributes and content. What XML cannot hold at all becomes U+FFFD.
std::string escaped(std::string_view raw) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  const std::string valid = valid_utf8(raw);
  std::string text;
  for (const char letter : valid) {
    if (std::string_view("<>&\"'\t\n\r").find(letter) != std::string_view::npos) {
      text += fmt::format("&#{};", int{letter});
    } else if (static_cast<unsigned char>(letter) < ' ') {
      text += replacement;
    } else {
      text += letter;
    }
    if (text.ends_with("\xEF\xBF\xBE") || text.ends_with("\xEF\xBF\xBF")) {
      text.back() = replacement.back();
    }
  }
  return text;
}

// The attributes that count the cases of one device, or of all.
std::string totals(std::span<const CaseResult> cases, std::optional<std::string_view> device = {}) {
  Tally counts;
  double seconds = 0;
  for (const CaseResult& result : cases) {
    if (device && result.device != device) continue;
    counts.add(result);
    seconds += result.seconds;
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                     counts.passed + counts.failed + counts.skipped, counts.failed - counts.errors,
                     counts.errors, counts.skipped, seconds);
}

std::string outcome(const CaseResult& result) {
  if (result.status == CaseStatus::passed) return "";
  const std::string headline = escaped(result.message.substr(0, result.message.find('\n')));
  if (!result.failed()) return fmt::format(R"(<skipped message="{}"/>)", headline);
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     result.status == CaseStatus::error ? "error" : "failure",
                     name_of(result.status), headline, escaped(result.message));
}

}  // namespace

std::string junit_xml(std::span<const CaseResult> cases) {
  std::set<std::string_view> devices;
  for (const CaseResult& result : cases) devices.insert(result.device);

  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"touchstone\" {}>\n",
      totals(cases));
  for (const std::string_view device : devices) {
    const std::string suite = escaped(device);
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", suite, totals(cases, device));
    for (const CaseResult& result : cases) {
      if (result.device != device) continue;
      xml +=
          fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                      suite, escaped(result.name), result.seconds, outcome(result));
    }
    xml += "  </testsuite>\n";
  }
  xml += "</testsuites>\n";
  return xml;
}

}  // namespace touchstone
