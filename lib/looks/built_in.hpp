// The built-in shaders, as the build compiled them from glsl/.
#pragma once

#include "looks/shader.hpp"

namespace touchstone::looks {

struct StagePair {
  ShaderRef vertex{};
  ShaderRef fragment{};
  bool is_users = false;
};

struct BuiltIns {
  StagePair scene;  ///< Without a vertex stage, since its draws are in screen space already.
  StagePair screen;
  StagePair shadow;
  StagePair depth_copy;
  ShaderRef cutout;  ///< The vertex stage of `shadow`, for a caster that has one.
};

BuiltIns load_built_ins();

}  // namespace touchstone::looks
