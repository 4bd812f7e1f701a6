#include "gl/draw/transform_feedback.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "gl/context/chapter.hpp"
#include "gl/draw/queries.hpp"
#include "gl/draw/vertex_feed.hpp"
#include "gl/shaders/objects.hpp"

namespace touchstone::gl {
namespace {

using program::Word;

struct TransformFeedback : Object {
  std::array<BufferRange, max_feedback_buffers> buffers;
  bool active = false;
  bool paused = false;
  GLenum mode = GL_POINTS;
  const Executable* program = nullptr;  // That it began with. It is only compared.
  std::size_t vertices = 0;             // Written since then.
};

struct TransformFeedbackState {
  std::shared_ptr<TransformFeedback> unnamed = std::make_shared<TransformFeedback>();
  std::shared_ptr<TransformFeedback> bound = unnamed;
  bool discards = false;
};

TransformFeedback& bound(Context& c) { return *c.state<TransformFeedbackState>().bound; }

// How many more vertices every buffer can take.
std::size_t room_left(Context& c) {
  const std::span<const int> words = captured_words(c);
  std::size_t room = std::numeric_limits<std::size_t>::max();
  for (std::size_t i = 0; i < words.size(); ++i) {
    room = std::min(room, bound(c).buffers[i].bytes().size() / (words[i] * sizeof(Word)));
  }
  return room - std::min(room, bound(c).vertices);
}

const Chapter transform_feedback_chapter{{
    .flags = {flag<&TransformFeedbackState::discards>(GL_RASTERIZER_DISCARD)},
    .values = {{GL_TRANSFORM_FEEDBACK_BINDING, [](Context& c) { return Values(bound(c).name); }},
               {GL_TRANSFORM_FEEDBACK_ACTIVE, [](Context& c) { return Values(bound(c).active); }},
               {GL_TRANSFORM_FEEDBACK_PAUSED, [](Context& c) { return Values(bound(c).paused); }}},
    .objects = {{GL_TRANSFORM_FEEDBACK,
                 [](Context& c, GLuint name) -> Object* {
                   return c.state<Names<TransformFeedback>>().find(name).get();
                 }}},
}};

}  // namespace

std::span<BufferRange> transform_feedback_buffers(Context& c) { return bound(c).buffers; }

bool is_transform_feedback_active(Context& c) { return bound(c).active; }

bool captures_primitives(Context& c) { return bound(c).active && !bound(c).paused; }

bool discards_primitives(Context& c) { return c.state<TransformFeedbackState>().discards; }

void check_transform_feedback(Context& c, GLenum mode) {
  if (!captures_primitives(c)) return;
  const std::optional<GeometryShader> geometry = geometry_shader(c);
  const int corners = geometry ? geometry->output_corners : drawn_corners(corners_of(mode));
  require(corners == corners_of(bound(c).mode), GL_INVALID_OPERATION,
          "transform feedback takes another kind of primitive");
  for (const BufferRange& range : std::span(bound(c).buffers).first(captured_words(c).size())) {
    require(!range.buffer || !range.buffer->is_locked(), GL_INVALID_OPERATION,
            "a buffer for transform feedback is mapped");
  }
}

void transform_feedback(Context& c, const VertexSource& source, const PrimitiveList& primitives,
                        std::uint32_t instances) {
  if (!captures_primitives(c)) {
    std::uint64_t* generated = active_count(c, GL_PRIMITIVES_GENERATED);
    if (generated == nullptr) return;
    if (!geometry_shader(c)) {
      *generated += primitives.size() / primitives.corners * instances;
      return;
    }
    const auto shaded = shade_alone(c, ShadingPurpose::feedback, source, primitives, instances);
    *generated += shaded.indices.size() / shaded.corners;
    return;
  }
  const auto shaded = shade_alone(c, ShadingPurpose::capture, source, primitives, instances);
  const std::size_t all = shaded.indices.size() / shaded.corners;
  const std::size_t written = std::min(all, room_left(c) / shaded.corners);
  if (auto* count = active_count(c, GL_PRIMITIVES_GENERATED)) *count += all;
  if (auto* count = active_count(c, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)) *count += written;

  TransformFeedback& feedback = bound(c);
  const std::span vertices = std::span(shaded.indices).first(written * shaded.corners);
  std::span<const std::vector<Word>> outputs = shaded.outputs;
  const BufferRange* range = feedback.buffers.data();
  for (const int words : captured_words(c)) {
    std::size_t next = feedback.vertices * words * sizeof(Word);
    const std::span<std::byte> bytes = (range++)->bytes();
    for (const std::uint32_t vertex : vertices) {
      for (const std::vector<Word>& output : outputs.first(words)) {
        std::memcpy(&bytes[next], &output[vertex], sizeof(Word));
        next += sizeof(Word);
      }
    }
    outputs = outputs.subspan(words);
  }
  feedback.vertices += vertices.size();
}

void glBeginTransformFeedback(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_POINTS, GL_LINES, GL_TRIANGLES), mode);
  TransformFeedback& feedback = bound(c);
  require(!feedback.active, GL_INVALID_OPERATION, "it is active already");
  const std::size_t needed = captured_words(c).size();
  require(needed > 0, GL_INVALID_OPERATION, "no program in use has varyings to capture");
  for (const BufferRange& range : std::span(feedback.buffers).first(needed)) {
    require(range.buffer != nullptr, GL_INVALID_OPERATION, "a buffer that it needs is not bound");
  }
  feedback.active = true;
  feedback.mode = mode;
  feedback.program = current_executable(c);
  feedback.vertices = 0;
}

void glEndTransformFeedback(Context& c) {
  require(bound(c).active, GL_INVALID_OPERATION, "it is not active");
  bound(c).active = bound(c).paused = false;
}

void glPauseTransformFeedback(Context& c) {
  require(captures_primitives(c), GL_INVALID_OPERATION, "it is not active, or is paused");
  bound(c).paused = true;
}

void glResumeTransformFeedback(Context& c) {
  require(bound(c).paused, GL_INVALID_OPERATION, "it is not paused");
  require(bound(c).program == current_executable(c), GL_INVALID_OPERATION,
          "the program in use is not the one that it began with");
  bound(c).paused = false;
}

void glGenTransformFeedbacks(Context& c, GLsizei n, GLuint* ids) {
  c.state<Names<TransformFeedback>>().generate(n, ids);
}

void glBindTransformFeedback(Context& c, GLenum target, GLuint id) {
  require_enum(target == GL_TRANSFORM_FEEDBACK, target);
  require(!captures_primitives(c), GL_INVALID_OPERATION, "transform feedback is on");
  Names<TransformFeedback>& names = c.state<Names<TransformFeedback>>();
  require(id == 0 || names.is_reserved(id), GL_INVALID_OPERATION,
          "the name has not been generated");
  TransformFeedbackState& state = c.state<TransformFeedbackState>();
  state.bound = id == 0 ? state.unnamed : names.obtain(id);
}

void glDeleteTransformFeedbacks(Context& c, GLsizei n, const GLuint* ids) {
  Names<TransformFeedback>& names = c.state<Names<TransformFeedback>>();
  for (const GLuint id : array_argument(n, ids)) {
    const std::shared_ptr<TransformFeedback> found = names.find(id);
    require(!found || !found->active, GL_INVALID_OPERATION, "one of them is active");
  }
  TransformFeedbackState& state = c.state<TransformFeedbackState>();
  for (const GLuint id : array_argument(n, ids)) {
    if (names.erase(id) == state.bound) state.bound = state.unnamed;
  }
}

GLboolean glIsTransformFeedback(Context& c, GLuint id) {
  return c.state<Names<TransformFeedback>>().find(id) != nullptr;
}

}  // namespace touchstone::gl
