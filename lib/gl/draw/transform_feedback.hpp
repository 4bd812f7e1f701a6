// Transform feedback: a vertex program's outputs, written to buffers.
#pragma once

#include "gl/draw/primitives.hpp"
#include "gl/vertices/buffers.hpp"

namespace touchstone::gl {

std::span<BufferRange> transform_feedback_buffers(Context& c);

/// Whether it has begun, even if it is paused.
bool is_transform_feedback_active(Context& c);
/// Whether it has begun and is not paused.
bool captures_primitives(Context& c);
/// GL_RASTERIZER_DISCARD.
bool discards_primitives(Context& c);

/// Raises the error that it gives a draw of `mode`.
void check_transform_feedback(Context& c, GLenum mode);

/// Counts the primitives for the queries, and captures them if it is on.
void transform_feedback(Context& c, const VertexSource& source, const PrimitiveList& primitives,
                        std::uint32_t instances);

}  // namespace touchstone::gl
