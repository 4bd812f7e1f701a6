// One stage of shaders, and the programs that it becomes under the states of draws.
#pragma once

#include "gl/fixed/vertex_shader.hpp"
#include "gl/shaders/built_in_uniforms.hpp"
#include "gl/shaders/entry_points.hpp"
#include "gl/textures/sampled.hpp"
#include "glsl/spirv/writer.hpp"

namespace touchstone::gl {

/// Those of a program object's own uniforms.
struct UniformValues {
  glsl::Words words;
  std::vector<GLuint> block_bindings;
  /// For each variable, its first slot of `words`; for a block, its first of `block_bindings`.
  std::map<std::string, int, std::less<>> places;
};

/// What the next stage takes from the vertex stage.
struct Varyings {
  explicit Varyings(glsl::Wires given);

  glsl::Wires wires;
  WantedOutputs wanted;
};

using VaryingsRef = std::shared_ptr<const Varyings>;

/// One for each sampler.
using SamplerRules = std::vector<glsl::SamplerRules>;

/// The textures of a stage's samplers.
struct Samplers {
  std::vector<SampledTexture> textures;
  SamplerRules rules;

  void add(UnitTexture texture);
};

/// A program that a stage has become.
class Variant {
 public:
  Variant(const glsl::LinkedStage& stage, const glsl::Wiring& wiring, const UniformValues& values);

  [[nodiscard]] BoundProgram bind(const DrawState& draw, const UniformValues& values,
                                  std::vector<SampledTexture> textures) const;

  std::vector<ShadingInput> inputs;  ///< Of a vertex program.
  VaryingsRef varyings;              ///< Of a fragment program.

 private:
  /// Some slots of the program's uniforms, and where they come from.
  struct Source {
    enum class Kind : std::uint8_t { own, block, built_in };

    Kind kind;
    int first_slot;
    int slots;
    int from;  ///< As in UniformValues::places, or the element of a built-in uniform.
    BuiltInUniform built_in{};
  };

  ProgramRef program_;
  std::vector<Source> sources_;
  int slots_ = 0;
};

/// Values by key, which are made when first asked for. It starts again when it is full, so a value
/// lasts only until the next call.
template <typename Key, typename Value>
class Memo {
 public:
  template <typename Make>
  Value& get(const Key& key, const Make& make) {
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    if (values_.size() >= most) values_.clear();
    return values_.emplace(key, make()).first->second;
  }

 private:
  static constexpr std::size_t most = 256;
  std::map<Key, Value> values_;
};

class Stage {
 public:
  /// Throws Error if they do not link.
  explicit Stage(glsl::Shaders shaders);
  /// Of the driver's own text.
  Stage(ShaderStage kind, const std::string& text);

  [[nodiscard]] const glsl::LinkedStage& linked() const { return *linked_; }
  [[nodiscard]] const glsl::Resources& resources() const { return resources_; }
  /// From the texture units that the uniforms name.
  [[nodiscard]] Samplers samplers(const DrawState& draw, const UniformValues& values) const;

  // The first is for a vertex or geometry stage. Each throws Error if the program would pass a
  // limit of the library.
  const Variant& variant(const VertexEntry& entry, const SamplerRules& rules,
                         const VaryingsRef& outputs, const UniformValues& values);
  const Variant& variant(const FragmentEntry& entry, const SamplerRules& rules,
                         const UniformValues& values);

  Locations locations;  ///< Of a vertex stage's attributes, or a fragment stage's outputs.

 private:
  [[nodiscard]] glsl::LinkedStage entered(const std::string& entry_text) const;
  [[nodiscard]] std::optional<Attribute> attribute_of(const std::string& input) const;

  std::unique_ptr<const glsl::LinkedStage> linked_;  ///< The resources point into it.
  glsl::Resources resources_;
  Memo<std::tuple<VertexEntry, SamplerRules, VaryingsRef>, Variant> vertex_variants_;
  Memo<std::tuple<FragmentEntry, SamplerRules>, Variant> fragment_variants_;
};

}  // namespace touchstone::gl
