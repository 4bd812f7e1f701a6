// Runs a program's operations one at a time, on one quad, with no schedule and no vectors.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "program/kernel.hpp"
#include "program/scalar.hpp"

namespace touchstone::program {

/// A word for each of its pixels: top left, top right, bottom left and bottom right.
using Quad = std::array<Word, 4>;

/// May give another result for one lane of an operation, from all values so far.
using Departure =
    std::function<std::optional<Word>(const Operation&, std::span<const Quad>, unsigned lane)>;

class PlainEvaluation {
 public:
  PlainEvaluation(const Code& code, std::span<const Word> uniforms, Sampler& sampler,
                  Departure departure = {})
      : code_(code),
        uniforms_(uniforms),
        sampler_(sampler),
        departure_(std::move(departure)),
        values_(code.operations.size()),
        texels_(code.operations.size()) {}

  /// From each of Interface::inputs to each of Interface::outputs.
  std::vector<Quad> run(const std::vector<Quad>& inputs) {
    const std::vector<Operation>& all = code_.operations;
    std::vector<Value> loops;
    for (Value at = 0; at < all.size(); ++at) {
      const auto& [op, immediate, operands] = all[at];
      if (op == Op::loop) {
        loops.push_back(at);
      } else if (op == Op::repeat && values_[operands[0]] == Quad{}) {
        loops.pop_back();
      } else if (op == Op::repeat) {
        std::vector<Quad> next;
        for (at = loops.back(); all[at + 1].op == Op::carry; ++at) {
          next.push_back(values_[all[at + 1].operands[1]]);
        }
        std::ranges::copy(next, values_.begin() + loops.back() + 1);
      } else if (op == Op::look_up) {
        texels_[at] = look_up(all[at]);
      } else {
        for (unsigned lane = 0; lane < 4; ++lane) {
          values_[at][lane] = op == Op::input ? inputs[immediate][lane] : result(all[at], lane);
        }
      }
    }
    std::vector<Quad> outputs;
    for (const Value output : code_.outputs) outputs.push_back(values_[output]);
    return outputs;
  }

 private:
  struct alignas(64) Lanes : std::array<Word, lane_group> {};

  std::array<Quad, 4> look_up(const Operation& operation) {
    const LookUp& what = code_.look_ups[operation.immediate];
    std::array<Lanes, argument_count> arguments{};
    std::array<Lanes, 4> results{};
    LookUpLanes lanes{.count = lane_group};
    for (std::size_t i = 0, given = 0; i < argument_count; ++i) {
      if ((what.arguments >> i & 1) == 0) continue;
      std::ranges::copy(values_[operation.operands[given++]], arguments[i].begin());
      lanes.arguments[i] = arguments[i].data();
    }
    for (std::size_t i = 0; i < 4; ++i) lanes.results[i] = results[i].data();
    sampler_.look_up(what, lanes);
    std::array<Quad, 4> texels{};
    for (std::size_t i = 0; i < 4; ++i) std::copy_n(results[i].begin(), 4, texels[i].begin());
    return texels;
  }

  [[nodiscard]] Word result(const Operation& operation, unsigned lane) const {
    const auto& [op, immediate, operands] = operation;
    if (const auto other = departure_ ? departure_(operation, values_, lane) : std::nullopt)
      return *other;
    if (op == Op::constant) return immediate;
    if (op == Op::uniform) return uniforms_[immediate];
    const Quad& x = values_[operands[0]];
    if (op == Op::carry) return x[lane];
    if (op == Op::uniform_at) return uniform_at(uniforms_, immediate + x[lane]);
    if (op == Op::texel) return texels_[operands[0]][immediate][lane];
    if (op == Op::derivative) {
      const auto [from, to] = lanes_of(static_cast<Derivative>(immediate), lane);
      const Quad& active = values_[operands[1]];
      const float change = std::bit_cast<float>(x[to]) - std::bit_cast<float>(x[from]);
      return active[from] != 0 && active[to] != 0 ? std::bit_cast<Word>(change) : 0;
    }
    Operands words{};
    for (std::size_t i = 0; i < operands.size(); ++i) words[i] = values_[operands[i]][lane];
    return compute(op, words);
  }

  const Code& code_;
  std::span<const Word> uniforms_;
  Sampler& sampler_;
  Departure departure_;
  std::vector<Quad> values_;
  std::vector<std::array<Quad, 4>> texels_;
};

}  // namespace touchstone::program
