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

void add_data(std::string& page, std::string_view id, std::string_view json) {
  page += fmt::format(R"(<script type="application/json" id="{}">)", id);
  page.append(json).append("</script>\n");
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

std::string report_page(std::span<const PageEntry> entries) {
  Json cases = Json::array();
  std::size_t picture_bytes = 0;
  for (const PageEntry& entry : entries) {
    cases.push(Json::raw(entry.facts));
    picture_bytes += entry.pictures.size() + (entry.pictures.empty() ? 0 : 100);
  }
  std::string page = fmt::format("{}<style>\n{}</style>\n", page_html, page_css);
  page.reserve(page.size() + cases.text().size() + picture_bytes + page_js.size() + 200);
  add_data(page, "cases", cases.text());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].pictures.empty()) {
      add_data(page, fmt::format("pictures-{}", i), entries[i].pictures);
    }
  }
  page.append("<script>\n").append(page_js).append("</script>\n");
  return page;
}

}  // namespace touchstone
