// How messages and JSON name the commands of a frame, colors and bounds.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "formats/json/json.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// As in: draw 3 "hull", or: copy 4. The name is quoted as JSON quotes it, so that it stays on its
/// line. With a pass: draw 3 "hull" in pass 2 "scene".
std::string command_label(CommandKind kind, std::size_t number, const std::string& name,
                          const std::optional<EarlierPass>& pass = {});
/// A name from a shader, escaped likewise but not quoted.
std::string on_one_line(const std::string& name);
/// As in: sin (line 12).
std::string operation_label(const std::string& operation, std::uint32_t line);

std::string text_of(Rgba8 color);
std::string text_of(const PixelBounds& bounds);

Json json_of(const PixelBounds& bounds);
Json json_of(const std::optional<EarlierPass>& pass);
Json describe_blame(std::span<const Blame> blame);

}  // namespace touchstone
