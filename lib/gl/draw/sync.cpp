// glFlush, glFinish and sync objects. All contexts' commands run in one order, and before anything
// reads their results, so nothing has to wait and every fence is signaled.
#include <climits>

#include "gl/context/chapter.hpp"
#include "gl/context/debug.hpp"
#include "gl/context/objects.hpp"
#include "gl/draw/stream.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/window/drawable.hpp"

namespace touchstone::gl {
namespace {

struct Sync : Object {};

// A handle is the sync's name, so that it is the same in every run.
std::shared_ptr<Sync> find_sync(Context& c, const void* handle) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  const auto name = static_cast<GLuint>(number);
  return name == number ? c.shared<Names<Sync>>().find(name) : nullptr;
}

Sync& sync_of(Context& c, const void* handle) {
  const std::shared_ptr<Sync> sync = find_sync(c, handle);
  require(sync != nullptr, GL_INVALID_VALUE, "there is no such sync object");
  return *sync;
}

GLint sync_property(GLenum pname) {
  if (pname == GL_OBJECT_TYPE) return GL_SYNC_FENCE;
  if (pname == GL_SYNC_STATUS) return GL_SIGNALED;
  if (pname == GL_SYNC_CONDITION) return GL_SYNC_GPU_COMMANDS_COMPLETE;
  require_enum(pname == GL_SYNC_FLAGS, pname);
  return 0;
}

const Chapter sync_chapter{{.values = {constant<INT_MAX>(GL_MAX_SERVER_WAIT_TIMEOUT)}}};

}  // namespace

void glFlush(Context& c) { show_front_buffer(c); }

void glFinish(Context& c) {
  finish_commands();  // So that a program that times its drawing sees the time pass.
  show_front_buffer(c);
}

GLsync glFenceSync(Context& c, GLenum condition, GLbitfield flags) {
  require_enum(condition == GL_SYNC_GPU_COMMANDS_COMPLETE, condition);
  require(flags == 0, GL_INVALID_VALUE, "the flags are not 0");
  Names<Sync>& names = c.shared<Names<Sync>>();
  const std::uintptr_t name = names.obtain(names.reserve())->name;
  return reinterpret_cast<GLsync>(name);  // NOLINT(performance-no-int-to-ptr)
}

GLboolean glIsSync(Context& c, GLsync sync) { return find_sync(c, sync) != nullptr; }

void glDeleteSync(Context& c, GLsync sync) {
  if (sync != nullptr) c.shared<Names<Sync>>().erase(sync_of(c, sync).name);
}

GLenum glClientWaitSync(Context& c, GLsync sync, GLbitfield flags, GLuint64 /*timeout*/) {
  try {
    sync_of(c, sync);
    require(is_one_of(flags, 0, GL_SYNC_FLUSH_COMMANDS_BIT), GL_INVALID_VALUE, "a flag is unknown");
  } catch (const CallError&) {
    take_error(&c);
    return GL_WAIT_FAILED;
  }
  return GL_ALREADY_SIGNALED;
}

void glWaitSync(Context& c, GLsync sync, GLbitfield flags, GLuint64 timeout) {
  sync_of(c, sync);
  require(flags == 0 && timeout == GL_TIMEOUT_IGNORED, GL_INVALID_VALUE,
          "it takes no flags and no timeout");
}

void glGetSynciv(Context& c, GLsync sync, GLenum pname, GLsizei room, GLsizei* length,
                 GLint* values) {
  sync_of(c, sync);
  require(room >= 0, GL_INVALID_VALUE, "the buffer's size is negative");
  const GLint property = sync_property(pname);
  if (room > 0 && values != nullptr) *values = property;
  if (length != nullptr) *length = room > 0 ? 1 : 0;
}

void glObjectPtrLabel(Context& c, const void* sync, GLsizei length, const GLchar* label) {
  set_label(sync_of(c, sync), length, label);
}

void glGetObjectPtrLabel(Context& c, const void* sync, GLsizei room, GLsizei* length,
                         GLchar* label) {
  give_label(sync_of(c, sync), room, length, label);
}

}  // namespace touchstone::gl
