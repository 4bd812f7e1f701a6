// What a program may ask of shader and program objects.
#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/shaders/objects.hpp"
#include "gl/shaders/type_enums.hpp"

namespace touchstone::gl {
namespace {

/// With the closing zero, or 0 if it is empty.
std::size_t length_of(const std::string& text) { return text.empty() ? 0 : text.size() + 1; }

/// `name_of` gives the name of each.
template <typename Active, typename Name>
std::size_t longest(const std::vector<Active>& all, const Name& name_of) {
  std::size_t most = 0;
  for (const Active& one : all) most = std::max(most, length_of(std::invoke(name_of, one)));
  return most;
}

Values geometry_parameter(const Executable& linked, GLenum pname) {
  require(linked.geometry.has_value(), GL_INVALID_OPERATION, "the program has no geometry shader");
  const glsl::GeometryLayout& layout = linked.geometry->linked().geometry;
  if (pname == GL_GEOMETRY_VERTICES_OUT) return *layout.max_vertices;
  constexpr std::array<GLenum, 7> modes{
      GL_POINTS,     GL_LINES,         GL_LINES_ADJACENCY, GL_TRIANGLES, GL_TRIANGLES_ADJACENCY,
      GL_LINE_STRIP, GL_TRIANGLE_STRIP};
  return modes[static_cast<std::size_t>(pname == GL_GEOMETRY_INPUT_TYPE ? *layout.input
                                                                        : *layout.output)];
}

Values parameter(Context& c, const ShaderObject& object, GLenum pname) {
  require_enum(c.has_enum(pname), pname);
  if (pname == GL_DELETE_STATUS) return object.deleted;
  if (pname == GL_INFO_LOG_LENGTH) return length_of(object.log);
  if (const auto& shader = object.shader) {
    if (pname == GL_SHADER_TYPE) return shader->type;
    if (pname == GL_COMPILE_STATUS) return shader->compiled != nullptr;
    require_enum(pname == GL_SHADER_SOURCE_LENGTH, pname);
    return shader->source ? shader->source->size() + 1 : 0;
  }
  const ProgramState& program = *object.program;
  const Executable& linked = listed_program(c, object.name);
  switch (pname) {
    case GL_LINK_STATUS:
      return program.linked != nullptr;
    case GL_VALIDATE_STATUS:
      return program.validated;
    case GL_ATTACHED_SHADERS:
      return program.attached.size();
    case GL_ACTIVE_ATTRIBUTES:
      return linked.attributes.size();
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
      return longest(linked.attributes, &ActiveVariable::name);
    case GL_ACTIVE_UNIFORMS:
      return linked.uniforms.size();
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
      return longest(linked.uniforms, listed_name);
    case GL_ACTIVE_UNIFORM_BLOCKS:
      return linked.blocks.size();
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
      return longest(linked.blocks, &ActiveBlock::name);
    case GL_TRANSFORM_FEEDBACK_VARYINGS:
      return linked.capture.variables.size();
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
      return longest(linked.capture.variables, &ActiveVariable::name);
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return program.request.capture_mode;
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE:
      return geometry_parameter(linked, pname);
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
      return program.binary_hint;
    case GL_PROGRAM_BINARY_LENGTH:
      return 0;
    default:
      bad_enum(pname);
  }
}

Values object_parameter(Context& c, GLuint name, GLenum pname) {
  const ShaderObject& object = object_named(c, name);
  if (pname != GL_OBJECT_TYPE_ARB) return parameter(c, object, pname);
  return object.shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB;
}

template <typename Active>
const Active& at(const std::vector<Active>& all, GLuint index) {
  require(index < all.size(), GL_INVALID_VALUE, "the index is past those that are active");
  return all[index];
}

void describe(const glsl::Type& of, GLint* size, GLenum* type) {
  if (size != nullptr) *size = std::max(of.length, 1);
  if (type != nullptr) *type = type_enum(of);
}

/// Of an attribute or an output, or an element of one.
Location location_of(const std::optional<Stage>& stage, const GLchar* name) {
  constexpr Location none{-1, -1};
  std::string_view wanted = name != nullptr ? name : "";
  const std::optional<int> index = take_index(wanted);
  if (!stage || !stage->locations.contains(wanted)) return none;
  const glsl::Type& type = stage->linked().find(wanted)->type;
  const Location first = stage->locations.find(wanted)->second;
  if (index && *index >= type.length) return none;
  return {first.number + index.value_or(0) * type.columns, first.index};
}

}  // namespace

void glGetShaderiv(Context& c, GLuint shader, GLenum pname, GLint* params) {
  Results{params, GL_INT}.set(parameter(c, shader_named(c, shader), pname));
}

void glGetProgramiv(Context& c, GLuint program, GLenum pname, GLint* params) {
  Results{params, GL_INT}.set(parameter(c, program_named(c, program), pname));
}

void glGetObjectParameterivARB(Context& c, GLhandleARB obj, GLenum pname, GLint* params) {
  Results{params, GL_INT}.set(object_parameter(c, obj, pname));
}

void glGetObjectParameterfvARB(Context& c, GLhandleARB obj, GLenum pname, GLfloat* params) {
  Results{params, GL_FLOAT}.set(object_parameter(c, obj, pname));
}

void glGetShaderInfoLog(Context& c, GLuint shader, GLsizei bufSize, GLsizei* length,
                        GLchar* infoLog) {
  give_string(shader_named(c, shader).log.c_str(), bufSize, length, infoLog);
}

void glGetProgramInfoLog(Context& c, GLuint program, GLsizei bufSize, GLsizei* length,
                         GLchar* infoLog) {
  give_string(program_named(c, program).log.c_str(), bufSize, length, infoLog);
}

void glGetInfoLogARB(Context& c, GLhandleARB obj, GLsizei maxLength, GLsizei* length,
                     GLcharARB* infoLog) {
  give_string(object_named(c, obj).log.c_str(), maxLength, length, infoLog);
}

void glGetShaderSource(Context& c, GLuint shader, GLsizei bufSize, GLsizei* length,
                       GLchar* source) {
  give_string(shader_named(c, shader).shader->source.value_or("").c_str(), bufSize, length, source);
}

void glGetAttachedShaders(Context& c, GLuint program, GLsizei maxCount, GLsizei* count,
                          GLuint* shaders) {
  const std::span room = array_argument(maxCount, shaders);
  const auto& attached = program_named(c, program).program->attached;
  const std::size_t given = std::min(room.size(), attached.size());
  for (std::size_t i = 0; i < given; ++i) room[i] = attached[i]->name;
  if (count != nullptr) *count = static_cast<GLsizei>(given);
}

void glGetAttachedObjectsARB(Context& c, GLhandleARB containerObj, GLsizei maxCount, GLsizei* count,
                             GLhandleARB* obj) {
  glGetAttachedShaders(c, containerObj, maxCount, count, obj);
}

void glGetActiveAttrib(Context& c, GLuint program, GLuint index, GLsizei bufSize, GLsizei* length,
                       GLint* size, GLenum* type, GLchar* name) {
  const ActiveVariable& found = at(listed_program(c, program).attributes, index);
  give_string(found.name.c_str(), bufSize, length, name);
  describe(found.type, size, type);
}

void glGetActiveUniformName(Context& c, GLuint program, GLuint uniformIndex, GLsizei bufSize,
                            GLsizei* length, GLchar* uniformName) {
  give_string(listed_name(at(listed_program(c, program).uniforms, uniformIndex)).c_str(), bufSize,
              length, uniformName);
}

void glGetActiveUniform(Context& c, GLuint program, GLuint index, GLsizei bufSize, GLsizei* length,
                        GLint* size, GLenum* type, GLchar* name) {
  glGetActiveUniformName(c, program, index, bufSize, length, name);
  describe(listed_program(c, program).uniforms[index].type, size, type);
}

void glGetTransformFeedbackVarying(Context& c, GLuint program, GLuint index, GLsizei bufSize,
                                   GLsizei* length, GLsizei* size, GLenum* type, GLchar* name) {
  const ActiveVariable& found = at(listed_program(c, program).capture.variables, index);
  give_string(found.name.c_str(), bufSize, length, name);
  describe(found.type, size, type);
}

GLint glGetAttribLocation(Context& c, GLuint program, const GLchar* name) {
  return found_or_not(c,
                      [&] { return location_of(linked_program(c, program).vertex, name).number; });
}

GLint glGetFragDataLocation(Context& c, GLuint program, const GLchar* name) {
  return found_or_not(
      c, [&] { return location_of(linked_program(c, program).fragment, name).number; });
}

GLint glGetFragDataIndex(Context& c, GLuint program, const GLchar* name) {
  return found_or_not(c,
                      [&] { return location_of(linked_program(c, program).fragment, name).index; });
}

// Every precision is the highest.
void glGetShaderPrecisionFormat(Context& /*c*/, GLenum shadertype, GLenum precisiontype,
                                GLint* range, GLint* precision) {
  require_enum(is_one_of(shadertype, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER), shadertype);
  require_enum(precisiontype >= GL_LOW_FLOAT && precisiontype <= GL_HIGH_INT, precisiontype);
  const bool real = precisiontype <= GL_HIGH_FLOAT;
  Results{range, GL_INT}.set(real ? std::array{127, 127} : std::array{31, 30});
  Results{precision, GL_INT}.set(real ? 23 : 0);
}

}  // namespace touchstone::gl
