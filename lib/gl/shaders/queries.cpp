// What a program may ask of shader and program objects.
#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/shaders/objects.hpp"

namespace touchstone::gl {
namespace {

/// With the closing zero, or 0 if it is empty.
std::size_t length_of(const std::string& text) { return text.empty() ? 0 : text.size() + 1; }

template <typename Active>
std::string listed_name(const Active& one) {
  return one.type.is_array() ? one.name + "[0]" : one.name;
}

template <typename Active>
std::size_t longest_name(const std::vector<Active>& all) {
  std::size_t longest = 0;
  for (const Active& one : all) longest = std::max(longest, length_of(listed_name(one)));
  return longest;
}

/// A program that is not linked has nothing active.
const Executable& executable_of(const ProgramState& program) {
  static const auto* const empty = new Executable({}, {});
  return program.linked ? *program.linked : *empty;
}

Values parameter(const ShaderObject& object, GLenum pname) {
  if (pname == GL_DELETE_STATUS) return object.deleted;
  if (pname == GL_INFO_LOG_LENGTH) return length_of(object.log);
  if (const auto& shader = object.shader) {
    if (pname == GL_SHADER_TYPE) return shader->type;
    if (pname == GL_COMPILE_STATUS) return shader->compiled != nullptr;
    require_enum(pname == GL_SHADER_SOURCE_LENGTH, pname);
    return shader->source ? shader->source->size() + 1 : 0;
  }
  const ProgramState& program = *object.program;
  const Executable& linked = executable_of(program);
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
      return longest_name(linked.attributes);
    case GL_ACTIVE_UNIFORMS:
      return linked.uniforms.size();
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
      return longest_name(linked.uniforms);
    default:
      bad_enum(pname);
  }
}

Values object_parameter(Context& c, GLuint name, GLenum pname) {
  const ShaderObject& object = object_named(c, name);
  if (pname != GL_OBJECT_TYPE_ARB) return parameter(object, pname);
  return object.shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB;
}

template <typename Active>
void describe(const std::vector<Active>& all, GLuint index, GLsizei room, GLsizei* length,
              GLint* size, GLenum* type, GLchar* name) {
  require(index < all.size(), GL_INVALID_VALUE, "the index is past those that are active");
  give_string(listed_name(all[index]).c_str(), room, length, name);
  if (size != nullptr) *size = std::max(all[index].type.length, 1);
  if (type != nullptr) *type = type_enum(all[index].type);
}

}  // namespace

void glGetShaderiv(Context& c, GLuint shader, GLenum pname, GLint* params) {
  Results{params, GL_INT}.set(parameter(shader_named(c, shader), pname));
}

void glGetProgramiv(Context& c, GLuint program, GLenum pname, GLint* params) {
  Results{params, GL_INT}.set(parameter(program_named(c, program), pname));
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
  describe(executable_of(*program_named(c, program).program).attributes, index, bufSize, length,
           size, type, name);
}

void glGetActiveUniform(Context& c, GLuint program, GLuint index, GLsizei bufSize, GLsizei* length,
                        GLint* size, GLenum* type, GLchar* name) {
  describe(executable_of(*program_named(c, program).program).uniforms, index, bufSize, length, size,
           type, name);
}

GLint glGetAttribLocation(Context& c, GLuint program, const GLchar* name) {
  for (const ActiveAttribute& one : linked_program(c, program).attributes) {
    if (name != nullptr && one.name == name) return one.location;
  }
  return -1;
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
