// The commands that set one vertex's attributes.
#include <tuple>

#include "gl/entry/dispatch.hpp"
#include "gl/lists/recording.hpp"
#include "gl/vertices/arrays.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

Attribute generic(GLuint index) {
  require(index < max_vertex_attribs, GL_INVALID_VALUE, "the index is past the attributes");
  return Attribute::position + static_cast<int>(index);
}

Attribute coordinates_of(GLenum texture) {
  require_enum(texture - GL_TEXTURE0 < max_texture_coords, texture);
  return Attribute::texture_coordinates + static_cast<int>(texture - GL_TEXTURE0);
}

// For commands such as glColorP3ui, whose one number holds `packed.size` components.
void set_packed(Context& c, Attribute attribute, GLenum type, bool normalized,
                const Numbers& packed) {
  require_enum(is_packed(type), type);
  const AttributeArray word{static_cast<const std::byte*>(packed.data),
                            sizeof(GLuint),
                            0,
                            {packed.size, type, normalized}};
  set_current_value(c, attribute, word.element(0));
}

void draw_rectangle(Context& c, float x1, float y1, float x2, float y2) {
  glBegin(c, GL_POLYGON);
  for (const Vec4& corner : {Vec4{x1, y1, 0, 1}, {x2, y1, 0, 1}, {x2, y2, 0, 1}, {x1, y2, 0, 1}}) {
    set_current_value(c, Attribute::position, corner);
  }
  glEnd(c);
}

template <typename Number>
void draw_rectangle(Context& c, const Number* a, const Number* b) {
  require(a != nullptr && b != nullptr, GL_INVALID_VALUE, "a corner is null");
  draw_rectangle(c, static_cast<float>(a[0]), static_cast<float>(a[1]), static_cast<float>(b[0]),
                 static_cast<float>(b[1]));
}

// Calls `set` with each enabled array's element, and the position's last.
template <typename Set>
void read_element(Context& c, GLint index, const Set& set) {
  require(index >= 0, GL_INVALID_VALUE, "the index is negative");
  const VertexSource& source = enabled_arrays(c);
  const auto read = [&](Attribute attribute) {
    const AttributeArray& array = *source.find(attribute);
    set(attribute, array.element(array.divisor == 0 ? index : 0), array.element_type());
  };
  for_each_attribute(source.varying & ~bit(Attribute::position), read);
  for_each_attribute(source.varying & bit(Attribute::position), read);
}

template <Attribute attribute, std::size_t count>
Values leading(Context& c) {
  return std::span(current_value(c, attribute)).first(count);
}

Values current_coordinates(Context& c) {
  require(c.active_texture < max_texture_coords, GL_INVALID_OPERATION,
          "the active texture unit has no coordinates");
  return current_value(c, Attribute::texture_coordinates + c.active_texture);
}

template <Attribute attribute, std::size_t count>
Values normalized(Context& c) {
  return as_color(leading<attribute, count>(c));
}

const Chapter attributes_chapter{{
    .values = {{GL_CURRENT_COLOR, normalized<Attribute::color, 4>},
               {GL_CURRENT_SECONDARY_COLOR, normalized<Attribute::secondary_color, 4>},
               {GL_CURRENT_NORMAL, normalized<Attribute::normal, 3>},
               {GL_CURRENT_FOG_COORD, leading<Attribute::fog_coordinate, 1>},
               {GL_CURRENT_INDEX, leading<Attribute::color_index, 1>},
               {GL_EDGE_FLAG, leading<Attribute::edge_flag, 1>},
               {GL_CURRENT_TEXTURE_COORDS, current_coordinates}},
}};

}  // namespace

void glVertex(Context& c, const Numbers& v) { set_current_value(c, Attribute::position, v.vec4()); }

void glNormal(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::normal, v.normalized_vec4());
}

void glColor(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::color, v.normalized_vec4());
}

void glSecondaryColor(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::secondary_color, v.normalized_vec4());
}

void glTexCoord(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::texture_coordinates, v.vec4());
}

void glMultiTexCoord(Context& c, GLenum texture, const Numbers& v) {
  set_current_value(c, coordinates_of(texture), v.vec4());
}

void glFogCoord(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::fog_coordinate, {v.real(), 0, 0, 1});
}

void glIndex(Context& c, const Numbers& v) {
  set_current_value(c, Attribute::color_index, {v.real(), 0, 0, 1});
}

void glEdgeFlag(Context& c, GLboolean flag) {
  set_current_value(c, Attribute::edge_flag, {flag != 0 ? 1.0F : 0.0F, 0, 0, 1});
}

void glEdgeFlagv(Context& c, const GLboolean* flag) {
  require_numbers(flag, 1);
  glEdgeFlag(c, *flag);
}

void glVertexAttrib(Context& c, GLuint index, const Numbers& v) {
  set_current_value(c, generic(index), v.vec4());
}

void glVertexAttrib4N(Context& c, GLuint index, const Numbers& v) {
  set_current_value(c, generic(index), v.normalized_vec4());
}

void glVertexAttribI(Context& c, GLuint index, const Numbers& v) {
  const AttributeArray given{static_cast<const std::byte*>(v.data),
                             sizeof(Vec4),
                             0,
                             {.size = v.size, .type = v.type, .integer = true}};
  set_typed_value(c, generic(index), given.element(0), given.element_type());
}

void glVertexP(Context& c, GLenum type, const Numbers& v) {
  set_packed(c, Attribute::position, type, false, v);
}

void glNormalP(Context& c, GLenum type, const Numbers& v) {
  set_packed(c, Attribute::normal, type, true, v);
}

void glColorP(Context& c, GLenum type, const Numbers& v) {
  set_packed(c, Attribute::color, type, true, v);
}

void glSecondaryColorP(Context& c, GLenum type, const Numbers& v) {
  set_packed(c, Attribute::secondary_color, type, true, v);
}

void glTexCoordP(Context& c, GLenum type, const Numbers& v) {
  set_packed(c, Attribute::texture_coordinates, type, false, v);
}

void glMultiTexCoordP(Context& c, GLenum texture, GLenum type, const Numbers& v) {
  set_packed(c, coordinates_of(texture), type, false, v);
}

void glVertexAttribP(Context& c, GLuint index, GLenum type, GLboolean normalized,
                     const Numbers& v) {
  set_packed(c, generic(index), type, normalized != 0, v);
}

void glRect(Context& c, const Numbers& v) {
  draw_rectangle(c, v.real(0), v.real(1), v.real(2), v.real(3));
}

void glRectsv(Context& c, const GLshort* a, const GLshort* b) { draw_rectangle(c, a, b); }

void glRectiv(Context& c, const GLint* a, const GLint* b) { draw_rectangle(c, a, b); }

void glRectfv(Context& c, const GLfloat* a, const GLfloat* b) { draw_rectangle(c, a, b); }

void glRectdv(Context& c, const GLdouble* a, const GLdouble* b) { draw_rectangle(c, a, b); }

void glArrayElement(Context& c, GLint index) {
  read_element(c, index, [&](Attribute attribute, const Vec4& value, GLenum type) {
    set_typed_value(c, attribute, value, type);
  });
}

Replay record_glArrayElement(Context& c, GLint index) {
  return or_its_error([&]() -> Replay {
    std::vector<std::tuple<Attribute, Vec4, GLenum>> kept;
    read_element(c, index, [&](auto... element) { kept.emplace_back(element...); });
    return [kept](Context& later) {
      for (const auto& [attribute, value, type] : kept)
        set_typed_value(later, attribute, value, type);
    };
  });
}

}  // namespace touchstone::gl
