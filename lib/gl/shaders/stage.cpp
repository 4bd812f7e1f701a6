#include "gl/shaders/stage.hpp"

#include <algorithm>

#include "gl/shaders/own_program.hpp"
#include "glsl/compiler.hpp"
#include "program/program.hpp"

namespace touchstone::gl {
namespace {

using glsl::Global;
using glsl::Storage;

std::shared_ptr<const glsl::Shader> own_shader(ShaderStage stage, std::string_view text) {
  return glsl::compile(std::string("#version 130\n").append(text),
                       {.stage = stage, .newest_desktop = 130, .privileged = true});
}

ProgramRef program_of(const glsl::LinkedStage& stage, const glsl::Wiring& wiring) {
  const std::string owner = stage.shaders[0]->language.privileged ? "fixed-function " : "";
  return program::trusted_program(
      glsl::write_spirv(stage, wiring),
      {owner + (stage.stage == ShaderStage::vertex ? "vertex shader" : "fragment shader"),
       stage.stage});
}

}  // namespace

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
    if (!uniform->name.starts_with("gl_")) {
      sources_.push_back({first_slot, slots, values.first_slots.at(uniform->name), nullptr});
      continue;
    }
    const int each = uniform->type.with_length(0).slots();
    for (int i = 0; i * each < slots; ++i) {
      if (uniform->type.is_array() && (uniform->elements >> i & 1) == 0) continue;
      sources_.push_back({first_slot + i * each, each, i, built_in_uniform(uniform->name)});
    }
  }
}

BoundProgram Variant::bind(const DrawState& draw, const UniformValues& values,
                           std::vector<SampledTexture> textures) const {
  glsl::Words words(slots_ * slot_words);
  for (const Source& source : sources_) {
    glsl::Word* const to = &words[source.first_slot * slot_words];
    if (source.built_in) {
      source.built_in(draw, source.from, {to});
    } else {
      std::copy_n(&values.words[source.from * slot_words], source.slots * slot_words, to);
    }
  }
  return {program_, std::move(words),
          textures.empty() ? Buffer<SampledTexture>() : std::move(textures)};
}

Stage::Stage(glsl::Shaders shaders)
    : linked_(std::make_unique<glsl::LinkedStage>(glsl::link_stage(std::move(shaders)))),
      resources_(glsl::resources_of(*linked_)) {}

Stage::Stage(ShaderStage stage, const std::string& text) : Stage({own_shader(stage, text)}) {}

glsl::LinkedStage Stage::entered(const std::string& entry_text) const {
  glsl::Shaders shaders = linked_->shaders;
  shaders.push_back(own_shader(linked_->stage, entry_text));
  return glsl::link_stage(std::move(shaders), entry_name);
}

/// None for an input that is built into SPIR-V.
std::optional<Attribute> Stage::attribute_of(const std::string& input) const {
  if (!input.starts_with("gl_")) return Attribute::position + attribute_locations.at(input);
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
    glsl::Wiring wiring{.inputs = {}, .outputs = outputs->wires, .samplers = rules};
    std::vector<ShadingInput> inputs;
    for (const Global& global : stage.globals) {
      if (global.storage != Storage::input || !global.active) continue;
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
    const glsl::LinkedStage stage = entered(shader_text(entry, *linked_));
    glsl::Wiring wiring{.inputs = glsl::varying_wires(stage), .outputs = {}, .samplers = rules};
    for (int target = 0; target < max_draw_buffers; ++target) {
      const ColorOutput output = color_output(*linked_, target);
      if ((entry.targets >> target & 1) == 0 || output.name.empty()) continue;
      for (int i = 0; i < output.type.rows; ++i) {
        wiring.outputs.push_back({output.name, output.element.value_or(0) * output.type.rows + i,
                                  target, i, output.type.base});
      }
    }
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
