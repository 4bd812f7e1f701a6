// How messages and JSON name the commands of a frame, colors and bounds.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "formats/json/json.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// As in: draw 3 "hull", or: copy 4. The name is quoted as JSON quotes it, so that it stays on its
/// line.
std::string command_label(CommandKind kind, std::size_t number, const std::string& name);

std::string text_of(Rgba8 color);
std::string text_of(const PixelBounds& bounds);

Json json_of(const PixelBounds& bounds);
Json describe_blame(std::span<const Blame> blame);

}  // namespace touchstone
