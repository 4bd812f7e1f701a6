// Writes picture files for the tests, sharing nothing with the library's own writers.
#pragma once

#include <ImathBox.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "touchstone/image_io.hpp"

namespace touchstone {

using Bytes = std::vector<std::uint8_t>;

/// Appends each number in `width` bytes, the lowest first.
void append(Bytes& file, int width, const std::vector<std::int64_t>& numbers);
Bytes numbers(int width, const std::vector<std::int64_t>& values);

/// The pixels of a file, row after row.
std::vector<Rgba8> pixels_of(const Bytes& file, const std::string& name = "a");
std::string refusal_of(const Bytes& file, const std::string& name = "a");

struct TiffPage {
  Size size{};
  /// Over those of an 8-bit gray page in one strip. The blocks' offsets and lengths are added.
  std::map<int, std::vector<std::int64_t>> tags{};
  std::vector<Bytes> blocks{};  ///< Strips, or tiles if there is a tile width.
};
Bytes tiff_file(const std::vector<TiffPage>& pages);

struct ExrPart {
  /// Each channel has one value everywhere. One named "id" holds integers.
  std::map<std::string, double> channels{};
  Imath::Box2i data{{0, 0}, {1, 1}};
  Imath::Box2i display = data;
  /// If not 0, the part has mip levels, and this is every value after level 0.
  double mips = 0;
  bool dwa = false;  ///< Whether it is under that lossy compression.
};
Bytes exr_file(const std::vector<ExrPart>& parts);

}  // namespace touchstone
