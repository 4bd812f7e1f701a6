#include "harness/diff/channel_gaps.hpp"

#include <climits>
#include <cmath>
#include <cstring>

#include "harness/diff/gaps.hpp"
#include "image/pictures/raster.hpp"

namespace touchstone {
namespace {

template <typename A, typename B>
int gap_of(A a, B b) {
  constexpr bool both_floats = std::floating_point<A> && std::floating_point<B>;
  if constexpr (std::same_as<A, B>) {
    if (std::memcmp(&a, &b, sizeof a) == 0) return 0;
  } else if (both_floats && static_cast<double>(a) == static_cast<double>(b)) {
    return 0;
  }
  if (std::isnan(a) && std::isnan(b)) return 1;
  const auto steps = [](auto sample) { return std::floor(unit_value(sample) * 65535 + 0.5); };
  const double gap = std::abs(steps(a) - steps(b));
  return gap < INT_MAX ? std::max(static_cast<int>(gap), both_floats ? 1 : 0) : INT_MAX;
}

const PictureChannel* find_channel(const PicturePart& part, const PictureChannel& like) {
  const auto found = std::ranges::find_if(part.raster.channels, [&](const PictureChannel& channel) {
    return channel.name == like.name && channel.role == like.role;
  });
  return found != part.raster.channels.end() ? &*found : nullptr;
}

bool store_the_same_channels(const PicturePart& a, const PicturePart& b) {
  const std::vector<PictureChannel>& channels = a.raster.channels;
  return !channels.empty() && channels.size() == b.raster.channels.size() &&
         a.raster.premultiplied == b.raster.premultiplied &&
         std::ranges::all_of(
             channels, [&](const PictureChannel& c) { return find_channel(b, c) != nullptr; });
}

}  // namespace

ChannelGaps::ChannelGaps(const PicturePart& expected, const PicturePart& actual)
    : size_(expected.header.size), gaps_(size_.area()) {
  const bool as_stored = store_the_same_channels(expected, actual);
  if (!as_stored) {
    expected_rgba_ = channels_of(expected.picture);
    actual_rgba_ = channels_of(actual.picture);
    for (std::size_t i = 0; i < expected_rgba_.size(); ++i) {
      pairs_.emplace_back(&expected_rgba_[i], &actual_rgba_[i]);
    }
  }
  for (const PictureChannel& channel : expected.raster.channels) {
    const PictureChannel* other = find_channel(actual, channel);
    if (other != nullptr && (as_stored || channel.role == ChannelRole::extra)) {
      pairs_.emplace_back(&channel, other);
    }
  }
  const auto widen = [&](const auto& a, const auto& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (const int gap = gap_of(a[i], b[i]); gap > 0) gaps_[i] = std::max(gaps_[i], gap);
    }
  };
  for (const auto& [a, b] : pairs_) std::visit(widen, a->samples, b->samples);
}

std::optional<SamplePair> ChannelGaps::cause(const PixelPair& pixel) const {
  const std::size_t i = index(pixel.x, pixel.y);
  const bool color_shows_it = gap_between(pixel.expected, pixel.actual) == gaps_[i];
  std::optional<SamplePair> found;
  for (const auto& pair : pairs_) {
    const auto look = [&]<typename A, typename B>(const std::vector<A>& a,
                                                  const std::vector<B>& b) {
      if (found || gap_of(a[i], b[i]) != gaps_[i]) return;
      if (color_shows_it && std::integral<A> && std::integral<B>) return;
      // Two samples of one type are given as they are stored.
      const auto value = [](auto sample) {
        return std::same_as<A, B> ? static_cast<double>(sample) : unit_value(sample);
      };
      found = {pair.first->name, value(a[i]), value(b[i])};
    };
    std::visit(look, pair.first->samples, pair.second->samples);
  }
  return found;
}

std::string unmatched_channel(const PicturePart& expected, const PicturePart& actual) {
  for (const auto& [has, lacks] : {std::pair{&expected, &actual}, std::pair{&actual, &expected}}) {
    for (const PictureChannel& channel : has->raster.channels) {
      if (channel.role != ChannelRole::extra || find_channel(*lacks, channel) != nullptr) continue;
      return fmt::format("only the {} file has the channel \"{}\"",
                         has == &expected ? "expected" : "actual", channel.name);
    }
  }
  return {};
}

}  // namespace touchstone
