// How far a GPU's decoder may stray from ours in each block of a compressed texture.
#pragma once

#include <vector>

#include "touchstone/profile.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::bounds {

/// For each level, the error of each channel in each block of 4x4 texels. Empty if every decoder
/// gives the same texels.
std::vector<Image> block_errors(const Texture& texture, const Profile& profile);

}  // namespace touchstone::bounds
