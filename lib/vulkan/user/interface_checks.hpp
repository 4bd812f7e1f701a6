// Whether a user's shader reads and writes only what the device gives it. Each check throws Error
// for the first misfit.
#pragma once

#include <span>

#include "vulkan/user/compiler_module.hpp"

namespace touchstone::vulkan {

void check_effect(const Reflection& effect);

/// Each holds the vertex stage, then the fragment stage.
void check_replacement(std::span<const Reflection> given, std::span<const Reflection> built_in);

/// That the device binds all the resources of a stage that stands in for `built_in`.
void check_resources(const Reflection& given, const Reflection& built_in);

}  // namespace touchstone::vulkan
