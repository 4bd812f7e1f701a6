// Derivatives, and texture look-ups as calls of the Sampler.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "program/spirv/instructions.hpp"
#include "program/spirv/terms.hpp"

namespace touchstone::program::spirv {
namespace {

Scalars derivatives(State& state, Scalars values, Derivative kind) {
  if (state.interface.stage != ShaderStage::fragment)
    unsupported("a derivative outside the fragment stage");
  for (Value& value : values) {
    value = state.builder.emit(Op::derivative, {value, state.mask}, static_cast<Word>(kind));
  }
  return values;
}

Scalars widths(State& state, const Scalars& values, Derivative x, Derivative y) {
  Scalars sums = derivatives(state, values, x);
  const Scalars down = derivatives(state, values, y);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = (abs(Real{&state.builder, sums[i]}) + abs(Real{&state.builder, down[i]})).value;
  }
  return sums;
}

/// What an opcode's name says of its look-up.
struct Form {
  Word opcode;
  LookUp::Kind kind;
  bool compares = false;
  bool projects = false;
};

constexpr std::array<Form, 16> forms{{
    {spv::OpImageSampleImplicitLod, LookUp::Kind::sample},
    {spv::OpImageSampleExplicitLod, LookUp::Kind::sample},
    {spv::OpImageSampleDrefImplicitLod, LookUp::Kind::sample, true},
    {spv::OpImageSampleDrefExplicitLod, LookUp::Kind::sample, true},
    {spv::OpImageSampleProjImplicitLod, LookUp::Kind::sample, false, true},
    {spv::OpImageSampleProjExplicitLod, LookUp::Kind::sample, false, true},
    {spv::OpImageSampleProjDrefImplicitLod, LookUp::Kind::sample, true, true},
    {spv::OpImageSampleProjDrefExplicitLod, LookUp::Kind::sample, true, true},
    {spv::OpImageFetch, LookUp::Kind::fetch},
    {spv::OpImageGather, LookUp::Kind::gather},
    {spv::OpImageDrefGather, LookUp::Kind::gather, true},
    {spv::OpImageQuerySizeLod, LookUp::Kind::size},
    {spv::OpImageQuerySize, LookUp::Kind::size},
    {spv::OpImageQueryLevels, LookUp::Kind::levels},
    {spv::OpImageQuerySamples, LookUp::Kind::samples},
    {spv::OpImageQueryLod, LookUp::Kind::level_of_detail},
}};

class LookUpReader {
 public:
  LookUpReader(State& state, const Instruction& in, const Form& form)
      : state_(state), in_(in), form_(form), what_{form.kind} {}

  Scalars read() {
    const Scalars handle = state_.scalars(in_[3], 2);
    what_.texture = resource(handle[0], Resource::Kind::sampler);
    const Resource& texture = state_.interface.resources[what_.texture];
    dimensions_ = std::min(static_cast<std::size_t>(texture.shape) + 1, std::size_t{3});
    set(Argument::active, {state_.mask});
    const LookUp::Kind kind = form_.kind;
    if (in_.opcode() == spv::OpImageQuerySizeLod) set(Argument::level, {state_.scalar(in_[4])});
    if (kind == LookUp::Kind::size || kind == LookUp::Kind::levels ||
        kind == LookUp::Kind::samples) {
      return results();
    }
    if (kind != LookUp::Kind::fetch) what_.sampler = resource(handle[1], Resource::Kind::texture);
    const Scalars position =
        read_position(texture.layered && kind != LookUp::Kind::level_of_detail);
    if (in_.opcode() == spv::OpImageGather) {
      const Word channel = state_.builder.known(state_.scalar(in_[next_++])).value_or(whole);
      if (channel > 3) damaged("a constant channel from 0 to 3", "another");
      what_.channel = static_cast<std::uint8_t>(channel);
    }
    const Scalars offsets = read_options();
    if ((kind == LookUp::Kind::sample || kind == LookUp::Kind::level_of_detail) &&
        !argument(Argument::level) && !argument(Argument::x_by_x)) {
      set(Argument::x_by_x, derivatives(state_, position, Derivative::fine_x));
      set(Argument::x_by_y, derivatives(state_, position, Derivative::fine_y));
    }
    if (offsets.empty()) return results();
    // With an offset for each texel, each is the last of a gather of its own.
    Scalars gathered;
    for (std::size_t i = 0; i < offsets.size(); i += 2) {
      set(Argument::offset_x, {offsets[i], offsets[i + 1]});
      gathered.push_back(results().back());
    }
    return gathered;
  }

 private:
  std::optional<Value>& argument(Argument which) {
    return arguments_[static_cast<std::size_t>(which)];
  }

  void set(Argument first, const Scalars& values) {
    std::copy(values.begin(), values.end(), &argument(first));
  }

  [[nodiscard]] std::uint8_t resource(Value handle, Resource::Kind wrong) const {
    const std::optional<Word> index = state_.builder.known(handle);
    if (!index) unsupported("a texture or sampler that is chosen while the shader runs");
    const std::vector<Resource>& all = state_.interface.resources;
    if (*index >= all.size() || all[*index].kind == wrong) {
      damaged("a texture and its sampler", fmt::format("%{}", in_[3]));
    }
    return static_cast<std::uint8_t>(*index);
  }

  Scalars read_position(bool layered) {
    Scalars position = state_.scalars(in_[4]);
    const std::size_t needed = dimensions_ + (layered || form_.projects ? 1 : 0);
    expect_scalars(needed, std::min(needed, position.size()));
    const Value last = position[needed - 1];
    const auto projected = [&](Value value) {
      return form_.projects ? state_.builder.emit(Op::divide, {value, last}) : value;
    };
    position.resize(dimensions_);
    for (Value& value : position) value = projected(value);
    set(Argument::x, position);
    if (layered) set(Argument::layer, {last});
    if (form_.compares) set(Argument::reference, {projected(state_.scalar(in_[next_++]))});
    return position;
  }

  /// Returns the four offsets of a gather that has them.
  Scalars read_options() {
    Scalars offsets;
    const Word given = next_ < in_.size() ? in_[next_++] : 0;
    const auto take = [&](std::size_t count) { return state_.scalars(in_[next_++], count); };
    if (given & spv::ImageOperandsBiasMask) set(Argument::bias, take(1));
    if (given & spv::ImageOperandsLodMask) set(Argument::level, take(1));
    if (given & spv::ImageOperandsGradMask) {
      set(Argument::x_by_x, take(dimensions_));
      set(Argument::x_by_y, take(dimensions_));
    }
    if (given & spv::ImageOperandsConstOffsetMask) set(Argument::offset_x, take(dimensions_));
    if (given & spv::ImageOperandsOffsetMask) set(Argument::offset_x, take(dimensions_));
    if (given & spv::ImageOperandsConstOffsetsMask) offsets = take(8);
    if (given & spv::ImageOperandsSampleMask) set(Argument::sample, take(1));
    if (next_ < in_.size())
      unsupported(fmt::format("a look-up with the image operands {:#x}", given));
    return offsets;
  }

  Scalars results() {
    Scalars given;
    for (std::size_t i = 0; i < argument_count; ++i) {
      if (!arguments_[i]) continue;
      what_.arguments |= 1U << i;
      given.push_back(*arguments_[i]);
    }
    const std::size_t count = state_.module.type(in_[1]).scalars;
    expect_scalars(std::clamp<std::size_t>(count, 1, 4), count);
    const Value look_up = state_.builder.look_up(what_, std::move(given));
    Scalars texels;
    for (Word i = 0; i < count; ++i) texels.push_back(state_.builder.emit(Op::texel, {look_up}, i));
    return texels;
  }

  State& state_;
  const Instruction& in_;
  const Form& form_;
  LookUp what_;
  std::size_t dimensions_ = 0;
  std::size_t next_ = 5;  ///< The first word that has not been read.
  std::array<std::optional<Value>, argument_count> arguments_{};
};

}  // namespace

std::optional<Scalars> sampling(State& state, const Instruction& in) {
  for (const Form& form : forms) {
    if (form.opcode == in.opcode()) return LookUpReader(state, in, form).read();
  }
  switch (in.opcode()) {
    case spv::OpDPdx:
    case spv::OpDPdxFine:
      return derivatives(state, state.scalars(in[3]), Derivative::fine_x);
    case spv::OpDPdy:
    case spv::OpDPdyFine:
      return derivatives(state, state.scalars(in[3]), Derivative::fine_y);
    case spv::OpDPdxCoarse:
      return derivatives(state, state.scalars(in[3]), Derivative::coarse_x);
    case spv::OpDPdyCoarse:
      return derivatives(state, state.scalars(in[3]), Derivative::coarse_y);
    case spv::OpFwidth:
    case spv::OpFwidthFine:
      return widths(state, state.scalars(in[3]), Derivative::fine_x, Derivative::fine_y);
    case spv::OpFwidthCoarse:
      return widths(state, state.scalars(in[3]), Derivative::coarse_x, Derivative::coarse_y);
    default:
      return std::nullopt;
  }
}

}  // namespace touchstone::program::spirv
