#include "vulkan/programs/fragment_shader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "program/limits.hpp"
#include "vulkan/programs/embedded_program.hpp"

namespace touchstone::vulkan {
namespace {

using program::BuiltIn;
using program::Port;
using program::Scalar;
using program::spirv::Type;

using Slot = std::pair<Word, Word>;  // An output's location and Port::blend_index.

// A fragment looks at the budget, and at whether another has passed it, once in so many turns.
constexpr Word turns_between_checks = 256;

// We count a loop's last test as a turn, so twice the reference's limit refuses nothing that it
// draws. Lavapipe leaves all loops by itself, in silence, after 65,535.
Word turn_budget(const Gpu& gpu) {
  constexpr Word most = program::limits::turns.most;
  return gpu.adapter().is_lavapipe ? most - 2 * turns_between_checks : 2 * most;
}

void check_needs(const Gpu& gpu, const EmbeddedProgram& embedded) {
  using F = VkPhysicalDeviceFeatures;
  const std::uint32_t minor = VK_API_VERSION_MINOR(gpu.adapter().properties.apiVersion);
  const Word newest = minor >= 3 ? 0x10600 : minor == 2 ? 0x10500 : 0x10300;
  gpu.require(embedded.version() <= newest,
              fmt::format("SPIR-V 1.{}", embedded.version() >> 8 & 255),
              embedded.version() == 0x10600 ? "version 1.3" : "version 1.2");
  if (embedded.needs(spv::CapabilitySampledCubeArray)) {
    gpu.require(&F::imageCubeArray, "an array of cubes", "imageCubeArray");
  }
  if (embedded.needs(spv::CapabilityImageGatherExtended)) {
    gpu.require(&F::shaderImageGatherExtended, "a gather with such offsets",
                "shaderImageGatherExtended");
  }
  if (embedded.needs(spv::CapabilitySampledImageArrayDynamicIndexing)) {
    gpu.require(&F::shaderSampledImageArrayDynamicIndexing, "an index into samplers",
                "shaderSampledImageArrayDynamicIndexing");
  }
  gpu.require(!embedded.needs(spv::CapabilityDemoteToHelperInvocation) ||
                  gpu.adapter().extensions.demote.shaderDemoteToHelperInvocation == VK_TRUE,
              "`demote`", "feature shaderDemoteToHelperInvocation");
  if (embedded.turn_function()) {
    gpu.require(&F::fragmentStoresAndAtomics, "a loop that may not end",
                "fragmentStoresAndAtomics");
  }
}

class EntryPoint {
 public:
  EntryPoint(const Gpu& gpu, const Program& program, const VaryingLayout& layout, Features features)
      : program_(program),
        layout_(layout),
        features_(features),
        embedded_(program, may_not_end(program)),
        out_(embedded_.writer()),
        real_(out_.real()) {
    check_needs(gpu, embedded_);
    if (embedded_.turn_function()) write_turn_function(turn_budget(gpu));
  }

  Words write() {
    const Id main = out_.new_id();
    out_.function(main, [&] {
      set_inputs();
      out_.call(embedded_.main());
      hand_on_outputs();
      if (has(feature::own_scissor)) test_scissor();
    });
    std::vector modes{spv::ExecutionModeOriginUpperLeft};
    if (has_output(BuiltIn::frag_depth)) modes.push_back(spv::ExecutionModeDepthReplacing);
    if (tests_first()) modes.push_back(spv::ExecutionModeEarlyFragmentTests);
    return out_.finish(spv::ExecutionModelFragment, main, modes);
  }

 private:
  [[nodiscard]] bool has(Features feature) const { return (features_ & feature) != 0; }

  [[nodiscard]] bool has_output(BuiltIn which) const {
    return std::ranges::count(program_.interface.outputs, which, &Port::built_in) > 0;
  }

  // A shader that may write to a buffer is run for hidden fragments too, unless it says otherwise.
  [[nodiscard]] bool tests_first() const {
    return program_.interface.early_fragment_tests ||
           (embedded_.turn_function() &&
            !has(feature::alpha_test | feature::alpha_to_coverage | feature::own_scissor) &&
            !has_output(BuiltIn::frag_depth) && !has_output(BuiltIn::discarded));
  }

  Id type_of(Scalar scalar) {
    if (scalar == Scalar::real) return real_;
    return out_.type(spv::OpTypeInt, {32, scalar == Scalar::signed_integer ? 1U : 0U});
  }

  Id test(spv::Op comparison, Id a, Id b) { return out_.op(comparison, out_.boolean(), {a, b}); }

  void write_turn_function(Word budget) {
    const Id whole = out_.whole();
    const Id turns = out_.global(spv::OpVariable, out_.pointer(spv::StorageClassPrivate, whole),
                                 {spv::StorageClassPrivate, out_.whole(0)});
    const bool is_new = embedded_.version() >= spirv_1_4;
    const auto storage = is_new ? spv::StorageClassStorageBuffer : spv::StorageClassUniform;
    const Id block =
        out_.block(whole, 1, is_new ? spv::DecorationBlock : spv::DecorationBufferBlock);
    const Id alarm = out_.variable(storage, block, {spv::DecorationDescriptorSet, 0});
    out_.decorate(alarm, {spv::DecorationBinding, embedded_.free_binding()});
    out_.decorate(alarm, {spv::DecorationCoherent});

    out_.function(*embedded_.turn_function(), [&] {
      const Id count =
          out_.op(spv::OpIAdd, whole, {out_.op(spv::OpLoad, whole, {turns}), out_.whole(1)});
      out_.run(spv::OpStore, {turns, count});
      const Id phase =
          out_.op(spv::OpBitwiseAnd, whole, {count, out_.whole(turns_between_checks - 1)});
      out_.when(test(spv::OpIEqual, phase, out_.whole(0)), [&] {
        const Id word =
            out_.op(spv::OpAccessChain, out_.pointer(storage, whole), {alarm, out_.whole(0)});
        const Id is_over = test(spv::OpUGreaterThan, count, out_.whole(budget));
        out_.when(is_over, [&] { out_.run(spv::OpStore, {word, out_.whole(1)}); });
        const Id is_set =
            test(spv::OpINotEqual, out_.op(spv::OpLoad, whole, {word}), out_.whole(0));
        out_.discard_if(test(spv::OpLogicalOr, is_over, is_set));
      });
    });
  }

  // From the sample that is being drawn to its pixel's center. The value is linear on the screen.
  Id at_center(Id type, Id value) {
    if (!has(feature::one_sample)) return value;
    Id sum = value;
    for (Word axis = 0; axis < 2; ++axis) {
      const Id slope = out_.op(axis == 0 ? spv::OpDPdx : spv::OpDPdy, type, {value});
      const Id way = out_.draw_constant(offsetof(DrawConstants, to_center) + axis * sizeof(float));
      const spv::Op times = type == real_ ? spv::OpFMul : spv::OpVectorTimesScalar;
      sum = out_.op(spv::OpFAdd, type, {sum, out_.op(times, type, {slope, way})});
    }
    return sum;
  }

  void load_varyings() {
    for (const Taken taken : layout_.locations) {
      const Id type = out_.four(taken == Taken::flat ? out_.whole() : real_);
      const Id input = out_.variable(spv::StorageClassInput, type,
                                     {spv::DecorationLocation, static_cast<Word>(vectors_.size())});
      out_.decorate(input,
                    {taken == Taken::flat ? spv::DecorationFlat : spv::DecorationNoPerspective});
      if (taken == Taken::at_centroid) out_.decorate(input, {spv::DecorationCentroid});
      const Id vector = out_.op(spv::OpLoad, type, {input});
      vectors_.push_back(taken == Taken::at_center ? at_center(type, vector) : vector);
    }
  }

  Id component(VaryingLayout::Place place, Id type) {
    return out_.op(spv::OpCompositeExtract, type, {vectors_[place.location], place.component});
  }

  Id varying(const VaryingLayout::Varying& which, Id type) {
    const Taken taken = layout_.locations[which.place.location];
    if (taken == Taken::flat) {
      const Id bits = component(which.place, out_.whole());
      return type == out_.whole() ? bits : out_.op(spv::OpBitcast, type, {bits});
    }
    const Id value = component(which.place, real_);
    if (!which.in_perspective) return value;
    const Id rhw = component(layout_.rhw[taken == Taken::at_centroid ? 1 : 0], real_);
    return out_.op(spv::OpFDiv, real_, {value, rhw});
  }

  Id built_in(spv::BuiltIn which, Id type) {
    Id& input = built_ins_[which];
    if (input == 0) {
      input = out_.variable(spv::StorageClassInput, type, {spv::DecorationBuiltIn, which});
      if (which == spv::BuiltInHelperInvocation && embedded_.version() >= 0x10600) {
        out_.decorate(input, {spv::DecorationVolatile});
      }
    }
    return out_.op(spv::OpLoad, type, {input});
  }

  Id input(Word index, Id type) {
    const auto found = std::ranges::find(program_.varyings, index);
    if (found != program_.varyings.end()) {
      return varying(layout_.varyings[found - program_.varyings.begin()], type);
    }
    const Port& port = program_.interface.inputs.at(index);
    if (port.built_in == BuiltIn::front_facing) return built_in(spv::BuiltInFrontFacing, type);
    if (port.built_in == BuiltIn::helper_invocation) {
      return built_in(spv::BuiltInHelperInvocation, type);
    }
    if (port.built_in != BuiltIn::frag_coord) return out_.global(spv::OpConstantNull, type);
    if (port.component == 3) return component(layout_.rhw[0], real_);
    const Id value = out_.op(spv::OpCompositeExtract, real_,
                             {built_in(spv::BuiltInFragCoord, out_.four(real_)), port.component});
    return port.component == 2 ? saturated(at_center(real_, value)) : value;
  }

  // NOLINTNEXTLINE(misc-no-recursion): types nest only so deep.
  Id inputs_from(Word& index, const Type& type) {
    if (type.kind == Type::Kind::scalar) return input(index++, type.id);
    Words parts;
    for (Word i = 0; i < type.count; ++i) parts.push_back(inputs_from(index, type.part(i)));
    return out_.op(spv::OpCompositeConstruct, type.id, parts);
  }

  void set_inputs() {
    load_varyings();
    Word index = 0;
    for (const auto& [variable, type] : embedded_.inputs()) {
      out_.run(spv::OpStore, {variable, inputs_from(index, *type)});
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): types nest only so deep.
  void flatten(Id value, const Type& type, Words& scalars) {
    if (type.kind == Type::Kind::scalar) return scalars.push_back(value);
    for (Word i = 0; i < type.count; ++i) {
      const Type& part = type.part(i);
      flatten(out_.op(spv::OpCompositeExtract, part.id, {value, i}), part, scalars);
    }
  }

  // NaN gives 0.
  Id saturated(Id value) {
    return out_.glsl(GLSLstd450NClamp, real_, {value, out_.real(0), out_.real(1)});
  }

  void hand_on_outputs() {
    Words scalars;
    for (const auto& [variable, type] : embedded_.outputs()) {
      flatten(out_.op(spv::OpLoad, type->id, {variable}), *type, scalars);
    }
    std::map<Slot, std::pair<Id, Words>> colors;  // Their types and channels.
    for (std::size_t i = 0; i < scalars.size(); ++i) {
      const Port& port = program_.interface.outputs.at(i);
      if (port.built_in == BuiltIn::frag_depth) {
        const Id depth = out_.variable(spv::StorageClassOutput, real_,
                                       {spv::DecorationBuiltIn, spv::BuiltInFragDepth});
        out_.run(spv::OpStore, {depth, saturated(scalars[i])});
        continue;
      }
      // Vulkan takes a second color only from a shader that has no other location.
      if (has(feature::second_color) ? port.location != 0 : port.blend_index != 0) continue;
      auto& [type, channels] = colors[{port.location, port.blend_index}];
      if (channels.empty()) {
        type = type_of(port.type);
        channels.assign(3, out_.global(spv::OpConstantNull, type));
        channels.push_back(type == real_ ? out_.real(1) : out_.global(spv::OpConstant, type, {1}));
      }
      channels.at(port.component) = scalars[i];
    }
    for (const auto& [slot, color] : colors) {
      const Id vector = out_.four(color.first);
      const Id output =
          out_.variable(spv::StorageClassOutput, vector, {spv::DecorationLocation, slot.first});
      if (slot.second != 0) out_.decorate(output, {spv::DecorationIndex, 1});
      out_.run(spv::OpStore, {output, out_.op(spv::OpCompositeConstruct, vector, color.second)});
    }
    const auto& [type, channels] = colors[{0, 0}];
    test_alpha(type == real_ ? channels[3] : out_.real(1));
  }

  // These two do as fixed.glsl does.
  void test_scissor() {
    const Id center = built_in(spv::BuiltInFragCoord, out_.four(real_));
    for (Word side = 0; side < 4; ++side) {
      out_.discard_if(
          test(side < 2 ? spv::OpFOrdLessThan : spv::OpFOrdGreaterThan,
               out_.op(spv::OpCompositeExtract, real_, {center, side % 2}),
               out_.draw_constant(offsetof(DrawConstants, scissor) + side * sizeof(float))));
    }
  }

  void test_alpha(Id alpha) {
    if (has(feature::alpha_to_coverage) && has(feature::one_sample)) {
      const Id least = out_.draw_constant(offsetof(DrawConstants, least_alpha));
      out_.discard_if(test(spv::OpFOrdLessThanEqual, saturated(alpha), least));
    }
    if (!has(feature::alpha_test)) return;
    const Id scaled = out_.op(spv::OpFMul, real_, {saturated(alpha), out_.real(255)});
    const Id level = out_.glsl(GLSLstd450RoundEven, real_, {scaled});
    const Id reference = out_.draw_constant(offsetof(DrawConstants, alpha_reference));
    const auto passes = [&](std::size_t ordering) {
      return out_.draw_constant(offsetof(DrawConstants, alpha_passes) + ordering * sizeof(float));
    };
    const Id unless_equal = out_.op(
        spv::OpSelect, real_, {test(spv::OpFOrdLessThan, level, reference), passes(0), passes(2)});
    const Id verdict = out_.op(spv::OpSelect, real_,
                               {test(spv::OpFOrdEqual, level, reference), passes(1), unless_equal});
    out_.discard_if(test(spv::OpFOrdEqual, verdict, out_.real(0)));
  }

  const Program& program_;
  const VaryingLayout& layout_;
  Features features_;
  EmbeddedProgram embedded_;
  ModuleWriter& out_;
  Id real_;
  Words vectors_;  // The value at each of the layout's locations.
  std::map<spv::BuiltIn, Id> built_ins_;
};

}  // namespace

bool may_not_end(const Program& program) { return program.code.overrun != program::no_lanes; }

Words fragment_shader(const Gpu& gpu, const Program& program, const VaryingLayout& layout,
                      Features features) {
  return EntryPoint(gpu, program, layout, features).write();
}

}  // namespace touchstone::vulkan
