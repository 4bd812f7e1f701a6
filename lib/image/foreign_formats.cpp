#include "image/foreign_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/files.hpp"
#include "core/module.hpp"
#include "image/bytes.hpp"
#include "image/foreign_codec.hpp"
#include "image/foreign_headers.hpp"
#include "image/samples.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

struct ForeignFormat {
  const char* name;
  const char* plugin;
  std::array<std::string_view, 2> extensions;
  std::array<std::string_view, 4> signatures;
  bool has_alpha = true;
  // See foreign_headers.hpp.
  bool (*may_pad)(std::span<const std::uint8_t> file) = nullptr;
  void (*check)(std::span<const std::uint8_t> file) = nullptr;
};

namespace {

using namespace std::string_view_literals;

constexpr std::array<ForeignFormat, 5> formats{{
    {"JPEG", "jpeg", {".jpg", ".jpeg"}, {"\xFF\xD8\xFF"}, false},
    {"BMP", "bmp", {".bmp"}, {"BM"}, true, bmp_may_pad},
    {"TIFF",
     "tiff",
     {".tif", ".tiff"},
     {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
     true,
     nullptr,
     check_tiff},
    {"EXR", "openexr", {".exr"}, {"v/1\x01"}},
    {"TGA", "targa", {".tga"}, {}, true, tga_may_pad, check_tga},
}};

const ForeignCodec& codec() {
  static const void* const module =
      load_module({"openimageio", "TOUCHSTONE_OPENIMAGEIO", TOUCHSTONE_OPENIMAGEIO});
  return *static_cast<const ForeignCodec*>(module);
}

// Turns what the module throws into an Error that starts with `failure` and the format's name.
template <typename Call>
auto call_codec(std::string_view failure, const ForeignFormat& format, Call call) {
  const ForeignCodec& module = codec();
  try {
    return call(module);
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} {}: {}", failure, format.name, error.what()));
  }
}

constexpr std::string_view unreadable = "corrupt or unsupported";

SampleLayout layout_of(const ForeignFormat& format, std::span<const std::uint8_t> file) {
  return call_codec(unreadable, format, [&](auto& c) { return c.measure(format.plugin, file); });
}

// Reads the file's channels, and makes RGBA of them.
template <typename Sample>
void read_pixels(const ForeignFormat& format, std::span<const std::uint8_t> file, int channels,
                 std::span<Rgba<Sample>> pixels, Sample opaque) {
  call_codec(unreadable, format, [&](auto& c) { c.decode(format.plugin, file, pixels.data()); });
  if (channels == 4) return;
  // From the end, so that no sample is overwritten before it is read.
  for (std::size_t i = pixels.size(); i-- > 0;) {
    const auto p = number_at<Rgba<Sample>>(bytes_of(pixels), i * channels * sizeof(Sample));
    pixels[i] = channels == 3 ? Rgba<Sample>{p.r, p.g, p.b, opaque}
                              : Rgba<Sample>{p.r, p.r, p.r, channels == 2 ? p.g : opaque};
  }
}

std::uint16_t to_sample(float value) {
  const double unit = value > 0 ? std::min(value, 1.0F) : 0;  // NaN gives 0.
  return static_cast<std::uint16_t>(round_positive(unit * 65535));
}

}  // namespace

const ForeignFormat* foreign_format_of(std::span<const std::uint8_t> file,
                                       std::string_view extension) {
  for (const ForeignFormat& format : formats) {
    for (const std::string_view signature : format.signatures) {
      if (!signature.empty() && as_text(file).starts_with(signature)) return &format;
    }
  }
  return extension == ".tga" ? foreign_format_named(extension) : nullptr;  // It has no signature.
}

const ForeignFormat* foreign_format_named(std::string_view extension) {
  for (const ForeignFormat& format : formats) {
    if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

Size measure_foreign(const ForeignFormat& format, std::span<const std::uint8_t> file) {
  return layout_of(format, file).size;
}

Picture decode_foreign(const ForeignFormat& format, std::span<const std::uint8_t> file) {
  const SampleLayout layout = layout_of(format, file);
  if (format.check != nullptr) call_codec(unreadable, format, [&](auto&) { format.check(file); });
  if (layout.type == SampleType::uint8) {
    Image image(layout.size);
    read_pixels<std::uint8_t>(format, file, layout.channels, image.pixels(), 255);
    // Screenshots leave that byte at 0, and other writers of the same header keep alpha in it.
    if (format.may_pad != nullptr && format.may_pad(file) &&
        std::ranges::all_of(image.pixels(), [](Rgba8 pixel) { return pixel.a == 0; })) {
      for (Rgba8& pixel : image.pixels()) pixel.a = 255;
    }
    return {std::move(image)};
  }
  Image16 image(layout.size);
  std::vector<Rgba<float>> floats;
  if (layout.type == SampleType::uint16) {
    read_pixels<std::uint16_t>(format, file, layout.channels, image.pixels(), 65535);
  } else {
    floats.resize(layout.size.area());
    read_pixels<float>(format, file, layout.channels, floats, 1);
    std::ranges::transform(floats, image.pixels().begin(), [](Rgba<float> p) {
      return Rgba16{to_sample(p.r), to_sample(p.g), to_sample(p.b), to_sample(p.a)};
    });
  }
  return {.samples = std::move(image), .floats = std::move(floats)};
}

std::vector<std::uint8_t> encode_foreign(const ForeignFormat& format, const Image& image) {
  const SampleLayout layout{image.size(), format.has_alpha && !is_opaque(image) ? 4 : 3};
  return call_codec("cannot write", format, [&](auto& c) {
    return c.encode(format.plugin, layout, image.pixels().data());
  });
}

std::vector<std::uint8_t> encode_exr(const DepthImage& depth) {
  const ForeignFormat& format = *foreign_format_named(".exr");
  return call_codec("cannot write", format, [&](auto& c) {
    return c.encode(format.plugin, {depth.size(), 1, SampleType::float32}, depth.pixels().data());
  });
}

}  // namespace touchstone
