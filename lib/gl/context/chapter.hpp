// How a chapter joins the tables behind glEnable, glGet, glPushAttrib and glObjectLabel.
#pragma once

#include <functional>
#include <initializer_list>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"

namespace touchstone::gl {

struct Object;

/// A call to make later: one of a display list's, or what puts saved state back.
using Replay = std::function<void(Context&)>;

/// Something that glEnable sets.
struct FlagRow {
  GLenum name;
  /// `index` counts from `name`, as in GL_LIGHT0 + index. For a flag of each texture unit, it is
  /// unit * count + that.
  bool& (*flag)(Context&, int index);
  int count = 1;                        ///< Of enums in a row.
  bool per_unit = false;                ///< Each of max_texture_coords units has its own.
  void (*changed)(Context&) = nullptr;  ///< Called after the flag has taken another value.
  bool in_enable_group = true;          ///< Whether GL_ENABLE_BIT saves it.
};

/// Something that glGet answers.
struct ValueRow {
  GLenum name;
  Values (*get)(Context&);
};

/// Something that glGetIntegeri_v answers.
struct IndexedValueRow {
  GLenum name;
  int count;
  Values (*get)(Context&, int index);
};

/// A part of an attribute group. It includes the group's own flags.
struct GroupRow {
  GLbitfield group;
  Replay (*save)(Context&);  ///< Returns what puts it back.
};

/// A kind of object that takes a label.
struct ObjectRow {
  GLenum identifier;                       ///< Such as GL_TEXTURE.
  Object* (*find)(Context&, GLuint name);  ///< Null if there is none.
};

/// Define one as a constant at namespace scope. Where two enums have one value, one row serves
/// both.
struct Chapter {
  struct Rows {
    std::initializer_list<FlagRow> flags{};
    std::initializer_list<ValueRow> values{};
    std::initializer_list<IndexedValueRow> indexed_values{};
    std::initializer_list<GroupRow> groups{};
    std::initializer_list<GroupRow> client_groups{};
    std::initializer_list<ObjectRow> objects{};
  };
  explicit Chapter(const Rows& rows);
};

/// The member of the context's state that `pointer` names.
template <typename State, typename Member>
Member& member_of(Context& c, Member State::*pointer) {
  return c.state<State>().*pointer;
}

template <auto member>
constexpr FlagRow flag(GLenum name) {
  return {name, [](Context& c, int) -> bool& { return member_of(c, member); }};
}

template <auto member>
constexpr ValueRow value(GLenum name) {
  return {name, [](Context& c) { return Values(member_of(c, member)); }};
}

/// For a color, normal or depth.
template <auto member>
constexpr ValueRow color(GLenum name) {
  return {name, [](Context& c) { return as_color(member_of(c, member)); }};
}

template <auto number>
constexpr ValueRow constant(GLenum name) {
  return {name, [](Context&) { return Values(number); }};
}

/// Saves the whole of a state.
template <typename State>
constexpr GroupRow saved(GLbitfield group) {
  return {group, [](Context& c) -> Replay {
            return [copy = c.state<State>()](Context& later) { later.state<State>() = copy; };
          }};
}

/// Saves one member.
template <auto member>
constexpr GroupRow saved(GLbitfield group) {
  return {group, [](Context& c) -> Replay {
            return
                [copy = member_of(c, member)](Context& later) { member_of(later, member) = copy; };
          }};
}

}  // namespace touchstone::gl
