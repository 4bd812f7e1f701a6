// Uniform blocks, and the queries of where a uniform lies.
#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/shaders/objects.hpp"
#include "gl/shaders/type_enums.hpp"

namespace touchstone::gl {
namespace {

namespace capacity = glsl::capacity;

constexpr int slot_bytes = slot_words * sizeof(glsl::Word);
constexpr int combined_components =
    capacity::uniform_components + capacity::stage_blocks * capacity::block_bytes / 4;

const Chapter blocks_chapter{{
    .values = {constant<capacity::stage_blocks>(GL_MAX_VERTEX_UNIFORM_BLOCKS),
               constant<capacity::stage_blocks>(GL_MAX_GEOMETRY_UNIFORM_BLOCKS),
               constant<capacity::stage_blocks>(GL_MAX_FRAGMENT_UNIFORM_BLOCKS),
               constant<3 * capacity::stage_blocks>(GL_MAX_COMBINED_UNIFORM_BLOCKS),
               constant<capacity::block_bytes>(GL_MAX_UNIFORM_BLOCK_SIZE),
               constant<combined_components>(GL_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS),
               constant<combined_components>(GL_MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS),
               constant<combined_components>(GL_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS)},
}};

Executable& with_block(Context& c, GLuint program, GLuint index) {
  Executable& linked = listed_program(c, program);
  require(index < linked.blocks.size(), GL_INVALID_VALUE, "the index is past the uniform blocks");
  return linked;
}

Values block_parameter(const Executable& program, GLuint index, GLenum pname) {
  const ActiveBlock& block = program.blocks[index];
  const auto is_in = [&](const std::optional<Stage>& stage) {
    return stage && stage->linked().find(block.variable) != nullptr;
  };
  std::vector<int> members;
  for (int i = 0; i < std::ssize(program.uniforms); ++i) {
    if (program.uniforms[i].block == block.first) members.push_back(i);
  }
  switch (pname) {
    case GL_UNIFORM_BLOCK_BINDING:
      return program.values.block_bindings[index];
    case GL_UNIFORM_BLOCK_DATA_SIZE:
      return block.bytes;
    case GL_UNIFORM_BLOCK_NAME_LENGTH:
      return block.name.size() + 1;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS:
      return members.size();
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
      return members;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER:
      return is_in(program.vertex);
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER:
      return is_in(program.geometry);
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER:
      return is_in(program.fragment);
    default:
      bad_enum(pname);
  }
}

GLint uniform_parameter(const ActiveUniform& uniform, GLenum pname) {
  const glsl::Type& type = uniform.type;
  const auto in_block = [&](int value) { return uniform.block >= 0 ? value : -1; };
  switch (pname) {
    case GL_UNIFORM_TYPE:
      return static_cast<GLint>(type_enum(type));
    case GL_UNIFORM_SIZE:
      return std::max(type.length, 1);
    case GL_UNIFORM_NAME_LENGTH:
      return static_cast<GLint>(listed_name(uniform).size() + 1);
    case GL_UNIFORM_BLOCK_INDEX:
      return uniform.block;
    case GL_UNIFORM_OFFSET:
      return in_block(uniform.first_word * 4);
    case GL_UNIFORM_ARRAY_STRIDE:
      return in_block(type.is_array() ? type.part(0).slots() * slot_bytes : 0);
    case GL_UNIFORM_MATRIX_STRIDE:
      return in_block(type.columns > 1 ? slot_bytes : 0);
    case GL_UNIFORM_IS_ROW_MAJOR:
      return type.row_major;
    default:
      bad_enum(pname);
  }
}

}  // namespace

GLuint glGetUniformBlockIndex(Context& c, GLuint program, const GLchar* uniformBlockName) {
  const std::string name = uniformBlockName != nullptr ? uniformBlockName : "";
  return static_cast<GLuint>(found_or_not(c, [&] {
    const std::vector<ActiveBlock>& blocks = listed_program(c, program).blocks;
    for (int i = 0; i < std::ssize(blocks); ++i) {
      if (blocks[i].name == name || blocks[i].name == name + "[0]") return i;
    }
    return -1;
  }));
}

void glGetActiveUniformBlockiv(Context& c, GLuint program, GLuint uniformBlockIndex, GLenum pname,
                               GLint* params) {
  Results{params, GL_INT}.set(
      block_parameter(with_block(c, program, uniformBlockIndex), uniformBlockIndex, pname));
}

void glGetActiveUniformBlockName(Context& c, GLuint program, GLuint uniformBlockIndex,
                                 GLsizei bufSize, GLsizei* length, GLchar* uniformBlockName) {
  give_string(with_block(c, program, uniformBlockIndex).blocks[uniformBlockIndex].name.c_str(),
              bufSize, length, uniformBlockName);
}

void glUniformBlockBinding(Context& c, GLuint program, GLuint uniformBlockIndex,
                           GLuint uniformBlockBinding) {
  Executable& linked = with_block(c, program, uniformBlockIndex);
  require(uniformBlockBinding < 3 * capacity::stage_blocks, GL_INVALID_VALUE,
          "there is no such binding");
  linked.values.block_bindings[uniformBlockIndex] = uniformBlockBinding;
}

void glGetUniformIndices(Context& c, GLuint program, GLsizei uniformCount,
                         const GLchar* const* uniformNames, GLuint* uniformIndices) {
  const std::vector<ActiveUniform>& all = listed_program(c, program).uniforms;
  std::vector<GLuint> indices;
  for (const GLchar* const name : array_argument(uniformCount, uniformNames)) {
    const auto found = std::ranges::find_if(all, [&](const ActiveUniform& one) {
      return name != nullptr && (one.name == name || listed_name(one) == name);
    });
    indices.push_back(found != all.end() ? static_cast<GLuint>(found - all.begin())
                                         : GL_INVALID_INDEX);
  }
  Results{uniformIndices, GL_UNSIGNED_INT}.set(indices);
}

void glGetActiveUniformsiv(Context& c, GLuint program, GLsizei uniformCount,
                           const GLuint* uniformIndices, GLenum pname, GLint* params) {
  const std::vector<ActiveUniform>& all = listed_program(c, program).uniforms;
  std::vector<GLint> answers;
  for (const GLuint index : array_argument(uniformCount, uniformIndices)) {
    require(index < all.size(), GL_INVALID_VALUE, "an index is past the uniforms");
    answers.push_back(uniform_parameter(all[index], pname));
  }
  Results{params, GL_INT}.set(answers);
}

}  // namespace touchstone::gl
