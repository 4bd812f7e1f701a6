// Buffer objects.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "gl/context/objects.hpp"

namespace touchstone::gl {

/// A draw has read all that it needs of one when its call returns, so it may change in place.
struct BufferObject : Object {
  struct Mapping {
    GLintptr offset;
    GLsizeiptr length;
    GLbitfield access;  ///< GL_MAP_READ_BIT and the like.
  };

  std::vector<std::byte> bytes;
  GLenum usage = GL_STATIC_DRAW;
  std::optional<Mapping> mapping;
  std::optional<GLbitfield> storage_flags;  ///< From glBufferStorage, which fixes its size.

  /// Whether it is mapped in a way that keeps commands from using it.
  [[nodiscard]] bool is_locked() const {
    return mapping && (mapping->access & GL_MAP_PERSISTENT_BIT) == 0;
  }
  /// What may be done to it, as glBufferStorage says that.
  [[nodiscard]] GLbitfield allowed() const {
    return storage_flags.value_or(GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT);
  }
};

using BufferRef = std::shared_ptr<BufferObject>;

/// What is bound to `target`, which may be null. Raises GL_INVALID_ENUM for a bad target.
BufferRef& buffer_binding(Context& c, GLenum target);

/// A range of one, as glBindBufferRange binds it.
struct BufferRange {
  BufferRef buffer{};
  GLintptr offset = 0;
  GLsizeiptr size = 0;  ///< 0: to the end.

  /// What the buffer has of it now.
  [[nodiscard]] std::span<std::byte> bytes() const;
};

inline constexpr int max_uniform_buffer_bindings = 36;
inline constexpr int max_feedback_buffers = 4;

/// The numbered bindings of GL_UNIFORM_BUFFER or GL_TRANSFORM_FEEDBACK_BUFFER.
std::span<BufferRange> indexed_bindings(Context& c, GLenum target);

}  // namespace touchstone::gl
