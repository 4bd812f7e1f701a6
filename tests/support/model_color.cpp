#include "support/model_color.hpp"

#include <algorithm>
#include <cmath>

namespace touchstone::model {
namespace {

constexpr double coordinate_error = 1.0 / 128;
constexpr double one_level = 1.0 / 255;

// The ranges are right for operands that are not negative.
Value operator+(Value a, Value b) { return {a.exact + b.exact, a.low + b.low, a.high + b.high}; }
Value operator*(Value a, Value b) { return {a.exact * b.exact, a.low * b.low, a.high * b.high}; }
Value operator-(Value a, Value b) { return {a.exact - b.exact, a.low - b.high, a.high - b.low}; }
Value inverse(Value a) { return Value{1} - a; }

Value lesser(Value a, Value b) {
  return {std::min(a.exact, b.exact), std::min(a.low, b.low), std::min(a.high, b.high)};
}

Value saturate(Value a) {
  return {std::clamp(a.exact, 0.0, 1.0), std::clamp(a.low, 0.0, 1.0), std::clamp(a.high, 0.0, 1.0)};
}

Value widen(Value a, double error) { return saturate({a.exact, a.low - error, a.high + error}); }

void include(Value& value, Value other) {
  value.low = std::min(value.low, other.low);
  value.high = std::max(value.high, other.high);
}

void include(Color& color, const Color& other) {
  for (int c = 0; c < 4; ++c) include(color[c], other[c]);
}

// `function` is linear in `weight`, so its extremes lie at the ends of the weight's range.
template <typename Linear>
Value over_ends(Value weight, Linear function) {
  Value result{function(Value{weight.exact}).exact};
  include(result, function(Value{weight.low}));
  include(result, function(Value{weight.high}));
  return result;
}

Value mix(Value from, Value to, Value weight) {
  return over_ends(weight, [&](Value t) { return from * inverse(t) + to * t; });
}

// The texel that `index` stands for, or -1 for the border.
int resolve(double index, int side, Address address) {
  if (address == Address::border) return index >= 0 && index < side ? static_cast<int>(index) : -1;
  if (address == Address::clamp) return static_cast<int>(std::clamp(index, 0.0, side - 1.0));
  const int period = address == Address::wrap ? side : 2 * side;
  const auto place = static_cast<int>(index - std::floor(index / period) * period);
  return place < side ? place : period - 1 - place;
}

Color texel(const Image& level, const Sampler& sampler, double x, double y) {
  const int column = resolve(x, level.width(), sampler.address.u);
  const int row = resolve(y, level.height(), sampler.address.v);
  return from_bytes(column < 0 || row < 0 ? sampler.border : level.at(column, row));
}

Color nearest(const Image& level, const Sampler& sampler, double x, double y) {
  const auto index = [](double position) { return std::floor(std::round(position * 256) / 256); };
  return texel(level, sampler, index(x), index(y));
}

Color linear(const Image& level, const Sampler& sampler, double x, double y) {
  const double left = std::floor(x - 0.5);
  const double top = std::floor(y - 0.5);
  Color sum;
  for (const double row : {top, top + 1}) {
    for (const double column : {left, left + 1}) {
      const double weight = (1 - std::abs(x - 0.5 - column)) * (1 - std::abs(y - 0.5 - row));
      const Color color = texel(level, sampler, column, row);
      for (int c = 0; c < 4; ++c) sum[c] = Value{sum[c].exact + weight * color[c].exact};
    }
  }
  return sum;
}

// Where, within the coordinate error of `position`, a filter has its extremes: at the two ends, and
// at a texel center between them.
std::vector<double> extremes(double position) {
  std::vector<double> places{position - coordinate_error, position + coordinate_error};
  const double center = std::floor(position) + 0.5;
  if (std::abs(center - position) < coordinate_error) places.push_back(center);
  return places;
}

Color read_level(const Image& level, const Sampler& sampler, Coordinates at, TexelFilter filter) {
  const auto read = filter == TexelFilter::linear ? linear : nearest;
  const double x = at.u * level.width();
  const double y = at.v * level.height();
  Color color = read(level, sampler, x, y);
  const std::vector<double> rows = extremes(y);
  for (const double column : extremes(x)) {
    for (const double row : rows) include(color, read(level, sampler, column, row));
  }
  return color;
}

Color sample_at(const Sampler& sampler, Coordinates at, double detail) {
  const std::span<const Image> levels = sampler.texture.levels();
  double level = std::clamp(detail, 0.0, static_cast<double>(levels.size() - 1));
  if (sampler.filter.mip == MipFilter::nearest) level = std::floor(level + 0.5);
  if (sampler.filter.mip == MipFilter::none) level = 0;
  const auto read = [&](double whole) {
    return read_level(levels[static_cast<std::size_t>(whole)], sampler, at,
                      detail > 0 ? sampler.filter.minify : sampler.filter.magnify);
  };
  Color color = read(std::floor(level));
  if (level == std::floor(level)) return color;
  const Color coarse = read(std::ceil(level));
  for (int c = 0; c < 4; ++c) color[c] = mix(color[c], coarse[c], {level - std::floor(level)});
  return color;
}

Value combine(const Stage2& stage, const Color& color, const Color& second, int c) {
  const bool is_alpha = c == 3;
  const Value weight = Value{stage.opacity} * second[3];
  switch (stage.combine) {
    case Combine::modulate:
      return color[c] * second[c];
    case Combine::modulate2x:
      return is_alpha ? color[c] : saturate(Value{2} * color[c] * second[c]);
    case Combine::add:
      return is_alpha ? color[c] : saturate(color[c] + second[c]);
    case Combine::texture_alpha:
      return is_alpha ? color[c] : mix(color[c], second[c], second[3]);
    case Combine::detail:
      return is_alpha ? weight * second[3] : mix(color[c], second[c], weight);
  }
  std::abort();
}

struct Operands {
  Value source;
  Value source_alpha;
  Value destination;
  Value destination_alpha;
  Value constant;
  Value constant_alpha;
  Value saturated_alpha;
};

Value factor(BlendFactor which, const Operands& operands) {
  switch (which) {
    case BlendFactor::zero:
      return {0};
    case BlendFactor::one:
      return {1};
    case BlendFactor::source_color:
      return operands.source;
    case BlendFactor::inverse_source_color:
      return inverse(operands.source);
    case BlendFactor::source_alpha:
      return operands.source_alpha;
    case BlendFactor::inverse_source_alpha:
      return inverse(operands.source_alpha);
    case BlendFactor::destination_color:
      return operands.destination;
    case BlendFactor::inverse_destination_color:
      return inverse(operands.destination);
    case BlendFactor::destination_alpha:
      return operands.destination_alpha;
    case BlendFactor::inverse_destination_alpha:
      return inverse(operands.destination_alpha);
    case BlendFactor::constant_color:
      return operands.constant;
    case BlendFactor::inverse_constant_color:
      return inverse(operands.constant);
    case BlendFactor::constant_alpha:
      return operands.constant_alpha;
    case BlendFactor::inverse_constant_alpha:
      return inverse(operands.constant_alpha);
    case BlendFactor::source_alpha_saturate:
      return operands.saturated_alpha;
  }
  std::abort();
}

Value equation(Blend mode, const Operands& operands) {
  const Value source = operands.source * factor(mode.source, operands);
  const Value destination = operands.destination * factor(mode.destination, operands);
  switch (mode.equation) {
    case BlendEquation::add:
      return source + destination;
    case BlendEquation::subtract:
      return source - destination;
    case BlendEquation::reverse_subtract:
      return destination - source;
    case BlendEquation::min:
      return lesser(operands.source, operands.destination);
    case BlendEquation::max:
      return inverse(lesser(inverse(operands.source), inverse(operands.destination)));
  }
  std::abort();
}

}  // namespace

Color from_bytes(Rgba8 color) {
  return {{{color.r / 255.0}, {color.g / 255.0}, {color.b / 255.0}, {color.a / 255.0}}};
}

Color sample(const Sampler& sampler, Coordinates at, Value lod) {
  const Filter& filter = sampler.filter;
  // Nothing changes below 0, or past the chain.
  const auto detail = [&](double value) {
    const double kept =
        std::clamp<double>(value + filter.level_bias, filter.min_level, filter.max_level);
    return std::clamp<double>(kept, 0, sampler.texture.level_count());
  };
  Color color = sample_at(sampler, at, detail(lod.exact));
  const double low = detail(lod.low);
  const double high = detail(lod.high);
  if (low == high) return color;
  // The extremes lie at the range's ends, at whole levels, and where minifying starts.
  for (auto whole = static_cast<int>(low); whole < high + 1; ++whole) {
    include(color, sample_at(sampler, at, std::clamp<double>(whole, low, high)));
  }
  if (low == 0) include(color, sample_at(sampler, at, 1e-9));
  return color;
}

Color shade(const State& state, const Inputs& inputs) {
  Color color;
  for (int c = 0; c < 4; ++c) color[c] = inputs.texel[c] * inputs.color[c];
  for (int c = 0; c < 4; ++c) {
    if (state.stage2) color[c] = combine(*state.stage2, color, inputs.texel2, c);
    if (c < 3 && state.specular) color[c] = saturate(color[c] + inputs.specular[c]);
    if (c < 3 && state.fog) color[c] = mix(from_bytes(*state.fog)[c], color[c], inputs.specular[3]);
    color[c] = widen(color[c], one_level);
  }
  return color;
}

Color blend(const State& state, const Color& source, const Color& destination) {
  const auto nearest = [](double channel) { return std::round(channel * 255) / 255; };
  const auto [r, g, b, a] = state.blend_constant;
  const Color constant{{{nearest(r)}, {nearest(g)}, {nearest(b)}, {nearest(a)}}};
  Color color;
  for (int c = 0; c < 4; ++c) {
    const Blend mode = c == 3 ? state.blend_alpha.value_or(state.blend) : state.blend;
    const Value saturated = c == 3 ? Value{1} : lesser(source[3], inverse(destination[3]));
    const auto with_alpha = [&](Value alpha) {
      return equation(mode, {source[c], alpha, destination[c], destination[3], constant[c],
                             constant[3], saturated});
    };
    color[c] =
        widen(saturate(over_ends(source[3], with_alpha)), mode == blend::off ? 0 : one_level);
  }
  return color;
}

}  // namespace touchstone::model
