#include "harness/report/page.hpp"

#include <fmt/core.h>

namespace touchstone {
namespace {

constexpr std::string_view page_html =
#include "report/page.html.inc"
    ;
constexpr std::string_view page_css =
#include "report/page.css.inc"
    ;
constexpr std::string_view page_js =
#include "report/page.js.inc"
    ;

// JSON has "<" only in strings, and without it nothing can end a script element.
std::string inert(std::string_view json) {
  std::string text;
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    text.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  return text.append(json);
}

std::string open_data(std::string_view id) {
  return fmt::format(R"(<script type="application/json" id="{}">)", id);
}

}  // namespace

PageEntry::PageEntry(const Record& record) {
  Json object = describe_record(record);
  if (record.approvable()) object.add("approve", approve_command(record.golden_case));
  facts = inert(object.text());
  if (record.pictures.empty()) return;
  Json planes = Json::object();
  for (const auto& [role, picture] : record.pictures) planes.add(role, picture);
  pictures = inert(planes.text());
}

std::string report_page(std::vector<PageEntry> entries, const Leftovers& leftovers) {
  std::string page = fmt::format("{}<style>\n{}</style>\n", page_html, page_css);
  const Json paths = Json::object({{"golden", leftovers.goldens}, {"shot", leftovers.shots}});
  page.append(open_data("leftovers")).append(inert(paths.text())).append("</script>\n");
  constexpr std::size_t tags = 100;
  std::size_t size = page.size() + page_js.size() + tags;
  for (const PageEntry& entry : entries) size += entry.facts.size() + entry.pictures.size() + tags;
  page.reserve(size);

  page += open_data("cases") + '[';
  for (const PageEntry& entry : entries) {
    page.append(page.back() == '[' ? "\n" : ",\n").append(entry.facts);
  }
  page += "]</script>\n";
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::string pictures = std::move(entries[i].pictures);  // Freed as the page grows.
    if (pictures.empty()) continue;
    page.append(open_data(fmt::format("pictures-{}", i))).append(pictures).append("</script>\n");
  }
  page.append("<script>\n\"use strict\";\n").append(page_js).append("</script>\n");
  return page;
}

}  // namespace touchstone
