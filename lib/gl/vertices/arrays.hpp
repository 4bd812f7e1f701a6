// Vertex arrays, and the objects that hold them.
#pragma once

#include <optional>

#include "gl/vertices/attribute_array.hpp"
#include "gl/vertices/buffers.hpp"

namespace touchstone::gl {

/// What a command such as glColorPointer sets.
struct ArrayBinding {
  bool enabled = false;
  AttributeFormat format{};
  GLsizei stride = 0;  ///< As it was given.
  const void* pointer = nullptr;
  BufferRef buffer{};
  GLuint divisor = 0;
};

struct VertexArrayObject : Object {
  /// Each attribute before the materials has an array. glVertexPointer's follows them, since it is
  /// apart from generic attribute 0's, which takes precedence.
  static constexpr int vertex_slot = static_cast<int>(Attribute::material_ambient);

  VertexArrayObject();
  /// Lets go of a buffer that is deleted.
  void detach(const BufferObject& buffer);

  std::array<ArrayBinding, vertex_slot + 1> arrays;
  BufferRef elements;
};

VertexArrayObject& bound_vertex_array(Context& c);

/// Each raises an error for a bad argument. `name` is such as GL_COLOR_ARRAY.
ArrayBinding& legacy_array(Context& c, GLenum name);
ArrayBinding& generic_array(Context& c, GLuint index);
/// Raises GL_INVALID_OPERATION in the core profile, unless an object is bound.
void require_object_in_core(Context& c);

/// Whether it can point to the program's memory. An offset given while no buffer is bound cannot.
bool is_address(const void* pointer);

/// The enabled arrays, until the next call. Raises GL_INVALID_OPERATION if a buffer of theirs is
/// mapped, or if the core profile has no object bound.
const VertexSource& enabled_arrays(Context& c);

/// The index that restarts a primitive, for indices of `index_bytes` each.
std::optional<std::uint32_t> restart_index(Context& c, std::size_t index_bytes);

/// The unit that glClientActiveTexture chose.
int client_texture_unit(Context& c);

/// The name of a bound object.
template <typename Kind>
GLuint name_or_zero(const std::shared_ptr<Kind>& object) {
  return object ? object->name : 0;
}

}  // namespace touchstone::gl
