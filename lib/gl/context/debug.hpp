// KHR_debug: messages, groups and labels.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// What the context was made with. A debug context's output starts on.
struct ContextFlags {
  bool debug = false;
  bool forward_compatible = false;
};

void log_error(Context& c, GLenum code, std::string_view text);

/// Hands new messages to the program's callback. The lock must not be held.
void deliver_messages(Context& c);

/// The open debug groups, each followed by " / ".
std::string debug_group_path(Context& c);

/// What glGetPointerv gives for `pname`, if it is one of this chapter's.
std::optional<const void*> debug_pointer(Context& c, GLenum pname);

struct Object;
void set_label(Object& object, GLsizei length, const GLchar* label);
void give_label(const Object& object, GLsizei room, GLsizei* length, GLchar* label);

}  // namespace touchstone::gl
