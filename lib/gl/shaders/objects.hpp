// Shader and program objects, which share one set of names.
#pragma once

#include "gl/context/objects.hpp"
#include "gl/shaders/executable.hpp"

namespace touchstone::gl {

struct ShaderObject;

struct ShaderState {
  GLenum type = GL_VERTEX_SHADER;
  std::optional<std::string> source{};
  std::shared_ptr<const glsl::Shader> compiled{};  ///< Null unless the last compilation worked.
};

struct ProgramState {
  std::vector<std::shared_ptr<ShaderObject>> attached{};
  LinkRequest request{};
  std::shared_ptr<Executable> linked{};  ///< Null unless the last link worked.
  /// Of the last link that did. A program that is in use goes on with it.
  std::shared_ptr<Executable> running{};
  bool validated = false;
  bool binary_hint = false;
};

/// It is one of the two.
struct ShaderObject : Object {
  std::optional<ShaderState> shader{};
  std::optional<ProgramState> program{};
  std::string log{};
  bool deleted = false;
  /// The programs that a shader is attached to, or the contexts that use a program.
  int users = 0;
};

// Each raises GL_INVALID_VALUE for an unknown name, and GL_INVALID_OPERATION for another kind.
ShaderObject& object_named(Context& c, GLuint name);
ShaderObject& shader_named(Context& c, GLuint name);
ShaderObject& program_named(Context& c, GLuint name);
/// Also if the program is not linked.
Executable& linked_program(Context& c, GLuint name);
/// A program that is not linked has nothing to list, and gives an empty one.
Executable& listed_program(Context& c, GLuint name);

/// What `find` gives. If that raises an error, the answer is -1, as for a name that is not found.
GLint found_or_not(Context& c, const std::function<GLint()>& find);

/// Takes the index off a name such as "bones[3]".
std::optional<int> take_index(std::string_view& name);

/// That of the program in use, or null.
Executable* current_executable(Context& c);

}  // namespace touchstone::gl
