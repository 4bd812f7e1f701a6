#include "gl/context/debug.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <utility>

#include "gl/context/objects.hpp"
#include "gl/context/state_tables.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

constexpr std::size_t max_message_length = 4096;
constexpr std::size_t max_logged_messages = 64;
constexpr std::size_t max_group_depth = 64;
constexpr std::size_t max_label_length = 256;

struct Message {
  GLenum source = 0;
  GLenum type = 0;
  GLuint id = 0;
  GLenum severity = 0;
  std::string text{};
};

// One setting of glDebugMessageControl. The last that matches a message holds.
struct Rule {
  GLenum source;
  GLenum type;
  GLenum severity;
  std::optional<GLuint> id;

  friend bool operator==(const Rule&, const Rule&) = default;

  [[nodiscard]] bool matches(const Message& message) const {
    return is_one_of(source, GL_DONT_CARE, message.source) &&
           is_one_of(type, GL_DONT_CARE, message.type) &&
           is_one_of(severity, GL_DONT_CARE, message.severity) &&
           id.value_or(message.id) == message.id;
  }
};

struct Group {
  Message opening{};
  std::vector<std::pair<Rule, bool>> rules{
      {{GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_LOW, std::nullopt}, false}};
};

struct DebugState {
  explicit DebugState(Context& c) : output(c.state<ContextFlags>().debug) {}

  bool output;
  bool synchronous = false;  // Messages always are.
  GLDEBUGPROC callback = nullptr;
  const void* user = nullptr;
  std::vector<Group> groups{1};
  std::deque<Message> log;
  std::vector<Message> undelivered;
};

void send(Context& c, Message message) {
  DebugState& debug = c.state<DebugState>();
  bool wanted = true;
  for (const auto& [rule, enabled] : debug.groups.back().rules) {
    if (rule.matches(message)) wanted = enabled;
  }
  if (!debug.output || !wanted) return;
  if (debug.callback != nullptr) {
    debug.undelivered.push_back(std::move(message));
    c.state<CallState>().messages_waiting = true;
  } else if (debug.log.size() < max_logged_messages) {
    debug.log.push_back(std::move(message));
  }
}

std::string text_argument(GLsizei length, const GLchar* text, std::size_t limit) {
  require(text != nullptr, GL_INVALID_VALUE, "the text is null");
  const std::size_t size = length < 0 ? std::strlen(text) : static_cast<std::size_t>(length);
  require(size < limit, GL_INVALID_VALUE, "the text is too long");
  return {text, size};
}

bool is_program_source(GLenum source) {
  return is_one_of(source, GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SOURCE_THIRD_PARTY);
}

bool is_type(GLenum type) {
  return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
         is_one_of(type, GL_DEBUG_TYPE_MARKER, GL_DEBUG_TYPE_PUSH_GROUP, GL_DEBUG_TYPE_POP_GROUP);
}

bool is_severity(GLenum severity) {
  return is_one_of(severity, GL_DEBUG_SEVERITY_HIGH, GL_DEBUG_SEVERITY_MEDIUM,
                   GL_DEBUG_SEVERITY_LOW, GL_DEBUG_SEVERITY_NOTIFICATION);
}

Object& labeled_object(Context& c, GLenum identifier, GLuint name) {
  const auto row = state_tables().objects.find(identifier);
  require_enum(row != state_tables().objects.end(), identifier);
  Object* object = row->second.find(c, name);
  require(object != nullptr, GL_INVALID_VALUE, "there is no such object");
  return *object;
}

template <auto member>
constexpr FlagRow debug_flag(GLenum name) {
  FlagRow row = flag<member>(name);
  row.in_enable_group = false;
  return row;
}

Values next_message_length(Context& c) {
  const std::deque<Message>& log = c.state<DebugState>().log;
  return log.empty() ? 0 : log.front().text.size() + 1;
}

const Chapter debug_chapter{{
    .flags = {debug_flag<&DebugState::output>(GL_DEBUG_OUTPUT),
              debug_flag<&DebugState::synchronous>(GL_DEBUG_OUTPUT_SYNCHRONOUS)},
    .values = {constant<max_message_length>(GL_MAX_DEBUG_MESSAGE_LENGTH),
               constant<max_logged_messages>(GL_MAX_DEBUG_LOGGED_MESSAGES),
               constant<max_group_depth>(GL_MAX_DEBUG_GROUP_STACK_DEPTH),
               constant<max_label_length>(GL_MAX_LABEL_LENGTH),
               {GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, next_message_length},
               {GL_DEBUG_LOGGED_MESSAGES,
                [](Context& c) { return Values(c.state<DebugState>().log.size()); }},
               {GL_DEBUG_GROUP_STACK_DEPTH,
                [](Context& c) { return Values(c.state<DebugState>().groups.size()); }}},
}};

}  // namespace

void log_error(Context& c, GLenum code, std::string_view text) {
  send(c, {GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, code, GL_DEBUG_SEVERITY_HIGH,
           std::string(text.substr(0, max_message_length - 1))});
}

void deliver_messages(Context& c) {
  DebugState& debug = c.state<DebugState>();
  c.state<CallState>().messages_waiting = false;
  const GLDEBUGPROC callback = debug.callback;
  const void* user = debug.user;
  for (const Message& m : std::exchange(debug.undelivered, {})) {
    if (callback == nullptr) return;
    callback(m.source, m.type, m.id, m.severity, static_cast<GLsizei>(m.text.size()),
             m.text.c_str(), user);
  }
}

std::string debug_group_path(Context& c) {
  std::string path;
  for (const Group& group : std::span(c.state<DebugState>().groups).subspan(1)) {
    path += group.opening.text + " / ";
  }
  return path;
}

std::optional<const void*> debug_pointer(Context& c, GLenum pname) {
  const DebugState& debug = c.state<DebugState>();
  if (pname == GL_DEBUG_CALLBACK_FUNCTION) return reinterpret_cast<const void*>(debug.callback);
  if (pname == GL_DEBUG_CALLBACK_USER_PARAM) return debug.user;
  return std::nullopt;
}

void set_label(Object& object, GLsizei length, const GLchar* label) {
  object.label = label != nullptr ? text_argument(length, label, max_label_length) : "";
}

void give_label(const Object& object, GLsizei room, GLsizei* length, GLchar* label) {
  give_string(object.label.c_str(), room, length, label);
  if ((label == nullptr || room == 0) && length != nullptr) {
    *length = static_cast<GLsizei>(object.label.size());
  }
}

void glDebugMessageCallback(Context& c, GLDEBUGPROC callback, const void* user) {
  c.state<DebugState>().callback = callback;
  c.state<DebugState>().user = user;
}

void glDebugMessageControl(Context& c, GLenum source, GLenum type, GLenum severity, GLsizei count,
                           const GLuint* ids, GLboolean enabled) {
  const std::span<const GLuint> listed = array_argument(count, ids);
  require_enum(
      source == GL_DONT_CARE || (source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER),
      source);
  require_enum(type == GL_DONT_CARE || is_type(type), type);
  require_enum(severity == GL_DONT_CARE || is_severity(severity), severity);
  require(
      count == 0 || (source != GL_DONT_CARE && type != GL_DONT_CARE && severity == GL_DONT_CARE),
      GL_INVALID_OPERATION, "ids need a source and a type, and no severity");
  auto& rules = c.state<DebugState>().groups.back().rules;
  const auto add = [&](const Rule& rule) {
    std::erase_if(rules, [&](const auto& earlier) { return earlier.first == rule; });
    rules.emplace_back(rule, enabled != 0);
  };
  if (count == 0) add({source, type, severity, std::nullopt});
  for (const GLuint id : listed) add({source, type, severity, id});
}

void glDebugMessageInsert(Context& c, GLenum source, GLenum type, GLuint id, GLenum severity,
                          GLsizei length, const GLchar* text) {
  require_enum(is_program_source(source), source);
  require_enum(is_type(type), type);
  require_enum(is_severity(severity), severity);
  const std::string message = text_argument(length, text, max_message_length);
  // apitrace's player says so which of the trace's calls comes next.
  constexpr GLuint call_marker = 0xA3ACE001;
  if (std::uint64_t next = 0;
      id == call_marker &&
      std::from_chars(message.data(), message.data() + message.size(), next).ec == std::errc()) {
    draw_waiting_vertices(c);  // Each call then has draws of its own, to be blamed.
    c.state<CallState>().current.number = next;
    c.state<CallState>().step = 0;
  }
  send(c, {source, type, id, severity, message});
}

GLuint glGetDebugMessageLog(Context& c, GLuint count, GLsizei room, GLenum* sources, GLenum* types,
                            GLuint* ids, GLenum* severities, GLsizei* lengths, GLchar* text) {
  require(room >= 0 || text == nullptr, GL_INVALID_VALUE, "the buffer's size is negative");
  std::deque<Message>& log = c.state<DebugState>().log;
  GLuint given = 0;
  for (; given < count && !log.empty(); ++given, log.pop_front()) {
    const Message& message = log.front();
    const auto length = static_cast<GLsizei>(message.text.size() + 1);
    if (text != nullptr) {
      if (length > room) break;
      text = std::copy_n(message.text.c_str(), length, text);
      room -= length;
    }
    if (sources != nullptr) sources[given] = message.source;
    if (types != nullptr) types[given] = message.type;
    if (ids != nullptr) ids[given] = message.id;
    if (severities != nullptr) severities[given] = message.severity;
    if (lengths != nullptr) lengths[given] = length;
  }
  return given;
}

void glPushDebugGroup(Context& c, GLenum source, GLuint id, GLsizei length, const GLchar* text) {
  require_enum(is_program_source(source), source);
  const Message opening{source, GL_DEBUG_TYPE_PUSH_GROUP, id, GL_DEBUG_SEVERITY_NOTIFICATION,
                        text_argument(length, text, max_message_length)};
  std::vector<Group>& groups = c.state<DebugState>().groups;
  require(groups.size() < max_group_depth, GL_STACK_OVERFLOW, "too many groups are open");
  groups.push_back({opening, groups.back().rules});
  send(c, opening);
}

void glPopDebugGroup(Context& c) {
  std::vector<Group>& groups = c.state<DebugState>().groups;
  require(groups.size() > 1, GL_STACK_UNDERFLOW, "no group is open");
  Message closing = std::move(groups.back().opening);
  closing.type = GL_DEBUG_TYPE_POP_GROUP;
  groups.pop_back();
  send(c, std::move(closing));
}

void glObjectLabel(Context& c, GLenum identifier, GLuint name, GLsizei length,
                   const GLchar* label) {
  set_label(labeled_object(c, identifier, name), length, label);
}

void glGetObjectLabel(Context& c, GLenum identifier, GLuint name, GLsizei room, GLsizei* length,
                      GLchar* label) {
  give_label(labeled_object(c, identifier, name), room, length, label);
}

}  // namespace touchstone::gl
