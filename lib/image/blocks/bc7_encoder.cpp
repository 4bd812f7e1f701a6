// Encodes a BC7 block. It fits one line through the colors (mode 6); if that leaves much error, it
// also tries one channel apart from the rest (mode 5) and two lines (modes 1, 3 and 7).
#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>

#include "core/small_vector.hpp"
#include "image/blocks/bc7.hpp"

namespace touchstone::bc7 {
namespace {

using Color = SmallVector<float, 4>;
using Levels = SmallVector<int, 4>;
using Colors = std::array<Color, 16>;
using TexelMask = unsigned;  // Bit i stands for texel i.

constexpr TexelMask all_texels = 0xFFFF;
constexpr float infinity = std::numeric_limits<float>::infinity();

float dot(Color a, Color b) {
  const Color product = a * b;
  return (product[0] + product[1]) + (product[2] + product[3]);
}

Color to_color(Levels levels) { return lanewise_cast<Color>(levels); }

Color clamped(Color color) { return lanewise_min(lanewise_max(color, Color{}), Color{} + 255); }

template <typename Visit>
void for_each_texel(TexelMask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

// The sums over some colors from which their mean and their spread follow.
struct Moments {
  Color sum{};
  std::array<Color, 4> products{};

  static Moments of(Color c) { return {c, {c * c[0], c * c[1], c * c[2], c * c[3]}}; }

  Moments& operator+=(const Moments& other) {
    sum += other.sum;
    for (int i = 0; i < 4; ++i) products[i] += other.products[i];
    return *this;
  }
};

struct Spread {
  Color axis;      // Along which the colors vary most; of any length, and zero if they do not.
  float residual;  // Their squared distance from that line.
};

// One step of power iteration, from the channel that varies most.
Spread spread_of(const Moments& moments, int count) {
  const Color mean = moments.sum / static_cast<float>(count);
  std::array<Color, 4> scatter{};
  int widest = 0;
  float total = 0;
  for (int i = 0; i < 4; ++i) {
    scatter[i] = moments.products[i] - mean * moments.sum[i];
    total += scatter[i][i];
    if (scatter[i][i] > scatter[widest][widest]) widest = i;
  }
  if (total < 0.5F) return {Color{}, 0};
  const Color start = scatter[widest] / total;
  const Color axis = (scatter[0] * start[0] + scatter[1] * start[1]) +
                     (scatter[2] * start[2] + scatter[3] * start[3]);
  return {axis, total - dot(axis, start) / dot(start, start)};
}

// A block's colors, and how much the error in each channel counts.
struct Target {
  Colors colors;
  Color weights;
};

// Some texels' endpoints and indices.
struct Line {
  std::array<Endpoint, 2> endpoints{};
  Indices indices{};
  float error = infinity;
};

// Fits a line to the texels in a mask, in the channels that have weight.
class LineFitter {
 public:
  LineFitter(const Target& target, TexelMask mask, const Mode& mode)
      : colors_(target.colors), weights_(target.weights), mask_(mask), mode_(mode) {}

  [[nodiscard]] Line fit() const {
    Line best = evaluate(extremes());
    for (int round = 0; round < 2 && best.error > 0; ++round) {
      const Line line = evaluate(least_squares(best));
      if (line.error >= best.error) break;
      best = line;
    }
    return best;
  }

 private:
  using Ends = std::array<Color, 2>;

  [[nodiscard]] Ends extremes() const {
    Moments moments;
    Color sum{};
    for_each_texel(mask_, [&](int i) {
      moments += Moments::of(lanewise_select(weights_ > 0, colors_[i] - colors_[0], Color{}));
      sum += colors_[i];
    });
    const Color mean = sum / static_cast<float>(std::popcount(mask_));
    const Color axis = spread_of(moments, std::popcount(mask_)).axis;
    const float length = dot(axis, axis);
    if (length == 0) return {mean, mean};
    float low = 0;
    float high = 0;
    for_each_texel(mask_, [&](int i) {
      const float along = dot(colors_[i] - mean, axis);
      low = std::min(low, along);
      high = std::max(high, along);
    });
    return {mean + axis * (low / length), mean + axis * (high / length)};
  }

  // The ends that suit the indices of `line` best.
  [[nodiscard]] Ends least_squares(const Line& line) const {
    const auto count = static_cast<float>(std::popcount(mask_));
    float shares = 0;
    float squares = 0;
    Color sum{};
    Color moment{};
    for_each_texel(mask_, [&](int i) {
      const float share = static_cast<float>(weights[mode_.index_bits][line.indices[i]]) / 64;
      shares += share;
      squares += share * share;
      sum += colors_[i];
      moment += colors_[i] * share;
    });
    const float variance = count * squares - shares * shares;
    const Color slope = variance > 0 ? (moment * count - sum * shares) / variance : Color{};
    const Color start = (sum - slope * shares) / count;
    return {start, start + slope};
  }

  struct Rounded {
    Endpoint endpoint;
    Levels levels;
    float error;
  };

  [[nodiscard]] Rounded round(Color color, std::uint8_t low_bit) const {
    const int extra = mode_.low_bits == LowBits::none ? 0 : 1;
    Rounded rounded{{.low_bit = low_bit}, {}, 0};
    for (int channel = 0; channel < 4; ++channel) {
      const int bits = channel == 3 ? mode_.alpha_bits : mode_.color_bits;
      const float whole = color[channel] * (static_cast<float>((1 << (bits + extra)) - 1) / 255);
      const int field =
          extra == 0 ? round_positive(whole) : (static_cast<int>(whole) + 1 - low_bit) / 2;
      rounded.endpoint.fields[channel] =
          static_cast<std::uint8_t>(std::min(field, (1 << bits) - 1));
      rounded.levels[channel] = channel_value(mode_, rounded.endpoint, channel);
    }
    const Color miss = to_color(rounded.levels) - color;
    rounded.error = dot(miss * miss, weights_);
    return rounded;
  }

  [[nodiscard]] std::array<Rounded, 2> round(Ends ends) const {
    for (Color& end : ends) end = clamped(end);
    std::array even{round(ends[0], 0), round(ends[1], 0)};
    if (mode_.low_bits == LowBits::none) return even;
    const std::array odd{round(ends[0], 1), round(ends[1], 1)};
    if (mode_.low_bits == LowBits::per_subset) {
      return odd[0].error + odd[1].error < even[0].error + even[1].error ? odd : even;
    }
    for (int i = 0; i < 2; ++i) {
      if (odd[i].error < even[i].error) even[i] = odd[i];
    }
    return even;
  }

  // Rounds the ends, and gives each texel the index nearest its place along them.
  [[nodiscard]] Line evaluate(const Ends& ends) const {
    const std::array<Rounded, 2> rounded = round(ends);
    const Levels first = rounded[0].levels;
    const Levels second = rounded[1].levels;
    const auto last = static_cast<float>((1 << mode_.index_bits) - 1);
    const Color span = to_color(second - first);
    const float length = dot(span * weights_, span);
    const Color direction = length > 0 ? span * weights_ * (last / length) : Color{};

    Line line{{rounded[0].endpoint, rounded[1].endpoint}};
    Color errors{};
    for_each_texel(mask_, [&](int i) {
      const float along = dot(colors_[i] - to_color(first), direction);
      const int index = round_positive(std::clamp(along, 0.0F, last));
      const Color miss =
          to_color(mix(first, second, Levels{} + weights[mode_.index_bits][index])) - colors_[i];
      line.indices[i] = static_cast<std::uint8_t>(index);
      errors += miss * miss;
    });
    line.error = dot(errors, weights_);
    return line;
  }

  const Colors& colors_;
  Color weights_;
  TexelMask mask_;
  const Mode& mode_;
};

// The fitted line, turned so that the top bit of the anchor's index is 0.
Line fit_line(const Target& target, TexelMask mask, const Block& block, int subset) {
  const Mode& mode = modes[block.mode];
  Line line = LineFitter(target, mask, mode).fit();
  const int last = (1 << mode.index_bits) - 1;
  if (line.indices[anchor(block, subset)] > last / 2) {
    std::swap(line.endpoints[0], line.endpoints[1]);
    for_each_texel(mask, [&](int i) { line.indices[i] ^= static_cast<std::uint8_t>(last); });
  }
  return line;
}

struct Candidate {
  Block block;
  float error = 0;
};

// For the modes in which all channels share an index.
Candidate fit_subsets(const Target& target, int mode, std::uint8_t partition = 0) {
  Candidate candidate{{.mode = mode, .partition = partition}};
  const TexelMask second = modes[mode].subsets == 2 ? two_subset_partitions[partition] : 0;
  for (int subset = 0; subset < modes[mode].subsets; ++subset) {
    const TexelMask mask = subset == 0 ? all_texels & ~second : second;
    const Line line = fit_line(target, mask, candidate.block, subset);
    candidate.block.endpoints[subset] = line.endpoints;
    for_each_texel(mask, [&](int i) { candidate.block.indices[i] = line.indices[i]; });
    candidate.error += line.error;
  }
  return candidate;
}

Candidate fit_channel_apart(Target target, std::uint8_t rotation) {
  const auto rotate = [&](Color& color) {
    const float alpha = color[3];
    color[3] = color[rotation - 1];
    color[rotation - 1] = alpha;
  };
  if (rotation != 0) {
    std::ranges::for_each(target.colors, rotate);
    rotate(target.weights);
  }
  Block block{.mode = 5, .rotation = rotation};
  const Color weights = target.weights;
  target.weights = weights * Color{1, 1, 1, 0};
  const Line color = fit_line(target, all_texels, block, 0);
  target.weights = weights * Color{0, 0, 0, 1};
  const Line alpha = fit_line(target, all_texels, block, 0);

  block.endpoints[0] = color.endpoints;
  for (int i = 0; i < 2; ++i) block.endpoints[0][i].fields[3] = alpha.endpoints[i].fields[3];
  block.indices = color.indices;
  block.second_indices = alpha.indices;
  return {block, color.error + alpha.error};
}

// The two partitions whose subsets lie closest to a line each.
std::array<std::uint8_t, 2> likely_partitions(const Colors& colors) {
  std::array<std::array<Moments, 16>, 4> rows;  // For each choice of a row's texels.
  for (unsigned row = 0; row < 4; ++row) {
    for (unsigned choice = 1; choice < 16; ++choice) {
      rows[row][choice] = Moments::of(colors[4 * row + std::countr_zero(choice)] - colors[0]);
      rows[row][choice] += rows[row][choice & (choice - 1)];
    }
  }
  const auto residual = [&](TexelMask mask) {
    Moments moments = rows[0][mask & 15];
    for (int row = 1; row < 4; ++row) moments += rows[row][mask >> 4 * row & 15];
    return spread_of(moments, std::popcount(mask)).residual;
  };
  std::array<std::pair<float, std::uint8_t>, 64> ranks;
  for (std::uint8_t i = 0; i < 64; ++i) {
    const TexelMask mask = two_subset_partitions[i];
    ranks[i] = {residual(mask) + residual(all_texels & ~mask), i};
  }
  std::ranges::partial_sort(ranks, ranks.begin() + 2);
  return {ranks[0].second, ranks[1].second};
}

// Mode 5 reaches every level at index 1, between two of its 7-bit fields.
Block flat_block(const BlockTexels::value_type& texel) {
  Block block{.mode = 5};
  block.indices.fill(1);
  auto& [first, second] = block.endpoints[0];
  first.fields[3] = second.fields[3] = texel[3];
  for (int channel = 0; channel < 3; ++channel) {
    const int near = texel[channel] / 2;
    for (int other = std::max(near - 2, 0); other <= std::min(near + 2, 127); ++other) {
      if (mix<int>(replicated(near, 7), replicated(other, 7), weights[2][1]) != texel[channel])
        continue;
      first.fields[channel] = static_cast<std::uint8_t>(near);
      second.fields[channel] = static_cast<std::uint8_t>(other);
    }
  }
  return block;
}

}  // namespace

Bytes encode(const BlockTexels& texels, ErrorMeasure measure) {
  if (std::ranges::count(texels, texels[0]) == 16) return pack(flat_block(texels[0]));

  Target target{{}, measure == ErrorMeasure::perceptual ? Color{1, 1.5, 0.5, 1} : Color{} + 1};
  for (int i = 0; i < 16; ++i) {
    target.colors[i] = to_color(Levels{texels[i][0], texels[i][1], texels[i][2], texels[i][3]});
  }
  const auto all_alphas_are = [&](int alpha) {
    return std::ranges::all_of(texels, [&](const auto& texel) { return texel[3] == alpha; });
  };
  const bool opaque = all_alphas_are(255);
  if (opaque || all_alphas_are(0)) target.weights[3] = 1e7;  // More than any error in color.

  constexpr float good_enough = 16 * 3;  // A step in each channel: 48 dB.
  Candidate best = fit_subsets(target, 6);
  const auto consider = [&](const Candidate& candidate) {
    if (candidate.error < best.error) best = candidate;
  };
  for (std::uint8_t rotation = 0; rotation < 4 && best.error > good_enough; ++rotation) {
    consider(fit_channel_apart(target, rotation));
  }
  if (best.error > good_enough) {
    for (const std::uint8_t partition : likely_partitions(target.colors)) {
      consider(fit_subsets(target, opaque ? 1 : 7, partition));
      if (opaque) consider(fit_subsets(target, 3, partition));
    }
  }
  return pack(best.block);
}

}  // namespace touchstone::bc7
