// Reading and writing pictures. PNG, DDS, KTX2, BMP and TGA are built in; JPEG, WebP, TIFF and EXR
// each have a module that is loaded when a file first needs it. Every failure is an Error that
// starts with the file's name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// A PNG's tEXt chunks, by keyword.
using PngText = std::map<std::string, std::string, std::less<>>;

/// The raw samples of a file: gamma and color profiles are ignored, and alpha is not multiplied in.
struct Picture {
  /// Image16 if the file holds more than 8 bits a sample.
  std::variant<Image, Image16> samples{};
  PngText text{};
  /// For a file of floats, its pixels as they were before `samples` clamped them to 0..1.
  std::vector<Rgba<float>> floats{};

  [[nodiscard]] Size size() const {
    return std::visit([](const auto& image) { return image.size(); }, samples);
  }
};

/// The format is known by the content, but TGA by the extension. This is the first page, part,
/// frame or mip level of a file that has several.
TOUCHSTONE_API Picture load_picture(const std::filesystem::path& path, const Limits& limits = {});
/// The same for a file in memory, which messages call `name`.
TOUCHSTONE_API Picture decode_picture(std::span<const std::uint8_t> bytes, std::string_view name,
                                      const Limits& limits = {});
/// Loads the files in parallel; 0 threads means all cores. The first that fails is reported.
TOUCHSTONE_API std::vector<Picture> load_pictures(std::span<const std::filesystem::path> paths,
                                                  const Limits& limits = {}, int threads = 0);

/// Rounds 16-bit samples to the nearest 8-bit step.
TOUCHSTONE_API Image to_8_bits(Picture picture);
/// Multiplies 8-bit samples by 257.
TOUCHSTONE_API Image16 to_16_bits(Picture picture);

/// to_8_bits(load_picture(path, limits)).
TOUCHSTONE_API Image load_image(const std::filesystem::path& path, const Limits& limits = {});

enum class PngEffort : std::uint8_t {
  fast,   ///< For results that are looked at once.
  small,  ///< For files that are kept, such as goldens.
};

struct PngOptions {
  PngEffort effort = PngEffort::fast;
  PngText text{};   ///< Keywords are 1 to 79 bytes long.
  int threads = 0;  ///< 0 means all cores. It never changes the file.
};

/// An opaque image is stored without its alpha channel.
TOUCHSTONE_API std::vector<std::uint8_t> encode_png(const Image& image,
                                                    const PngOptions& options = {});

/// The functions that save replace the file whole or not at all, and make any missing folders.
TOUCHSTONE_API void save_png(const std::filesystem::path& path, const Image& image,
                             const PngOptions& options = {});
/// In the format that the extension names; without one, as PNG, on that many threads.
TOUCHSTONE_API void save_image(const std::filesystem::path& path, const Image& image,
                               int threads = 0);
/// As one channel, Z, of 32-bit floats; the extension must be `.exr`.
TOUCHSTONE_API void save_depth(const std::filesystem::path& path, const DepthImage& depth);

}  // namespace touchstone
