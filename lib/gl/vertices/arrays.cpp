#include "gl/vertices/arrays.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "gl/context/chapter.hpp"
#include "gl/context/debug.hpp"
#include "gl/draw/feedback.hpp"

namespace touchstone::gl {
namespace {

constexpr int vertex_slot = VertexArrayObject::vertex_slot;

constexpr int slot_of(Attribute attribute) { return static_cast<int>(attribute); }

struct ArrayState {
  std::shared_ptr<VertexArrayObject> unnamed = std::make_shared<VertexArrayObject>();
  std::shared_ptr<VertexArrayObject> bound = unnamed;
  int client_texture = 0;
  bool restart = false;
  bool fixed_restart = false;
  GLuint restart_index = 0;
  std::array<GLint, 2> locked{};  // The first vertex and the count, for glLockArraysEXT.
};

struct EnabledArrays {
  VertexSource source;
};

// One of the arrays of fixed function, and the enums that ask about it.
struct LegacyArray {
  GLenum name;
  int slot;
  GLenum pointer;
};

constexpr std::array<LegacyArray, 8> legacy_arrays{{
    {GL_VERTEX_ARRAY, vertex_slot, GL_VERTEX_ARRAY_POINTER},
    {GL_NORMAL_ARRAY, slot_of(Attribute::normal), GL_NORMAL_ARRAY_POINTER},
    {GL_COLOR_ARRAY, slot_of(Attribute::color), GL_COLOR_ARRAY_POINTER},
    {GL_SECONDARY_COLOR_ARRAY, slot_of(Attribute::secondary_color),
     GL_SECONDARY_COLOR_ARRAY_POINTER},
    {GL_FOG_COORD_ARRAY, slot_of(Attribute::fog_coordinate), GL_FOG_COORD_ARRAY_POINTER},
    {GL_INDEX_ARRAY, slot_of(Attribute::color_index), GL_INDEX_ARRAY_POINTER},
    {GL_EDGE_FLAG_ARRAY, slot_of(Attribute::edge_flag), GL_EDGE_FLAG_ARRAY_POINTER},
    {GL_TEXTURE_COORD_ARRAY, slot_of(Attribute::texture_coordinates),
     GL_TEXTURE_COORD_ARRAY_POINTER},
}};

AttributeArray readable(const ArrayBinding& binding) {
  AttributeArray array{.stride = binding.stride != 0 ? binding.stride : binding.format.bytes(),
                       .format = binding.format,
                       .divisor = binding.divisor};
  if (binding.buffer) {
    require(!binding.buffer->is_locked(), GL_INVALID_OPERATION, "an array's buffer is mapped");
    const std::span<std::byte> rest =
        BufferRange{binding.buffer, reinterpret_cast<GLintptr>(binding.pointer)}.bytes();
    array.data = rest.data();
    array.bytes = rest.size();
  } else if (is_address(binding.pointer)) {
    array.data = static_cast<const std::byte*>(binding.pointer);
    array.bytes = std::numeric_limits<std::ptrdiff_t>::max();  // Only the program knows.
  }
  return array;
}

Values array_parameter(const ArrayBinding& array, GLenum pname) {
  switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED:
      return array.enabled;
    case GL_VERTEX_ATTRIB_ARRAY_SIZE:
      return array.format.size;
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE:
      return array.stride;
    case GL_VERTEX_ATTRIB_ARRAY_TYPE:
      return array.format.type;
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED:
      return array.format.normalized;
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER:
      return array.format.integer;
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR:
      return array.divisor;
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING:
      return name_or_zero(array.buffer);
    default:
      bad_enum(pname);
  }
}

template <GLenum array, GLenum pname>
Values legacy_parameter(Context& c) {
  return array_parameter(legacy_array(c, array), pname);
}

template <GLenum array>
Chapter legacy_chapter(GLenum size, GLenum type, GLenum stride, GLenum buffer) {
  return Chapter{{
      .flags = {{.name = array,
                 .flag = [](Context& c, int) -> bool& { return legacy_array(c, array).enabled; },
                 .in_enable_group = false}},
      .values = {{size, legacy_parameter<array, GL_VERTEX_ATTRIB_ARRAY_SIZE>},
                 {type, legacy_parameter<array, GL_VERTEX_ATTRIB_ARRAY_TYPE>},
                 {stride, legacy_parameter<array, GL_VERTEX_ATTRIB_ARRAY_STRIDE>},
                 {buffer, legacy_parameter<array, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING>}},
  }};
}

constexpr GLenum no_enum = ~0U;

[[maybe_unused]] const std::array legacy_chapters{
    legacy_chapter<GL_VERTEX_ARRAY>(GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE,
                                    GL_VERTEX_ARRAY_STRIDE, GL_VERTEX_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_NORMAL_ARRAY>(no_enum, GL_NORMAL_ARRAY_TYPE, GL_NORMAL_ARRAY_STRIDE,
                                    GL_NORMAL_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_COLOR_ARRAY>(GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_STRIDE,
                                   GL_COLOR_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_SECONDARY_COLOR_ARRAY>(
        GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE,
        GL_SECONDARY_COLOR_ARRAY_STRIDE, GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_FOG_COORD_ARRAY>(no_enum, GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY_STRIDE,
                                       GL_FOG_COORD_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_INDEX_ARRAY>(no_enum, GL_INDEX_ARRAY_TYPE, GL_INDEX_ARRAY_STRIDE,
                                   GL_INDEX_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_EDGE_FLAG_ARRAY>(no_enum, no_enum, GL_EDGE_FLAG_ARRAY_STRIDE,
                                       GL_EDGE_FLAG_ARRAY_BUFFER_BINDING),
    legacy_chapter<GL_TEXTURE_COORD_ARRAY>(GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE,
                                           GL_TEXTURE_COORD_ARRAY_STRIDE,
                                           GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING)};

// An object or buffer that is deleted meanwhile is not bound again.
Replay save_arrays(Context& c) {
  return [state = c.state<ArrayState>(), contents = bound_vertex_array(c),
          buffer = buffer_binding(c, GL_ARRAY_BUFFER)](Context& later) {
    const GLuint name = contents.name;
    if (name != 0 && later.state<Names<VertexArrayObject>>().find(name) != state.bound) return;
    later.state<ArrayState>() = state;
    *state.bound = contents;
    const auto if_alive = [&](const BufferRef& each) {
      return later.shared<Names<BufferObject>>().find(name_or_zero(each)) == each ? each : nullptr;
    };
    state.bound->elements = if_alive(contents.elements);
    buffer_binding(later, GL_ARRAY_BUFFER) = if_alive(buffer);
  };
}

constexpr GLint most_elements = 1 << 24;

const Chapter arrays_chapter{{
    .flags = {flag<&ArrayState::restart>(GL_PRIMITIVE_RESTART),
              flag<&ArrayState::fixed_restart>(GL_PRIMITIVE_RESTART_FIXED_INDEX)},
    .values = {value<&ArrayState::restart_index>(GL_PRIMITIVE_RESTART_INDEX),
               {GL_CLIENT_ACTIVE_TEXTURE,
                [](Context& c) { return Values(GL_TEXTURE0 + client_texture_unit(c)); }},
               {GL_VERTEX_ARRAY_BINDING,
                [](Context& c) { return Values(bound_vertex_array(c).name); }},
               {GL_ARRAY_ELEMENT_LOCK_FIRST_EXT,
                [](Context& c) { return Values(c.state<ArrayState>().locked[0]); }},
               {GL_ARRAY_ELEMENT_LOCK_COUNT_EXT,
                [](Context& c) { return Values(c.state<ArrayState>().locked[1]); }},
               // No array is read ahead, so none keeps the count that GL_EXT_vertex_array gives it.
               constant<0>(GL_VERTEX_ARRAY_COUNT_EXT),
               constant<0>(GL_NORMAL_ARRAY_COUNT_EXT),
               constant<0>(GL_COLOR_ARRAY_COUNT_EXT),
               constant<0>(GL_INDEX_ARRAY_COUNT_EXT),
               constant<0>(GL_TEXTURE_COORD_ARRAY_COUNT_EXT),
               constant<0>(GL_EDGE_FLAG_ARRAY_COUNT_EXT),
               constant<max_vertex_attribs>(GL_MAX_VERTEX_ATTRIBS),
               constant<most_elements>(GL_MAX_ELEMENTS_VERTICES),
               constant<most_elements>(GL_MAX_ELEMENTS_INDICES),
               constant<std::numeric_limits<GLint>::max()>(GL_MAX_ELEMENT_INDEX)},
    .client_groups = {{GL_CLIENT_VERTEX_ARRAY_BIT, save_arrays}},
    .objects = {{GL_VERTEX_ARRAY,
                 [](Context& c, GLuint name) -> Object* {
                   return c.state<Names<VertexArrayObject>>().find(name).get();
                 }}},
}};

}  // namespace

VertexArrayObject::VertexArrayObject() {
  arrays[slot_of(Attribute::normal)].format.size = 3;
  arrays[slot_of(Attribute::secondary_color)].format.size = 3;
  arrays[slot_of(Attribute::fog_coordinate)].format.size = 1;
  arrays[slot_of(Attribute::color_index)].format.size = 1;
  arrays[slot_of(Attribute::edge_flag)].format = {1, GL_UNSIGNED_BYTE};
}

void VertexArrayObject::detach(const BufferObject& buffer) {
  if (elements.get() == &buffer) elements.reset();
  for (ArrayBinding& array : arrays) {
    if (array.buffer.get() != &buffer) continue;
    array.buffer.reset();
    array.pointer = nullptr;  // The offset must not be taken for an address.
  }
}

ArrayBinding& legacy_array(Context& c, GLenum name) {
  const auto* found = std::ranges::find(legacy_arrays, name, &LegacyArray::name);
  require_enum(found != legacy_arrays.end() && c.is_legacy(), name);
  const int unit = name == GL_TEXTURE_COORD_ARRAY ? client_texture_unit(c) : 0;
  return bound_vertex_array(c).arrays[found->slot + unit];
}

ArrayBinding& generic_array(Context& c, GLuint index) {
  require(index < max_vertex_attribs, GL_INVALID_VALUE, "the index is past the attributes");
  return bound_vertex_array(c).arrays[index];
}

void require_object_in_core(Context& c) {
  require(c.api != Api::core || bound_vertex_array(c).name != 0, GL_INVALID_OPERATION,
          "no vertex array object is bound");
}

VertexArrayObject& bound_vertex_array(Context& c) { return *c.state<ArrayState>().bound; }

int client_texture_unit(Context& c) { return c.state<ArrayState>().client_texture; }

bool is_address(const void* pointer) {
  constexpr std::uintptr_t lowest_address = 65536;  // Linux maps nothing below it.
  return reinterpret_cast<std::uintptr_t>(pointer) >= lowest_address;
}

const VertexSource& enabled_arrays(Context& c) {
  require_object_in_core(c);
  const auto& arrays = bound_vertex_array(c).arrays;
  VertexSource& source = c.state<EnabledArrays>().source;
  source.varying = source.homogeneous = 0;
  if (arrays[vertex_slot].enabled) source.set(Attribute::position, readable(arrays[vertex_slot]));
  for (int slot = 0; slot < vertex_slot; ++slot) {
    if (arrays[slot].enabled) source.set(static_cast<Attribute>(slot), readable(arrays[slot]));
  }
  return source;
}

std::optional<std::uint32_t> restart_index(Context& c, std::size_t index_bytes) {
  const ArrayState& state = c.state<ArrayState>();
  if (state.fixed_restart) return ~0U >> (32 - 8 * index_bytes);
  return state.restart ? std::optional(state.restart_index) : std::nullopt;
}

void glPrimitiveRestartIndex(Context& c, GLuint index) {
  c.state<ArrayState>().restart_index = index;
}

void glVertexAttribDivisor(Context& c, GLuint index, GLuint divisor) {
  generic_array(c, index).divisor = divisor;
}

void glEnableClientState(Context& c, GLenum array) { legacy_array(c, array).enabled = true; }

void glDisableClientState(Context& c, GLenum array) { legacy_array(c, array).enabled = false; }

void glEnableVertexAttribArray(Context& c, GLuint index) { generic_array(c, index).enabled = true; }

void glDisableVertexAttribArray(Context& c, GLuint index) {
  generic_array(c, index).enabled = false;
}

void glClientActiveTexture(Context& c, GLenum texture) {
  require_enum(texture - GL_TEXTURE0 < max_texture_coords, texture);
  c.state<ArrayState>().client_texture = static_cast<int>(texture - GL_TEXTURE0);
}

void glLockArraysEXT(Context& c, GLint first, GLsizei count) {
  require(first >= 0 && count > 0, GL_INVALID_VALUE, "the range is empty or negative");
  require(c.state<ArrayState>().locked[1] == 0, GL_INVALID_OPERATION, "the arrays are locked");
  c.state<ArrayState>().locked = {first, count};
}

void glUnlockArraysEXT(Context& c) {
  require(c.state<ArrayState>().locked[1] != 0, GL_INVALID_OPERATION, "the arrays are not locked");
  c.state<ArrayState>().locked = {};
}

void glGenVertexArrays(Context& c, GLsizei n, GLuint* arrays) {
  c.state<Names<VertexArrayObject>>().generate(n, arrays);
}

void glBindVertexArray(Context& c, GLuint array) {
  Names<VertexArrayObject>& names = c.state<Names<VertexArrayObject>>();
  require(array == 0 || names.is_reserved(array), GL_INVALID_OPERATION,
          "the name is not from glGenVertexArrays");
  ArrayState& state = c.state<ArrayState>();
  state.bound = array == 0 ? state.unnamed : names.obtain(array);
}

void glDeleteVertexArrays(Context& c, GLsizei n, const GLuint* arrays) {
  ArrayState& state = c.state<ArrayState>();
  for (const GLuint name : array_argument(n, arrays)) {
    if (c.state<Names<VertexArrayObject>>().erase(name) == state.bound) state.bound = state.unnamed;
  }
}

GLboolean glIsVertexArray(Context& c, GLuint array) {
  return c.state<Names<VertexArrayObject>>().find(array) != nullptr;
}

void glGetVertexAttrib(Context& c, GLuint index, GLenum pname, const Results& params) {
  const ArrayBinding& array = generic_array(c, index);
  require_enum(c.has_enum(pname), pname);
  if (pname != GL_CURRENT_VERTEX_ATTRIB) return params.set(array_parameter(array, pname));
  require(index != 0 || !c.is_legacy(), GL_INVALID_OPERATION, "attribute 0 has no current value");
  params.set(current_value(c, Attribute::position + static_cast<int>(index)));
}

void glGetVertexAttribI(Context& c, GLuint index, GLenum pname, const Results& params) {
  glGetVertexAttrib(c, index, pname, params);
  if (pname != GL_CURRENT_VERTEX_ATTRIB) return;
  const Vec4& value = current_value(c, Attribute::position + static_cast<int>(index));
  params.set(std::bit_cast<std::array<GLuint, 4>>(value));
}

void glGetVertexAttribPointerv(Context& c, GLuint index, GLenum pname, void** pointer) {
  const ArrayBinding& array = generic_array(c, index);
  require_enum(pname == GL_VERTEX_ATTRIB_ARRAY_POINTER, pname);
  if (pointer != nullptr) *pointer = const_cast<void*>(array.pointer);
}

void glGetPointerv(Context& c, GLenum pname, void** params) {
  require_enum(c.has_enum(pname), pname);
  std::optional<const void*> pointer = debug_pointer(c, pname);
  if (!pointer) pointer = feedback_pointer(c, pname);
  const auto* array = std::ranges::find(legacy_arrays, pname, &LegacyArray::pointer);
  if (array != legacy_arrays.end()) pointer = legacy_array(c, array->name).pointer;
  require_enum(pointer.has_value(), pname);
  if (params != nullptr) *params = const_cast<void*>(*pointer);
}

}  // namespace touchstone::gl
