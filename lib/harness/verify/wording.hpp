// How messages and JSON name the draws of a frame.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "formats/json/json.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// As in: draw 3 "hull". The name is quoted as JSON quotes it, so that it stays on its line.
std::string draw_label(std::size_t command, const std::string& name);

Json describe_blame(std::span<const Blame> blame);

}  // namespace touchstone
