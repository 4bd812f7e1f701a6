// A program's fragment stage, as the GPU is given it: the program's own SPIR-V, called by an entry
// point that works out its inputs, tests its alpha and hands on its outputs.
#pragma once

#include <cstdint>
#include <vector>

#include "vulkan/driver/gpu.hpp"
#include "vulkan/programs/varyings.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

/// Whether it has a loop that is not known to end. Such a program's last binding is a storage
/// buffer of one word, which a fragment sets when it gives up on a loop.
bool may_not_end(const Program& program);

/// Throws Error if the GPU lacks what the module asks for.
std::vector<std::uint32_t> fragment_shader(const Gpu& gpu, const Program& program,
                                           const VaryingLayout& layout, Features features);

}  // namespace touchstone::vulkan
