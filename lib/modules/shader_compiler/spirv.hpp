// What SPIRV-Cross makes of SPIR-V.
#pragma once

#include "vulkan/user/compiler_module.hpp"

namespace touchstone::vulkan {

Reflection reflect(std::span<const std::uint32_t> spirv);
std::string to_metal(std::span<const std::uint32_t> spirv);

}  // namespace touchstone::vulkan
