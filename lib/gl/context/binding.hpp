// Binding an object by its name.
#pragma once

#include "gl/context/context.hpp"
#include "gl/context/objects.hpp"

namespace touchstone::gl {

/// The shared object that binding `name` gives, which is made from `arguments` if need be. The core
/// profile takes only names that were generated. `name` is not 0.
template <typename Kind, typename... Arguments>
std::shared_ptr<Kind> object_to_bind(Context& c, GLuint name, Arguments&&... arguments) {
  Names<Kind>& names = c.shared<Names<Kind>>();
  require(c.api != Api::core || names.is_reserved(name), GL_INVALID_OPERATION,
          "the name has not been generated");
  return names.obtain(name, std::forward<Arguments>(arguments)...);
}

}  // namespace touchstone::gl
