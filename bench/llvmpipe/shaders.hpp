// GLSL programs that do no more than one state needs.
#pragma once

#include <map>
#include <string>

#include "llvmpipe/gl.hpp"
#include "touchstone/state.hpp"

namespace touchstone::bench {

/// Attributes 0 to 4 are the members of GlVertex; texture units 0 and 1 are the two stages.
class Programs {
 public:
  GLuint for_state(const State& state);

 private:
  std::map<std::string, GLuint> by_source_;
};

}  // namespace touchstone::bench
