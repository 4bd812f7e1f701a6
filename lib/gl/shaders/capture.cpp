// Which outputs transform feedback takes.
#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/shaders/objects.hpp"
#include "gl/vertices/buffers.hpp"
#include "glsl/refuse.hpp"

namespace touchstone::gl {
namespace {

constexpr std::uint32_t max_words = glsl::capacity::varying_components;

/// Some scalars of an output.
struct Part {
  const glsl::Global* variable;
  glsl::Type type;
  int first = 0;
};

/// `path` is what follows the part's own name, such as "[2].color".
std::optional<Part> follow(Part part, std::string_view path) {
  if (path.empty())
    return part.type.base == glsl::Base::structure ? std::nullopt : std::optional(part);
  const glsl::Type whole = part.type;
  const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
  for (int i = 0; i < whole.parts() && !whole.is_basic(); part.first += whole.part(i++).scalars()) {
    part.type = whole.part(i);
    if (step ==
        (whole.is_array() ? fmt::format("[{}]", i) : '.' + whole.structure->fields[i].name)) {
      return follow(part, path.substr(step.size()));
    }
  }
  return std::nullopt;
}

Part part_named(const glsl::LinkedStage& stage, const std::string& name) {
  for (const glsl::Global& global : stage.globals) {
    if (global.storage != glsl::Storage::output) continue;
    const bool is_bare = global.is_block() && !global.has_instance_name;
    const std::string start = is_bare             ? ""
                              : global.is_block() ? global.type.structure->name
                                                  : global.name;
    if (!name.starts_with(start)) continue;
    if (const auto found =
            follow({&global, global.type}, is_bare ? '.' + name : name.substr(start.size()))) {
      return *found;
    }
  }
  glsl::refuse("transform feedback asks for `{}`, which is no output", name);
}

const Chapter capture_chapter{{
    .values = {constant<max_words>(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
               constant<max_words / max_feedback_buffers>(
                   GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS),
               constant<max_feedback_buffers>(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)},
}};

}  // namespace

CapturedOutputs capture_of(const glsl::LinkedStage& last, const LinkRequest& request) {
  const bool separate = request.capture_mode == GL_SEPARATE_ATTRIBS;
  CapturedOutputs made;
  glsl::Wires wires;
  std::set<std::pair<const glsl::Global*, int>> taken;
  for (const std::string& name : request.captured) {
    const auto [variable, type, first] = part_named(last, name);
    for (int i = 0; i < type.scalars(); ++i) {
      if (!taken.emplace(variable, first + i).second)
        glsl::refuse("transform feedback asks for `{}` twice", name);
    }
    made.variables.push_back({name, type});
    glsl::add_words(wires, variable->name, first, type.scalars());
    if (separate || made.buffer_words.empty()) made.buffer_words.push_back(0);
    program::Limit{separate ? max_words / max_feedback_buffers : max_words,
                   "components in a feedback buffer"}
        .check(made.buffer_words.back() += type.scalars());
  }
  made.words = std::make_shared<const Varyings>(std::move(wires));
  return made;
}

std::span<const int> captured_words(Context& c) {
  const Executable* const program = current_executable(c);
  return program != nullptr ? std::span(program->capture.buffer_words) : std::span<const int>();
}

void glTransformFeedbackVaryings(Context& c, GLuint program, GLsizei count,
                                 const GLchar* const* varyings, GLenum bufferMode) {
  require_enum(is_one_of(bufferMode, GL_INTERLEAVED_ATTRIBS, GL_SEPARATE_ATTRIBS), bufferMode);
  const std::span names = array_argument(count, varyings);
  require(bufferMode != GL_SEPARATE_ATTRIBS || count <= max_feedback_buffers, GL_INVALID_VALUE,
          "there are more varyings than buffers");
  require(std::ranges::count(names, nullptr) == 0, GL_INVALID_VALUE, "a name is null");
  LinkRequest& request = program_named(c, program).program->request;
  request.captured.assign(names.begin(), names.end());
  request.capture_mode = bufferMode;
}

}  // namespace touchstone::gl
