// Texture functions. The library has no 1D, rectangle or buffer textures, so they become planes.
#include <spirv/unified1/GLSL.std.450.h>

#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {
namespace {

using Level = LookUp::Level;

spv::Dim dimension_of(const SamplerKind& kind) {
  if (kind.dimension == Dimension::volume) return spv::Dim3D;
  return kind.dimension == Dimension::cube ? spv::DimCube : spv::Dim2D;
}

spv::Op sampling_opcode(bool compares, bool implicit) {
  if (compares)
    return implicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod;
  return implicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod;
}

}  // namespace

void Emitter::declare_samplers() {
  for (const auto& [uniform, slot, kind] : resources_.samplers) {
    const auto number = static_cast<int>(samplers_.size());
    const Place& place =
        places_.try_emplace(uniform, Place{.type = uniform->type, .sampler = {number}})
            .first->second;
    const bool has_sample_layers = kind.has_sample_layers(stage_.stage);
    const Id image_type = code_.declare_type(
        spv::OpTypeImage, {code_.type({kind.texel}), dimension_of(kind), kind.shadow,
                           kind.layered || has_sample_layers,
                           kind.multisampled && !has_sample_layers, 1, spv::ImageFormatUnknown});
    const Id sampled_type = code_.declare_type(spv::OpTypeSampledImage, {image_type});
    const Id variable = code_.variable(spv::StorageClassUniformConstant, sampled_type);
    const int within = number - place.sampler.known;
    code_.name(variable, uniform->name + (within > 0 ? '_' + std::to_string(within) : ""));
    code_.decorate(variable, spv::DecorationDescriptorSet, {0});
    code_.decorate(variable, spv::DecorationBinding, {static_cast<Word>(number) + 1});
    samplers_.push_back({variable, image_type, sampled_type,
                         wiring_.samplers.empty() ? SamplerRules{} : wiring_.samplers[number],
                         has_sample_layers});
  }
}

// Where the sampler is a parameter or has a computed index, each of its kind gets a case. The
// library drops those that no lane takes.
Result Emitter::look_up(const Expression& expression) {
  const Results arguments = values(expression.operands);
  if (const std::optional<int> known = code_.known(arguments[0].id)) {
    return look_up_in(*known, expression, arguments);
  }
  const Place result = temporary(expression.type);
  const Id merge = code_.new_id();
  Words operands{arguments[0].id, merge};
  for (Word i = 0; i < samplers_.size(); ++i) {
    if (resources_.samplers[i].kind != arguments[0].type.sampler) continue;
    operands.insert(operands.end(), {i, code_.new_id()});
  }
  code_.add(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  code_.end_block(spv::OpSwitch, operands);
  for (std::size_t i = 2; i < operands.size(); i += 2) {
    code_.start_block(operands[i + 1]);
    store(result, look_up_in(static_cast<int>(operands[i]), expression, arguments));
    code_.end_block(spv::OpBranch, {merge});
  }
  code_.start_block(merge);
  return load(result);
}

Id Emitter::image(int sampler) {
  const SamplerVariable& one = samplers_[sampler];
  return code_.add(spv::OpImage, one.image_type,
                   {code_.add(spv::OpLoad, one.sampled_type, {one.variable})});
}

/// As the library's texture has it, but with no layers for samples.
Results Emitter::size_of(int sampler, const Result& level) {
  const SamplerKind& kind = resources_.samplers[sampler].kind;
  const bool has_sample_layers = samplers_[sampler].has_sample_layers;
  const Type type{Base::integer,
                  kind.dimension == Dimension::volume || kind.layered || has_sample_layers ? 3 : 2};
  code_.need(spv::CapabilityImageQuery);
  Results sides =
      scalars(kind.multisampled && !has_sample_layers
                  ? code_.add(spv::OpImageQuerySize, type, {image(sampler)})
                  : code_.add(spv::OpImageQuerySizeLod, type, {image(sampler), level.id}));
  if (has_sample_layers) {
    sides[2] = apply({spv::OpSDiv}, int_type, {sides[2], code_.integer(capacity::samples)});
  }
  return sides;
}

/// A vector of `coordinates`, with `row` as the second if the texture has only one dimension.
Result Emitter::planar(Results coordinates, const SamplerKind& kind, const Result& row) {
  if (kind.dimension == Dimension::line) coordinates.insert(coordinates.begin() + 1, row);
  return compose({row.type.base, static_cast<int>(coordinates.size())}, coordinates);
}

Result Emitter::look_up_in(int sampler, const Expression& expression, const Results& arguments) {
  if (expression.look_up.kind == LookUp::Kind::sample)
    return sample(sampler, expression, arguments);
  if (expression.look_up.kind == LookUp::Kind::fetch) return fetch(sampler, expression, arguments);
  const SamplerKind& kind = resources_.samplers[sampler].kind;
  Results sides = size_of(sampler, kind.has_levels() ? arguments[1] : code_.integer(0));
  if (kind.dimension == Dimension::line) sides.erase(sides.begin() + 1);
  if (kind.dimension != Dimension::buffer) return compose(expression.type, sides);
  return apply(
      {spv::OpISub}, int_type,
      {apply({spv::OpIMul}, int_type, sides), code_.integer(samplers_[sampler].rules.padding)});
}

Result Emitter::fetch(int sampler, const Expression& expression, const Results& arguments) {
  const SamplerKind& kind = resources_.samplers[sampler].kind;
  const Result zero = code_.integer(0);
  Results position = scalars(arguments[1]);
  const Results offset = expression.look_up.offset ? scalars(arguments.back()) : Results{};
  for (std::size_t i = 0; i < offset.size(); ++i) {
    position[i] = apply({spv::OpIAdd}, int_type, {position[i], offset[i]});
  }
  if (kind.dimension == Dimension::buffer) {
    const Results index_and_width{position[0], size_of(sampler, zero)[0]};
    position = {apply({spv::OpSRem}, int_type, index_and_width),
                apply({spv::OpSDiv}, int_type, index_and_width)};
  }
  const bool has_sample_layers = samplers_[sampler].has_sample_layers;
  if (has_sample_layers) {
    const Result& sample = arguments[2];
    const Result count = code_.integer(capacity::samples);
    position.resize(3, zero);
    const Result first = apply({spv::OpIMul}, int_type, {position[2], count});
    // A sample that does not exist is not the next layer's.
    position[2] = apply({spv::OpSelect}, int_type,
                        {apply({spv::OpULessThan}, bool_type, {sample, count}),
                         apply({spv::OpIAdd}, int_type, {first, sample}), code_.integer(-1)});
  }
  const bool takes_sample = kind.multisampled && !has_sample_layers;
  return code_.add(spv::OpImageFetch, expression.type,
                   {image(sampler), planar(position, kind, zero).id,
                    takes_sample ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask,
                    kind.has_levels() || takes_sample ? arguments[2].id : zero.id});
}

Result Emitter::sample(int sampler, const Expression& expression, const Results& arguments) {
  const LookUp& what = expression.look_up;
  const SamplerKind& kind = resources_.samplers[sampler].kind;
  const SamplerVariable& variable = samplers_[sampler];
  const Result zero = code_.real(0);
  const Result one = code_.real(1);
  const auto divided = [&](Results all, std::span<const Result> divisors) {
    for (std::size_t i = 0; i < divisors.size(); ++i) {
      all[i] = code_.add(spv::OpFDiv, float_type, {all[i].id, divisors[i].id});
    }
    return all;
  };
  Results sides;  // Of a rectangle.
  if (kind.dimension == Dimension::rectangle) sides = size_of(sampler, code_.integer(0));
  for (Result& side : sides) side = convert(side, Base::real);

  Results position = scalars(arguments[1]);
  const int count = kind.coordinates() + kind.layered;
  const int reference = std::max(count, 2);
  if (what.projects) {
    position = divided(position, Results(kind.shadow ? reference + 1 : count, position.back()));
  }
  position = divided(position, sides);

  LevelArguments level{stage_.stage == ShaderStage::fragment && what.level <= Level::biased, zero};
  if (what.level == Level::biased) level.number = arguments.back();
  if (what.level == Level::given) level.number = arguments[2];
  if (what.level == Level::gradients) {
    level.gradients = {divided(scalars(arguments[2]), sides),
                       divided(scalars(arguments[3]), sides)};
  }
  if (kind.dimension != Dimension::cube) {
    apply_gl_clamp(sampler, std::span(position).first(kind.coordinates()), level);
  }
  Words operands{code_.add(spv::OpLoad, variable.sampled_type, {variable.variable}),
                 planar({position.begin(), position.begin() + count}, kind, code_.real(0.5F)).id};
  if (kind.shadow) {
    Result given = position[reference];
    if (variable.rules.clamp.axes[2]) given = real_function(GLSLstd450FClamp, {given, zero, one});
    operands.push_back(given.id);
  }

  Words options{0};
  if (!level.gradients[0].empty()) {
    options = {spv::ImageOperandsGradMask, planar(level.gradients[0], kind, zero).id,
               planar(level.gradients[1], kind, zero).id};
  } else if (!level.is_implicit) {
    options = {spv::ImageOperandsLodMask, level.number.id};
  } else if (what.level == Level::biased) {
    options = {spv::ImageOperandsBiasMask, level.number.id};
  }
  if (what.offset) {
    // Only a bias comes after it.
    Words offset = expression.operands.end()[what.level == Level::biased ? -2 : -1].words;
    offset.resize(std::max<std::size_t>(offset.size(), 2));
    options[0] |= spv::ImageOperandsConstOffsetMask;
    options.push_back(code_.constant({Base::integer, static_cast<int>(offset.size())}, offset).id);
  }
  if (options[0] != 0) operands.insert(operands.end(), options.begin(), options.end());
  const Result result = code_.add(sampling_opcode(kind.shadow, level.is_implicit),
                                  kind.shadow ? float_type : expression.type, std::move(operands));
  if (result.type == expression.type) return result;
  Results channels;
  for (const Swizzle from : variable.rules.comparison) {
    channels.push_back(from == Swizzle::r                           ? result
                       : from == Swizzle::one || from == Swizzle::a ? one
                                                                    : zero);
  }
  return compose(expression.type, channels);
}

}  // namespace touchstone::glsl
