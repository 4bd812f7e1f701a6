// Reads a glTF file's animations.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "formats/gltf/gltf_accessor.hpp"
#include "model/asset/clips.hpp"

namespace touchstone::gltf {

/// `nodes` are ours, by the file's indices. A damaged animation gives a clip with a fault, and one
/// that changes anything but nodes adds a warning.
std::vector<Clip> read_clips(File& file, Accessors& accessors, std::span<const std::size_t> nodes,
                             ModelBudget& budget, std::vector<std::string>& warnings);

}  // namespace touchstone::gltf
