#include "specification/look_ups.hpp"

#include "program/textures/cube_faces.hpp"
#include "specification/rules.hpp"
#include "support/comparison.hpp"

namespace touchstone::specification {
namespace {

using program::Argument;
using program::LookUp;
using Triple = std::array<float, 3>;

float limited(float x, float most = 0x1p24F) {
  return std::isnan(x) ? 0 : std::clamp(x, -most, most);
}

Texel mix(const Texel& a, const Texel& b, int share) {
  if (share == 0) return a;
  Texel mixed{};
  for (int i = 0; i < 4; ++i) {
    mixed[i] = bits(real(a[i]) + (real(b[i]) - real(a[i])) * (static_cast<float>(share) / 256));
  }
  return mixed;
}

// With `border`, it may stay outside.
int addressed(int index, int n, Address address) {
  switch (address) {
    case Address::wrap:
      return (index + n) % n;
    case Address::clamp:
      return std::clamp(index, 0, n - 1);
    case Address::mirror:
      index = (index + 2 * n) % (2 * n);
      return index < n ? index : 2 * n - 1 - index;
    case Address::border:
      return std::clamp(index, -1, n);
  }
  std::abort();
}

// Along one axis: the first of two texels, and the share of the second.
struct Between {
  int first = 0;
  int share = 0;
};

class Lane {
 public:
  Lane(const program::TextureView& texture, const Sampling& sampling,
       const program::LookUpLanes& lanes, std::size_t lane)
      : texture_(texture), sampling_(sampling), lanes_(lanes), lane_(lane) {
    if (sampling.srgb && is_8_bit(format_)) format_ = TexelFormat::srgba8;
  }

  Texel fetch() const {
    const int level = integer(Argument::level);
    if (level < 0 || level >= std::ssize(texture_.levels)) return swizzled({});
    std::array<int, 3> at{};
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] = static_cast<int>(word(Argument::x, axis) + word(Argument::offset_x, axis));
    }
    if (axes() == 2) at[2] = integer(Argument::layer);
    const int sample = integer(Argument::sample);
    if (!is_inside(level, at) || sample < 0 || sample >= texture_.samples) return swizzled({});
    return swizzled(program::decode_texel(format_, stored(level, {at[0], at[1], at[2] + sample})));
  }

  Texel gather(int channel) {
    place();
    const Between x = between(0, 0, true);
    const Between y = between(1, 0, true);
    const auto one = [&](int right, int down) {
      const Texel texel = value(0, {x.first + right, y.first + down, layer_}, true);
      return has(Argument::reference) ? texel[0] : swizzled(texel)[channel];
    };
    return {one(0, 1), one(1, 1), one(1, 0), one(0, 0)};
  }

  Texel sample() {
    place();
    const Filter filter = program::effective_filter(texture_, sampling_);
    const float added = limited(filter.level_bias + limited(real(word(Argument::bias))), 16);
    const float base = has(Argument::level) ? limited(real(word(Argument::level))) : measure();
    const float detail = std::min(std::max(base + added, filter.min_level), filter.max_level);
    const int last =
        filter.mip == MipFilter::none ? 0 : static_cast<int>(texture_.levels.size()) - 1;
    const int steps = std::clamp(round(detail * 256), 0, 256 * last);
    const bool linear = (detail > 0 ? filter.minify : filter.magnify) == TexelFilter::linear;
    const Triple middle = at_;
    Texel mean{};
    for (int tap = 0; tap < taps_; ++tap) {
      const float along = (static_cast<float>(tap) + 0.5F) / static_cast<float>(taps_) - 0.5F;
      for (int axis = 0; axis < 2; ++axis)
        at_[axis] = limited(middle[axis] + limited(line_[axis]) * along);
      const Texel next = filter.mip == MipFilter::linear
                             ? mix(in_level(steps >> 8, linear),
                                   in_level(std::min((steps >> 8) + 1, last), linear), steps & 255)
                             : in_level((steps + 127) >> 8, linear);
      for (int i = 0; i < 4; ++i) {
        const float moved =
            real(mean[i]) + (real(next[i]) - real(mean[i])) * (1 / static_cast<float>(tap + 1));
        mean[i] = tap == 0 ? next[i] : bits(moved);
      }
    }
    return has(Argument::reference) ? mean : swizzled(mean);
  }

 private:
  [[nodiscard]] bool has(Argument which) const { return lanes_[which] != nullptr; }
  [[nodiscard]] Word word(Argument first, int axis = 0) const {
    const Word* words = lanes_.arguments[static_cast<int>(first) + axis];
    return words != nullptr ? words[lane_] : 0;
  }
  [[nodiscard]] int integer(Argument first, int axis = 0) const {
    return static_cast<int>(word(first, axis));
  }
  [[nodiscard]] bool is_cube() const { return texture_.shape == TextureShape::cube; }
  [[nodiscard]] int axes() const { return texture_.shape == TextureShape::volume ? 3 : 2; }
  [[nodiscard]] int extent(int level, int axis) const {
    const auto& [size, layers, first_plane] = texture_.levels[level];
    return std::array{size.width, size.height, layers}[axis];
  }
  [[nodiscard]] Address address(int axis) const {
    if (is_cube() && sampling_.seamless) return Address::border;
    return std::array{sampling_.address.u, sampling_.address.v, sampling_.address_w}[axis];
  }
  [[nodiscard]] bool is_inside(int level, const std::array<int, 3>& at) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return at[axis] >= 0 && at[axis] < extent(level, axis);
    });
  }

  [[nodiscard]] Texel swizzled(const Texel& t) const {
    const std::array<Word, 6> all{t[0], t[1], t[2], t[3], 0, is_integer(format_) ? 1 : bits(1)};
    Texel result{};
    for (int i = 0; i < 4; ++i) result[i] = all[static_cast<int>(sampling_.swizzle[i])];
    return result;
  }

  void place() {
    const auto layers = extent(0, 2) / (is_cube() ? 6 : 1);
    const auto last = static_cast<float>(layers - 1);
    layer_ = round(std::clamp(limited(real(word(Argument::layer))), 0.0F, last));
    for (int axis = 0; axis < 3; ++axis) {
      at_[axis] = limited(real(word(Argument::x, axis)), is_cube() ? 0x1p126F : 0x1p24F);
      gradients_[0][axis] = real(word(Argument::x_by_x, axis));
      gradients_[1][axis] = real(word(Argument::x_by_y, axis));
    }
    if (!is_cube()) return;
    int major = 0;
    for (const int axis : {1, 2})
      major = std::abs(at_[axis]) >= std::abs(at_[major]) ? axis : major;
    const int face = 2 * major + (at_[major] < 0 ? 1 : 0);
    const auto turned = [&](const Triple& v) {
      const auto [right, down] = program::face_axes[face];
      return Triple{v[right.axis] * static_cast<float>(right.sign),
                    v[down.axis] * static_cast<float>(down.sign),
                    face % 2 == 0 ? v[major] : -v[major]};
    };
    const Triple on_face = turned(at_);
    const std::array changes{turned(gradients_[0]), turned(gradients_[1])};
    for (int axis = 0; axis < 2; ++axis) {
      const float ratio = limited(on_face[axis] / on_face[2]);
      at_[axis] = ratio * 0.5F + 0.5F;
      for (int way = 0; way < 2; ++way) {
        gradients_[way][axis] =
            (changes[way][axis] - ratio * changes[way][2]) * (0.5F / on_face[2]);
      }
    }
    layer_ = 6 * layer_ + face;
  }

  // Returns `log`, and sets the taps.
  float measure() {
    std::array<float, 2> sums{};
    for (int way = 0; way < 2; ++way) {
      for (int axis = 0; axis < axes(); ++axis) {
        const float texels = gradients_[way][axis] * static_cast<float>(extent(0, axis));
        sums[way] += texels * texels;
      }
      if (!(sums[way] < 0x1p100F)) sums[way] = 0x1p100F;
    }
    float r = std::max(sums[0], sums[1]);
    if (axes() == 2 && !is_cube() && !is_integer(format_) &&
        sampling_.filter.minify == TexelFilter::linear) {
      const float ratio = std::sqrt(r / std::max(std::min(sums[0], sums[1]), 1.0F));
      const float n =
          std::clamp(std::ceil(ratio - 1.0F / 64), 1.0F, static_cast<float>(sampling_.anisotropy));
      taps_ = static_cast<int>(n);
      line_ = gradients_[sums[0] < sums[1] ? 1 : 0];
      r /= n * n;
    }
    const int l = static_cast<int>(bits(r) - bits(1));
    const float t = static_cast<float>(l & ((1 << 23) - 1)) * 0x1p-23F;
    return static_cast<float>(l >> 23) * 0.5F + t * (23323 + t * (-9631 + t * 2692)) * 0x1p-15F;
  }

  [[nodiscard]] Between between(int axis, int level, bool linear) const {
    const auto n = static_cast<float>(extent(level, axis));
    float c = at_[axis] + static_cast<float>(integer(Argument::offset_x, axis)) / n;
    if (address(axis) == Address::wrap) {
      c -= std::floor(c);
    } else {
      c = address(axis) == Address::mirror ? c - std::floor(c * 0.5F) * 2
                                           : std::clamp(c, -1.0F, 2.0F);
    }
    const int t = round(c * (n * 256));
    return linear ? Between{(t - 128) >> 8, (t - 128) & 255} : Between{t >> 8, 0};
  }

  [[nodiscard]] Texel stored(int level, const std::array<int, 3>& at) const {
    const std::size_t words = texel_words(format_);
    Texel texel{};
    std::copy_n(texture_.planes[texture_.levels[level].first_plane + at[2]] +
                    (at[1] * extent(level, 0) + at[0]) * words,
                words, texel.begin());
    return texel;
  }

  // None for the border.
  [[nodiscard]] std::optional<Texel> find(int level, std::array<int, 3> at, bool linear) const {
    for (int axis = 0; axis < axes(); ++axis)
      at[axis] = addressed(at[axis], extent(level, axis), address(axis));
    if (is_cube() && sampling_.seamless) {
      const int side = extent(level, 0);
      for (int axis = 0; axis < 2 && !linear; ++axis) at[axis] = std::clamp(at[axis], 0, side - 1);
      const auto [face, x, y] = program::across_edge({at[2] % 6, at[0], at[1]}, side);
      at = {x, y, at[2] / 6 * 6 + face};
    }
    return is_inside(level, at) ? std::optional(stored(level, at)) : std::nullopt;
  }

  // Its channels, or its comparison.
  [[nodiscard]] Texel value(int level, const std::array<int, 3>& at, bool linear) const {
    const std::optional<Texel> texel = find(level, at, linear);
    const Texel channels = texel ? program::decode_texel(format_, *texel)
                                 : program::border_channels(format_, sampling_);
    if (!has(Argument::reference)) return channels;
    const float given = real(word(Argument::reference));
    const float reference =
        is_float(format_) || format_ == TexelFormat::depth32f ? given : saturate(given);
    return {bits(holds(sampling_.compare, reference, real(channels[0])) ? 1 : 0)};
  }

  [[nodiscard]] Texel in_layer(int level, int layer, bool linear) const {
    const Between x = between(0, level, linear);
    const Between y = between(1, level, linear);
    bool has_border = false;
    for (int axis = 0; axis < axes(); ++axis) has_border |= address(axis) == Address::border;
    if (format_ != TexelFormat::rgba8 || has(Argument::reference) ||
        (has_border && !(is_cube() && sampling_.seamless))) {
      const auto column = [&](int at) {
        return mix(value(level, {at, y.first, layer}, linear),
                   value(level, {at, y.first + 1, layer}, linear), y.share);
      };
      return mix(column(x.first), column(x.first + 1), x.share);
    }
    Texel weighed{};
    for (int i = 0; i < 4; ++i) {
      Word sum = 0;
      for (const auto& [right, down] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
        const Word byte =
            find(level, {x.first + right, y.first + down, layer}, linear).value()[0] >> 8 * i & 255;
        sum +=
            byte * (right != 0 ? x.share : 256 - x.share) * (down != 0 ? y.share : 256 - y.share);
      }
      weighed[i] = bits(static_cast<float>(sum) * (1.0F / 255 / 65536));
    }
    return weighed;
  }

  [[nodiscard]] Texel in_level(int level, bool linear) const {
    if (axes() == 2) return in_layer(level, layer_, linear);
    const Between z = between(2, level, linear);
    return mix(in_layer(level, z.first, linear), in_layer(level, z.first + 1, linear), z.share);
  }

  const program::TextureView& texture_;
  const Sampling& sampling_;
  const program::LookUpLanes& lanes_;
  std::size_t lane_;
  TexelFormat format_ = texture_.format;
  Triple at_{};
  int layer_ = 0;
  std::array<Triple, 2> gradients_{};
  int taps_ = 1;
  Triple line_{};
};

}  // namespace

void look_up(const program::TextureView& texture, const Sampling& sampling, const LookUp& what,
             const program::LookUpLanes& lanes) {
  if (what.kind > LookUp::Kind::gather) std::abort();
  for (std::size_t i = 0; i < lanes.count; ++i) {
    if (lanes[Argument::active][i] == 0) continue;
    Lane lane(texture, sampling, lanes, i);
    const Texel result = what.kind == LookUp::Kind::sample  ? lane.sample()
                         : what.kind == LookUp::Kind::fetch ? lane.fetch()
                                                            : lane.gather(what.channel);
    for (std::size_t k = 0; k < 4; ++k) lanes.results[k][i] = result[k];
  }
}

PlainSampler::PlainSampler(const BoundProgram& bound, const program::TargetWords& targets)
    : bound_(bound) {
  const auto parts = [&](const TextureRef& part, int level) {
    return part->is_target() ? targets(part, level) : nullptr;
  };
  for (const SampledTexture& each : bound.textures()) {
    views_.push_back(each.texture ? program::TextureView(each.texture, parts)
                                  : program::TextureView());
  }
}

void PlainSampler::look_up(const LookUp& what, const program::LookUpLanes& lanes) {
  specification::look_up(views_[what.texture], bound_.textures()[what.sampling_resource()].sampling,
                         what, lanes);
}

}  // namespace touchstone::specification
