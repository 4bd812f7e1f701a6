// The commands that say where an array is, and in what format.
#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/vertices/arrays.hpp"

namespace touchstone::gl {
namespace {

// What a pointer command accepts. All but the integer ones also take floats and doubles.
struct Accepted {
  GLint min_size;
  GLint max_size;
  std::initializer_list<GLenum> integer_types;
  bool bgra = false;
};

constexpr std::initializer_list<GLenum> all_integers{
    GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT};

void check_format(const Context& c, const AttributeFormat& format, const Accepted& accepted) {
  const GLenum type = format.type;
  const bool is_real =
      is_one_of(type, GL_FLOAT, GL_DOUBLE, GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FIXED) ||
      (is_packed(type) && accepted.max_size >= 3);
  const bool is_integer = std::ranges::count(accepted.integer_types, type) != 0;
  require_enum(c.has_enum(type) && (is_integer || (is_real && !format.integer)), type);
  if (format.size == GL_BGRA && accepted.bgra && !c.is_es()) {
    require((type == GL_UNSIGNED_BYTE || is_packed(type)) && format.normalized,
            GL_INVALID_OPERATION, "GL_BGRA needs normalized unsigned bytes or a packed type");
    return;
  }
  require(format.size >= accepted.min_size && format.size <= accepted.max_size, GL_INVALID_VALUE,
          "the size is out of range");
  require(!is_packed(type) || format.size == accepted.max_size, GL_INVALID_OPERATION,
          "the size does not fit a packed type");
}

void point_array(Context& c, ArrayBinding& array, const AttributeFormat& format,
                 const Accepted& accepted, GLsizei stride, const void* pointer) {
  require_object_in_core(c);
  require(stride >= 0, GL_INVALID_VALUE, "the stride is negative");
  const BufferRef& buffer = buffer_binding(c, GL_ARRAY_BUFFER);
  require(buffer || pointer == nullptr || bound_vertex_array(c).name == 0 || c.is_legacy(),
          GL_INVALID_OPERATION, "a vertex array object takes only buffers");
  check_format(c, format, accepted);
  array = {array.enabled, format, stride, pointer, buffer, array.divisor};
}

}  // namespace

void glVertexPointer(Context& c, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_VERTEX_ARRAY), {size, type}, {2, 4, {GL_SHORT, GL_INT}}, stride,
              pointer);
}

void glNormalPointer(Context& c, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_NORMAL_ARRAY), {3, type, true},
              {3, 3, {GL_BYTE, GL_SHORT, GL_INT}}, stride, pointer);
}

void glColorPointer(Context& c, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_COLOR_ARRAY), {size, type, true}, {3, 4, all_integers, true},
              stride, pointer);
}

void glSecondaryColorPointer(Context& c, GLint size, GLenum type, GLsizei stride,
                             const void* pointer) {
  point_array(c, legacy_array(c, GL_SECONDARY_COLOR_ARRAY), {size, type, true},
              {3, 4, all_integers, true}, stride, pointer);
}

void glFogCoordPointer(Context& c, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_FOG_COORD_ARRAY), {1, type}, {1, 1, {}}, stride, pointer);
}

void glIndexPointer(Context& c, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_INDEX_ARRAY), {1, type},
              {1, 1, {GL_UNSIGNED_BYTE, GL_SHORT, GL_INT}}, stride, pointer);
}

void glEdgeFlagPointer(Context& c, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_EDGE_FLAG_ARRAY), {1, GL_UNSIGNED_BYTE},
              {1, 1, {GL_UNSIGNED_BYTE}}, stride, pointer);
}

void glTexCoordPointer(Context& c, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  point_array(c, legacy_array(c, GL_TEXTURE_COORD_ARRAY), {size, type}, {1, 4, {GL_SHORT, GL_INT}},
              stride, pointer);
}

void glVertexAttribPointer(Context& c, GLuint index, GLint size, GLenum type, GLboolean normalized,
                           GLsizei stride, const void* pointer) {
  point_array(c, generic_array(c, index), {size, type, normalized != 0}, {1, 4, all_integers, true},
              stride, pointer);
}

void glVertexAttribIPointer(Context& c, GLuint index, GLint size, GLenum type, GLsizei stride,
                            const void* pointer) {
  point_array(c, generic_array(c, index), {size, type, false, true}, {1, 4, all_integers}, stride,
              pointer);
}

void glVertexPointerEXT(Context& c, GLint size, GLenum type, GLsizei stride, GLsizei /*count*/,
                        const void* pointer) {
  glVertexPointer(c, size, type, stride, pointer);
}

void glNormalPointerEXT(Context& c, GLenum type, GLsizei stride, GLsizei /*count*/,
                        const void* pointer) {
  glNormalPointer(c, type, stride, pointer);
}

void glColorPointerEXT(Context& c, GLint size, GLenum type, GLsizei stride, GLsizei /*count*/,
                       const void* pointer) {
  glColorPointer(c, size, type, stride, pointer);
}

void glIndexPointerEXT(Context& c, GLenum type, GLsizei stride, GLsizei /*count*/,
                       const void* pointer) {
  glIndexPointer(c, type, stride, pointer);
}

void glTexCoordPointerEXT(Context& c, GLint size, GLenum type, GLsizei stride, GLsizei /*count*/,
                          const void* pointer) {
  glTexCoordPointer(c, size, type, stride, pointer);
}

void glEdgeFlagPointerEXT(Context& c, GLsizei stride, GLsizei /*count*/, const GLboolean* pointer) {
  glEdgeFlagPointer(c, stride, pointer);
}

void glInterleavedArrays(Context& c, GLenum format, GLsizei stride, const void* pointer) {
  // The components of each array, in the order of the formats from GL_V2F on. A color of 1 is four
  // bytes.
  struct Layout {
    GLint texture, color, normal, vertex;
  };
  constexpr std::array<Layout, 14> layouts{{{0, 0, 0, 2},
                                            {0, 0, 0, 3},
                                            {0, 1, 0, 2},
                                            {0, 1, 0, 3},
                                            {0, 3, 0, 3},
                                            {0, 0, 3, 3},
                                            {0, 4, 3, 3},
                                            {2, 0, 0, 3},
                                            {4, 0, 0, 4},
                                            {2, 1, 0, 3},
                                            {2, 3, 0, 3},
                                            {2, 0, 3, 3},
                                            {2, 4, 3, 3},
                                            {4, 4, 3, 4}}};
  require(stride >= 0, GL_INVALID_VALUE, "the stride is negative");
  require_enum(format - GL_V2F < layouts.size(), format);
  const Layout& layout = layouts[format - GL_V2F];
  if (stride == 0) stride = 4 * (layout.texture + layout.color + layout.normal + layout.vertex);
  auto next = reinterpret_cast<std::uintptr_t>(pointer);
  const auto add = [&](GLenum name, const AttributeFormat& part) {
    ArrayBinding& array = legacy_array(c, name);
    array.enabled = part.size != 0;
    if (!array.enabled) return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be an offset in a buffer.
    array = {true, part, stride, reinterpret_cast<void*>(next), buffer_binding(c, GL_ARRAY_BUFFER)};
    next += part.bytes();
  };
  add(GL_TEXTURE_COORD_ARRAY, {layout.texture});
  add(GL_COLOR_ARRAY, layout.color == 1 ? AttributeFormat{4, GL_UNSIGNED_BYTE, true}
                                        : AttributeFormat{layout.color});
  add(GL_NORMAL_ARRAY, {layout.normal});
  add(GL_VERTEX_ARRAY, {layout.vertex});
  for (const GLenum other :
       {GL_EDGE_FLAG_ARRAY, GL_INDEX_ARRAY, GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY}) {
    add(other, {0});
  }
}

}  // namespace touchstone::gl
