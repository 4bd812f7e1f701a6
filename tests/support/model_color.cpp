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
Value inverse(Value a) { return {1 - a.exact, 1 - a.high, 1 - a.low}; }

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

// `linear` is linear in `weight`, so its extremes lie at the ends of the weight's range.
template <typename Linear>
Value over_ends(Value weight, Linear linear) {
  Value result{linear(Value{weight.exact}).exact};
  include(result, linear(Value{weight.low}));
  include(result, linear(Value{weight.high}));
  return result;
}

Value mix(Value from, Value to, Value weight) {
  return over_ends(weight, [&](Value t) { return from * inverse(t) + to * t; });
}

int resolve(double index, int side, Address address) {
  if (address == Address::clamp) return static_cast<int>(std::clamp(index, 0.0, side - 1.0));
  const int period = address == Address::wrap ? side : 2 * side;
  const auto place = static_cast<int>(index - std::floor(index / period) * period);
  return place < side ? place : period - 1 - place;
}

Color texel(const Image& level, Addressing address, double x, double y) {
  return from_bytes(
      level.at(resolve(x, level.width(), address.u), resolve(y, level.height(), address.v)));
}

Color point(const Image& level, Addressing address, double x, double y) {
  const auto index = [](double position) { return std::floor(std::round(position * 256) / 256); };
  return texel(level, address, index(x), index(y));
}

Color bilinear(const Image& level, Addressing address, double x, double y) {
  const double left = std::floor(x - 0.5);
  const double top = std::floor(y - 0.5);
  Color sum;
  for (const double row : {top, top + 1}) {
    for (const double column : {left, left + 1}) {
      const double weight = (1 - std::abs(x - 0.5 - column)) * (1 - std::abs(y - 0.5 - row));
      const Color color = texel(level, address, column, row);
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

template <typename Read>
Color read_level(const Image& level, Addressing address, Coordinates at, Read read) {
  const double x = at.u * level.width();
  const double y = at.v * level.height();
  Color color = read(level, address, x, y);
  const std::vector<double> rows = extremes(y);
  for (const double column : extremes(x)) {
    for (const double row : rows) include(color, read(level, address, column, row));
  }
  return color;
}

Color sample_at(const Texture& texture, Filter filter, Addressing address, Coordinates at,
                double lod) {
  const auto read = [&](double level) {
    return read_level(texture.levels()[static_cast<std::size_t>(level)], address, at, bilinear);
  };
  if (filter == Filter::bilinear) return read(std::floor(lod + 0.5));
  Color color = read(std::floor(lod));
  const Color coarse = read(std::ceil(lod));
  for (int c = 0; c < 4; ++c) color[c] = mix(color[c], coarse[c], {lod - std::floor(lod)});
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
    default:
      return is_alpha ? weight * second[3] : mix(color[c], second[c], weight);
  }
}

struct Operands {
  Value source;
  Value source_alpha;
  Value destination;
  Value destination_alpha;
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
    default:
      return inverse(operands.destination_alpha);
  }
}

}  // namespace

Color from_bytes(Rgba8 color) {
  return {{{color.r / 255.0}, {color.g / 255.0}, {color.b / 255.0}, {color.a / 255.0}}};
}

Color sample(const Texture& texture, Filter filter, Addressing address, Coordinates at, Value lod) {
  if (filter == Filter::point) return read_level(texture.levels()[0], address, at, point);
  const auto in_chain = [&](double value) {
    const double level = std::clamp(value, 0.0, static_cast<double>(texture.levels().size() - 1));
    return filter == Filter::bilinear ? std::floor(level + 0.5) : level;
  };
  Color color = sample_at(texture, filter, address, at, in_chain(lod.exact));
  const double low = in_chain(lod.low);
  const double high = in_chain(lod.high);
  if (low == high) return color;
  for (auto whole = static_cast<int>(low); whole < high + 1; ++whole) {
    include(color, sample_at(texture, filter, address, at, std::clamp<double>(whole, low, high)));
  }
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
  Color color;
  for (int c = 0; c < 4; ++c) {
    const Blend mode = c == 3 ? state.blend_alpha.value_or(state.blend) : state.blend;
    const auto with_alpha = [&](Value alpha) {
      const Operands operands{source[c], alpha, destination[c], destination[3]};
      return source[c] * factor(mode.source, operands) +
             destination[c] * factor(mode.destination, operands);
    };
    color[c] =
        widen(saturate(over_ends(source[3], with_alpha)), mode == blend::off ? 0 : one_level);
  }
  return color;
}

}  // namespace touchstone::model
