// Checks a frame against its look and the GPU, before the GPU is given any of it.
#pragma once

#include "touchstone/enhancements.hpp"
#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

/// The frame's enhancements, or empty ones.
const FrameEnhancements& enhancements_of(const Frame& frame);

/// Whether any of the commands is a draw with a stencil test.
bool tests_stencil(std::span<const Command> commands);

/// Throws Error, naming the place, for a count or index that does not fit, and for a state that
/// the GPU or the look cannot have. `settings` are effective.
void check_frame(const Gpu& gpu, const Frame& frame, const LookSettings& settings);

}  // namespace touchstone::vulkan
