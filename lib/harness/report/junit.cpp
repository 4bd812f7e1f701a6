#include "harness/report/junit.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <vector>

#include "formats/json/json.hpp"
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

using Group = std::vector<const CaseResult*>;

// The attributes that count the cases.
std::string totals(const Group& cases) {
  Tally counts;
  double seconds = 0;
  for (const CaseResult* result : cases) {
    counts.add(*result);
    seconds += result->seconds;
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

std::string properties(const Group& cases) {
  std::set<std::string_view> gpus;
  for (const CaseResult* result : cases) {
    if (!result->gpu.empty()) gpus.insert(result->gpu);
  }
  std::string xml;
  for (const std::string_view gpu : gpus) {
    xml += fmt::format(R"(<property name="gpu" value="{}"/>)", escaped(gpu));
  }
  return xml.empty() ? "" : "    <properties>" + xml + "</properties>\n";
}

}  // namespace

std::string junit_xml(std::span<const CaseResult> cases) {
  Group all;
  std::map<std::string, Group> groups;
  std::set<std::string_view> suites;
  for (const CaseResult& result : cases) {
    all.push_back(&result);
    groups[result.suite + '.' + result.device].push_back(&result);
    suites.insert(result.suite);
  }

  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"touchstone\" {}>\n",
      totals(all));
  for (const auto& [title, group] : groups) {
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n{}", escaped(title), totals(group),
                       properties(group));
    for (const CaseResult* result : group) {
      // Some CI systems show a case by its name alone.
      const std::string name =
          suites.size() > 1 ? result->suite + '/' + result->name : result->name;
      xml +=
          fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                      escaped(title), escaped(name), result->seconds, outcome(*result));
    }
    xml += "  </testsuite>\n";
  }
  xml += "</testsuites>\n";
  return xml;
}

}  // namespace touchstone
