// glEnable and the simple queries.
#include "gl/context/state_tables.hpp"

#include <utility>

#include "gl/draw/fragment_state.hpp"

namespace touchstone::gl {
namespace {

StateTables& tables() {
  static auto* const all = new StateTables;  // A program may still draw while it exits.
  return *all;
}

const FlagRow* find_flag(const Context& c, GLenum name) {
  const auto found = tables().flags.find(name);
  if (found == tables().flags.end()) return nullptr;
  const FlagRow& row = found->second;
  return c.has_enum(row.name) && (c.is_legacy() || !row.per_unit) ? &row : nullptr;
}

const FlagRow& flag_row(const Context& c, GLenum name) {
  const FlagRow* row = find_flag(c, name);
  require_enum(row != nullptr, name);
  return *row;
}

int flag_index(const Context& c, const FlagRow& row, GLenum name) {
  const int unit = row.per_unit ? c.active_texture : 0;
  require(unit < max_texture_coords, GL_INVALID_OPERATION,
          "the active texture unit has no fixed function");
  return unit * row.count + static_cast<int>(name - row.name);
}

bool is_enabled(Context& c, GLenum name) {
  const FlagRow& row = flag_row(c, name);
  return row.flag(c, flag_index(c, row, name));
}

void enable(Context& c, GLenum name, bool on) {
  const FlagRow& row = flag_row(c, name);
  set_flag(c, row, flag_index(c, row, name), on);
  if (name == GL_BLEND) c.state<ColorState>().blend.fill(on);
}

bool& indexed_flag(Context& c, GLenum name, GLuint index) {
  require_enum(name == GL_BLEND, name);
  require(index < max_draw_buffers, GL_INVALID_VALUE, "the index is past the draw buffers");
  return c.state<ColorState>().blend[index];
}

Values query(Context& c, GLenum name) {
  const auto found = tables().values.find(name);
  if (found != tables().values.end() && c.has_enum(name)) return found->second.get(c);
  return is_enabled(c, name);
}

Values query(Context& c, GLenum name, GLuint index) {
  const auto found = tables().indexed_values.find(name);
  require_enum(found != tables().indexed_values.end() && c.has_enum(name), name);
  require(index < static_cast<GLuint>(found->second.count), GL_INVALID_VALUE,
          "the index is too large");
  return found->second.get(c, static_cast<int>(index));
}

}  // namespace

Chapter::Chapter(const Rows& rows) {
  StateTables& all = tables();
  for (const FlagRow& row : rows.flags) {
    for (int i = 0; i < row.count; ++i) all.flags.emplace(row.name + i, row);
  }
  for (const ValueRow& row : rows.values) all.values.emplace(row.name, row);
  for (const IndexedValueRow& row : rows.indexed_values) all.indexed_values.emplace(row.name, row);
  for (const ObjectRow& row : rows.objects) all.objects.emplace(row.identifier, row);
  all.groups.insert(all.groups.end(), rows.groups);
  all.client_groups.insert(all.client_groups.end(), rows.client_groups);
}

const StateTables& state_tables() { return tables(); }

void set_flag(Context& c, const FlagRow& row, int index, bool on) {
  if (std::exchange(row.flag(c, index), on) != on && row.changed != nullptr) row.changed(c);
}

void glEnable(Context& c, GLenum cap) { enable(c, cap, true); }

void glDisable(Context& c, GLenum cap) { enable(c, cap, false); }

GLboolean glIsEnabled(Context& c, GLenum cap) { return is_enabled(c, cap); }

void glEnablei(Context& c, GLenum cap, GLuint index) { indexed_flag(c, cap, index) = true; }

void glDisablei(Context& c, GLenum cap, GLuint index) { indexed_flag(c, cap, index) = false; }

GLboolean glIsEnabledi(Context& c, GLenum cap, GLuint index) { return indexed_flag(c, cap, index); }

void glGetBooleanv(Context& c, GLenum pname, GLboolean* data) {
  Results{data, GL_BOOL}.set(query(c, pname));
}

void glGetIntegerv(Context& c, GLenum pname, GLint* data) {
  Results{data, GL_INT}.set(query(c, pname));
}

void glGetInteger64v(Context& c, GLenum pname, GLint64* data) {
  Results{data, GL_INT64_ARB}.set(query(c, pname));
}

void glGetFloatv(Context& c, GLenum pname, GLfloat* data) {
  Results{data, GL_FLOAT}.set(query(c, pname));
}

void glGetDoublev(Context& c, GLenum pname, GLdouble* data) {
  Results{data, GL_DOUBLE}.set(query(c, pname));
}

void glGetBooleani_v(Context& c, GLenum pname, GLuint index, GLboolean* data) {
  Results{data, GL_BOOL}.set(query(c, pname, index));
}

void glGetIntegeri_v(Context& c, GLenum pname, GLuint index, GLint* data) {
  Results{data, GL_INT}.set(query(c, pname, index));
}

void glGetInteger64i_v(Context& c, GLenum pname, GLuint index, GLint64* data) {
  Results{data, GL_INT64_ARB}.set(query(c, pname, index));
}

}  // namespace touchstone::gl
