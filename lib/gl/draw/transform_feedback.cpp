#include "gl/draw/transform_feedback.hpp"

#include "gl/context/chapter.hpp"
#include "gl/draw/queries.hpp"

namespace touchstone::gl {
namespace {

struct TransformFeedback : Object {
  std::array<BufferRange, max_feedback_buffers> buffers;
  bool active = false;
  bool paused = false;
  GLenum mode = GL_POINTS;
};

struct TransformFeedbackState {
  std::shared_ptr<TransformFeedback> bound = std::make_shared<TransformFeedback>();
  bool discards = false;
};

TransformFeedback& bound(Context& c) { return *c.state<TransformFeedbackState>().bound; }

const Chapter transform_feedback_chapter{{
    .flags = {flag<&TransformFeedbackState::discards>(GL_RASTERIZER_DISCARD)},
}};

}  // namespace

std::span<BufferRange> transform_feedback_buffers(Context& c) { return bound(c).buffers; }

bool is_transform_feedback_active(Context& c) { return bound(c).active; }

bool captures_primitives(Context& c) { return bound(c).active && !bound(c).paused; }

bool discards_primitives(Context& c) { return c.state<TransformFeedbackState>().discards; }

void check_transform_feedback(Context& c, GLenum mode) {
  if (!captures_primitives(c)) return;
  require(c.is_es() ? mode == bound(c).mode : corners_of(mode) == corners_of(bound(c).mode),
          GL_INVALID_OPERATION, "transform feedback takes another kind of primitive");
}

void transform_feedback(Context& c, const DrawSurface&, const VertexSource&,
                        const PrimitiveList& primitives, std::uint32_t instances) {
  count_primitives(c, GL_PRIMITIVES_GENERATED, primitives.size() / primitives.corners * instances);
}

}  // namespace touchstone::gl
