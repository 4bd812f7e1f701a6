#include "image/pictures/raster.hpp"

#include <algorithm>

#include "image/samples.hpp"

namespace touchstone {
namespace {

// a * b / c. An integer is rounded to the nearest, and stops at the full value.
template <typename Sample>
Sample scaled(Sample a, Sample b, Sample c) {
  if constexpr (std::integral<Sample>) {
    return static_cast<Sample>(
        std::min<std::uint32_t>((std::uint32_t{a} * b + c / 2) / c, full_value<Sample>));
  } else {
    return a * b / c;
  }
}

// If the samples are `premultiplied`, the pixels must have their alpha.
template <typename Sample, typename Stored>
void apply(ChannelRole role, const std::vector<Stored>& samples, bool premultiplied,
           std::span<Rgba<Sample>> pixels) {
  using Pixel = Rgba<Sample>;
  constexpr Sample full = full_value<Sample>;
  const auto each = [&](auto change) {
    const Stored* next = samples.data();
    for (Pixel& p : pixels) {
      const auto sample = static_cast<Sample>(*next++);
      change(p, premultiplied && p.a > 0 ? scaled(sample, full, p.a) : sample);
    }
  };
  const auto set = [&](Sample Pixel::*color) { each([=](Pixel& p, Sample s) { p.*color = s; }); };
  const auto absorb = [&](Sample Pixel::*color) {
    each([=](Pixel& p, Sample ink) { p.*color = scaled(p.*color, Sample(full - ink), full); });
  };
  switch (role) {
    case ChannelRole::red:
      return set(&Pixel::r);
    case ChannelRole::green:
      return set(&Pixel::g);
    case ChannelRole::blue:
      return set(&Pixel::b);
    case ChannelRole::alpha:
      return set(&Pixel::a);
    case ChannelRole::gray:
      return each([](Pixel& p, Sample s) { p.r = p.g = p.b = s; });
    case ChannelRole::cyan:
      return absorb(&Pixel::r);
    case ChannelRole::magenta:
      return absorb(&Pixel::g);
    case ChannelRole::yellow:
      return absorb(&Pixel::b);
    case ChannelRole::black:
      for (const auto color : {&Pixel::r, &Pixel::g, &Pixel::b}) absorb(color);
      return;
    case ChannelRole::extra:
      return;
  }
}

template <typename Sample>
void compose(const Raster& raster, std::span<Rgba<Sample>> pixels) {
  constexpr Sample full = full_value<Sample>;
  const bool inked =
      std::ranges::count(raster.channels, ChannelRole::cyan, &PictureChannel::role) > 0;
  const Sample paper = inked ? full : 0;
  std::ranges::fill(pixels, Rgba<Sample>{paper, paper, paper, full});
  for (const bool alpha : {true, false}) {
    const bool premultiplied = raster.premultiplied && !alpha;
    for (const PictureChannel& channel : raster.channels) {
      if ((channel.role == ChannelRole::alpha) != alpha) continue;
      if (const auto* alike = std::get_if<std::vector<Sample>>(&channel.samples)) {
        apply(channel.role, *alike, premultiplied, pixels);
      } else if constexpr (std::floating_point<Sample>) {
        apply(channel.role, std::get<std::vector<double>>(channel.samples), premultiplied, pixels);
      }
    }
  }
}

template <typename Sample>
Picture integer_picture(const Raster& raster, Size size) {
  auto image = BasicImage<Rgba<Sample>>::uninitialized(size);
  compose(raster, image.pixels());
  return {std::move(image)};
}

std::uint16_t clamped(float value) {
  const double unit = value > 0 ? std::min(value, 1.0F) : 0;  // NaN gives 0.
  return static_cast<std::uint16_t>(round_positive(unit * 65535));
}

}  // namespace

Picture picture_of(const Raster& raster, Size size) {
  const ChannelSamples& first = raster.channels.front().samples;
  if (std::holds_alternative<std::vector<std::uint8_t>>(first)) {
    return integer_picture<std::uint8_t>(raster, size);
  }
  if (std::holds_alternative<std::vector<std::uint16_t>>(first)) {
    return integer_picture<std::uint16_t>(raster, size);
  }
  std::vector<Rgba<float>> floats(size.area());
  compose<float>(raster, floats);
  Image16 image = Image16::uninitialized(size);
  std::ranges::transform(floats, image.pixels().begin(), [](Rgba<float> p) {
    return Rgba16{clamped(p.r), clamped(p.g), clamped(p.b), clamped(p.a)};
  });
  return {.samples = std::move(image), .floats = std::move(floats)};
}

std::vector<PictureChannel> channels_of(const Picture& picture) {
  if (!picture.floats.empty()) return channels_of<float>(picture.floats);
  return std::visit([](const auto& image) { return channels_of(image.pixels()); }, picture.samples);
}

}  // namespace touchstone
