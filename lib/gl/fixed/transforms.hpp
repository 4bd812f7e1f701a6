// The matrix stacks, the treatment of normals, and the user's clip planes.
#pragma once

#include "gl/fixed/matrix.hpp"
#include "glsl/language.hpp"

namespace touchstone::gl {

inline constexpr int program_matrices = 8;  ///< Those that only assembly programs read.

/// What GL_TRANSFORM_BIT saves.
struct TransformState {
  GLenum mode = GL_MODELVIEW;
  bool normalize = false;
  bool rescale_normal = false;
  std::array<bool, glsl::capacity::clip_planes> clips{};
  std::array<Vec4, glsl::capacity::clip_planes> clip_planes{};  ///< In eye coordinates.
};

const Matrix& modelview_matrix(Context& c);
const Matrix& projection_matrix(Context& c);
const Matrix& texture_matrix(Context& c, int unit);
const Matrix& program_matrix(Context& c, int index);

/// For Draw::tie_group: whether the projection and the modelview matrix each began as one that was
/// loaded. A program may load what it has read back, and its trace then holds the last bits of
/// another driver.
std::uint32_t loaded_matrices(Context& c);

/// The active texture unit. Raises GL_INVALID_OPERATION if it has no fixed function.
int fixed_function_unit(const Context& c);

}  // namespace touchstone::gl
