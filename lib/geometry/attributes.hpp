// Reads a vertex program's inputs from a draw's attributes.
#pragma once

#include <span>

#include "program/interface.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {

/// Throws Error unless it is valid, and has an element numbered `last`.
void check_attribute(const Attribute& attribute, std::uint32_t last);

/// Fills `lanes` with what `port` gets from each of those elements, which have been checked.
void read_attribute(const Attribute& attribute, const program::Port& port,
                    std::span<const std::uint32_t> elements, std::span<program::Word> lanes);

}  // namespace touchstone::geometry
