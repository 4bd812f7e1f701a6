#include "gl/draw/feedback.hpp"

#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/window_vertices.hpp"

namespace touchstone::gl {
namespace {

constexpr std::size_t max_names = 64;

// The program's array, which takes what fits.
template <typename Number>
struct Report {
  Number* numbers = nullptr;
  GLsizei size = 0;
  std::int64_t count = 0;  // Of all that were added.

  void add(Number number) {
    if (count < size) numbers[count] = number;
    ++count;
  }
};

struct FeedbackState {
  GLenum mode = GL_RENDER;

  Report<GLfloat> feedback;
  GLenum type = GL_2D;

  Report<GLuint> selection;
  std::vector<GLuint> names;
  GLint hits = 0;
  std::optional<std::pair<float, float>> depths;  // Of what was hit since the names last changed.
};

void close_hit(FeedbackState& state) {
  if (!state.depths) return;
  state.selection.add(static_cast<GLuint>(state.names.size()));
  for (const float depth : {state.depths->first, state.depths->second}) {
    state.selection.add(static_cast<GLuint>(double{depth} * 0xFFFFFFFF));
  }
  for (const GLuint name : state.names) state.selection.add(name);
  ++state.hits;
  state.depths.reset();
}

void report(FeedbackState& state, GLenum token, std::span<const WindowVertex> vertices) {
  if (vertices.empty()) return;
  if (state.mode == GL_SELECT) {
    for (const WindowVertex& vertex : vertices) {
      const float depth = clamp_unit(vertex.position[2]);
      const auto [nearest, farthest] = state.depths.value_or(std::pair(depth, depth));
      state.depths = {std::min(nearest, depth), std::max(farthest, depth)};
    }
    return;
  }
  const auto add = [&](const Vec4& numbers, std::size_t count) {
    for (const float number : std::span(numbers).first(count)) state.feedback.add(number);
  };
  state.feedback.add(static_cast<float>(token));
  if (token == GL_POLYGON_TOKEN) state.feedback.add(static_cast<float>(vertices.size()));
  for (const WindowVertex& vertex : vertices) {
    add(vertex.position, state.type == GL_2D ? 2 : (state.type == GL_4D_COLOR_TEXTURE ? 4 : 3));
    if (state.type >= GL_3D_COLOR) add(vertex.color, 4);
    if (state.type >= GL_3D_COLOR_TEXTURE) add(vertex.texture_coordinates[0], 4);
  }
}

// How a polygon is drawn, or GL_NONE if it is culled.
GLenum polygon_mode(const PolygonState& polygon, std::span<const WindowVertex> outline) {
  double area = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec4& a = outline[i].position;
    const Vec4& b = outline[(i + 1) % outline.size()].position;
    area += double{a[0]} * b[1] - double{b[0]} * a[1];
  }
  const bool is_front = (area >= 0) == (polygon.front_face == GL_CCW);
  if (polygon.cull && polygon.cull_face != (is_front ? GL_BACK : GL_FRONT)) return GL_NONE;
  return polygon.modes[is_front ? 0 : 1];
}

void report_triangle(Context& c, WindowPrimitives& window, unsigned edge_flags, std::size_t place,
                     std::size_t provoking) {
  FeedbackState& state = c.state<FeedbackState>();
  const std::vector<WindowVertex> outline =
      window.clip(std::array{place, place + 1, place + 2}, provoking);
  const GLenum mode = outline.empty() ? GL_NONE : polygon_mode(c.state<PolygonState>(), outline);
  if (mode == GL_FILL) report(state, GL_POLYGON_TOKEN, outline);
  if (!is_one_of(mode, GL_LINE, GL_POINT)) return;
  GLenum token = mode == GL_LINE ? GL_LINE_RESET_TOKEN : GL_POINT_TOKEN;
  for (std::size_t i = 0; i < 3; ++i) {
    if ((edge_flags >> i & 1) == 0) continue;
    const std::array edge{place + i, place + (i + 1) % 3};
    report(state, token, window.clip(std::span(edge).first(mode == GL_LINE ? 2 : 1), provoking));
    if (mode == GL_LINE) token = GL_LINE_TOKEN;
  }
}

// Null outside selection, where the commands on names do nothing.
FeedbackState* selecting(Context& c) {
  FeedbackState& state = c.state<FeedbackState>();
  return state.mode == GL_SELECT ? &state : nullptr;
}

const Chapter feedback_chapter{{
    .values = {value<&FeedbackState::mode>(GL_RENDER_MODE),
               value<&FeedbackState::type>(GL_FEEDBACK_BUFFER_TYPE),
               {GL_FEEDBACK_BUFFER_SIZE,
                [](Context& c) { return Values(c.state<FeedbackState>().feedback.size); }},
               {GL_SELECTION_BUFFER_SIZE,
                [](Context& c) { return Values(c.state<FeedbackState>().selection.size); }},
               {GL_NAME_STACK_DEPTH,
                [](Context& c) { return Values(c.state<FeedbackState>().names.size()); }},
               constant<max_names>(GL_MAX_NAME_STACK_DEPTH)},
}};

}  // namespace

bool is_feeding_back(Context& c) { return c.state<FeedbackState>().mode != GL_RENDER; }

void feed_back(Context& c, const VertexSource& source, const PrimitiveList& primitives) {
  FeedbackState& state = c.state<FeedbackState>();
  WindowPrimitives window(c, source, primitives);
  const bool first_provokes = c.state<ShadeState>().first_provokes();
  const bool has_flags = !primitives.edge_flags.empty() && !geometry_shader(c);
  for (std::size_t place = 0; place < window.size(); place += window.corners()) {
    const std::size_t provoking = first_provokes ? place : place + window.corners() - 1;
    if (window.corners() == 1) {
      report(state, GL_POINT_TOKEN, window.clip(std::array{place}, provoking));
    } else if (window.corners() == 2) {
      report(state,
             primitives.joined && window.goes_on(place) ? GL_LINE_TOKEN : GL_LINE_RESET_TOKEN,
             window.clip(std::array{place, place + 1}, provoking));
    } else {
      report_triangle(c, window, has_flags ? primitives.edge_flags[place / 3] : 7, place,
                      provoking);
    }
  }
}

void feed_back_point(Context& c, GLenum token, const WindowVertex& vertex) {
  FeedbackState& state = c.state<FeedbackState>();
  if (state.mode == (token == GL_NONE ? GL_SELECT : GL_FEEDBACK))
    report(state, token, {&vertex, 1});
}

std::optional<const void*> feedback_pointer(Context& c, GLenum pname) {
  if (pname == GL_FEEDBACK_BUFFER_POINTER) return c.state<FeedbackState>().feedback.numbers;
  if (pname == GL_SELECTION_BUFFER_POINTER) return c.state<FeedbackState>().selection.numbers;
  return std::nullopt;
}

GLint glRenderMode(Context& c, GLenum mode) {
  FeedbackState& state = c.state<FeedbackState>();
  require_enum(is_one_of(mode, GL_RENDER, GL_SELECT, GL_FEEDBACK), mode);
  require((mode != GL_SELECT || state.selection.numbers != nullptr) &&
              (mode != GL_FEEDBACK || state.feedback.numbers != nullptr),
          GL_INVALID_OPERATION, "the mode has no buffer yet");
  close_hit(state);
  const bool overflowed =
      state.selection.count > state.selection.size || state.feedback.count > state.feedback.size;
  const GLint result =
      state.mode == GL_SELECT ? state.hits : static_cast<GLint>(state.feedback.count);
  state.selection.count = state.feedback.count = state.hits = 0;
  state.names.clear();
  state.mode = mode;
  return overflowed ? -1 : result;
}

void glSelectBuffer(Context& c, GLsizei size, GLuint* buffer) {
  require(size >= 0, GL_INVALID_VALUE, "the size is negative");
  require(selecting(c) == nullptr, GL_INVALID_OPERATION, "selection is on");
  c.state<FeedbackState>().selection = {buffer, size};
}

void glFeedbackBuffer(Context& c, GLsizei size, GLenum type, GLfloat* buffer) {
  FeedbackState& state = c.state<FeedbackState>();
  require(state.mode != GL_FEEDBACK, GL_INVALID_OPERATION, "feedback is on");
  require(size >= 0 && (buffer != nullptr || size == 0), GL_INVALID_VALUE,
          "the size is negative, or the buffer null");
  require_enum(type >= GL_2D && type <= GL_4D_COLOR_TEXTURE, type);
  state.feedback = {buffer, size};
  state.type = type;
}

void glPassThrough(Context& c, GLfloat token) {
  FeedbackState& state = c.state<FeedbackState>();
  if (state.mode != GL_FEEDBACK) return;
  state.feedback.add(GL_PASS_THROUGH_TOKEN);
  state.feedback.add(token);
}

void glInitNames(Context& c) {
  close_hit(c.state<FeedbackState>());
  c.state<FeedbackState>().names.clear();
}

void glPushName(Context& c, GLuint name) {
  FeedbackState* state = selecting(c);
  if (state == nullptr) return;
  require(state->names.size() < max_names, GL_STACK_OVERFLOW, "the stack of names is full");
  close_hit(*state);
  state->names.push_back(name);
}

void glPopName(Context& c) {
  FeedbackState* state = selecting(c);
  if (state == nullptr) return;
  require(!state->names.empty(), GL_STACK_UNDERFLOW, "the stack of names is empty");
  close_hit(*state);
  state->names.pop_back();
}

void glLoadName(Context& c, GLuint name) {
  FeedbackState* state = selecting(c);
  if (state == nullptr) return;
  require(!state->names.empty(), GL_INVALID_OPERATION, "the stack of names is empty");
  close_hit(*state);
  state->names.back() = name;
}

}  // namespace touchstone::gl
