#include "gl/vertices/immediate.hpp"

#include <map>
#include <utility>

#include "gl/draw/draw_path.hpp"
#include "gl/draw/shading.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/fixed/lighting.hpp"
#include "gl/shaders/objects.hpp"

namespace touchstone::gl {
namespace {

// Waiting primitives are drawn once they have this many vertices, while those are still in cache.
constexpr std::size_t enough_vertices = 8192;

constexpr int index_of(Attribute attribute) { return static_cast<int>(attribute); }

using AttributeValues = std::array<Vec4, attribute_count>;

AttributeValues initial_values() {
  AttributeValues values;
  values.fill({0, 0, 0, 1});
  values[index_of(Attribute::normal)] = {0, 0, 1, 1};
  values[index_of(Attribute::color)] = {1, 1, 1, 1};
  values[index_of(Attribute::color_index)] = values[index_of(Attribute::edge_flag)] = {1, 0, 0, 1};
  for (const int side : {0, 1}) {
    values[index_of(Attribute::material_ambient + side)] = {0.2F, 0.2F, 0.2F, 1};
    values[index_of(Attribute::material_diffuse + side)] = {0.8F, 0.8F, 0.8F, 1};
  }
  return values;
}

struct Immediate {
  explicit Immediate(Context& c) : calls(c.state<CallState>()) { types.fill(GL_FLOAT); }

  [[nodiscard]] std::size_t vertex_count() const { return arrays[0].size(); }

  CallState& calls;
  AttributeValues current = initial_values();
  std::array<GLenum, attribute_count> types{};
  ValueRecorder* recorder = nullptr;
  std::uint64_t revision = 0;  // Counts changes of materials, and of any fourth coordinate.
  std::uint64_t color_revision = 0;

  // The waiting vertices. An attribute gets an array only once it differs between them.
  std::array<std::vector<Vec4>, attribute_count> arrays;
  AttributeSet varying = 0;  // Besides the position.
  AttributeSet homogeneous = 0;
  // The attributes without an array that have been set since the last vertex, and what they were.
  AttributeSet changed = 0;
  AttributeValues earlier{};
  PrimitiveList primitives;
  VertexSource source;  // While they are drawn.

  // The open primitive.
  GLenum mode = GL_POINTS;
  bool draws = false;
  std::size_t start = 0;
  std::map<Attribute, Vec4> late_materials;
};

// Gives the waiting vertices `value` until they number `count`.
void fill_array(Immediate& state, Attribute attribute, std::size_t count, const Vec4& value) {
  std::vector<Vec4>& array = state.arrays[index_of(attribute)];
  if (array.size() < count && value[3] != 1) state.homogeneous |= bit(attribute);
  array.resize(count, value);
}

[[gnu::noinline]] void start_arrays(Immediate& state) {
  for_each_attribute(std::exchange(state.changed, 0), [&](Attribute attribute) {
    const int i = index_of(attribute);
    if (same_bits(state.earlier[i], state.current[i])) return;
    fill_array(state, attribute, state.vertex_count(), state.earlier[i]);
    state.varying |= bit(attribute);
  });
}

// Before vertices come in bulk, with an array for each attribute of `given`.
void open_arrays(Immediate& state, AttributeSet given) {
  if (state.changed != 0) start_arrays(state);
  given &= ~(state.varying | bit(Attribute::position));
  for_each_attribute(given, [&](Attribute attribute) {
    fill_array(state, attribute, state.vertex_count(), state.current[index_of(attribute)]);
  });
  state.varying |= given;
}

// And afterward, for the other arrays.
void close_arrays(Immediate& state) {
  for_each_attribute(state.varying, [&](Attribute attribute) {
    fill_array(state, attribute, state.vertex_count(), state.current[index_of(attribute)]);
  });
}

void add_vertices(Immediate& state, const KeptVertices& kept) {
  open_arrays(state, kept.varying);
  for (const KeptVertices::Column& column : kept.columns) {
    if ((kept.varying & bit(column.attribute)) == 0) continue;
    const int i = index_of(column.attribute);
    state.arrays[i].insert(state.arrays[i].end(), column.values.begin(), column.values.end());
    state.types[i] = column.type;
  }
  state.homogeneous |= kept.homogeneous & kept.varying;
  close_arrays(state);
}

void add_vertex(Immediate& state, const Vec4& position) {
  if (state.changed != 0) start_arrays(state);
  for_each_attribute(state.varying, [&](Attribute attribute) {
    const Vec4& value = state.current[index_of(attribute)];
    state.arrays[index_of(attribute)].push_back(value);
    if (value[3] != 1) state.homogeneous |= bit(attribute);
  });
  state.arrays[0].push_back(position);
  if (position[3] != 1) state.homogeneous |= bit(Attribute::position);
}

// Gives the attributes without arrays the values that the waiting vertices have, or gives them
// back.
void swap_changed(Immediate& state) {
  if (state.changed != 0) ++state.revision;
  for_each_attribute(state.changed, [&](Attribute attribute) {
    std::swap(state.current[index_of(attribute)], state.earlier[index_of(attribute)]);
  });
}

void forget_vertices(Immediate& state) {
  for_each_attribute(state.varying | bit(Attribute::position),
                     [&](Attribute attribute) { state.arrays[index_of(attribute)].clear(); });
  state.varying = state.homogeneous = state.changed = 0;
  state.primitives.indices.clear();
  state.primitives.edge_flags.clear();
  state.primitives.quads.clear();
  state.primitives.ids.clear();
  state.primitives.joined = false;
  state.calls.vertices_waiting = false;
}

// It has materials as uniforms, so one that is set between vertices waits for glEnd.
bool has_vertex_shader(Context& c) {
  const Executable* const program = current_executable(c);
  return program != nullptr && program->vertex;
}

Replay save_current(Context& c) {
  const Immediate& state = c.state<Immediate>();
  return [values = state.current, types = state.types](Context& later) {
    for (int i = 0; i < index_of(Attribute::material_ambient); ++i) {
      set_typed_value(later, static_cast<Attribute>(i), values[i], types[i]);
    }
  };
}

const Chapter current_chapter{{.groups = {{GL_CURRENT_BIT, save_current}}}};

}  // namespace

const Vec4& current_value(Context& c, Attribute attribute) {
  return c.state<Immediate>().current[index_of(attribute)];
}

AttributeArray current_array(Context& c, Attribute attribute) {
  return constant_array(current_value(c, attribute),
                        c.state<Immediate>().types[index_of(attribute)]);
}

std::uint64_t attribute_revision(Context& c) {
  const Immediate& state = c.state<Immediate>();
  return state.revision + (tracked_materials(c) != 0 ? state.color_revision : 0);
}

void set_typed_value(Context& c, Attribute attribute, const Vec4& value, GLenum type) {
  Immediate& state = c.state<Immediate>();
  const int i = index_of(attribute);
  if (state.recorder != nullptr) return state.recorder(c, attribute, value, type);
  state.types[i] = type;
  if (attribute == Attribute::position && state.calls.in_primitive) return add_vertex(state, value);
  if (attribute >= Attribute::material_ambient && state.calls.in_primitive &&
      has_vertex_shader(c)) {
    state.late_materials[attribute] = value;
    return;
  }
  if (same_bits(state.current[i], value)) return;
  // A material that differs between vertices needs a larger program than two draws do.
  if (attribute >= Attribute::material_ambient && !state.calls.in_primitive)
    draw_waiting_vertices(c);
  const AttributeSet noted = state.varying | state.changed | bit(Attribute::position);
  if (state.vertex_count() != 0 && (noted & bit(attribute)) == 0) {
    state.changed |= bit(attribute);
    state.earlier[i] = state.current[i];
  }
  if (attribute == Attribute::color) {
    ++state.color_revision;
  } else if (attribute >= Attribute::material_ambient || value[3] != state.current[i][3]) {
    ++state.revision;
  }
  state.current[i] = value;
}

void divert_values(Context& c, ValueRecorder* recorder) {
  c.state<Immediate>().recorder = recorder;
}

void replay_vertices(Context& c, const KeptVertices& kept) {
  Immediate& state = c.state<Immediate>();
  const bool adds = state.calls.in_primitive && kept.count != 0;
  if (adds) {
    for (const KeptVertices::Column& column : kept.columns) {
      if ((kept.varying & bit(column.attribute)) != 0) continue;
      set_typed_value(c, column.attribute, column.values[0], column.type);
    }
    add_vertices(state, kept);
  }
  for (const KeptVertices::Column& column : kept.columns) {
    if (adds && column.attribute == Attribute::position) continue;
    set_typed_value(c, column.attribute, column.last, column.type);
  }
}

void set_current_value(Context& c, Attribute attribute, const Vec4& value) {
  set_typed_value(c, attribute, value, GL_FLOAT);
}

void draw_waiting_vertices(Context& c) {
  Immediate& state = c.state<Immediate>();
  if (!state.calls.vertices_waiting || state.calls.in_primitive) return;
  VertexSource& source = state.source;
  source.varying = 0;
  for_each_attribute(state.varying | bit(Attribute::position), [&](Attribute attribute) {
    const int i = index_of(attribute);
    source.set(attribute, array_of(state.arrays[i], state.types[i]));
  });
  source.homogeneous = state.homogeneous;
  swap_changed(state);
  try {
    draw_primitives(c, source, state.primitives);
  } catch (...) {
    take_error(&c);
  }
  swap_changed(state);
  forget_vertices(state);
}

void add_waiting_primitive(Context& c, GLenum mode, const VertexSource& source, std::uint32_t first,
                           std::span<const std::uint32_t> indices) {
  Immediate& state = c.state<Immediate>();
  if (state.primitives.corners != corners_of(mode)) draw_waiting_vertices(c);
  state.primitives.corners = corners_of(mode);
  const std::size_t start = state.vertex_count();
  open_arrays(state, source.varying);
  for_each_attribute(source.varying, [&](Attribute attribute) {
    const AttributeArray& array = *source.find(attribute);
    for (const std::uint32_t index : indices) {
      state.arrays[index_of(attribute)].push_back(array.element(first + index));
    }
  });
  state.homogeneous |= source.homogeneous;
  close_arrays(state);
  state.calls.vertices_waiting = true;
  add_primitive(c, mode, counting(c, state.vertex_count()).subspan(start), nullptr,
                state.primitives);
  if (state.vertex_count() >= enough_vertices) draw_waiting_vertices(c);
}

void glBegin(Context& c, GLenum mode) {
  Immediate& state = c.state<Immediate>();
  require(!state.calls.in_primitive, GL_INVALID_OPERATION, "it is between glBegin and glEnd");
  state.draws = check_draw(c, mode);
  if (state.primitives.corners != corners_of(mode) || !state.draws) draw_waiting_vertices(c);
  if (!state.calls.vertices_waiting) {
    state.calls.first_waiting = {state.calls.current.number, state.calls.called};
  }
  state.primitives.corners = corners_of(mode);
  state.mode = mode;
  state.start = state.vertex_count();
  state.calls.in_primitive = true;
}

void glEnd(Context& c) {
  Immediate& state = c.state<Immediate>();
  require(state.calls.in_primitive, GL_INVALID_OPERATION, "there is no glBegin before it");
  state.calls.in_primitive = false;
  if (!state.draws) return forget_vertices(state);
  state.calls.vertices_waiting = true;

  constexpr Attribute edge = Attribute::edge_flag;
  AttributeArray edge_flags = array_of(state.arrays[index_of(edge)]);
  if ((state.varying & bit(edge)) == 0) {
    const bool is_changed = (state.changed & bit(edge)) != 0;
    edge_flags = constant_array((is_changed ? state.earlier : state.current)[index_of(edge)]);
  }
  add_primitive(c, state.mode, counting(c, state.vertex_count()).subspan(state.start), &edge_flags,
                state.primitives);
  if (state.vertex_count() >= enough_vertices || numbers_primitives(c)) draw_waiting_vertices(c);
  if (state.late_materials.empty()) return;
  for (const auto& [attribute, value] : std::exchange(state.late_materials, {}))
    set_current_value(c, attribute, value);
}

}  // namespace touchstone::gl
