#include "gl/shaders/objects.hpp"

#include <algorithm>
#include <utility>

#include "gl/context/chapter.hpp"
#include "gl/draw/transform_feedback.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/entry/tables.hpp"
#include "glsl/compiler.hpp"
#include "touchstone/error.hpp"

namespace touchstone::gl {
namespace {

namespace capacity = glsl::capacity;
static_assert(capacity::vertex_attributes == max_vertex_attribs &&
              capacity::texture_units == max_texture_coords &&
              capacity::combined_samplers == max_combined_texture_units &&
              capacity::draw_buffers == max_draw_buffers);

struct ProgramInUse {
  std::shared_ptr<ShaderObject> object;
};

Names<ShaderObject>& names(Context& c) { return c.shared<Names<ShaderObject>>(); }

GLuint current_name(Context& c) {
  const auto& object = c.state<ProgramInUse>().object;
  return object ? object->name : 0;
}

void release(Context& c, ShaderObject& object);

/// A deleted object keeps its name until nothing uses it.
void collect(Context& c, ShaderObject& object) {
  if (!object.deleted || object.users > 0) return;
  const std::shared_ptr<ShaderObject> last = names(c).erase(object.name);
  if (!last->program) return;
  for (const auto& shader : last->program->attached) release(c, *shader);
}

void release(Context& c, ShaderObject& object) {
  --object.users;
  collect(c, object);
}

void mark_deleted(Context& c, ShaderObject& object) {
  object.deleted = true;
  collect(c, object);
}

template <auto kind>
Object* find_object(Context& c, GLuint name) {
  ShaderObject* const found = names(c).find(name).get();
  return found != nullptr && found->*kind ? found : nullptr;
}

glsl::CompileOptions options_of(const Context& c, GLenum type) {
  // Every context takes GLSL ES, with its extensions.
  const unsigned apis = 1U << static_cast<int>(c.api) | 1U << static_cast<int>(Api::es);
  return {.stage = type == GL_VERTEX_SHADER     ? ShaderStage::vertex
                   : type == GL_GEOMETRY_SHADER ? ShaderStage::geometry
                                                : ShaderStage::fragment,
          .es = c.is_es(),
          .offers = [apis](std::string_view name) {
            return std::ranges::any_of(extensions(), [&](const Extension& one) {
              return one.name == name && (one.apis & apis) != 0;
            });
          }};
}

std::shared_ptr<Executable> link(const Context& c, const ProgramState& program) {
  glsl::Shaders shaders;
  for (const auto& object : program.attached) {
    if (!object->shader->compiled) throw Error("an attached shader is not compiled");
    shaders.push_back(object->shader->compiled);
  }
  if (shaders.empty() && !c.is_legacy()) throw Error("no shader is attached");
  return std::make_shared<Executable>(shaders, program.request);
}

void bind_location(Locations& bindings, const GLchar* name, GLuint number, GLuint room,
                   GLuint index) {
  if (name == nullptr) return;
  require(!std::string_view(name).starts_with("gl_"), GL_INVALID_OPERATION, "the name is reserved");
  require(number < room, GL_INVALID_VALUE, "there is no such location");
  bindings[name] = {static_cast<int>(number), static_cast<int>(index)};
}

Values none(Context& /*c*/) { return std::array<int, 0>{}; }

const Chapter shaders_chapter{{
    .values = {{GL_CURRENT_PROGRAM, [](Context& c) { return Values(current_name(c)); }},
               constant<capacity::uniform_components>(GL_MAX_VERTEX_UNIFORM_COMPONENTS),
               constant<capacity::uniform_components>(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS),
               constant<capacity::uniform_components / 4>(GL_MAX_VERTEX_UNIFORM_VECTORS),
               constant<capacity::uniform_components / 4>(GL_MAX_FRAGMENT_UNIFORM_VECTORS),
               constant<capacity::varying_components>(GL_MAX_VARYING_FLOATS),
               constant<capacity::varying_components / 4>(GL_MAX_VARYING_VECTORS),
               constant<capacity::stage_samplers>(GL_MAX_TEXTURE_IMAGE_UNITS),
               constant<capacity::stage_samplers>(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
               constant<capacity::combined_samplers>(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
               constant<capacity::varying_components>(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
               constant<capacity::varying_components>(GL_MAX_FRAGMENT_INPUT_COMPONENTS),
               constant<capacity::least_texel_offset>(GL_MIN_PROGRAM_TEXEL_OFFSET),
               constant<capacity::greatest_texel_offset>(GL_MAX_PROGRAM_TEXEL_OFFSET),
               constant<0>(GL_NUM_PROGRAM_BINARY_FORMATS),
               {GL_PROGRAM_BINARY_FORMATS, none},
               constant<capacity::emitted_vertices>(GL_MAX_GEOMETRY_OUTPUT_VERTICES),
               constant<capacity::emitted_components>(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
               constant<capacity::varying_components>(GL_MAX_GEOMETRY_INPUT_COMPONENTS),
               constant<capacity::varying_components>(GL_MAX_GEOMETRY_OUTPUT_COMPONENTS),
               constant<capacity::uniform_components>(GL_MAX_GEOMETRY_UNIFORM_COMPONENTS),
               constant<capacity::stage_samplers>(GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS),
               constant<true>(GL_SHADER_COMPILER),
               constant<0>(GL_NUM_SHADER_BINARY_FORMATS),
               {GL_SHADER_BINARY_FORMATS, none}},
    .objects = {{GL_SHADER, find_object<&ShaderObject::shader>},
                {GL_PROGRAM, find_object<&ShaderObject::program>}},
}};

}  // namespace

ShaderObject& object_named(Context& c, GLuint name) {
  ShaderObject* const found = names(c).find(name).get();
  require(found != nullptr, GL_INVALID_VALUE, "no shader or program has this name");
  return *found;
}

ShaderObject& shader_named(Context& c, GLuint name) {
  ShaderObject& found = object_named(c, name);
  require(found.shader.has_value(), GL_INVALID_OPERATION, "this is a program, not a shader");
  return found;
}

ShaderObject& program_named(Context& c, GLuint name) {
  ShaderObject& found = object_named(c, name);
  require(found.program.has_value(), GL_INVALID_OPERATION, "this is a shader, not a program");
  return found;
}

Executable& linked_program(Context& c, GLuint name) {
  Executable* const linked = program_named(c, name).program->linked.get();
  require(linked != nullptr, GL_INVALID_OPERATION, "the program is not linked");
  return *linked;
}

Executable& listed_program(Context& c, GLuint name) {
  static auto* const empty = new Executable({}, {});
  Executable* const linked = program_named(c, name).program->linked.get();
  return linked != nullptr ? *linked : *empty;
}

GLint found_or_not(Context& c, const std::function<GLint()>& find) try {
  return find();
} catch (...) {
  take_error(&c);
  return -1;
}

Executable* current_executable(Context& c) {
  const auto& object = c.state<ProgramInUse>().object;
  return object ? object->program->running.get() : nullptr;
}

GLuint glCreateShader(Context& c, GLenum type) {
  require_enum(
      is_one_of(type, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_GEOMETRY_SHADER) && c.has_enum(type),
      type);
  const GLuint name = names(c).reserve();
  names(c).obtain(name)->shader = ShaderState{type};
  return name;
}

GLuint glCreateProgram(Context& c) {
  const GLuint name = names(c).reserve();
  names(c).obtain(name)->program = ProgramState{};
  return name;
}

void glDeleteShader(Context& c, GLuint shader) {
  if (shader != 0) mark_deleted(c, shader_named(c, shader));
}

void glDeleteProgram(Context& c, GLuint program) {
  if (program != 0) mark_deleted(c, program_named(c, program));
}

void glDeleteObjectARB(Context& c, GLhandleARB obj) {
  if (obj != 0) mark_deleted(c, object_named(c, obj));
}

GLboolean glIsShader(Context& c, GLuint shader) {
  return find_object<&ShaderObject::shader>(c, shader) != nullptr;
}

GLboolean glIsProgram(Context& c, GLuint program) {
  return find_object<&ShaderObject::program>(c, program) != nullptr;
}

GLhandleARB glGetHandleARB(Context& c, GLenum pname) {
  require_enum(pname == GL_PROGRAM_OBJECT_ARB, pname);
  return current_name(c);
}

void glShaderSource(Context& c, GLuint shader, GLsizei count, const GLchar* const* string,
                    const GLint* length) {
  ShaderObject& object = shader_named(c, shader);
  require(count >= 0 && string != nullptr, GL_INVALID_VALUE, "the strings are missing");
  std::string source;
  for (GLsizei i = 0; i < count; ++i) {
    require(string[i] != nullptr, GL_INVALID_OPERATION, "a string is null");
    source +=
        length != nullptr && length[i] >= 0 ? std::string_view(string[i], length[i]) : string[i];
  }
  // Programs often count a string's closing zero in its length.
  source.resize(std::min(source.size(), source.find('\0')));
  object.shader->source = std::move(source);
}

void glCompileShader(Context& c, GLuint shader) {
  ShaderObject& object = shader_named(c, shader);
  object.shader->compiled = nullptr;
  object.log.clear();
  try {
    if (!object.shader->source) throw Error("error: the shader has no source");
    object.shader->compiled =
        glsl::compile(*object.shader->source, options_of(c, object.shader->type));
  } catch (const Error& error) {
    object.log = std::string(error.what()) + '\n';
  }
}

void glReleaseShaderCompiler(Context& /*c*/) {}

void glShaderBinary(Context& /*c*/, GLsizei count, const GLuint* /*shaders*/, GLenum binaryFormat,
                    const void* /*binary*/, GLsizei length) {
  require(count >= 0 && length >= 0, GL_INVALID_VALUE, "a count is negative");
  bad_enum(binaryFormat);
}

void glAttachShader(Context& c, GLuint program, GLuint shader) {
  auto& attached = program_named(c, program).program->attached;
  ShaderObject& added = shader_named(c, shader);
  for (const auto& other : attached) {
    require(other.get() != &added, GL_INVALID_OPERATION, "the shader is already attached");
    require(!c.is_es() || other->shader->type != added.shader->type, GL_INVALID_OPERATION,
            "a shader of this type is already attached");
  }
  attached.push_back(names(c).find(shader));
  ++added.users;
}

void glDetachShader(Context& c, GLuint program, GLuint shader) {
  auto& attached = program_named(c, program).program->attached;
  ShaderObject& removed = shader_named(c, shader);
  require(std::erase(attached, names(c).find(shader)) > 0, GL_INVALID_OPERATION,
          "the shader is not attached");
  release(c, removed);
}

void glBindAttribLocation(Context& c, GLuint program, GLuint index, const GLchar* name) {
  bind_location(program_named(c, program).program->request.attributes, name, index,
                max_vertex_attribs, 0);
}

void glBindFragDataLocation(Context& c, GLuint program, GLuint color, const GLchar* name) {
  bind_location(program_named(c, program).program->request.outputs, name, color, max_draw_buffers,
                0);
}

void glBindFragDataLocationIndexed(Context& c, GLuint program, GLuint colorNumber, GLuint index,
                                   const GLchar* name) {
  require(index <= 1, GL_INVALID_VALUE, "the index is not 0 or 1");
  bind_location(program_named(c, program).program->request.outputs, name, colorNumber,
                index == 0 ? max_draw_buffers : 1, index);
}

void glProgramParameteri(Context& c, GLuint program, GLenum pname, GLint value) {
  ProgramState& state = *program_named(c, program).program;
  require_enum(pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT, pname);
  require(value == 0 || value == 1, GL_INVALID_VALUE, "the value is no boolean");
  state.binary_hint = value != 0;
}

void glProgramBinary(Context& c, GLuint program, GLenum binaryFormat, const void* /*binary*/,
                     GLsizei /*length*/) {
  program_named(c, program);
  bad_enum(binaryFormat);
}

void glGetProgramBinary(Context& c, GLuint program, GLsizei /*bufSize*/, GLsizei* /*length*/,
                        GLenum* /*binaryFormat*/, void* /*binary*/) {
  program_named(c, program);
  fail(GL_INVALID_OPERATION, "there is no format of binaries");
}

void glLinkProgram(Context& c, GLuint program) {
  ShaderObject& object = program_named(c, program);
  ProgramState& state = *object.program;
  require(program != current_name(c) || !is_transform_feedback_active(c), GL_INVALID_OPERATION,
          "transform feedback is using the program");
  state.linked = nullptr;
  state.validated = false;
  object.log.clear();
  try {
    state.running = state.linked = link(c, state);
  } catch (const Error& error) {
    object.log = std::string("error: ") + error.what() + '\n';
  }
}

void glValidateProgram(Context& c, GLuint program) {
  ShaderObject& object = program_named(c, program);
  ProgramState& state = *object.program;
  state.validated = state.linked && !state.linked->has_sampler_conflict(Executable::Counted::all);
  if (state.linked)
    object.log = state.validated ? "" : "error: samplers of two types use one texture unit\n";
}

void glUseProgram(Context& c, GLuint program) {
  require(!captures_primitives(c), GL_INVALID_OPERATION, "transform feedback is on");
  if (program != 0) {
    linked_program(c, program);
    ++program_named(c, program).users;
  }
  const auto before = std::exchange(c.state<ProgramInUse>().object, names(c).find(program));
  if (before) release(c, *before);
}

}  // namespace touchstone::gl
