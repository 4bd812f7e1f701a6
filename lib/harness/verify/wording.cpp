#include "harness/verify/wording.hpp"

#include <fmt/core.h>

namespace touchstone {

std::string command_label(CommandKind kind, std::size_t number, const std::string& name,
                          const std::optional<EarlierPass>& pass) {
  return fmt::format(
      "{} {}{}{}", name_of(kind), number, name.empty() ? "" : " " + Json(name).text(),
      pass ? " in " + command_label(CommandKind::pass, pass->index, pass->name) : "");
}

std::string on_one_line(const std::string& name) {
  const std::string quoted = Json(name).text();
  return quoted.substr(1, quoted.size() - 2);
}

std::string operation_label(const std::string& operation, std::uint32_t line) {
  return on_one_line(operation) + (line == 0 ? "" : fmt::format(" (line {})", line));
}

std::string text_of(Rgba8 color) {
  return fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a);
}

std::string text_of(const PixelBounds& bounds) {
  const auto& [low, high] = bounds;
  return fmt::format("({}..{}, {}..{}, {}..{}, {}..{})", low.r, high.r, low.g, high.g, low.b,
                     high.b, low.a, high.a);
}

Json json_of(const PixelBounds& bounds) {
  return Json::object({{"low", bounds.low}, {"high", bounds.high}});
}

Json json_of(const std::optional<EarlierPass>& pass) {
  return pass ? Json::object({{"index", pass->index}, {"name", pass->name}}) : Json();
}

Json describe_blame(std::span<const Blame> blame) {
  Json list = Json::array();
  for (const Blame& draw : blame) {
    Json entry = Json::object({{"draw", draw.command},
                               {"name", draw.name},
                               {"pixels", draw.pixels},
                               {"kind", draw.kind}});
    if (draw.pass) entry.add("pass", json_of(draw.pass));
    list.push(entry);
  }
  return list;
}

}  // namespace touchstone
