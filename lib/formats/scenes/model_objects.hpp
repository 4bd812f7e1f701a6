// What models add to scene files: the "model" and "cockpit" objects, and the backdrop.
#pragma once

#include "formats/scenes/scene_fields.hpp"

namespace touchstone {

Submit read_model_object(const Field& object, Layer layer, SceneReader& reader);
/// A cockpit is drawn on the overlay layer, wherever it is listed.
Submit read_cockpit_object(const Field& object, Layer layer, SceneReader& reader);

/// Reads the "backdrop" of `root`, and adds it to the script after all objects. `wanted` asks for
/// the default backdrop where the file has none.
void add_backdrop(const Field& root, bool wanted, SceneReader& reader);

}  // namespace touchstone
