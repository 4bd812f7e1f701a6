#include "geometry/program_checks.hpp"

#include <fmt/core.h>

#include "core/commands.hpp"
#include "geometry/command_checks.hpp"
#include "program/program.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {
namespace {

using program::Scalar;

void check_stage_and_textures(const BoundProgram& bound, ShaderStage stage) {
  const Program& program = *bound.program();
  if (program.interface.stage != stage) {
    throw Error(fmt::format("{}: expected a {} program, found a {} one", program.name,
                            name_of(stage), name_of(program.interface.stage)));
  }
  for (const program::LookUp& look_up : program.schedule.look_ups) {
    if (bound.textures()[look_up.texture].texture) continue;
    throw Error(fmt::format("{}: `{}`: expected a texture, found none", program.name,
                            program.interface.resources[look_up.texture].name));
  }
}

void check_early_program(const BoundProgram& bound, ShaderStage stage) {
  check_stage_and_textures(bound, stage);
  for_each_texture(bound, [&](const TextureRef& texture) {
    if (!texture->is_target()) return;
    throw Error(fmt::format(
        "{}: expected pictures, found a target; a {} program runs before anything is drawn",
        bound.program()->name, name_of(stage)));
  });
}

Scalar scalar_of(TexelFormat format) {
  if (!is_integer(format)) return Scalar::real;
  return format == TexelFormat::rgba32i ? Scalar::signed_integer : Scalar::unsigned_integer;
}

}  // namespace

void check_fragment_program(const BoundProgram& bound, const State& state, const RenderPass& pass) {
  check_stage_and_textures(bound, ShaderStage::fragment);
  const Program& program = *bound.program();
  if (state.texture || state.stage2 || state.specular || state.fog) {
    throw Error(
        fmt::format("{}: expected no texture, stage2, specular or fog in the state, since a "
                    "program takes their "
                    "place",
                    program.name));
  }
  for_each_texture(bound, [&](const TextureRef& texture) {
    if (texture->is_target()) check_not_drawn_to(program.name, texture, pass);
  });
  for (const program::Port& output : program.interface.outputs) {
    if (output.built_in != program::BuiltIn::none) continue;
    if (output.blend_index != 0 && output.location != 0) {
      throw Error(fmt::format("{}: `{}`: expected a second color only at location 0, found {}",
                              program.name, output.name, output.location));
    }
    const Texture* target = color_target(pass, output.location);
    if (target != nullptr && output.type != scalar_of(target->format())) {
      throw Error(fmt::format("{}: `{}`: expected the type of its target's format, {}",
                              program.name, output.name, name_of(target->format())));
    }
  }
}

void check_geometry_programs(const ProgramDraw& draw) {
  if (!draw.vertex) throw Error("vertex: expected a program, found none");
  check_early_program(draw.vertex, ShaderStage::vertex);
  if (draw.geometry) check_early_program(draw.geometry, ShaderStage::geometry);
  if (draw.layer && !draw.geometry) throw Error("layer: expected none without a geometry program");
  if (draw.geometry && !(draw.edge_flags.empty() && draw.primitive_ids.empty())) {
    throw Error(fmt::format("{}: expected none with a geometry program",
                            draw.edge_flags.empty() ? "primitive_ids" : "edge_flags"));
  }
}

void check_varyings(const BoundProgram& bound, std::size_t given, std::size_t vertices) {
  if (given == 0) return;
  if (!bound) throw Error("varyings: expected none, since the draw has no program");
  const Program& program = *bound.program();
  if (given != program.varyings.size() * vertices) {
    throw Error(fmt::format("varyings: {} takes {} for each of the {} vertices, found {} in all",
                            program.name, program.varyings.size(), vertices, given));
  }
}

}  // namespace touchstone::geometry
