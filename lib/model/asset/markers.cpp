#include "model/asset/markers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "core/letter_case.hpp"

namespace touchstone {
namespace {

struct NamedMarker {
  std::string_view name;
  Marker marker;
};

constexpr std::array<NamedMarker, 9> markers{{{"engine_glow", {AttachmentKind::glow, 0}},
                                              {"light", {AttachmentKind::light, 0}},
                                              {"gun_muzzle", {AttachmentKind::muzzle, 1}},
                                              {"missile", {}},
                                              {"eject_point", {}},
                                              {"launch_point", {}},
                                              {"dock_point", {}},
                                              {"jump_trail", {}},
                                              {"jump_light", {}}}};

}  // namespace

std::optional<Marker> parse_marker(std::string_view name) {
  name = name.substr(0, name.find('.'));
  const std::size_t colon = name.find(':');
  const auto* const known = std::ranges::find_if(markers, [&](const NamedMarker& named) {
    return same_in_any_case(name.substr(0, colon), named.name);
  });
  if (known == markers.end()) return std::nullopt;

  Marker marker = known->marker;
  if (!marker.kind || colon == std::string_view::npos) return marker;
  const std::string_view id = name.substr(colon + 1);
  const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), marker.id);
  if (error != std::errc{} || end != id.data() + id.size() || marker.id < 0) {
    throw Error(fmt::format("expected a whole number as the marker's id, found \"{}\"", id));
  }
  return marker;
}

}  // namespace touchstone
