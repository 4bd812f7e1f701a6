// Vertices, indices and uniforms, as OpenGL's buffers.
#pragma once

#include <span>

#include "llvmpipe/batches.hpp"
#include "llvmpipe/gl.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::bench {

/// OpenGL takes offsets into buffers as pointers.
inline const void* offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

GLuint create_buffer(std::span<const std::byte> bytes);

/// Each makes a vertex array, and leaves it bound.
GLuint upload_geometry(const Batches& batches);
GLuint upload_geometry(const ProgramDraw& draw);

}  // namespace touchstone::bench
