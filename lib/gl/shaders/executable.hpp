// What linking a program makes: its stages, attributes and uniforms.
#pragma once

#include "gl/shaders/stage.hpp"

namespace touchstone::gl {

/// A scalar, vector, matrix or sampler, or an array of them.
struct ActiveUniform {
  std::string name;  ///< Such as "lights[2].color". An array's has no index.
  glsl::Type type;
  int first_slot = 0;       ///< In Executable::values.
  int first_location = -1;  ///< Each element has one, unless it is built in.
};

struct ActiveAttribute {
  std::string name;
  glsl::Type type;
  int location = -1;  ///< -1 if it is built in.
};

using Bindings = std::map<std::string, int, std::less<>>;

struct Executable {
  /// Throws Error, with the text of the log.
  Executable(const glsl::Shaders& shaders, const Bindings& attribute_bindings);

  /// Whether two samplers of different types name one unit.
  [[nodiscard]] bool has_sampler_conflict() const;

  std::optional<Stage> vertex;
  std::optional<Stage> fragment;
  std::vector<ActiveAttribute> attributes;
  std::vector<ActiveUniform> uniforms;
  std::vector<std::size_t> uniform_at;  ///< For each location, its place in `uniforms`.
  std::vector<std::size_t> samplers;    ///< Places in `uniforms`.
  UniformValues values;
};

/// Such as GL_FLOAT_VEC3. That of an array is its element's.
GLenum type_enum(const glsl::Type& type);

}  // namespace touchstone::gl
