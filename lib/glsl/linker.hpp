// Joins the shaders of one stage, and checks one stage against the next. Each throws Error.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "glsl/tree.hpp"

namespace touchstone::glsl {

using Shaders = std::vector<std::shared_ptr<const Shader>>;

/// What all of a stage's shaders say of one global name. Its array has a length.
struct Global : Variable {
  bool active = false;  ///< Whether a function that the entry can reach names it.
};

struct LinkedStage {
  ShaderStage stage = ShaderStage::vertex;
  Shaders shaders;
  std::deque<Global> globals;  ///< In the order of their first declarations.
  /// Those that can run, each after all that it calls. The last is the entry.
  std::vector<const Function*> functions;
  std::vector<const Function*> initializers;               ///< They run at the start of `main`.
  std::map<const Function*, const Function*> definitions;  ///< Of what `functions` call.

  /// Null if no shader declares it.
  [[nodiscard]] const Global* find(std::string_view name) const;
  [[nodiscard]] bool uses(std::string_view name) const;
  [[nodiscard]] bool assigns(std::string_view name) const;

  std::map<std::string, std::size_t, std::less<>> places;  ///< In `globals`.
};

/// `shaders` are of one stage, and there is at least one.
LinkedStage link_stage(Shaders shaders, std::string_view entry = "main");

/// Their varyings and uniforms must agree.
void check_stages(const LinkedStage& vertex, const LinkedStage& fragment);

/// Some outputs exclude others.
void check_outputs(ShaderStage stage, std::span<const Variable* const> globals);

}  // namespace touchstone::glsl
