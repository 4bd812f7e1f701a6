#include "gl/shaders/executable.hpp"

#include <algorithm>

#include "glsl/refuse.hpp"

namespace touchstone::gl {
namespace {

using glsl::Base;
using glsl::Global;
using glsl::Storage;
using glsl::Type;
using program::Limit;

std::optional<Stage> link(const glsl::Shaders& all, ShaderStage stage) {
  glsl::Shaders own;
  for (const auto& shader : all) {
    if (shader->language.stage == stage) own.push_back(shader);
  }
  if (own.empty()) return std::nullopt;
  std::optional<Stage> linked(std::move(own));
  std::uint64_t components = 0;
  for (const glsl::UniformPlace& one : linked->resources().uniforms) {
    if (!one.uniform->built_in) components += one.uniform->type.scalars();
  }
  Limit{glsl::capacity::uniform_components, "components of uniforms"}.check(components);
  return linked;
}

std::vector<ActiveAttribute> place_attributes(const glsl::LinkedStage& vertex,
                                              const Bindings& bindings) {
  std::vector<ActiveAttribute> all;
  std::uint32_t taken = vertex.uses("gl_Vertex") ? 1 : 0;
  const auto mask = [](const ActiveAttribute& one, int location) {
    Limit{max_vertex_attribs, "locations of attributes"}.check(std::uint64_t{0} + location +
                                                               one.type.slots());
    return ((1U << one.type.slots()) - 1) << location;
  };
  for (const Global& global : vertex.globals) {
    if (global.storage != Storage::input || !global.active) continue;
    ActiveAttribute& one = all.emplace_back(ActiveAttribute{global.name, global.type});
    const auto bound = bindings.find(global.name);
    one.location = global.location.value_or(bound != bindings.end() ? bound->second : -1);
    if (one.location >= 0) taken |= mask(one, one.location);
  }
  // The widest go first, while there is room for them.
  for (int width = 4; width > 0; --width) {
    for (ActiveAttribute& one : all) {
      if (one.location >= 0 || one.name.starts_with("gl_") ||
          std::min(one.type.slots(), 4) != width)
        continue;
      for (one.location = 0; (mask(one, one.location) & taken) != 0;) ++one.location;
      taken |= mask(one, one.location);
    }
  }
  return all;
}

/// Lists the parts of a uniform, and gives them their first values, which are taken from `initial`.
void add_uniform(Executable& into, const std::string& name, const Type& type,
                 std::span<const glsl::Word>& initial) {
  if (type.base == Base::structure) {
    for (int i = 0; i < type.parts(); ++i) {
      add_uniform(into,
                  type.is_array() ? fmt::format("{}[{}]", name, i)
                                  : name + '.' + type.structure->fields[i].name,
                  type.part(i), initial);
    }
    return;
  }
  if (name.starts_with("gl_")) return into.uniforms.push_back({name, type});
  glsl::Words& words = into.values.words;
  const std::size_t first = words.size();
  if (type.base == Base::sampler) into.samplers.push_back(into.uniforms.size());
  const auto location = static_cast<int>(into.uniform_at.size());
  into.uniform_at.insert(into.uniform_at.end(), std::max(type.length, 1), into.uniforms.size());
  into.uniforms.push_back({name, type, static_cast<int>(first / slot_words), location});
  words.resize(first + type.slots() * slot_words);
  for (std::size_t at = first; at < words.size() && !initial.empty(); at += slot_words) {
    std::copy_n(initial.begin(), type.rows, &words[at]);
    initial = initial.subspan(type.rows);
  }
}

void add_uniforms(Executable& into, const Stage& stage, const std::optional<Stage>& other) {
  for (const Global& global : stage.linked().globals) {
    if (global.storage != Storage::uniform || !global.active || global.name.starts_with("gl__"))
      continue;
    const auto first_slot = static_cast<int>(into.values.words.size() / slot_words);
    if (!into.values.first_slots.emplace(global.name, first_slot).second) continue;
    std::span<const glsl::Word> initial = global.value;
    const Global* const twin = other ? other->linked().find(global.name) : nullptr;
    if (initial.empty() && twin != nullptr && twin->storage == Storage::uniform)
      initial = twin->value;
    add_uniform(into, global.name, global.type, initial);
  }
}

GLenum sampler_enum(const glsl::SamplerKind& kind) {
  // By dimension: plain, then shadow, then the same for arrays.
  constexpr std::array<std::array<GLenum, 4>, 5> of_floats{{
      {GL_SAMPLER_1D, GL_SAMPLER_1D_SHADOW, GL_SAMPLER_1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW},
      {GL_SAMPLER_2D, GL_SAMPLER_2D_SHADOW, GL_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW},
      {GL_SAMPLER_3D},
      {GL_SAMPLER_CUBE, GL_SAMPLER_CUBE_SHADOW},
      {GL_SAMPLER_2D_RECT, GL_SAMPLER_2D_RECT_SHADOW},
  }};
  const auto dimension = static_cast<GLenum>(kind.dimension);
  if (kind.texel == Base::real)
    return of_floats[dimension][(kind.shadow ? 1 : 0) + (kind.layered ? 2 : 0)];
  if (kind.texel == Base::integer)
    return (kind.layered ? GL_INT_SAMPLER_1D_ARRAY : GL_INT_SAMPLER_1D) + dimension;
  return (kind.layered ? GL_UNSIGNED_INT_SAMPLER_1D_ARRAY : GL_UNSIGNED_INT_SAMPLER_1D) + dimension;
}

}  // namespace

Executable::Executable(const glsl::Shaders& shaders, const Bindings& attribute_bindings)
    : vertex(link(shaders, ShaderStage::vertex)), fragment(link(shaders, ShaderStage::fragment)) {
  if (vertex && fragment) {
    glsl::check_stages(vertex->linked(), fragment->linked());
  } else if (!shaders.empty() && shaders[0]->language.version.es) {
    glsl::refuse("a program in GLSL ES needs both a vertex and a fragment shader");
  }
  if (vertex) {
    attributes = place_attributes(vertex->linked(), attribute_bindings);
    for (const ActiveAttribute& one : attributes)
      vertex->attribute_locations[one.name] = one.location;
    add_uniforms(*this, *vertex, fragment);
  }
  if (fragment) {
    Limit{glsl::capacity::varying_components, "components of varyings"}.check(
        glsl::varying_wires(fragment->linked()).size());
    add_uniforms(*this, *fragment, vertex);
  }
}

bool Executable::has_sampler_conflict() const {
  std::array<const glsl::SamplerKind*, max_combined_texture_units> kinds{};
  for (const std::size_t index : samplers) {
    const ActiveUniform& one = uniforms[index];
    for (int i = 0; i < one.type.slots(); ++i) {
      const glsl::SamplerKind*& kind = kinds[values.words[(one.first_slot + i) * slot_words]];
      if (kind != nullptr && *kind != one.type.sampler) return true;
      kind = &one.type.sampler;
    }
  }
  return false;
}

GLenum type_enum(const Type& type) {
  if (type.base == Base::sampler) return sampler_enum(type.sampler);
  constexpr std::array<std::array<GLenum, 3>, 3> matrices{{
      {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
      {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
      {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
  }};
  if (type.columns > 1) return matrices[type.columns - 2][type.rows - 2];
  constexpr std::array<std::array<GLenum, 2>, 4> scalars_and_pairs{
      {{GL_BOOL, GL_BOOL_VEC2},
       {GL_INT, GL_INT_VEC2},
       {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2},
       {GL_FLOAT, GL_FLOAT_VEC2}}};
  const auto [scalar, pair] =
      scalars_and_pairs[static_cast<int>(type.base) - static_cast<int>(Base::boolean)];
  return type.rows == 1 ? scalar : pair + type.rows - 2;
}

}  // namespace touchstone::gl
