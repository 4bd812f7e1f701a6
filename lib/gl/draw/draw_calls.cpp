// The commands that draw from vertex arrays.
#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "gl/draw/draw_path.hpp"
#include "gl/draw/joining.hpp"
#include "gl/lists/recording.hpp"
#include "gl/vertices/arrays.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

using Indices = std::vector<std::uint32_t>;
using IndexSpan = std::span<const std::uint32_t>;

// The vertices that one command draws, of its instances together.
constexpr std::int64_t max_vertices = std::int64_t{1} << 26;

// A part of a command's vertices: a range or, if it has a `type`, an array of indices.
struct VertexRun {
  GLsizei count = 0;
  GLint first = 0;  // Of the range, or what is added to each index.
  GLenum type = GL_NONE;
  const void* indices = nullptr;
};

VertexRun range_run(GLint first, GLsizei count) {
  require(first >= 0 && count >= 0, GL_INVALID_VALUE, "the range is negative");
  return {count, first};
}

VertexRun indexed_run(GLsizei count, GLenum type, const void* indices, GLint base = 0) {
  require(count >= 0, GL_INVALID_VALUE, "the count is negative");
  require_enum(is_one_of(type, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT), type);
  return {count, base, type, indices};
}

std::size_t index_bytes(GLenum type) { return std::size_t{1} << (type - GL_UNSIGNED_BYTE) / 2; }

// What one draw leaves for the next, so that that need not allocate.
struct DrawMemory {
  Indices given;
  PrimitiveList list;
};

template <typename Index>
void widen(std::span<const std::byte> bytes, Indices& indices) {
  const std::size_t count = bytes.size() / sizeof(Index);
  // The compiler makes vectors of a loop whose length it knows.
  std::array<Index, 16> group;
  std::size_t i = 0;
  for (; i + group.size() <= count; i += group.size()) {
    std::memcpy(group.data(), &bytes[i * sizeof(Index)], sizeof group);
    std::copy_n(group.begin(), group.size(), &indices[i]);
  }
  for (; i < count; ++i) {
    std::memcpy(group.data(), &bytes[i * sizeof(Index)], sizeof(Index));
    indices[i] = group[0];
  }
  std::fill(indices.data() + count, indices.data() + indices.size(), 0);
}

// They count from `run.first`, and last until the next call. Those past the end of their buffer are
// 0.
IndexSpan indices_of(Context& c, const VertexRun& run) {
  require(run.count <= max_vertices, GL_OUT_OF_MEMORY, "the draw has too many vertices");
  if (run.type == GL_NONE) return counting(c, run.count);
  Indices& indices = c.state<DrawMemory>().given;
  indices.resize(run.count);
  const std::size_t size = run.count * index_bytes(run.type);
  std::span<const std::byte> bytes;
  if (const BufferRef& buffer = bound_vertex_array(c).elements) {
    require(!buffer->is_locked(), GL_INVALID_OPERATION, "the element buffer is mapped");
    bytes = BufferRange{buffer, reinterpret_cast<GLintptr>(run.indices)}.bytes();
    bytes = bytes.first(std::min(size, bytes.size()));
  } else if (is_address(run.indices)) {
    bytes = {static_cast<const std::byte*>(run.indices), size};
  }
  if (run.type == GL_UNSIGNED_BYTE) widen<GLubyte>(bytes, indices);
  if (run.type == GL_UNSIGNED_SHORT) widen<GLushort>(bytes, indices);
  if (run.type == GL_UNSIGNED_INT) widen<GLuint>(bytes, indices);
  return indices;
}

std::optional<std::uint32_t> restart_of(Context& c, const VertexRun& run) {
  return run.type != GL_NONE ? restart_index(c, index_bytes(run.type)) : std::nullopt;
}

// Calls `use` with the indices of each primitive between restarts.
template <typename Use>
void split(IndexSpan indices, std::optional<std::uint32_t> restart, const Use& use) {
  for (auto start = indices.begin();; ++start) {
    const auto end = restart ? std::find(start, indices.end(), *restart) : indices.end();
    use(std::span(start, end));
    if (end == indices.end()) return;
    start = end;
  }
}

PrimitiveList& new_list(Context& c, GLenum mode, GLint first) {
  PrimitiveList& list = c.state<DrawMemory>().list;
  list = {corners_of(mode), std::move(list.indices), static_cast<std::uint32_t>(first)};
  list.indices.clear();
  return list;
}

const PrimitiveList& assemble(Context& c, GLenum mode, const VertexRun& run,
                              const VertexSource& source) {
  PrimitiveList& list = new_list(c, mode, run.first);
  const std::optional<std::uint32_t> restart = restart_of(c, run);
  if (is_plain_list(c, mode) && !restart) {
    const GLsizei whole = run.count - run.count % list.corners;
    if (run.type == GL_NONE) {
      list.count = whole;
    } else {
      const IndexSpan indices = indices_of(c, run).first(whole);
      list.indices.assign(indices.begin(), indices.end());
    }
    return list;
  }
  split(indices_of(c, run), restart, [&](IndexSpan vertices) {
    add_primitive(c, mode, vertices, source.find(Attribute::edge_flag), list);
  });
  return list;
}

void draw_runs(Context& c, GLenum mode, std::span<const VertexRun> runs, GLsizei instances = 1) {
  require(instances >= 0, GL_INVALID_VALUE, "the count of instances is negative");
  const bool draws = check_draw(c, mode);
  const VertexSource& source = enabled_arrays(c);
  for (const VertexRun& run : runs) {
    require(std::int64_t{run.count} * instances <= max_vertices, GL_OUT_OF_MEMORY,
            "the draw has too many vertices");
  }
  if (!draws) return;
  for (const VertexRun& run : runs) {
    if (instances == 1 && !restart_of(c, run) && may_join(c, source, run.count)) {
      add_waiting_primitive(c, mode, source, run.first, indices_of(c, run));
    } else {
      draw_waiting_vertices(c);
      draw_primitives(c, source, assemble(c, mode, run, source), instances);
    }
  }
}

void draw_run(Context& c, GLenum mode, const VertexRun& run, GLsizei instances = 1) {
  draw_runs(c, mode, {&run, 1}, instances);
}

// A display list keeps a copy of the vertices, in the order of their use.
Replay keep_runs(Context& c, GLenum mode, std::span<const VertexRun> runs) {
  require_mode(c, mode);
  Indices numbers;
  std::vector<std::size_t> sizes;  // Of each primitive.
  for (const VertexRun& run : runs) {
    split(indices_of(c, run), restart_of(c, run), [&](IndexSpan vertices) {
      for (const std::uint32_t index : vertices) numbers.push_back(index + run.first);
      sizes.push_back(vertices.size());
    });
  }
  VertexSource arrays = enabled_arrays(c);
  for (AttributeArray& array : arrays.arrays) {
    if (std::exchange(array.divisor, 0) != 0) array.stride = 0;
  }
  const auto kept = std::make_shared<GatheredVertices>(arrays, numbers);
  return [mode, kept, sizes](Context& later) {
    if (!check_draw(later, mode)) return;
    draw_waiting_vertices(later);
    PrimitiveList& list = new_list(later, mode, 0);
    if (sizes.size() == 1 && is_plain_list(later, mode)) {
      list.count = static_cast<std::uint32_t>(sizes[0] - sizes[0] % list.corners);
      return draw_primitives(later, kept->source(), list);
    }
    std::size_t next = 0;
    for (const std::size_t size : sizes) {
      add_primitive(later, mode, counting(later, next + size).subspan(next),
                    kept->source().find(Attribute::edge_flag), list);
      next += size;
    }
    draw_primitives(later, kept->source(), list);
  };
}

template <typename MakeRuns>
Replay record_draw(Context& c, GLenum mode, const MakeRuns& make_runs) {
  return or_its_error([&] { return keep_runs(c, mode, std::vector<VertexRun>{make_runs()}); });
}

std::vector<VertexRun> range_runs(const GLint* first, const GLsizei* count, GLsizei draws) {
  std::vector<VertexRun> runs;
  for (const GLsizei each : array_argument(draws, first != nullptr ? count : nullptr)) {
    runs.push_back(range_run(first[runs.size()], each));
  }
  return runs;
}

std::vector<VertexRun> indexed_runs(const GLsizei* count, GLenum type, const void* const* indices,
                                    GLsizei draws, const GLint* bases) {
  indexed_run(0, type, nullptr);
  std::vector<VertexRun> runs;
  for (const GLsizei each : array_argument(draws, indices != nullptr ? count : nullptr)) {
    const std::size_t i = runs.size();
    runs.push_back(indexed_run(each, type, indices[i], bases != nullptr ? bases[i] : 0));
  }
  return runs;
}

VertexRun bounded_run(GLuint start, GLuint end, const VertexRun& run) {
  require(start <= end, GL_INVALID_VALUE, "the range ends before it starts");
  return run;
}

[[noreturn]] Replay refuse_instances() {
  fail(GL_INVALID_OPERATION, "a display list cannot hold instances");
}

}  // namespace

void glDrawArrays(Context& c, GLenum mode, GLint first, GLsizei count) {
  draw_run(c, mode, range_run(first, count));
}

Replay record_glDrawArrays(Context& c, GLenum mode, GLint first, GLsizei count) {
  return record_draw(c, mode, [&] { return range_run(first, count); });
}

void glMultiDrawArrays(Context& c, GLenum mode, const GLint* first, const GLsizei* count,
                       GLsizei draws) {
  draw_runs(c, mode, range_runs(first, count, draws));
}

Replay record_glMultiDrawArrays(Context& c, GLenum mode, const GLint* first, const GLsizei* count,
                                GLsizei draws) {
  return record_draw(c, mode, [&] { return range_runs(first, count, draws); });
}

void glDrawElements(Context& c, GLenum mode, GLsizei count, GLenum type, const void* indices) {
  draw_run(c, mode, indexed_run(count, type, indices));
}

Replay record_glDrawElements(Context& c, GLenum mode, GLsizei count, GLenum type,
                             const void* indices) {
  return record_draw(c, mode, [&] { return indexed_run(count, type, indices); });
}

void glDrawElementsBaseVertex(Context& c, GLenum mode, GLsizei count, GLenum type,
                              const void* indices, GLint base) {
  draw_run(c, mode, indexed_run(count, type, indices, base));
}

Replay record_glDrawElementsBaseVertex(Context& c, GLenum mode, GLsizei count, GLenum type,
                                       const void* indices, GLint base) {
  return record_draw(c, mode, [&] { return indexed_run(count, type, indices, base); });
}

void glDrawRangeElementsBaseVertex(Context& c, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                   GLenum type, const void* indices, GLint base) {
  draw_run(c, mode, bounded_run(start, end, indexed_run(count, type, indices, base)));
}

Replay record_glDrawRangeElementsBaseVertex(Context& c, GLenum mode, GLuint start, GLuint end,
                                            GLsizei count, GLenum type, const void* indices,
                                            GLint base) {
  return record_draw(
      c, mode, [&] { return bounded_run(start, end, indexed_run(count, type, indices, base)); });
}

void glDrawRangeElements(Context& c, GLenum mode, GLuint start, GLuint end, GLsizei count,
                         GLenum type, const void* indices) {
  glDrawRangeElementsBaseVertex(c, mode, start, end, count, type, indices, 0);
}

Replay record_glDrawRangeElements(Context& c, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                  GLenum type, const void* indices) {
  return record_glDrawRangeElementsBaseVertex(c, mode, start, end, count, type, indices, 0);
}

void glMultiDrawElementsBaseVertex(Context& c, GLenum mode, const GLsizei* count, GLenum type,
                                   const void* const* indices, GLsizei draws, const GLint* bases) {
  draw_runs(c, mode, indexed_runs(count, type, indices, draws, bases));
}

Replay record_glMultiDrawElementsBaseVertex(Context& c, GLenum mode, const GLsizei* count,
                                            GLenum type, const void* const* indices, GLsizei draws,
                                            const GLint* bases) {
  return record_draw(c, mode, [&] { return indexed_runs(count, type, indices, draws, bases); });
}

void glMultiDrawElements(Context& c, GLenum mode, const GLsizei* count, GLenum type,
                         const void* const* indices, GLsizei draws) {
  glMultiDrawElementsBaseVertex(c, mode, count, type, indices, draws, nullptr);
}

Replay record_glMultiDrawElements(Context& c, GLenum mode, const GLsizei* count, GLenum type,
                                  const void* const* indices, GLsizei draws) {
  return record_glMultiDrawElementsBaseVertex(c, mode, count, type, indices, draws, nullptr);
}

void glDrawArraysInstanced(Context& c, GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  draw_run(c, mode, range_run(first, count), instances);
}

Replay record_glDrawArraysInstanced(Context&, GLenum, GLint, GLsizei, GLsizei) {
  refuse_instances();
}

void glDrawElementsInstanced(Context& c, GLenum mode, GLsizei count, GLenum type,
                             const void* indices, GLsizei instances) {
  draw_run(c, mode, indexed_run(count, type, indices), instances);
}

Replay record_glDrawElementsInstanced(Context&, GLenum, GLsizei, GLenum, const void*, GLsizei) {
  refuse_instances();
}

void glDrawElementsInstancedBaseVertex(Context& c, GLenum mode, GLsizei count, GLenum type,
                                       const void* indices, GLsizei instances, GLint base) {
  draw_run(c, mode, indexed_run(count, type, indices, base), instances);
}

Replay record_glDrawElementsInstancedBaseVertex(Context&, GLenum, GLsizei, GLenum, const void*,
                                                GLsizei, GLint) {
  refuse_instances();
}

}  // namespace touchstone::gl
