#include "gl/shaders/stage.hpp"

#include <algorithm>

#include "gl/context/context.hpp"
#include "gl/fixed/texturing.hpp"
#include "gl/shaders/limits.hpp"
#include "gl/shaders/own_program.hpp"
#include "gl/shaders/type_enums.hpp"
#include "gl/vertices/buffers.hpp"
#include "glsl/compiler.hpp"
#include "program/program.hpp"
#include "touchstone/names.hpp"

namespace touchstone::gl {
namespace {

using glsl::Global;
using glsl::Storage;

std::shared_ptr<const glsl::Shader> own_shader(ShaderStage stage, std::string_view text) {
  return glsl::compile(std::string("#version 150 compatibility\n").append(text),
                       {.stage = stage, .privileged = true});
}

ProgramRef program_of(const glsl::LinkedStage& stage, const glsl::Wiring& wiring) {
  const std::string owner = stage.shaders[0]->language.privileged ? "fixed-function " : "";
  return program::trusted_program(
      glsl::write_spirv(stage, wiring),
      {owner + std::string(name_of(stage.stage)) + " shader", stage.stage});
}

/// A target of another kind of number gets the bits, which OpenGL leaves undefined.
void add_output(glsl::Wires& wires, const ColorOutput& output, Location at, glsl::Base base) {
  for (int i = 0; i < output.type.rows && !output.name.empty(); ++i) {
    wires.push_back({.variable = output.name,
                     .scalar = output.element.value_or(0) * output.type.rows + i,
                     .location = at.number,
                     .component = i,
                     .base = base,
                     .blend_index = at.index});
  }
}

GLenum target_of(const glsl::SamplerKind& kind) {
  if (kind.multisampled)
    return kind.layered ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
  if (kind.layered)
    return kind.dimension == glsl::Dimension::line ? GL_TEXTURE_1D_ARRAY : GL_TEXTURE_2D_ARRAY;
  constexpr std::array<GLenum, 6> targets{GL_TEXTURE_1D,        GL_TEXTURE_2D,
                                          GL_TEXTURE_3D,        GL_TEXTURE_CUBE_MAP,
                                          GL_TEXTURE_RECTANGLE, GL_TEXTURE_BUFFER};
  return targets[static_cast<std::size_t>(kind.dimension)];
}

}  // namespace

void Samplers::add(UnitTexture texture) {
  glsl::SamplerRules& rule = rules.emplace_back(glsl::SamplerRules{texture.clamp});
  if (texture.compares) rule.comparison = texture.sampled.sampling.swizzle;
  rule.padding = texture.padding;
  textures.push_back(std::move(texture.sampled));
}

Varyings::Varyings(glsl::Wires given) : wires(std::move(given)) {
  for (const glsl::Wire& wire : wires) {
    const std::string& name = wire.variable;
    wanted.colors |= name.starts_with("gl_") && name.ends_with("Color");
    wanted.back_colors |= name.starts_with("gl_Back");
    wanted.fog |= name == "gl_FogFragCoord";
    if (name == "gl_TexCoord")
      wanted.coordinates |= static_cast<std::uint8_t>(1U << wire.scalar / 4);
  }
}

Variant::Variant(const glsl::LinkedStage& stage, const glsl::Wiring& wiring,
                 const UniformValues& values)
    : program_(program_of(stage, wiring)) {
  const glsl::Resources resources = glsl::resources_of(stage);
  slots_ = resources.slots;
  for (const auto& [uniform, first_slot, slots] : resources.uniforms) {
    const bool built_in = uniform->name.starts_with("gl_");
    if (!built_in && !uniform->is_block()) {
      sources_.push_back({Source::Kind::own, first_slot, slots, values.places.at(uniform->name)});
      continue;
    }
    const int each = uniform->type.with_length(0).slots();
    for (int i = 0; i * each < slots; ++i) {
      if (uniform->type.is_array() && (uniform->elements >> i & 1) == 0) continue;
      sources_.push_back(built_in ? Source{Source::Kind::built_in, first_slot + i * each, each, i,
                                           built_in_uniform(uniform->name)}
                                  : Source{Source::Kind::block, first_slot + i * each, each,
                                           values.places.at(uniform->name) + i});
    }
  }
}

BoundProgram Variant::bind(const DrawState& draw, const UniformValues& values,
                           std::vector<SampledTexture> textures) const {
  glsl::Words words(slots_ * slot_words);
  for (const Source& source : sources_) {
    glsl::Word* const to = &words[source.first_slot * slot_words];
    const std::size_t count = source.slots * slot_words;
    switch (source.kind) {
      case Source::Kind::own:
        std::copy_n(&values.words[source.from * slot_words], count, to);
        break;
      case Source::Kind::block: {
        const auto bytes =
            indexed_bindings(draw.c, GL_UNIFORM_BUFFER)[values.block_bindings[source.from]].bytes();
        std::copy_n(bytes.begin(), std::min(bytes.size(), count * sizeof(*to)),
                    reinterpret_cast<std::byte*>(to));
        break;
      }
      case Source::Kind::built_in:
        source.built_in(draw, source.from, {to});
    }
  }
  return {program_, std::move(words),
          textures.empty() ? Buffer<SampledTexture>() : std::move(textures)};
}

Stage::Stage(glsl::Shaders shaders)
    : linked_(std::make_unique<glsl::LinkedStage>(glsl::link_stage(std::move(shaders)))),
      resources_(resources_within_limits(*linked_)) {}

Stage::Stage(ShaderStage kind, const std::string& text) : Stage({own_shader(kind, text)}) {}

Samplers Stage::samplers(const DrawState& draw, const UniformValues& values) const {
  Samplers all;
  for (const auto& [uniform, slot, kind] : resources_.samplers) {
    const auto unit =
        static_cast<int>(values.words[(values.places.at(uniform->name) + slot) * slot_words]);
    all.add(unit_texture(draw.c,
                         {.unit = unit,
                          .target = target_of(kind),
                          .shadow = kind.shadow,
                          .stage = linked_->stage,
                          .level_bias = draw.c.state<TexturingState>().level_biases[unit],
                          .numbers = type_enum({kind.texel}),
                          .has_sample_layers = kind.has_sample_layers(linked_->stage),
                          .names_levels = resources_.names_levels},
                         draw.request.surface.pass));
  }
  return all;
}

glsl::LinkedStage Stage::entered(const std::string& entry_text) const {
  glsl::Shaders shaders = linked_->shaders;
  shaders.push_back(own_shader(linked_->stage, entry_text));
  return glsl::link_stage(std::move(shaders));
}

/// None for an input that is built into SPIR-V.
std::optional<Attribute> Stage::attribute_of(const std::string& input) const {
  if (!input.starts_with("gl_")) return Attribute::position + locations.at(input).number;
  if (input.starts_with("gl_MultiTexCoord"))
    return Attribute::texture_coordinates + (input.back() - '0');
  if (input.starts_with("gl__attribute_"))
    return Attribute::position + std::stoi(input.substr(input.rfind('_') + 1));
  if (input == "gl_Vertex") return Attribute::position;
  if (input == "gl_Normal") return Attribute::normal;
  if (input == "gl_Color") return Attribute::color;
  if (input == "gl_SecondaryColor") return Attribute::secondary_color;
  return input == "gl_FogCoord" ? std::optional(Attribute::fog_coordinate) : std::nullopt;
}

const Variant& Stage::variant(const VertexEntry& entry, const SamplerRules& rules,
                              const VaryingsRef& outputs, const UniformValues& values) {
  return vertex_variants_.get({entry, rules, outputs}, [&] {
    const glsl::LinkedStage stage = entered(shader_text(entry, *linked_));
    glsl::Wiring wiring{
        .inputs = glsl::corner_wires(stage).inputs, .outputs = outputs->wires, .samplers = rules};
    std::vector<ShadingInput> inputs;
    for (const Global& global : stage.globals) {
      if (global.storage != Storage::input || !global.active || stage.stage != ShaderStage::vertex)
        continue;
      const std::optional<Attribute> attribute = attribute_of(global.name);
      if (!attribute) continue;
      const auto first = static_cast<int>(inputs.size());
      glsl::add_wires(wiring.inputs, global.name, global.type, first);
      for (int i = 0; i < global.type.slots(); ++i) inputs.push_back({first + i, *attribute + i});
    }
    Variant made(stage, wiring, values);
    made.inputs = std::move(inputs);
    return made;
  });
}

const Variant& Stage::variant(const FragmentEntry& entry, const SamplerRules& rules,
                              const UniformValues& values) {
  return fragment_variants_.get({entry, rules}, [&] {
    const glsl::LinkedStage stage = entered(shader_text(entry, *linked_, locations));
    glsl::Wiring wiring{.inputs = glsl::varying_wires(stage), .outputs = {}, .samplers = rules};
    for (int target = 0; target < max_draw_buffers; ++target) {
      if (entry.targets[target] == glsl::Base::none) continue;
      add_output(wiring.outputs, color_output(stage, locations, {target}), {target},
                 entry.targets[target]);
    }
    add_output(wiring.outputs, color_output(stage, locations, {0, 1}), {0, 1}, entry.targets[0]);
    Variant made(stage, wiring, values);
    made.varyings = std::make_shared<const Varyings>(std::move(wiring.inputs));
    return made;
  });
}

ProgramRef own_program(ShaderStage stage, std::string_view text) {
  const glsl::LinkedStage linked = glsl::link_stage({own_shader(stage, text)});
  glsl::Wiring wiring;
  for (const Global& global : linked.globals) {
    if (global.built_in || (global.storage != Storage::input && global.storage != Storage::output))
      continue;
    glsl::Wires& wires = global.storage == Storage::input ? wiring.inputs : wiring.outputs;
    glsl::add_wires(wires, global.name, global.type, wires.empty() ? 0 : wires.back().location + 1);
  }
  return program_of(linked, wiring);
}

}  // namespace touchstone::gl
