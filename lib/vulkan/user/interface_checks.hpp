// Whether a user's shader reads and writes only what the device gives it. Each check throws Error
// for the first misfit.
#pragma once

#include <span>

#include "compiler/compiler_module.hpp"

namespace touchstone::vulkan {

void check_effect(const compiler::Reflection& effect);

/// Each holds the vertex stage, then the fragment stage.
void check_replacement(std::span<const compiler::Reflection> given,
                       std::span<const compiler::Reflection> built_in);

/// That the device binds all the resources of a stage that stands in for `built_in`.
void check_resources(const compiler::Reflection& given, const compiler::Reflection& built_in);

}  // namespace touchstone::vulkan
