// What linking a program makes: its stages, attributes, uniforms and captured outputs.
#pragma once

#include "gl/shaders/stage.hpp"

namespace touchstone::gl {

/// A scalar, vector, matrix or sampler, or an array of them.
struct ActiveVariable {
  std::string name;  ///< Such as "lights[2].color". An array's has no index.
  glsl::Type type;
};

/// An array's ends with [0].
std::string listed_name(const ActiveVariable& variable);

struct ActiveUniform : ActiveVariable {
  int first_word = 0;       ///< In its block, or else in Executable::values.
  int first_location = -1;  ///< Each element has one, unless it is built in or in a block.
  int block = -1;           ///< The first, if it is in an array of blocks.
  bool is_set = false;      ///< Whether glUniform has given it a value.
};

struct ActiveBlock {
  std::string name;      ///< With its index, in an array of blocks.
  std::string variable;  ///< As the stages call it.
  int first = 0;         ///< Of its array, or itself.
  int bytes = 0;
};

/// What a program object is told before it is linked.
struct LinkRequest {
  Locations attributes;
  Locations outputs;
  std::vector<std::string> captured;
  GLenum capture_mode = GL_INTERLEAVED_ATTRIBS;
};

/// What transform feedback writes of each vertex.
struct CapturedOutputs {
  std::vector<ActiveVariable> variables;
  VaryingsRef words;
  std::vector<int> buffer_words;  ///< How many go to each buffer in turn.
};

struct Executable {
  /// Throws Error, with the text of the log.
  Executable(const glsl::Shaders& shaders, const LinkRequest& request);

  enum class Counted : std::uint8_t { all, those_set };
  /// Whether two samplers of different types name one unit.
  [[nodiscard]] bool has_sampler_conflict(Counted counted) const;

  std::optional<Stage> vertex;
  std::optional<Stage> geometry;
  std::optional<Stage> fragment;
  VaryingsRef before_geometry;  ///< What the vertex stage gives a geometry stage.
  bool numbers_primitives = geometry || (fragment && fragment->linked().uses("gl_PrimitiveID"));

  std::vector<ActiveVariable> attributes;
  std::vector<ActiveUniform> uniforms;
  std::vector<ActiveBlock> blocks;
  std::vector<std::size_t> uniform_at;  ///< For each location, its place in `uniforms`.
  std::vector<std::size_t> samplers;    ///< Places in `uniforms`.
  UniformValues values;
  CapturedOutputs capture;
};

/// `last` is the last stage before rasterization. Throws Error if it lacks what is asked for.
CapturedOutputs capture_of(const glsl::LinkedStage& last, const LinkRequest& request);

}  // namespace touchstone::gl
