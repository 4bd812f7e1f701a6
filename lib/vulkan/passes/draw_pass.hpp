// Records one Vulkan render pass of draws and clears; or one for each sample, where those are
// layers.
#pragma once

#include <span>

#include "vulkan/passes/joined_draws.hpp"
#include "vulkan/triangles/geometry.hpp"

namespace touchstone::vulkan {

/// `opening` is cleared first. Returns the number of draw calls.
std::size_t record_draws(Recorder& recorder, Attachments target, ClearValues opening,
                         const Geometry& geometry, std::span<const PassOperation> operations);

}  // namespace touchstone::vulkan
