// What the OpenImageIO module does for the library. It links to nothing of ours, so only standard
// types cross, and failures are std::runtime_error.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/geometry.hpp"

namespace touchstone {

enum class SampleType : std::uint8_t { uint8, uint16, float32 };

struct SampleLayout {
  Size size{};
  int channels = 0;  ///< Gray, gray and alpha, RGB, or RGBA.
  SampleType type = SampleType::uint8;
};

/// `format` is OpenImageIO's name for one: "jpeg", "targa", "bmp", "tiff" or "openexr".
struct ForeignCodec {
  SampleLayout (*measure)(const char* format, std::span<const std::uint8_t> file);
  /// Writes the samples that `measure` described, with no gaps.
  void (*decode)(const char* format, std::span<const std::uint8_t> file, void* pixels);
  /// One channel is depth; otherwise they are the start of each four-sample pixel.
  std::vector<std::uint8_t> (*encode)(const char* format, const SampleLayout& layout,
                                      const void* pixels);
};

}  // namespace touchstone
