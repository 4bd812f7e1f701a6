// The limits that a program's stage must keep to.
#pragma once

#include "glsl/spirv/writer.hpp"

namespace touchstone::gl {

/// Throws Error if the stage passes a limit. That is also reported as unsupported, since the
/// program may link on another driver, and few programs stop when a link fails.
glsl::Resources resources_within_limits(const glsl::LinkedStage& stage);

}  // namespace touchstone::gl
