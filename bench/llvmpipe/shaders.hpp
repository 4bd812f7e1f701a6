// Links GLSL. That of the fixed stages does no more than one state needs.
#pragma once

#include <map>
#include <string>

#include "llvmpipe/gl.hpp"
#include "touchstone/state.hpp"

namespace touchstone::bench {

class Programs {
 public:
  /// Attributes 0 to 4 are the members of GlVertex; texture units 0 and 1 are the two stages.
  GLuint for_state(const State& state);
  /// An empty `fragment` stands for none.
  GLuint for_glsl(const std::string& vertex, const std::string& fragment);

 private:
  std::map<std::string, GLuint> by_source_;
};

}  // namespace touchstone::bench
