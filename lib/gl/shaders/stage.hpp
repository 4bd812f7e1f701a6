// One stage of shaders, and the programs that it becomes under the states of draws.
#pragma once

#include "gl/fixed/vertex_shader.hpp"
#include "gl/shaders/built_in_uniforms.hpp"
#include "gl/shaders/entry_points.hpp"
#include "glsl/spirv/writer.hpp"

namespace touchstone::gl {

/// Those of a program object's own uniforms.
struct UniformValues {
  glsl::Words words;
  std::map<std::string, int, std::less<>> first_slots;
};

/// What a fragment stage takes from the vertex stage.
struct Varyings {
  explicit Varyings(glsl::Wires given);

  glsl::Wires wires;
  WantedOutputs wanted;
};

using VaryingsRef = std::shared_ptr<const Varyings>;

/// One for each sampler.
using SamplerRules = std::vector<glsl::SamplerRules>;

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
    int first_slot;
    int slots;
    int from;  ///< A slot of the UniformValues, or the element of a built-in uniform.
    BuiltInUniform built_in;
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
  Stage(ShaderStage stage, const std::string& text);

  [[nodiscard]] const glsl::LinkedStage& linked() const { return *linked_; }
  [[nodiscard]] const glsl::Resources& resources() const { return resources_; }

  // Each throws Error if the program would pass one of the library's limits.
  const Variant& variant(const VertexEntry& entry, const SamplerRules& rules,
                         const VaryingsRef& outputs, const UniformValues& values);
  const Variant& variant(const FragmentEntry& entry, const SamplerRules& rules,
                         const UniformValues& values);

  std::map<std::string, int> attribute_locations;

 private:
  [[nodiscard]] glsl::LinkedStage entered(const std::string& entry_text) const;
  [[nodiscard]] std::optional<Attribute> attribute_of(const std::string& input) const;

  std::unique_ptr<const glsl::LinkedStage> linked_;  ///< The resources point into it.
  glsl::Resources resources_;
  Memo<std::tuple<VertexEntry, SamplerRules, VaryingsRef>, Variant> vertex_variants_;
  Memo<std::tuple<FragmentEntry, SamplerRules>, Variant> fragment_variants_;
};

}  // namespace touchstone::gl
