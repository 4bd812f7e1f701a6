#include "vulkan/programs/varyings.hpp"

#include <algorithm>

#include "vulkan/programs/module_writer.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

using program::Interpolation;

Taken taken(const program::Port& port) {
  if (port.interpolation == Interpolation::flat) return Taken::flat;
  return port.centroid ? Taken::at_centroid : Taken::at_center;
}

// As fixed.glsl does.
void write_position(ModuleWriter& out, Id corner) {
  const Id real = out.real();
  Words clip;
  for (Word axis = 0; axis < 2; ++axis) {
    const Id moved =
        out.op(spv::OpFAdd, real,
               {out.op(spv::OpCompositeExtract, real, {corner, axis}),
                out.draw_constant(offsetof(DrawConstants, shift) + axis * sizeof(float))});
    clip.push_back(
        out.op(spv::OpFMul, real, {moved, out.draw_constant(offsetof(DrawConstants, to_clip))}));
  }
  clip.insert(clip.end(), {out.op(spv::OpCompositeExtract, real, {corner, 2}), out.real(1)});
  const Id position = out.variable(spv::StorageClassOutput, out.four(real),
                                   {spv::DecorationBuiltIn, spv::BuiltInPosition});
  out.run(spv::OpStore, {position, out.op(spv::OpCompositeConstruct, out.four(real), clip)});
}

void write_varyings(ModuleWriter& out, const VaryingLayout& layout, Id rhw) {
  const auto scalar = [&](Word location) {
    return layout.locations[location] == Taken::flat ? out.whole() : out.real();
  };
  std::vector<Words> vectors;
  for (Word location = 0; location < layout.locations.size(); ++location) {
    vectors.emplace_back(4, out.global(spv::OpConstantNull, scalar(location)));
  }
  for (const auto [location, component] : layout.rhw) vectors[location][component] = rhw;

  const Id bits = out.four(out.whole());
  Id attribute = 0;
  for (Word i = 0; i < layout.varyings.size(); ++i) {
    if (i % 4 == 0) {
      attribute = out.op(
          spv::OpLoad, bits,
          {out.variable(spv::StorageClassInput, bits, {spv::DecorationLocation, 1 + i / 4})});
    }
    const auto [place, in_perspective] = layout.varyings[i];
    Id value = out.op(spv::OpCompositeExtract, out.whole(), {attribute, i % 4});
    if (scalar(place.location) == out.real()) value = out.op(spv::OpBitcast, out.real(), {value});
    if (in_perspective) value = out.op(spv::OpFMul, out.real(), {value, rhw});
    vectors[place.location][place.component] = value;
  }
  for (Word location = 0; location < vectors.size(); ++location) {
    const Id vector = out.four(scalar(location));
    out.run(spv::OpStore,
            {out.variable(spv::StorageClassOutput, vector, {spv::DecorationLocation, location}),
             out.op(spv::OpCompositeConstruct, vector, vectors[location])});
  }
}

}  // namespace

VaryingLayout::VaryingLayout(const Program& program) : varyings(program.varyings.size()) {
  const auto port = [&](std::uint32_t input) -> auto& { return program.interface.inputs[input]; };
  for (const Taken kind : {Taken::at_center, Taken::at_centroid, Taken::flat}) {
    const auto is_of_kind = [&](std::uint32_t input) { return taken(port(input)) == kind; };
    if (kind != Taken::at_center && std::ranges::none_of(program.varyings, is_of_kind)) continue;
    Word count = 0;
    const auto next_place = [&] {
      if (count % 4 == 0) locations.push_back(kind);
      return Place{static_cast<Word>(locations.size() - 1), count++ % 4};
    };
    if (kind != Taken::flat) rhw.push_back(next_place());
    for (std::size_t i = 0; i < varyings.size(); ++i) {
      if (!is_of_kind(program.varyings[i])) continue;
      varyings[i] = {next_place(),
                     port(program.varyings[i]).interpolation == Interpolation::perspective};
    }
  }
}

Words vertex_shader(const VaryingLayout& layout) {
  ModuleWriter out(spirv_1_0, 1);
  const Id main = out.new_id();
  out.function(main, [&] {
    const Id vector = out.four(out.real());
    const Id corner =
        out.op(spv::OpLoad, vector,
               {out.variable(spv::StorageClassInput, vector, {spv::DecorationLocation, 0})});
    write_position(out, corner);
    write_varyings(out, layout, out.op(spv::OpCompositeExtract, out.real(), {corner, 3}));
  });
  return out.finish(spv::ExecutionModelVertex, main);
}

}  // namespace touchstone::vulkan
