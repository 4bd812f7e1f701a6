#include "geometry/vertex_errors.hpp"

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

}  // namespace

void VertexErrors::start(const BoundProgram& vertex) {
  if (bound_ != vertex) {
    ranges_ = intervals::DrawRanges(vertex, Profile());
    bound_ = vertex;
    evaluator_.start(*ranges_);
  }
  positions_.clear();
  varyings_.clear();
}

void VertexErrors::add(const VertexInputs& inputs, const VertexOutputs& outputs,
                       const program::Evaluator& exact, std::size_t count) {
  for (std::size_t input = 0; input < bound_.program()->interface.inputs.size(); ++input) {
    const intervals::InputRanges lanes = evaluator_.input(input);
    if (lanes.low.empty()) continue;
    inputs.read(input, lanes.low);
    std::copy_n(lanes.low.begin(), count, lanes.high.begin());
    if (inputs.is_converted(input)) allow_for_conversion(lanes, count);
  }
  evaluator_.run(count);
  append(outputs.position, exact, count, positions_);
  append(outputs.varyings, exact, count, varyings_);
}

void VertexErrors::append(std::span<const Output> outputs, const program::Evaluator& exact,
                          std::size_t count, std::vector<float>& errors) const {
  const std::size_t first = errors.size();
  const std::size_t each = outputs.size();
  errors.resize(first + count * each);
  for (std::size_t which = 0; which < each; ++which) {
    const Output& output = outputs[which];
    if (!output) continue;
    const auto own = exact.output(*output);
    const auto [low, high] = evaluator_.output(*output);
    const bool is_real = bound_.program()->interface.outputs[*output].type == program::Scalar::real;
    float* const place = &errors[first + which];
    for (std::size_t i = 0; i < count; ++i) {
      place[i * each] = is_real             ? distance(own[i], low[i], high[i])
                        : low[i] == high[i] ? 0
                                            : infinity;
    }
  }
}

}  // namespace touchstone::geometry
