#include "gl/assembly/programs.hpp"

#include "gl/context/chapter.hpp"

namespace touchstone::gl {
namespace {

using assembly::ProgramObject;

struct TargetState {
  bool enabled = false;
  std::shared_ptr<ProgramObject> unnamed = std::make_shared<ProgramObject>();
  std::shared_ptr<ProgramObject> bound = unnamed;
  assembly::Parameters environment{};
};

struct AssemblyState {
  TargetState vertex;
  TargetState fragment;
  GLint error_position = -1;
  std::string error;
};

TargetState& state_of(Context& c, GLenum target) {
  require_enum(is_one_of(target, GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB), target);
  return target == GL_VERTEX_PROGRAM_ARB ? c.state<AssemblyState>().vertex
                                         : c.state<AssemblyState>().fragment;
}

GLenum target_of(ShaderStage stage) {
  return stage == ShaderStage::vertex ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
}

Names<ProgramObject>& names(Context& c) { return c.shared<Names<ProgramObject>>(); }

Vec4& numbered(assembly::Parameters& all, GLuint index) {
  require(index < all.size(), GL_INVALID_VALUE, "the index is past the parameters");
  return all[index];
}

Vec4& environment(Context& c, GLenum target, GLuint index) {
  return numbered(state_of(c, target).environment, index);
}

Vec4& local(Context& c, GLenum target, GLuint index) {
  return numbered(state_of(c, target).bound->locals, index);
}

Vec4 vec4_at(const void* values, GLenum type) {
  require(values != nullptr, GL_INVALID_VALUE, "the values are null");
  return Numbers{values, type, 4, 1, true}.vec4();
}

/// From GL_PROGRAM_INSTRUCTIONS_ARB on, each resource has four enums: how much a program uses and
/// may use, and the same natively.
int resource(const assembly::Translation& used, GLenum target, GLenum pname) {
  using namespace assembly;
  const bool vertex = target == GL_VERTEX_PROGRAM_ARB;
  const std::array<std::array<int, 2>, 5> common{{{used.instructions, max_instructions},
                                                  {used.temporaries, max_temporaries},
                                                  {used.parameters, max_parameters},
                                                  {used.attributes, max_vertex_attribs},
                                                  {used.address_registers, vertex ? 1 : 0}}};
  if (const GLenum i = pname - GL_PROGRAM_INSTRUCTIONS_ARB; i < 4 * common.size())
    return common[i / 4][i % 2];
  // Those of fragment programs come in threes: arithmetic, look-ups and their indirections.
  const GLenum i = pname - GL_PROGRAM_ALU_INSTRUCTIONS_ARB;
  require_enum(!vertex && i < 12, pname);
  if (i >= 6) return max_instructions;
  return std::array{used.instructions - used.texture_instructions, used.texture_instructions,
                    1}[i % 3];
}

template <GLenum target>
constexpr FlagRow target_flag() {
  return {target, [](Context& c, int) -> bool& { return state_of(c, target).enabled; }};
}

const Chapter assembly_chapter{{
    .flags = {target_flag<GL_VERTEX_PROGRAM_ARB>(), target_flag<GL_FRAGMENT_PROGRAM_ARB>()},
    .values = {value<&AssemblyState::error_position>(GL_PROGRAM_ERROR_POSITION_ARB)},
}};

}  // namespace

ProgramObject* assembly::enabled_program(Context& c, ShaderStage stage) {
  const TargetState& state = state_of(c, target_of(stage));
  if (!state.enabled) return nullptr;
  require(state.bound->stage.has_value(), GL_INVALID_OPERATION, "the enabled program is empty");
  return state.bound.get();
}

const Vec4& assembly::parameter(Context& c, ShaderStage stage, bool is_local, int index) {
  return (is_local ? local : environment)(c, target_of(stage), index);
}

const char* assembly::last_error(Context& c) { return c.state<AssemblyState>().error.c_str(); }

void glGenProgramsARB(Context& c, GLsizei n, GLuint* programs) { names(c).generate(n, programs); }

GLboolean glIsProgramARB(Context& c, GLuint program) { return names(c).find(program) != nullptr; }

void glBindProgramARB(Context& c, GLenum target, GLuint program) {
  TargetState& state = state_of(c, target);
  const std::shared_ptr<ProgramObject> object =
      program == 0 ? state.unnamed : names(c).obtain(program);
  require(object->target == 0 || object->target == target, GL_INVALID_OPERATION,
          "the program has another target");
  object->target = target;
  state.bound = object;
}

void glDeleteProgramsARB(Context& c, GLsizei n, const GLuint* programs) {
  for (const GLuint name : array_argument(n, programs)) {
    const std::shared_ptr<ProgramObject> object = names(c).erase(name);
    if (object && state_of(c, object->target).bound == object)
      glBindProgramARB(c, object->target, 0);
  }
}

void glProgramStringARB(Context& c, GLenum target, GLenum format, GLsizei len, const void* string) {
  ProgramObject& object = *state_of(c, target).bound;
  require_enum(format == GL_PROGRAM_FORMAT_ASCII_ARB, format);
  const std::span bytes = array_argument(len, static_cast<const char*>(string));
  const std::string source(bytes.begin(), bytes.end());
  const ShaderStage kind =
      target == GL_VERTEX_PROGRAM_ARB ? ShaderStage::vertex : ShaderStage::fragment;
  AssemblyState& state = c.state<AssemblyState>();
  try {
    assembly::Translation made = assembly::translate(kind, source);
    object.stage = Stage(kind, made.text);
    object.translation = std::move(made);
  } catch (const assembly::SyntaxError& error) {
    state.error_position = static_cast<GLint>(error.offset);
    state.error = error.message;
    fail(GL_INVALID_OPERATION, error.message);
  }
  state.error_position = -1;
  state.error.clear();
  object.source = source;
  object.units = {};
  for (const auto& [name, unit] : object.translation.sampler_units) {
    object.units.places[name] = static_cast<int>(object.units.words.size() / slot_words);
    object.units.words.insert(object.units.words.end(), slot_words, unit);
  }
}

Replay record_glProgramStringARB(Context& /*c*/, GLenum target, GLenum format, GLsizei len,
                                 const void* string) {
  const std::span bytes = array_argument(len, static_cast<const char*>(string));
  return [=, text = std::string(bytes.begin(), bytes.end())](Context& later) {
    glProgramStringARB(later, target, format, static_cast<GLsizei>(text.size()), text.data());
  };
}

void glGetProgramStringARB(Context& c, GLenum target, GLenum pname, void* string) {
  const std::string& source = state_of(c, target).bound->source;
  require_enum(pname == GL_PROGRAM_STRING_ARB, pname);
  if (string != nullptr) source.copy(static_cast<char*>(string), source.size());
}

void glGetProgramivARB(Context& c, GLenum target, GLenum pname, GLint* params) {
  const ProgramObject& object = *state_of(c, target).bound;
  const Results results{params, GL_INT};
  switch (pname) {
    case GL_PROGRAM_LENGTH_ARB:
      return results.set(object.source.size());
    case GL_PROGRAM_FORMAT_ARB:
      return results.set(GL_PROGRAM_FORMAT_ASCII_ARB);
    case GL_PROGRAM_BINDING_ARB:
      return results.set(object.name);
    case GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB:
      return results.set(true);
    case GL_MAX_PROGRAM_ENV_PARAMETERS_ARB:
    case GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB:
      return results.set(assembly::max_numbered_parameters);
    default:
      return results.set(resource(object.translation, target, pname));
  }
}

void glProgramEnvParameter4fARB(Context& c, GLenum target, GLuint index, GLfloat x, GLfloat y,
                                GLfloat z, GLfloat w) {
  environment(c, target, index) = {x, y, z, w};
}

void glProgramEnvParameter4fvARB(Context& c, GLenum target, GLuint index, const GLfloat* params) {
  environment(c, target, index) = vec4_at(params, GL_FLOAT);
}

void glGetProgramEnvParameterfvARB(Context& c, GLenum target, GLuint index, GLfloat* params) {
  Results{params, GL_FLOAT}.set(environment(c, target, index));
}

void glProgramEnvParameter4dARB(Context& c, GLenum target, GLuint index, GLdouble x, GLdouble y,
                                GLdouble z, GLdouble w) {
  environment(c, target, index) = vec4_at(std::array{x, y, z, w}.data(), GL_DOUBLE);
}

void glProgramEnvParameter4dvARB(Context& c, GLenum target, GLuint index, const GLdouble* params) {
  environment(c, target, index) = vec4_at(params, GL_DOUBLE);
}

void glGetProgramEnvParameterdvARB(Context& c, GLenum target, GLuint index, GLdouble* params) {
  Results{params, GL_DOUBLE}.set(environment(c, target, index));
}

void glProgramLocalParameter4fARB(Context& c, GLenum target, GLuint index, GLfloat x, GLfloat y,
                                  GLfloat z, GLfloat w) {
  local(c, target, index) = {x, y, z, w};
}

void glProgramLocalParameter4fvARB(Context& c, GLenum target, GLuint index, const GLfloat* params) {
  local(c, target, index) = vec4_at(params, GL_FLOAT);
}

void glGetProgramLocalParameterfvARB(Context& c, GLenum target, GLuint index, GLfloat* params) {
  Results{params, GL_FLOAT}.set(local(c, target, index));
}

void glProgramLocalParameter4dARB(Context& c, GLenum target, GLuint index, GLdouble x, GLdouble y,
                                  GLdouble z, GLdouble w) {
  local(c, target, index) = vec4_at(std::array{x, y, z, w}.data(), GL_DOUBLE);
}

void glProgramLocalParameter4dvARB(Context& c, GLenum target, GLuint index,
                                   const GLdouble* params) {
  local(c, target, index) = vec4_at(params, GL_DOUBLE);
}

void glGetProgramLocalParameterdvARB(Context& c, GLenum target, GLuint index, GLdouble* params) {
  Results{params, GL_DOUBLE}.set(local(c, target, index));
}

}  // namespace touchstone::gl
