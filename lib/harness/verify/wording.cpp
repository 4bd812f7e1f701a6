#include "harness/verify/wording.hpp"

#include <fmt/core.h>

namespace touchstone {

std::string command_label(CommandKind kind, std::size_t number, const std::string& name) {
  return fmt::format("{} {}{}", name_of(kind), number, name.empty() ? "" : " " + Json(name).text());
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

Json describe_blame(std::span<const Blame> blame) {
  Json list = Json::array();
  for (const Blame& draw : blame) {
    list.push(Json::object({{"draw", draw.command},
                            {"name", draw.name},
                            {"pixels", draw.pixels},
                            {"kind", draw.kind}}));
  }
  return list;
}

}  // namespace touchstone
