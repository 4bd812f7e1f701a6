// How the library calls the reader and writer of a picture format. Some of those are modules, which
// link to nothing of ours, so everything here is whole in its header.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "touchstone/color.hpp"
#include "touchstone/error.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// What a channel gives to the picture.
enum class ChannelRole : std::uint8_t {
  red,
  green,
  blue,
  alpha,
  gray,
  cyan,
  magenta,
  yellow,
  black,
  extra,  ///< Nothing: it holds depth, say, or object numbers.
};

/// The value that stands for 1.
template <typename Sample>
inline constexpr Sample full_value = std::integral<Sample> ? std::numeric_limits<Sample>::max() : 1;

/// One for each pixel, the top row first.
using ChannelSamples = std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>,
                                    std::vector<float>, std::vector<double>>;

struct PictureChannel {
  std::string name;
  ChannelRole role;
  ChannelSamples samples;
};

/// Pixels as a file stores them.
struct Raster {
  std::vector<PictureChannel> channels{};
  bool premultiplied = false;  ///< Whether the colors have been multiplied by alpha.
};

/// A part is one of the pictures in a file: a page, an animation frame, a mip level or an EXR part.
struct PartHeader {
  Size size{};
  std::string name{};  ///< Such as "page 2". The first part has none.
  /// What the file says of the part besides its pixels, such as "a duration of 40 ms".
  std::string layout{};
  /// Whether it only goes with an earlier part, as a mip level does.
  bool auxiliary = false;
  /// The name of its compression, if that decodes differently on different CPUs.
  std::string_view unportable_compression{};
};

struct ReadRequest {
  /// Makes room for the part's pixels as 8-bit RGBA, the top row first.
  std::function<std::span<Rgba8>()> canvas;
  bool extra_channels = false;  ///< If not, they may be left out.
};

/// Steps through the parts of a file, starting at the first. The file must outlive it.
class PictureDecoder {
 public:
  virtual ~PictureDecoder() = default;

  [[nodiscard]] virtual PartHeader header() const = 0;
  /// Fills the canvas if that holds all that the part does, and otherwise returns its channels.
  /// Call it once for each part, having checked the header's size.
  virtual Raster read(const ReadRequest& request) = 0;
  /// Moves to the next part, if there is one.
  virtual bool next() { return false; }
};

/// Pixels to be saved, the top row first.
struct PixelsToSave {
  Size size{};
  std::span<const Rgba8> pixels{};
  bool opaque = true;
};

/// A failure is an Error that starts "truncated", "corrupt" or "unsupported" and the format's name,
/// or else the exception of a library.
struct PictureCodec {
  /// Reads the header, and takes no memory for pixels.
  std::unique_ptr<PictureDecoder> (*open)(std::span<const std::uint8_t> file);
  std::vector<std::uint8_t> (*encode)(const PixelsToSave& picture);
  std::vector<std::uint8_t> (*encode_depth)(Size size, std::span<const float> depth) = nullptr;
};

template <typename FormatDecoder>
std::unique_ptr<PictureDecoder> open_with(std::span<const std::uint8_t> file) {
  return std::make_unique<FormatDecoder>(file);
}

/// The size that a header states, however large.
inline Size stated_size(std::int64_t width, std::int64_t height) {
  const auto side = [](std::int64_t n) {
    return static_cast<int>(std::clamp<std::int64_t>(n, INT_MIN, INT_MAX));
  };
  return {side(width), side(height)};
}

/// Throws Error before memory is taken for more samples than any texture may have.
inline void check_memory(Size size, std::uint64_t pixel_bytes) {
  const std::uint64_t most = Limits().texel_bytes;
  if (pixel_bytes > 0 && size.area() > most / pixel_bytes) {
    throw Error(fmt::format(
        "expected at most {} bytes of samples (the limit `texel_bytes`), found {}x{} pixels of {}",
        most, size.width, size.height, pixel_bytes));
  }
}

/// The channels R, G, B and A of `pixels`.
template <typename Sample>
std::vector<PictureChannel> channels_of(std::span<const Rgba<Sample>> pixels) {
  const auto channel = [&](const char* name, ChannelRole role, Sample Rgba<Sample>::*member) {
    std::vector<Sample> samples(pixels.size());
    std::ranges::transform(pixels, samples.begin(), member);
    return PictureChannel{name, role, std::move(samples)};
  };
  std::vector<PictureChannel> channels;
  channels.push_back(channel("R", ChannelRole::red, &Rgba<Sample>::r));
  channels.push_back(channel("G", ChannelRole::green, &Rgba<Sample>::g));
  channels.push_back(channel("B", ChannelRole::blue, &Rgba<Sample>::b));
  channels.push_back(channel("A", ChannelRole::alpha, &Rgba<Sample>::a));
  return channels;
}

}  // namespace touchstone
