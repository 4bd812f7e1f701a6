#include "gl/vertices/buffers.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "gl/context/binding.hpp"
#include "gl/context/chapter.hpp"
#include "gl/draw/transform_feedback.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/vertices/arrays.hpp"

namespace touchstone::gl {
namespace {

constexpr GLsizeiptr max_buffer_bytes = std::numeric_limits<GLint>::max();
constexpr int uniform_offset_alignment = 16;
/// The bits of a mapping that the buffer's storage must allow.
constexpr GLbitfield mapping_rights =
    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

constexpr std::array<GLenum, 8> context_targets{
    GL_ARRAY_BUFFER,     GL_PIXEL_PACK_BUFFER,        GL_PIXEL_UNPACK_BUFFER,
    GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,        GL_UNIFORM_BUFFER,
    GL_TEXTURE_BUFFER,   GL_TRANSFORM_FEEDBACK_BUFFER};

struct BufferBindings {
  std::array<BufferRef, context_targets.size()> targets;
  std::array<BufferRange, max_uniform_buffer_bindings> uniforms;
};

BufferObject& bound_buffer(Context& c, GLenum target) {
  const BufferRef& buffer = buffer_binding(c, target);
  require(buffer != nullptr, GL_INVALID_OPERATION, "no buffer is bound");
  return *buffer;
}

bool lies_within(GLintptr offset, GLsizeiptr size, std::size_t total) {
  return offset >= 0 && size >= 0 && size <= static_cast<GLsizeiptr>(total) - offset;
}

std::span<std::byte> unmapped_range(BufferObject& buffer, GLintptr offset, GLsizeiptr size) {
  require(lies_within(offset, size, buffer.bytes.size()), GL_INVALID_VALUE,
          "the range is outside the buffer");
  require(!buffer.is_locked(), GL_INVALID_OPERATION, "the buffer is mapped");
  return std::span(buffer.bytes).subspan(offset, size);
}

void* map(BufferObject& buffer, const BufferObject::Mapping& mapping) {
  require(!buffer.mapping, GL_INVALID_OPERATION, "the buffer is mapped already");
  require((mapping.access & mapping_rights & ~buffer.allowed()) == 0, GL_INVALID_OPERATION,
          "the buffer's storage does not allow this access");
  require(!buffer.bytes.empty(), GL_OUT_OF_MEMORY, "the buffer is empty");
  buffer.mapping = mapping;
  return buffer.bytes.data() + mapping.offset;
}

void allocate(BufferObject& buffer, GLsizeiptr size, const void* data, GLenum usage) {
  require(!buffer.storage_flags, GL_INVALID_OPERATION, "the buffer is immutable");
  require(size <= max_buffer_bytes, GL_OUT_OF_MEMORY, "a buffer holds less than 2 GiB");
  const auto* given = static_cast<const std::byte*>(data);
  buffer.bytes = given != nullptr ? std::vector(given, given + size) : std::vector<std::byte>(size);
  buffer.usage = usage;
  buffer.mapping.reset();
}

GLenum simple_access(const Context& c, const BufferObject& buffer) {
  const GLbitfield access = buffer.mapping ? buffer.mapping->access : 0;
  const bool reads = (access & GL_MAP_READ_BIT) != 0;
  const bool writes = (access & GL_MAP_WRITE_BIT) != 0;
  if (reads != writes) return reads ? GL_READ_ONLY : GL_WRITE_ONLY;
  return c.is_es() ? GL_WRITE_ONLY : GL_READ_WRITE;
}

BufferRef buffer_to_bind(Context& c, GLuint name) {
  return name != 0 ? object_to_bind<BufferObject>(c, name) : nullptr;
}

void bind_range(Context& c, GLenum target, GLuint index, GLuint name, GLintptr offset,
                GLsizeiptr size) {
  const std::span<BufferRange> bindings = indexed_bindings(c, target);
  require(index < bindings.size(), GL_INVALID_VALUE, "the index is past the bindings");
  require(target == GL_UNIFORM_BUFFER || !is_transform_feedback_active(c), GL_INVALID_OPERATION,
          "transform feedback is active");
  const BufferRef buffer = buffer_to_bind(c, name);
  bindings[index] = buffer ? BufferRange{buffer, offset, size} : BufferRange{};
  buffer_binding(c, target) = buffer;
}

template <GLenum target>
constexpr ValueRow binding(GLenum name) {
  return {name, [](Context& c) { return Values(name_or_zero(buffer_binding(c, target))); }};
}

template <GLenum target>
Values indexed_name(Context& c, int index) {
  return name_or_zero(indexed_bindings(c, target)[index].buffer);
}

template <GLenum target, auto member>
Values indexed_part(Context& c, int index) {
  return indexed_bindings(c, target)[index].*member;
}

const Chapter buffers_chapter{{
    .values = {binding<GL_ARRAY_BUFFER>(GL_ARRAY_BUFFER_BINDING),
               binding<GL_ELEMENT_ARRAY_BUFFER>(GL_ELEMENT_ARRAY_BUFFER_BINDING),
               binding<GL_PIXEL_PACK_BUFFER>(GL_PIXEL_PACK_BUFFER_BINDING),
               binding<GL_PIXEL_UNPACK_BUFFER>(GL_PIXEL_UNPACK_BUFFER_BINDING),
               binding<GL_COPY_READ_BUFFER>(GL_COPY_READ_BUFFER),
               binding<GL_COPY_WRITE_BUFFER>(GL_COPY_WRITE_BUFFER),
               binding<GL_TEXTURE_BUFFER>(GL_TEXTURE_BUFFER),
               binding<GL_UNIFORM_BUFFER>(GL_UNIFORM_BUFFER_BINDING),
               binding<GL_TRANSFORM_FEEDBACK_BUFFER>(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
               constant<max_uniform_buffer_bindings>(GL_MAX_UNIFORM_BUFFER_BINDINGS),
               constant<uniform_offset_alignment>(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)},
    .indexed_values = {{GL_UNIFORM_BUFFER_BINDING, max_uniform_buffer_bindings,
                        indexed_name<GL_UNIFORM_BUFFER>},
                       {GL_UNIFORM_BUFFER_START, max_uniform_buffer_bindings,
                        indexed_part<GL_UNIFORM_BUFFER, &BufferRange::offset>},
                       {GL_UNIFORM_BUFFER_SIZE, max_uniform_buffer_bindings,
                        indexed_part<GL_UNIFORM_BUFFER, &BufferRange::size>},
                       {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, max_feedback_buffers,
                        indexed_name<GL_TRANSFORM_FEEDBACK_BUFFER>},
                       {GL_TRANSFORM_FEEDBACK_BUFFER_START, max_feedback_buffers,
                        indexed_part<GL_TRANSFORM_FEEDBACK_BUFFER, &BufferRange::offset>},
                       {GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, max_feedback_buffers,
                        indexed_part<GL_TRANSFORM_FEEDBACK_BUFFER, &BufferRange::size>}},
    .objects = {{GL_BUFFER,
                 [](Context& c, GLuint name) -> Object* {
                   return c.shared<Names<BufferObject>>().find(name).get();
                 }}},
}};

}  // namespace

BufferRef& buffer_binding(Context& c, GLenum target) {
  if (target == GL_ELEMENT_ARRAY_BUFFER) return bound_vertex_array(c).elements;
  const auto* found = std::ranges::find(context_targets, target);
  require_enum(found != context_targets.end(), target);
  return c.state<BufferBindings>().targets[found - context_targets.begin()];
}

std::span<std::byte> BufferRange::bytes() const {
  if (!buffer || !lies_within(offset, 0, buffer->bytes.size())) return {};
  if (buffer->mapping) count_revision();  // It may change again without a call.
  const std::span<std::byte> rest = std::span(buffer->bytes).subspan(offset);
  return size == 0 ? rest : rest.first(std::min<std::size_t>(size, rest.size()));
}

std::span<BufferRange> indexed_bindings(Context& c, GLenum target) {
  require_enum(is_one_of(target, GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER), target);
  if (target == GL_UNIFORM_BUFFER) return c.state<BufferBindings>().uniforms;
  return transform_feedback_buffers(c);
}

void glGenBuffers(Context& c, GLsizei n, GLuint* buffers) {
  c.shared<Names<BufferObject>>().generate(n, buffers);
}

void glDeleteBuffers(Context& c, GLsizei n, const GLuint* buffers) {
  for (const GLuint name : array_argument(n, buffers)) {
    const BufferRef buffer = c.shared<Names<BufferObject>>().erase(name);
    if (!buffer) continue;
    buffer->mapping.reset();
    std::ranges::replace(c.state<BufferBindings>().targets, buffer, nullptr);
    for (const GLenum target : {GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}) {
      for (BufferRange& range : indexed_bindings(c, target)) {
        if (range.buffer == buffer) range = {};
      }
    }
    bound_vertex_array(c).detach(*buffer);
  }
}

GLboolean glIsBuffer(Context& c, GLuint buffer) {
  return c.shared<Names<BufferObject>>().find(buffer) != nullptr;
}

void glBindBuffer(Context& c, GLenum target, GLuint buffer) {
  require_enum(c.has_enum(target), target);
  BufferRef& bound = buffer_binding(c, target);
  bound = buffer_to_bind(c, buffer);
}

void glBindBufferBase(Context& c, GLenum target, GLuint index, GLuint buffer) {
  bind_range(c, target, index, buffer, 0, 0);
}

void glBindBufferRange(Context& c, GLenum target, GLuint index, GLuint buffer, GLintptr offset,
                       GLsizeiptr size) {
  require_enum(is_one_of(target, GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER), target);
  const bool is_aligned = target == GL_UNIFORM_BUFFER ? offset % uniform_offset_alignment == 0
                                                      : offset % 4 == 0 && size % 4 == 0;
  require(buffer == 0 || (offset >= 0 && size > 0 && is_aligned), GL_INVALID_VALUE,
          "the range is empty, negative or not aligned");
  bind_range(c, target, index, buffer, offset, size);
}

void glBindBufferOffsetEXT(Context& c, GLenum target, GLuint index, GLuint buffer,
                           GLintptr offset) {
  require_enum(target == GL_TRANSFORM_FEEDBACK_BUFFER, target);
  require(offset >= 0 && offset % 4 == 0, GL_INVALID_VALUE,
          "the offset is negative or not aligned");
  bind_range(c, target, index, buffer, offset, 0);
}

void glBufferData(Context& c, GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
  BufferObject& buffer = bound_buffer(c, target);
  require(size >= 0, GL_INVALID_VALUE, "the size is negative");
  require_enum(usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && c.has_enum(usage), usage);
  allocate(buffer, size, data, usage);
}

void glBufferStorage(Context& c, GLenum target, GLsizeiptr size, const void* data,
                     GLbitfield flags) {
  const auto has = [&](GLbitfield any) { return (flags & any) != 0; };
  BufferObject& buffer = bound_buffer(c, target);
  require(size > 0, GL_INVALID_VALUE, "the size is not above 0");
  require(!has(~(mapping_rights | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT)) &&
              (!has(GL_MAP_PERSISTENT_BIT) || has(GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)) &&
              (!has(GL_MAP_COHERENT_BIT) || has(GL_MAP_PERSISTENT_BIT)),
          GL_INVALID_VALUE, "the flags are unknown, or do not go together");
  allocate(buffer, size, data, GL_DYNAMIC_DRAW);
  buffer.storage_flags = flags;
}

void glBufferSubData(Context& c, GLenum target, GLintptr offset, GLsizeiptr size,
                     const void* data) {
  BufferObject& buffer = bound_buffer(c, target);
  const std::span<std::byte> range = unmapped_range(buffer, offset, size);
  require((buffer.allowed() & GL_DYNAMIC_STORAGE_BIT) != 0, GL_INVALID_OPERATION,
          "the buffer's storage is not dynamic");
  if (data != nullptr) std::copy_n(static_cast<const std::byte*>(data), size, range.begin());
}

void glGetBufferSubData(Context& c, GLenum target, GLintptr offset, GLsizeiptr size, void* data) {
  const std::span<std::byte> range = unmapped_range(bound_buffer(c, target), offset, size);
  if (data != nullptr) std::ranges::copy(range, static_cast<std::byte*>(data));
}

void glCopyBufferSubData(Context& c, GLenum read_target, GLenum write_target, GLintptr read_offset,
                         GLintptr write_offset, GLsizeiptr size) {
  BufferObject& source = bound_buffer(c, read_target);
  BufferObject& destination = bound_buffer(c, write_target);
  const std::span<std::byte> from = unmapped_range(source, read_offset, size);
  const std::span<std::byte> to = unmapped_range(destination, write_offset, size);
  require(&source != &destination || std::abs(read_offset - write_offset) >= size, GL_INVALID_VALUE,
          "the ranges overlap");
  std::ranges::copy(from, to.begin());
}

// It keeps its bytes, so that a picture never depends on what was invalidated.
void glInvalidateBufferSubData(Context& c, GLuint buffer, GLintptr offset, GLsizeiptr length) {
  const BufferRef found = c.shared<Names<BufferObject>>().find(buffer);
  require(found && lies_within(offset, length, found->bytes.size()), GL_INVALID_VALUE,
          "there is no such buffer, or the range is outside it");
  require(!found->is_locked() || offset >= found->mapping->offset + found->mapping->length ||
              offset + length <= found->mapping->offset,
          GL_INVALID_OPERATION, "the range is mapped");
}

void glInvalidateBufferData(Context& c, GLuint buffer) {
  const BufferRef found = c.shared<Names<BufferObject>>().find(buffer);
  glInvalidateBufferSubData(c, buffer, 0, found ? std::ssize(found->bytes) : 0);
}

void* glMapBuffer(Context& c, GLenum target, GLenum access) {
  require_enum(
      access == GL_WRITE_ONLY || (!c.is_es() && is_one_of(access, GL_READ_ONLY, GL_READ_WRITE)),
      access);
  BufferObject& buffer = bound_buffer(c, target);
  const GLbitfield bits = (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
                          (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
  return map(buffer, {0, std::ssize(buffer.bytes), bits});
}

void* glMapBufferRange(Context& c, GLenum target, GLintptr offset, GLsizeiptr length,
                       GLbitfield access) {
  constexpr GLbitfield discarding =
      GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
  constexpr GLbitfield known = mapping_rights | GL_MAP_FLUSH_EXPLICIT_BIT | discarding;
  BufferObject& buffer = bound_buffer(c, target);
  require(lies_within(offset, length, buffer.bytes.size()), GL_INVALID_VALUE,
          "the range is outside the buffer");
  require((access & ~known) == 0, GL_INVALID_VALUE, "the access has an unknown bit");
  require(length > 0, GL_INVALID_OPERATION, "the range is empty");
  const bool reads = (access & GL_MAP_READ_BIT) != 0;
  const bool writes = (access & GL_MAP_WRITE_BIT) != 0;
  require((reads ? (access & discarding) == 0 : writes) &&
              (writes || (access & GL_MAP_FLUSH_EXPLICIT_BIT) == 0),
          GL_INVALID_OPERATION, "the bits of the access do not go together");
  return map(buffer, {offset, length, access});
}

void glFlushMappedBufferRange(Context& c, GLenum target, GLintptr offset, GLsizeiptr length) {
  const auto& mapping = bound_buffer(c, target).mapping;
  require(offset >= 0 && length >= 0, GL_INVALID_VALUE, "the range is negative");
  require(mapping && (mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT) != 0, GL_INVALID_OPERATION,
          "the buffer is not mapped for explicit flushes");
  require(lies_within(offset, length, mapping->length), GL_INVALID_VALUE,
          "the range is outside what is mapped");
}

GLboolean glUnmapBuffer(Context& c, GLenum target) {
  BufferObject& buffer = bound_buffer(c, target);
  require(buffer.mapping.has_value(), GL_INVALID_OPERATION, "the buffer is not mapped");
  buffer.mapping.reset();
  return GL_TRUE;
}

void glGetBufferParameter(Context& c, GLenum target, GLenum pname, const Results& params) {
  const BufferObject& buffer = bound_buffer(c, target);
  const BufferObject::Mapping mapping = buffer.mapping.value_or(BufferObject::Mapping{});
  switch (pname) {
    case GL_BUFFER_SIZE:
      return params.set(buffer.bytes.size());
    case GL_BUFFER_USAGE:
      return params.set(buffer.usage);
    case GL_BUFFER_ACCESS:
      return params.set(simple_access(c, buffer));
    case GL_BUFFER_MAPPED:
      return params.set(buffer.mapping.has_value());
    case GL_BUFFER_ACCESS_FLAGS:
      return params.set(mapping.access);
    case GL_BUFFER_IMMUTABLE_STORAGE:
      return params.set(buffer.storage_flags.has_value());
    case GL_BUFFER_STORAGE_FLAGS:
      return params.set(buffer.allowed());
    case GL_BUFFER_MAP_OFFSET:
      return params.set(mapping.offset);
    case GL_BUFFER_MAP_LENGTH:
      return params.set(mapping.length);
    default:
      bad_enum(pname);
  }
}

void glGetBufferPointerv(Context& c, GLenum target, GLenum pname, void** params) {
  require_enum(pname == GL_BUFFER_MAP_POINTER, pname);
  BufferObject& buffer = bound_buffer(c, target);
  if (params == nullptr) return;
  *params = buffer.mapping ? buffer.bytes.data() + buffer.mapping->offset : nullptr;
}

}  // namespace touchstone::gl
