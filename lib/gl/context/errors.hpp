// OpenGL's errors. Each function throws, and the dispatcher ends the call.
#pragma once

#include <string>
#include <string_view>

#include "gl/context/types.hpp"

namespace touchstone::gl {

struct CallError {
  GLenum code;
  std::string reason;  ///< For KHR_debug, which puts the command's name before it.
};

[[noreturn]] void fail(GLenum code, std::string_view reason);
/// GL_INVALID_ENUM, naming `found`.
[[noreturn]] void bad_enum(GLenum found);
/// For a valid call that the driver cannot carry out. It raises GL_INVALID_OPERATION, is named once
/// on standard error, and fails a golden test.
[[noreturn]] void unsupported(std::string_view what);

inline void require(bool holds, GLenum code, const char* reason) {
  if (!holds) fail(code, reason);
}

inline void require_enum(bool holds, GLenum found) {
  if (!holds) bad_enum(found);
}

template <typename... Choices>
constexpr bool is_one_of(GLenum found, Choices... choices) {
  return ((found == static_cast<GLenum>(choices)) || ...);
}

/// Such as "GL_FOG", or the number in hexadecimal.
std::string enum_name(GLenum value);

}  // namespace touchstone::gl
