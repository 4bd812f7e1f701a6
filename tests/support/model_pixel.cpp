#include "support/model_pixel.hpp"

#include <algorithm>
#include <cmath>

#include "support/comparison.hpp"
#include "support/model_color.hpp"

namespace touchstone::model {
namespace {

// The exact outcome. Marks the pixel undecided if values in range could give the other one.
bool passes(Compare compare, Value a, Value b, Pixel& pixel) {
  const bool outcome = holds(compare, a.exact, b.exact);
  const bool may_tie = a.low <= b.high && b.low <= a.high;
  pixel.undecided |= holds(compare, a.low, b.high) != outcome ||
                     holds(compare, a.high, b.low) != outcome ||
                     (may_tie && holds(compare, 0, 0) != outcome);
  return outcome;
}

// The whole levels in the range of a value from 0 to 1.
Value in_levels(Value value) {
  constexpr double slack = 1e-9;
  return {value.exact * 255, std::ceil(value.low * 255 - slack),
          std::floor(value.high * 255 + slack)};
}

void change_stencil(const Stencil& stencil, StencilOp operation, int& value) {
  // In the order of StencilOp.
  const std::array<int, 8> results{value,
                                   0,
                                   stencil.reference,
                                   std::min(value + 1, 255),
                                   std::max(value - 1, 0),
                                   255 - value,
                                   (value + 1) % 256,
                                   (value + 255) % 256};
  value ^= (value ^ results.at(static_cast<std::size_t>(operation))) & stencil.write_mask;
}

// An operation's number is its truth table: its bits, from the lowest, are the results for both
// bits set, the fragment's alone, the pixel's alone, and neither.
double logic(LogicOp operation, int s, int d) {
  const std::array cases{s & d, s & ~d, ~s & d, ~s & ~d};
  int result = 0;
  for (int i = 0; i < 4; ++i) result |= (static_cast<int>(operation) >> i & 1) != 0 ? cases[i] : 0;
  return result & 255;
}

// In levels.
Value logic(LogicOp operation, Value source, Value stored) {
  const auto whole = [](double level) { return static_cast<int>(std::lround(level)); };
  Value result{logic(operation, whole(source.exact), whole(stored.exact))};
  for (int s = whole(source.low); s <= whole(source.high); ++s) {
    for (int d = whole(stored.low); d <= whole(stored.high); ++d) {
      result.low = std::min(result.low, logic(operation, s, d));
      result.high = std::max(result.high, logic(operation, s, d));
    }
  }
  return result;
}

void write_color(const State& state, const Color& source, Pixel& pixel) {
  Color stored = pixel.color;
  for (Value& c : stored) c = {std::round(c.exact) / 255, c.low / 255, c.high / 255};
  const Color blended = blend(state, source, stored);
  const ColorMask& mask = state.color_mask;
  for (int c = 0; c < 4; ++c) {
    if (!std::array{mask.r, mask.g, mask.b, mask.a}[c]) continue;
    pixel.color[c] = state.logic_op ? logic(*state.logic_op, in_levels(source[c]), pixel.color[c])
                                    : in_levels(blended[c]);
  }
}

}  // namespace

void apply(const State& state, const Fragment& fragment, Pixel& pixel) {
  if (const auto& test = state.alpha_test) {
    Value alpha = in_levels(fragment.color[3]);
    alpha.exact = std::round(alpha.exact);
    if (!passes(test->compare, alpha, {static_cast<double>(test->reference)}, pixel)) return;
  }
  const Stencil stencil =
      (fragment.faces_back && state.stencil_back ? state.stencil_back : state.stencil)
          .value_or(Stencil{});
  if (!holds(stencil.compare, stencil.reference & stencil.read_mask,
             pixel.stencil & stencil.read_mask)) {
    return change_stencil(stencil, stencil.fail, pixel.stencil);
  }
  if (!passes(state.depth_test, fragment.depth, pixel.depth, pixel)) {
    return change_stencil(stencil, stencil.depth_fail, pixel.stencil);
  }
  change_stencil(stencil, stencil.pass, pixel.stencil);
  write_color(state, fragment.color, pixel);
  if (state.depth_write) pixel.depth = fragment.depth;
  ++pixel.writes;
}

}  // namespace touchstone::model
