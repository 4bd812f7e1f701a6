// The sampler's kernels equal the plain look-ups, whichever way they come to load their texels.
#include <gtest/gtest.h>

#include "core/float_environment.hpp"
#include "core/mips.hpp"
#include "specification/look_ups.hpp"
#include "specification/rules.hpp"
#include "support/any_state.hpp"
#include "support/random_draws.hpp"
#include "touchstone/names.hpp"

namespace touchstone::specification::look_up_test {

using program::Argument;
using program::LookUp;

constexpr std::size_t count = 64;
struct alignas(64) Lanes : std::array<Word, count> {};

TextureRef any_texture(RandomDraws& random) {
  const auto shape = static_cast<TextureShape>(random.below(4));
  const TexelFormat format =
      random.chance(0.4) ? TexelFormat::rgba8 : static_cast<TexelFormat>(random.below(11));
  Size size{1 + random.below(40), 1 + random.below(12)};
  if (shape == TextureShape::cube) size.height = size.width = 1 + random.below(20);
  int layers =
      std::array{1, 3, random.chance(0.8) ? 6 : 12, 1 + random.below(5)}[static_cast<int>(shape)];
  TextureParts parts(1 + random.below(full_level_count(size)));
  for (std::vector<TextureRef>& level : parts) {
    std::vector<float> channels(4 * size.area());
    while (std::ssize(level) < layers) {
      for (float& channel : channels)
        channel = static_cast<float>(random.between(0, is_integer(format) ? 99 : 1));
      level.push_back(Texture::from_texels({make_texels(format, size, channels)}));
    }
    size = halved(size);
    if (shape == TextureShape::volume) layers = std::max(layers / 2, 1);
  }
  return Texture::stack(shape, parts);
}

Sampling any_sampling(RandomDraws& random) {
  Sampling sampling{.filter = random.chance(0.5) ? Filter::trilinear : any_value<Filter>(random),
                    .address = any_value<Addressing>(random),
                    .address_w = static_cast<Address>(random.below(4)),
                    .border = {0.25F, -1, 2, 0.5F},
                    .compare = static_cast<Compare>(random.below(8)),
                    .anisotropy = random.chance(0.2) ? 1 + random.below(16) : 1,
                    .seamless = random.chance(0.7)};
  sampling.srgb = random.chance(0.1);
  for (Swizzle& each : sampling.swizzle) {
    if (random.chance(0.1)) each = static_cast<Swizzle>(random.below(6));
  }
  return sampling;
}

// A look-up whose arguments change smoothly from lane to lane, at any rate.
struct Trial {
  Trial(RandomDraws& random, const Texture& texture)
      : what{static_cast<LookUp::Kind>(random.below(5) % 3)} {
    const bool is_volume = texture.shape() == TextureShape::volume;
    const bool is_cube = texture.shape() == TextureShape::cube;
    if (what.kind == (is_cube ? LookUp::Kind::fetch : LookUp::Kind::gather) &&
        (is_cube || is_volume)) {
      what.kind = LookUp::Kind::sample;
    }
    what.channel = static_cast<std::uint8_t>(random.below(4));
    const bool fetches = what.kind == LookUp::Kind::fetch;
    const int axes = is_volume || is_cube ? 3 : 2;
    const double rate = random.scale(1e-3, 0.5);
    const auto add = [&](Argument first, int components, double low, double high, bool is_whole) {
      for (int i = static_cast<int>(first); i < static_cast<int>(first) + components; ++i) {
        const std::array plane{random.between(low, high), random.between(-rate, rate),
                               random.between(-rate, rate)};
        for (int lane = 0; lane < static_cast<int>(count); ++lane) {
          const auto [x, y] = std::pair(lane / 4 * 2 + lane % 2, lane / 2 % 2);
          const double value = plane[0] + (plane[1] * x + plane[2] * y) * (high - low) / 4;
          arguments[i][lane] = is_whole ? static_cast<Word>(static_cast<int>(value))
                                        : bits(static_cast<float>(value));
        }
        if (random.chance(0.05)) arguments[i][random.below(count)] = random.bits();
        lanes.arguments[i] = arguments[i].data();
      }
    };
    add(Argument::x, axes, fetches || is_cube ? -1 : -0.3, fetches ? 8 : 1.3, fetches);
    if (!is_volume && texture.shape() != TextureShape::plane)
      add(Argument::layer, 1, -1, 3, fetches);
    if (!is_cube && random.chance(0.2)) add(Argument::offset_x, axes, -4, 4, true);
    if (fetches || (what.kind == LookUp::Kind::sample && random.chance(0.3))) {
      add(Argument::level, 1, -1, 3, fetches);
    } else if (what.kind == LookUp::Kind::sample) {
      add(Argument::x_by_x, axes, -rate, rate, false);
      add(Argument::x_by_y, axes, -rate, rate, false);
      if (random.chance(0.2)) add(Argument::bias, 1, -1, 1, false);
    }
    const bool compares = !fetches && !is_integer(texture.format()) && random.chance(0.2);
    if (compares) {
      add(Argument::reference, 1, -0.1, 1.1, false);
      for (Word& each : arguments[static_cast<int>(Argument::reference)])
        each = std::isnan(real(each)) ? 0 : each;
    }
    const double share = random.chance(0.7) ? 1 : 0.5;
    for (Word& active : arguments[0]) active = random.chance(share) ? ~0U : 0;
    lanes.arguments[0] = arguments[0].data();
    lanes.wanted = compares && what.kind == LookUp::Kind::sample ? 1 : 1 + random.below(15);
  }

  std::array<Lanes, 4> results(program::LookUpKernel* kernel, const program::TextureView& view,
                               const Sampling& sampling) {
    std::array<Lanes, 4> found{};
    for (std::size_t i = 0; i < 4; ++i) lanes.results[i] = found[i].data();
    kernel(view, sampling, what, lanes);
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t lane = 0; lane < count; ++lane)
        found[i][lane] &= (lanes.wanted >> i & 1) * arguments[0][lane];
    }
    return found;
  }

  std::array<Lanes, program::argument_count> arguments{};
  LookUp what;
  program::LookUpLanes lanes{.count = count};
};

TEST(Specification, LookUps) {
  const FloatEnvironment environment;
  for (int seed = 0; seed < 500; ++seed) {
    RandomDraws random(seed, {1, 1});
    const TextureRef texture = any_texture(random);
    const program::TextureView view(texture, [](const TextureRef&, int) { return nullptr; });
    for (int turn = 0; turn < 30; ++turn) {
      const Sampling sampling = any_sampling(random);
      Trial trial(random, *texture);
      const auto expected = trial.results(look_up, view, sampling);
      for (const SimdTarget target : supported_simd_targets()) {
        ASSERT_EQ(trial.results(program::look_up_kernel_for(target), view, sampling), expected)
            << "seed " << seed << ", turn " << turn << ", " << name(target) << ", "
            << name_of(texture->shape()) << ' ' << name_of(texture->format()) << ", kind "
            << static_cast<int>(trial.what.kind);
      }
    }
  }
}

}  // namespace touchstone::specification::look_up_test
