#include "bounds/programs/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace touchstone::bounds {
namespace {

using program::BuiltIn;
using program::Port;
using program::Scalar;

constexpr Word float_one = std::bit_cast<Word>(1.0F);

double number_of(Word bits, Scalar type) {
  switch (type) {
    case Scalar::real:
      return std::bit_cast<float>(bits);
    case Scalar::signed_integer:
      return std::bit_cast<std::int32_t>(bits);
    case Scalar::unsigned_integer:
      return bits;
    case Scalar::boolean:
      break;
  }
  return bits != 0 ? 1 : 0;
}

// None if it read a picture.
std::optional<TargetRead> target_read(const BoundProgram& bound,
                                      const intervals::TextureRead& read) {
  const Texture* texture = bound.textures()[read.resource].texture.get();
  int scale = 1 << read.level;
  if (texture->kind() == TextureKind::stack) {
    texture = texture->parts().at(read.level).at(read.layer).get();
    scale = 1;
  }
  const Box level = clip_box(texture->size(), read.texels);
  const Box texels =
      intersect(clip_box(texture->size()),
                {level.left * scale, level.top * scale, level.right * scale, level.bottom * scale});
  if (!texture->is_target() || texels.empty()) return {};
  return TargetRead{texture, texels};
}

}  // namespace

FragmentOutputs::FragmentOutputs(const BoundProgram& bound, intervals::RangeEvaluator& evaluator)
    : bound_(bound), evaluator_(evaluator) {
  const std::vector<Port>& ports = bound.program()->interface.outputs;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const Port& port = ports[i];
    if (port.built_in == BuiltIn::discarded) discard_ = i;
    if (port.built_in == BuiltIn::frag_depth) depth_ = i;
    if (port.built_in == BuiltIn::none && port.location < max_color_targets) {
      colors_[port.blend_index == 0 ? port.location : second_color].at(port.component) = i;
    }
  }
}

bool FragmentOutputs::has_color(std::size_t location) const {
  return std::ranges::any_of(colors_[location], &Output::has_value);
}

void FragmentOutputs::take(Output output, Word missing, const WaitingBlock& block,
                           BlockRange& range) const {
  if (!output) {
    range.low.fill(missing);
    range.high.fill(missing);
    return;
  }
  const intervals::OutputRanges from = evaluator_.output(*output);
#pragma GCC unroll 8
  for (std::size_t pair = 0; pair < block.lanes.size(); ++pair) {
    std::memcpy(&range.low[2 * pair], &from.low[block.lanes[pair]], 2 * sizeof(Word));
    std::memcpy(&range.high[2 * pair], &from.high[block.lanes[pair]], 2 * sizeof(Word));
  }
}

void FragmentOutputs::color(std::size_t location, TexelFormat format, const WaitingBlock& block,
                            BlockColor& color) const {
  const Word one = is_integer(format) ? 1 : float_one;
  for (std::size_t i = 0; i < color.size(); ++i) {
    take(colors_[location][i], i == 3 ? one : 0, block, color[i]);
  }
}

void FragmentOutputs::alpha(const WaitingBlock& block, BlockRange& alpha) const {
  const auto is_integer_port = [&](Output output) {
    return output && bound_.program()->interface.outputs[*output].type != Scalar::real;
  };
  if (std::ranges::none_of(colors_[0], is_integer_port)) {
    return take(colors_[0][3], float_one, block, alpha);
  }
  // What an integer counts for is left open.
  alpha.low.fill(0);
  alpha.high.fill(float_one);
}

void FragmentOutputs::depths(const WaitingBlock& block, float error, BlockRange& depths) const {
  take(depth_, 0, block, depths);
  const auto moved = [](Word bits, float by) {
    const float depth = std::bit_cast<float>(bits) + by;
    return std::bit_cast<Word>(depth > 0 ? std::min(depth, 1.0F) : 0);
  };
  for (Word& bits : depths.low) bits = moved(bits, -error);
  for (Word& bits : depths.high) bits = moved(bits, error);
}

BlockChance FragmentOutputs::kept(const WaitingBlock& block) const {
  if (!discard_) return {whole_block, whole_block};
  BlockRange discarded;
  take(discard_, 0, block, discarded);
  BlockChance kept;
  for (int i = 0; i < block_pixels; ++i) {
    kept.sure |= (discarded.high[i] == 0 ? 1 : 0) << i;
    kept.possible |= (discarded.low[i] == 0 ? 1 : 0) << i;
  }
  return kept;
}

FragmentReport FragmentOutputs::report(std::size_t lane) const {
  const intervals::LaneTrace trace = evaluator_.trace(lane);
  FragmentReport report{.blow_up = trace.blow_up};
  if (report.blow_up) report.blow_up->wide_texels.reset();
  for (std::size_t i = 0; i < trace.reads.size(); ++i) {
    const std::optional<TargetRead> read = target_read(bound_, trace.reads[i]);
    if (!read) continue;
    if (trace.blow_up && trace.blow_up->wide_texels == i) {
      report.blow_up->wide_texels = report.reads.size();
    }
    report.reads.push_back(*read);
  }
  const std::vector<Port>& ports = bound_.program()->interface.outputs;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const Port& port = ports[i];
    const std::string name =
        port.name.empty() ? fmt::format("location {}", port.location) : port.name;
    if (report.outputs.empty() || report.outputs.back().name != name)
      report.outputs.push_back({name});
    report.outputs.back().low.push_back(number_of(evaluator_.output(i).low[lane], port.type));
    report.outputs.back().high.push_back(number_of(evaluator_.output(i).high[lane], port.type));
  }
  return report;
}

}  // namespace touchstone::bounds
