// Each kind of look-up, as stages that are short loops over a block of lanes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/hints.hpp"
#include "core/invariant.hpp"
#include "core/state_tables.hpp"
#include "program/schedule.hpp"
#include "program/textures/cube_faces.hpp"
#include "program/textures/texel_value.hpp"
#include "program/textures/texture_sampler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "program/textures/look_up_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::program::HWY_NAMESPACE {
namespace {

// clang-format off
#include "program/arithmetic-inl.hpp"
#include "program/vector_lanes-inl.hpp"
#include "core/transpose-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/textures/placing-inl.hpp"
#include "program/textures/footprint-inl.hpp"
#include "program/textures/loading-inl.hpp"
#include "program/textures/filtering-inl.hpp"
// clang-format on

void sample_layer(const Request& request, const Footprints& where, const Channels& result) {
  Corners corners;
  load_corners(request, where, where.choice.any_linear && has_shares(where, request.block.count),
               corners);
  filter_corners(request, corners, where, result);
}

/// The two layers of a volume that each lane reads.
void find_layers(const Request& request, const Positions& positions, const LevelChoice& choice,
                 std::array<Varied, 2>& layers) {
  const std::array rows{&layers[0].row(), &layers[1].row()};
  const Address address = request.address(2);
  for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
    auto texels = texels_at(positions(i), extent_at(request, 2, choice.level(i)), address);
    rows[0]->set(i, texels[0]);
    rows[1]->set(i, texels[1]);
  }
}

void sample_level(const Request& request, const Places& places, const LevelChoice& choice,
                  const Channels& result) {
  std::array<Positions, 3> positions;
  for (int axis = 0; axis < request.axes(); ++axis) {
    find_positions(request, axis, places.coordinates[axis], choice, positions[axis]);
  }
  if (!request.is(TextureShape::volume)) {
    return sample_layer(request, {positions[0], positions[1], places.layer, choice}, result);
  }
  std::array<Varied, 2> layers;
  find_layers(request, positions[2], choice, layers);
  sample_layer(request, {positions[0], positions[1], layers[0], choice}, result);
  if (!choice.any_linear) return;
  SpareChannels behind(result);
  sample_layer(request, {positions[0], positions[1], layers[1], choice}, behind.channels);
  mix_into(request.block.count, result, behind.channels, positions[2]);
}

/// The level that each lane reads, and a coarser one to mix in.
struct Levels {
  LevelChoice finer;
  LevelChoice coarser;
  Positions steps;  ///< In 256ths of a level. Not always set, unless it `mixes`.
  bool mixes = false;
};

void choose_first_level(TexelFilter filter, LevelChoice& choice) {
  choice.any_linear = filter == TexelFilter::linear;
  choice.level.set_even(0);
  choice.linear.set_even(choice.any_linear ? -1 : 0);
}

void choose_levels(const Request& request, const Details& details, Levels& levels) {
  const Filter filter = effective_filter(request.texture, request.sampling);
  const int last =
      filter.mip == MipFilter::none ? 0 : static_cast<int>(request.texture.levels.size()) - 1;
  const Integers minify = whole(filter.minify == TexelFilter::linear ? -1 : 0);
  const Integers magnify = whole(filter.magnify == TexelFilter::linear ? -1 : 0);
  const bool mixes = filter.mip == MipFilter::linear;
  const Word* const active = request.argument(Argument::active);
  auto detail_at = unclamped_details(request, details);
  Row<std::int32_t>& finer = levels.finer.level.row();
  Row<std::int32_t>& coarser = levels.coarser.level.row();
  Integers least = whole(last << 8);
  Integers most = whole(0);
  Integers any_share = whole(0);
  for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
    const Floats detail =
        hn::Min(hn::Max(detail_at(i), real(filter.min_level)), real(filter.max_level));
    if (filter.minify != filter.magnify) {
      const Integers linear = hn::IfThenElse(hn::RebindMask(di, real(0) < detail), minify, magnify);
      levels.finer.linear.row().set(i, linear);
      levels.coarser.linear.row().set(i, linear);
    }
    Integers steps = within(nearest(detail * real(256)), whole(last << 8));
    if (!mixes) steps = (steps + whole(127)) & whole(~255);
    levels.steps.set(i, steps);
    finer.set(i, hn::ShiftRight<8>(steps));
    coarser.set(i, hn::Min(hn::ShiftRight<8>(steps) + whole(1), whole(last)));
    const Integers is_active = integers_at(active, i);
    least = hn::Min(least, steps | hn::AndNot(is_active, whole(last << 8)));
    most = hn::Max(most, steps & is_active);
    any_share = any_share | (steps & is_active);
  }
  levels.mixes = !hn::AllTrue(di, share_of(any_share) == whole(0));
  const int finest = hn::GetLane(hn::MinOfLanes(di, least)) >> 8;
  if (finest == hn::GetLane(hn::MaxOfLanes(di, most)) >> 8) {
    levels.finer.level.set_even(finest);
    levels.coarser.level.set_even(std::min(finest + 1, last));
  }
  for (LevelChoice* choice : {&levels.finer, &levels.coarser}) {
    choice->any_linear =
        filter.minify == TexelFilter::linear || filter.magnify == TexelFilter::linear;
    if (filter.minify == filter.magnify) choice->linear.set_even(hn::GetLane(minify));
  }
}

void sample_levels(const Request& request, const Places& places, const Levels& levels,
                   const Channels& result) {
  sample_level(request, places, levels.finer, result);
  if (!levels.mixes) return;
  SpareChannels coarser(result);
  sample_level(request, places, levels.coarser, coarser.channels);
  mix_into(request.block.count, result, coarser.channels, levels.steps);
}

void sample_taps(const Request& request, Places& places, const Details& details,
                 const Levels& levels, const Channels& sum) {
  const std::size_t count = request.block.count;
  const std::array middle = places.coordinates;
  places.coordinates = {places.moved[0].values.data(), places.moved[1].values.data()};
  for (int tap = 0; tap < details.most_taps; ++tap) {
    const Floats number = real(static_cast<float>(tap));
    for (std::size_t i = 0; i < count; i += lanes) {
      const Floats along = (number + real(0.5F)) / details.taps(i) - real(0.5F);
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const Floats place = limited(floats_at(middle[axis], i)) + details.line[axis](i) * along;
        places.moved[axis].set(i, hn::BitCast(du, place));
      }
    }
    if (tap == 0) {
      sample_levels(request, places, levels, sum);
      continue;
    }
    SpareChannels next(sum);
    sample_levels(request, places, levels, next.channels);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      for (std::size_t i = 0; sum[channel] != nullptr && i < count; i += lanes) {
        // A running mean, so that equal taps give their own value.
        const Floats mean = floats_at(sum[channel], i);
        const Floats moved = mean + (floats_at(next.channels[channel], i) - mean) *
                                        real(1.0F / static_cast<float>(tap + 1));
        hn::Store(hn::BitCast(du, hn::IfThenElse(number < details.taps(i), moved, mean)), du,
                  sum[channel] + i);
      }
    }
  }
}

/// Each channel goes straight to the first result that the swizzle gives it to.
void find_wanted_channels(const Request& request, Channels& channels) {
  channels = {request.compares ? request.block.results[0] : nullptr};
  for (int place = 3; place >= 0 && !request.compares; --place) {
    const Swizzle which = request.sampling.swizzle[place];
    if (which >= Swizzle::zero || (request.block.wanted >> place & 1) == 0) continue;
    channels[static_cast<std::size_t>(which)] = request.block.results[place];
  }
}

void give(const Request& request, std::size_t place, const Channels& channels, Swizzle which) {
  Word* const result = request.block.results[place];
  const Word one = is_integer(request.format) ? 1 : std::bit_cast<Word>(1.0F);
  if (which >= Swizzle::zero) {
    const Words value = hn::Set(du, which == Swizzle::one ? one : 0);
    for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
      hn::Store(value, du, result + i);
    }
  } else if (const Word* from = channels[static_cast<std::size_t>(which)]; from != result) {
    std::copy_n(from, request.block.count, result);
  }
}

/// Fills the results that find_wanted_channels() left.
void give_the_rest(const Request& request, const Channels& channels) {
  for (std::size_t place = 0; place < 4 && !request.compares; ++place) {
    if ((request.block.wanted >> place & 1) == 0) continue;
    give(request, place, channels, request.sampling.swizzle[place]);
  }
}

/// Whether every active lane's detail is sure to be 0 or less.
bool is_magnified(const Request& request, const Details& details) {
  const Filter& filter = request.sampling.filter;
  return request.argument(Argument::level) == nullptr &&
         request.argument(Argument::bias) == nullptr && details.greatest_square <= 1 &&
         filter.level_bias <= 0 && filter.min_level <= 0 && filter.minify == filter.magnify;
}

void sample(const Request& request) {
  const bool has_detail = needs_detail(request.texture, request.sampling);
  Places places;
  find_places(request, has_detail, places);
  Details details;
  if (has_detail && request.argument(Argument::level) == nullptr) {
    measure_gradients(request, places, details);
  }
  Levels levels;
  if (!has_detail || is_magnified(request, details)) {
    choose_first_level(effective_filter(request.texture, request.sampling).magnify, levels.finer);
  } else {
    choose_levels(request, details, levels);
  }
  Channels result;
  find_wanted_channels(request, result);
  if (details.most_taps > 1) {
    sample_taps(request, places, details, levels, result);
  } else {
    sample_levels(request, places, levels, result);
  }
  give_the_rest(request, result);
}

void gather(const Request& request) {
  Places places;
  find_places(request, false, places);
  LevelChoice choice;
  choose_first_level(TexelFilter::linear, choice);
  std::array<Positions, 2> positions;
  for (int axis = 0; axis < 2; ++axis) {
    find_positions(request, axis, places.coordinates[axis], choice, positions[axis]);
  }
  Corners corners;
  load_corners(request, {positions[0], positions[1], places.layer, choice}, true, corners);
  const Swizzle which =
      request.compares ? Swizzle::r : request.sampling.swizzle[request.what.channel];
  const std::size_t channel = static_cast<std::size_t>(which) % 4;
  Channels channels{};
  channels[channel] = request.block.results[0];
  decode_corners(request, corners, channels);
  constexpr std::array<std::size_t, 4> order{2, 3, 1, 0};
  for (std::size_t place = 0; place < 4; ++place) {
    Corner& corner = corners.at[order[place]];
    channels[channel] = corner.words[channel].values.data();
    if (request.compares) compare(request, corner, channels[channel]);
    give(request, place, channels, which);
  }
}

/// Where a fetch reads, kept within the texture.
struct Fetches {
  explicit Fetches(const Request& request) {
    choose_first_level(TexelFilter::nearest, choice);
    layer.set_even(0);
    const TextureView& texture = request.texture;
    const bool is_volume = request.is(TextureShape::volume);
    const LookUpLanes block = request.block;
    Integers any = whole(0);
    for (std::size_t i = 0; i < block.count; i += lanes) {
      Integers beyond = whole(0);
      const auto inside = [&](Argument which, Integers extent,
                              const Word* offsets) TOUCHSTONE_INLINED {
        const Integers given = hn::BitCast(di, hn::BitCast(du, integers_at(block[which], i)) +
                                                   hn::BitCast(du, integers_at(offsets, i)));
        const Integers kept = within(given, extent - whole(1));
        beyond = beyond | (kept ^ given);
        return kept;
      };
      const Integers level =
          inside(Argument::level, whole(static_cast<int>(texture.levels.size())), nullptr);
      if (texture.levels.size() > 1) choice.level.row().set(i, level);
      across.set(i, hn::ShiftLeft<8>(inside(Argument::x, extent_at(request, 0, level),
                                            block[Argument::offset_x])));
      down.set(i, hn::ShiftLeft<8>(inside(Argument::y, extent_at(request, 1, level),
                                          block[Argument::offset_y])));
      if (is_volume) {
        layer.row().set(
            i, inside(Argument::z, extent_at(request, 2, level), block[Argument::offset_z]));
      } else if (block[Argument::layer] != nullptr || block[Argument::sample] != nullptr) {
        layer.row().set(i, inside(Argument::layer, whole(request.extent(2)), nullptr) +
                               inside(Argument::sample, whole(texture.samples), nullptr));
      }
      outside.set(i, beyond);
      any = any | beyond;
    }
    any_outside = !hn::AllTrue(di, any == whole(0));
  }

  Positions across;
  Positions down;
  Varied layer;
  LevelChoice choice;
  Row<std::int32_t> outside;  ///< Not 0 where it had to be moved.
  bool any_outside;
};

void fetch(const Request& request) {
  const Fetches at(request);
  Channels result;
  find_wanted_channels(request, result);
  sample_layer(request, {at.across, at.down, at.layer, at.choice}, result);
  for (Word* const channel : result) {
    for (std::size_t i = 0; at.any_outside && channel != nullptr && i < request.block.count;
         i += lanes) {
      const auto inside = hn::RebindMask(du, at.outside(i) == whole(0));
      hn::Store(hn::IfThenElseZero(inside, words_at(channel, i)), du, channel + i);
    }
  }
  give_the_rest(request, result);
}

void give_sizes(const Request& request) {
  const int layers = request.extent(2) / (request.is(TextureShape::cube) ? 6 : 1);
  const Integers last = whole(static_cast<int>(request.texture.levels.size()) - 1);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const Integers given = integers_at(request.argument(Argument::level), i);
    const Integers level = within(given, last);
    for (int axis = 0; axis < 3; ++axis) {
      const Integers size = axis < request.axes() ? extent_at(request, axis, level) : whole(layers);
      hn::Store(hn::BitCast(du, size), du, request.block.results[axis] + i);
    }
  }
}

void give_details(const Request& request) {
  Places places;
  find_places(request, true, places);
  Details details;
  measure_gradients(request, places, details);
  Levels levels;
  choose_levels(request, details, levels);
  auto detail_at = unclamped_details(request, details);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    hn::Store(hn::BitCast(du, hn::ConvertTo(df, levels.steps(i)) * real(1.0F / 256)), du,
              request.block.results[0] + i);
    hn::Store(hn::BitCast(du, detail_at(i)), du, request.block.results[1] + i);
  }
}

void look_up(const TextureView& texture, const Sampling& sampling, const LookUp& what,
             const LookUpLanes& block) {
  const Request request{texture, sampling, what, block};
  switch (what.kind) {
    case LookUp::Kind::sample:
      return sample(request);
    case LookUp::Kind::fetch:
      return fetch(request);
    case LookUp::Kind::gather:
      return gather(request);
    case LookUp::Kind::size:
      return give_sizes(request);
    case LookUp::Kind::level_of_detail:
      return give_details(request);
    case LookUp::Kind::levels:
      std::fill_n(block.results[0], block.count, static_cast<Word>(texture.levels.size()));
      return;
    case LookUp::Kind::samples:
      std::fill_n(block.results[0], block.count, static_cast<Word>(texture.samples));
      return;
  }
}

}  // namespace
}  // namespace touchstone::program::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::program {

LookUpKernel* look_up_kernel_for(SimdTarget target) {
  return &TOUCHSTONE_SIMD_VERSIONS(look_up)[target];
}

}  // namespace touchstone::program
#endif
