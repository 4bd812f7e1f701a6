#include "geometry/vertex_errors.hpp"
#include "core/triangles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace touchstone::geometry {
namespace {

using program::Word;

static_assert(program::block_lanes <= intervals::block_lanes);

constexpr float infinity = std::numeric_limits<float>::infinity();

// A GPU may round a conversion another way, or multiply where we divide. Whole numbers are exact.
void allow_for_conversion(const intervals::InputRanges& lanes, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = std::bit_cast<float>(lanes.low[i]);
    const bool is_exact = std::abs(value) < 0x1p24F && value == std::floor(value);
    const float error = is_exact ? 0 : std::abs(value) * 0x1p-22F;
    lanes.low[i] = std::bit_cast<Word>(value - error);
    lanes.high[i] = std::bit_cast<Word>(value + error);
  }
}

float distance(Word own, Word low, Word high) {
  const auto value = std::bit_cast<float>(own);
  const float error = std::max(std::abs(value - std::bit_cast<float>(low)),
                               std::abs(std::bit_cast<float>(high) - value));
  return error < infinity ? error : infinity;
}

// From the byte that the fixed stages take, as VertexMark has it.
std::uint16_t color_error(Word own, Word low, Word high) {
  const auto steps = [](Word bits) {
    const auto channel = std::bit_cast<float>(bits);
    return 255 * (channel > 0 ? std::min<double>(channel, 1) : 0);
  };
  const double byte = nearest_whole(steps(own));
  return static_cast<std::uint16_t>(
      nearest_whole(256 * std::max({byte - steps(low), steps(high) - byte, 0.0})));
}

}  // namespace

void fill_ranges(intervals::RangeEvaluator& evaluator, const Program& vertex,
                 const VertexInputs& inputs, std::size_t count) {
  for (std::size_t input = 0; input < vertex.interface.inputs.size(); ++input) {
    const intervals::InputRanges lanes = evaluator.input(input);
    if (lanes.low.empty()) continue;
    inputs.read(input, lanes.low);
    std::copy_n(lanes.low.begin(), count, lanes.high.begin());
    if (inputs.is_converted(input)) allow_for_conversion(lanes, count);
  }
}

void VertexErrors::start(const BoundProgram& vertex) {
  if (bound_ != vertex) {
    ranges_ = intervals::DrawRanges(vertex, Profile());
    bound_ = vertex;
    evaluator_.start(*ranges_);
  }
  clear();
}

void VertexErrors::clear() {
  positions_.clear();
  varyings_.clear();
  marks_.clear();
}

void VertexErrors::add(const VertexInputs& inputs, const VertexOutputs& outputs,
                       const program::Evaluator& exact, std::size_t count) {
  fill_ranges(evaluator_, *bound_.program(), inputs, count);
  evaluator_.run(count);
  add(
      outputs,
      [&](std::size_t i) {
        return Lanes{exact.output(i), evaluator_.output(i)};
      },
      count);
}

void VertexErrors::take(const ShadedPrimitives& shaded, const VertexOutputs& outputs) {
  clear();
  const auto& columns = shaded.outputs;
  const std::size_t each = columns.size() / 3;
  const auto lanes_of = [&](std::size_t i) {
    return Lanes{columns[i], {columns[each + i], columns[2 * each + i]}};
  };
  add(outputs, lanes_of, shaded.vertex_count);
}

void VertexErrors::add(const VertexOutputs& outputs, const LanesOf& lanes_of, std::size_t count) {
  const auto append = [&](std::span<const Output> wanted, std::vector<float>& errors) {
    const std::size_t first = errors.size();
    const std::size_t each = wanted.size();
    errors.resize(first + count * each);
    for (std::size_t which = 0; which < each; ++which) {
      const Output& output = wanted[which];
      if (!output) continue;
      const auto [own, range] = lanes_of(*output);
      const auto [low, high] = range;
      const bool is_real = outputs.vertex->interface.outputs[*output].type == program::Scalar::real;
      for (std::size_t i = 0; i < count; ++i) {
        errors[first + i * each + which] = is_real             ? distance(own[i], low[i], high[i])
                                           : low[i] == high[i] ? 0
                                                               : infinity;
      }
    }
  };
  append(outputs.position, positions_);
  append(outputs.varyings, varyings_);
  if (!outputs.fragment) add_marks(outputs, lanes_of, count);
}

void VertexErrors::add_marks(const VertexOutputs& outputs, const LanesOf& lanes_of,
                             std::size_t count) {
  marks_.resize(marks_.size() + count);
  const std::span<VertexMark> marks = std::span(marks_).last(count);
  for (std::size_t member = 0; member < outputs.members.size(); ++member) {
    const bool is_color = member < 2;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const Output& output = outputs.members[member][channel];
      if (!output) continue;
      const auto [own, range] = lanes_of(*output);
      const auto [low, high] = range;
      for (std::size_t i = 0; i < count && is_color; ++i) {
        std::uint16_t& error = marks[i].color_errors[channel];
        error = std::max(error, color_error(own[i], low[i], high[i]));
      }
      for (std::size_t i = 0; i < count && !is_color; ++i) {
        const float error = std::min<float>(distance(own[i], low[i], high[i]), coordinate_limit);
        marks[i].uv_error = std::max(marks[i].uv_error, error);
      }
    }
  }
}

}  // namespace touchstone::geometry
