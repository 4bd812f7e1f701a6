// Objects whose names stand for an attachment, or for a point that is never drawn.
#pragma once

#include <optional>
#include <string_view>

#include "touchstone/model.hpp"

namespace touchstone {

struct Marker {
  std::optional<AttachmentKind> kind{};  ///< None for one that only marks a point.
  int id = 0;
};

/// None if `name` is not a marker's. Throws Error for a malformed id.
std::optional<Marker> parse_marker(std::string_view name);

}  // namespace touchstone
