// Reads a scene file's "shaders". docs/guides/shaders.md describes the keys.
#pragma once

#include <string>
#include <vector>

#include "formats/scenes/scene_fields.hpp"
#include "touchstone/shaders.hpp"

namespace touchstone {

/// Loads the files, but compiles nothing.
UserShaders read_shaders(const Field& field, SceneReader& reader);

/// A warning for each function of the frame that cannot show, such as one for a misspelled object.
std::vector<std::string> idle_functions(const Frame& frame);

}  // namespace touchstone
