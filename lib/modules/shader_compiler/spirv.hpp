// What SPIRV-Cross and SPIRV-Tools make of SPIR-V.
#pragma once

#include "compiler/compiler_module.hpp"

namespace touchstone::compiler {

Reflection reflect(std::span<const std::uint32_t> spirv);
std::string to_metal(std::span<const std::uint32_t> spirv);
void validate(std::span<const std::uint32_t> spirv);

}  // namespace touchstone::compiler
