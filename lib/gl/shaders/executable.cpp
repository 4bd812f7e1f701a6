#include "gl/shaders/executable.hpp"

#include <algorithm>

#include "glsl/refuse.hpp"

namespace touchstone::gl {
namespace {

using glsl::Base;
using glsl::Global;
using glsl::Storage;
using glsl::Type;

std::optional<Stage> link(const glsl::Shaders& all, ShaderStage kind) {
  glsl::Shaders own;
  for (const auto& shader : all) {
    if (shader->language.stage == kind) own.push_back(shader);
  }
  if (own.empty()) return std::nullopt;
  return Stage(std::move(own));
}

/// Lists the parts of a uniform that are no structures.
void add_parts(std::vector<ActiveUniform>& into, const ActiveUniform& whole) {
  const Type& type = whole.type;
  if (type.base != Base::structure) return into.push_back(whole);
  for (int i = 0; i < type.parts(); ++i) {
    ActiveUniform part = whole;
    part.type = type.part(i);
    if (type.is_array()) {
      part.name += fmt::format("[{}]", i);
      part.first_word += i * part.type.slots() * static_cast<int>(slot_words);
    } else {
      part.name += (whole.name.empty() ? "" : ".") + type.structure->fields[i].name;
      part.first_word += type.structure->fields[i].first_word;
    }
    add_parts(into, part);
  }
}

// Every block is active, as std140 and shared ones must be.
void add_block(Executable& into, const Global& block) {
  const auto first = static_cast<int>(into.blocks.size());
  const Type type = block.type.with_length(0);
  const std::string& name = type.structure->name;
  into.values.places[block.name] = first;
  for (int i = 0; i < std::max(block.type.length, 1); ++i) {
    into.blocks.push_back({block.type.is_array() ? fmt::format("{}[{}]", name, i) : name,
                           block.name, first,
                           type.slots() * static_cast<int>(slot_words * sizeof(glsl::Word))});
  }
  into.values.block_bindings.resize(into.blocks.size());
  add_parts(into.uniforms, {{block.has_instance_name ? name : "", type}, 0, -1, first});
}

void add_uniform(Executable& into, const Global& uniform, std::span<const glsl::Word> initial) {
  glsl::Words& words = into.values.words;
  std::size_t index = into.uniforms.size();
  into.values.places[uniform.name] = static_cast<int>(words.size() / slot_words);
  add_parts(into.uniforms, {{uniform.name, uniform.type}, static_cast<int>(words.size())});
  for (; index < into.uniforms.size() && !uniform.built_in; ++index) {
    ActiveUniform& part = into.uniforms[index];
    part.first_location = static_cast<int>(into.uniform_at.size());
    into.uniform_at.insert(into.uniform_at.end(), std::max(part.type.length, 1), index);
    if (part.type.base == Base::sampler) into.samplers.push_back(index);
    words.resize(words.size() + part.type.slots() * slot_words);
    for (std::size_t at = part.first_word; at < words.size() && !initial.empty();
         at += slot_words) {
      std::copy_n(initial.begin(), part.type.rows, &words[at]);
      initial = initial.subspan(part.type.rows);
    }
  }
}

void add_uniforms(Executable& into, const std::vector<const glsl::LinkedStage*>& stages) {
  std::map<std::string_view, std::span<const glsl::Word>> initial;
  for (const glsl::LinkedStage* const stage : stages) {
    for (const Global& global : stage->globals) {
      if (global.storage == Storage::uniform && !global.value.empty())
        initial[global.name] = global.value;
    }
  }
  for (const glsl::LinkedStage* const stage : stages) {
    for (const Global& global : stage->globals) {
      if (global.storage != Storage::uniform || global.name.starts_with("gl__") ||
          into.values.places.contains(global.name))
        continue;
      if (global.is_block()) {
        add_block(into, global);
      } else if (global.active) {
        add_uniform(into, global, initial[global.name]);
      }
    }
  }
  std::set<std::string_view> names;
  for (const ActiveUniform& one : into.uniforms) {
    if (!names.insert(one.name).second) glsl::refuse("there are two uniforms `{}`", one.name);
  }
}

}  // namespace

std::string listed_name(const ActiveVariable& variable) {
  return variable.type.is_array() ? variable.name + "[0]" : variable.name;
}

Executable::Executable(const glsl::Shaders& shaders, const LinkRequest& request)
    : vertex(link(shaders, ShaderStage::vertex)),
      geometry(link(shaders, ShaderStage::geometry)),
      fragment(link(shaders, ShaderStage::fragment)) {
  if (!(vertex && fragment) && !shaders.empty() && shaders[0]->language.version.es) {
    glsl::refuse("a program in GLSL ES needs both a vertex and a fragment shader");
  }
  if (!vertex && (geometry || !request.captured.empty()))
    glsl::refuse("the program needs a vertex shader");
  std::vector<const glsl::LinkedStage*> stages;
  for (const std::optional<Stage>* const stage : {&vertex, &geometry, &fragment}) {
    if (!*stage) continue;
    for (const glsl::LinkedStage* const earlier : stages)
      glsl::check_uniforms(*earlier, (*stage)->linked());
    if (!stages.empty()) glsl::check_varyings(*stages.back(), (*stage)->linked());
    stages.push_back(&(*stage)->linked());
  }
  add_uniforms(*this, stages);
  if (fragment) fragment->locations = place_ports(fragment->linked(), request.outputs);
  if (!vertex) return;
  vertex->locations = place_ports(vertex->linked(), request.attributes);
  for (const Global& global : vertex->linked().globals) {
    if (global.storage == Storage::input && global.active)
      attributes.push_back({global.name, global.type});
  }
  capture = capture_of((geometry ? geometry : vertex)->linked(), request);
  if (geometry)
    before_geometry =
        std::make_shared<const Varyings>(glsl::corner_wires(geometry->linked()).outputs);
}

bool Executable::has_sampler_conflict(Counted counted) const {
  std::array<const glsl::SamplerKind*, max_combined_texture_units> kinds{};
  for (const std::size_t index : samplers) {
    const ActiveUniform& one = uniforms[index];
    if (counted == Counted::those_set && !one.is_set) continue;
    for (int i = 0; i < one.type.slots(); ++i) {
      const glsl::SamplerKind*& kind = kinds[values.words[one.first_word + i * slot_words]];
      if (kind != nullptr && *kind != one.type.sampler) return true;
      kind = &one.type.sampler;
    }
  }
  return false;
}

}  // namespace touchstone::gl
