// Joins the shaders of one stage, and checks one stage against the next. Each throws Error.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "glsl/tree.hpp"

namespace touchstone::glsl {

using Shaders = std::vector<std::shared_ptr<const Shader>>;

/// What all of a stage's shaders say of one global name. Its arrays have lengths.
struct Global : Variable {
  /// Whether a function that can run names it, or it is a uniform with an initializer.
  bool active = false;
  /// A block's type, if the link gave its members their lengths.
  std::shared_ptr<const Structure> sized_block{};
};

struct LinkedStage {
  ShaderStage stage = ShaderStage::vertex;
  Shaders shaders;
  std::deque<Global> globals;              ///< In the order of their first declarations.
  std::vector<const Function*> functions;  ///< Those that can run, each after all that it calls.
  std::vector<const Function*> entry;  ///< Run in turn: any gl__before, the initializers, and main.
  const Function* after = nullptr;     ///< Any gl__after. It runs whenever the outputs are taken.
  std::map<const Function*, const Function*> definitions;  ///< Of what `functions` call.

  GeometryLayout geometry;  ///< Of a geometry stage, which has all of it.
  /// The members of gl_PerVertex, where a shader has declared that.
  std::map<Storage, std::optional<std::set<std::string>>> per_vertex;

  /// Null if no shader declares it.
  [[nodiscard]] const Global* find(std::string_view name) const;
  [[nodiscard]] bool uses(std::string_view name) const;
  [[nodiscard]] bool assigns(std::string_view name) const;

  std::map<std::string, std::size_t, std::less<>> places;  ///< In `globals`.
};

/// `shaders` are of one stage, and there is at least one.
LinkedStage link_stage(Shaders shaders);

/// The uniforms of any two stages of a program must agree.
void check_uniforms(const LinkedStage& a, const LinkedStage& b);

/// So must the varyings of one stage and the next.
void check_varyings(const LinkedStage& earlier, const LinkedStage& later);

/// Some outputs exclude others.
void check_outputs(ShaderStage stage, std::span<const Variable* const> globals);

}  // namespace touchstone::glsl
