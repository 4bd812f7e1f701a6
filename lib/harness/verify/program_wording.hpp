// What a step of an explanation has of programs, and of formats other than RGBA8.
#pragma once

#include <span>
#include <string>

#include "formats/json/json.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {

/// In brackets, unless there is just one.
std::string text_of(std::span<const double> values);
std::string text_of(const OutputBounds& bounds);

/// Its inputs, reads and outputs. Empty if the step ran no program.
std::string program_lines(const ExplainedStep& explained);
/// Each is null if the step has no such thing.
Json program_json(const ExplainedStep& explained);
Json values_json(const ExplainedStep& explained);

}  // namespace touchstone
