// Writes DDS and KTX2 files, whose fields a test may then overwrite, and loads them.
#pragma once

#include <zstd.h>

#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "image/bytes.hpp"
#include "support/pixels.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

using Bytes = std::vector<std::uint8_t>;

template <typename Value>
Bytes with(Bytes file, std::size_t offset, Value value) {
  std::memcpy(&file.at(offset), &value, sizeof value);
  return file;
}

inline Bytes joined(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Bytes dds_file(std::string_view code, Size size, int levels, const Bytes& content) {
  Bytes header = with(Bytes(128), 0, std::array{0x20534444, 124, 0, size.height, size.width});
  header = with(with(header, 28, levels), 76, std::array{32, 4});
  std::memcpy(&header[84], code.data(), 4);
  return joined(header, content);
}

inline Bytes dxgi_file(int format, Size size, int levels, const Bytes& content) {
  const Bytes extension = with(Bytes(20), 0, std::array{format, 3, 0, 1});
  return dds_file("DX10", size, levels, joined(extension, content));
}

inline Bytes zstd(const Bytes& bytes) {
  Bytes packed(ZSTD_compressBound(bytes.size()));
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

/// `key` is a key and its value, each ending in NUL.
inline Bytes ktx2_file(int format, Size size, const std::vector<Bytes>& levels, bool packed = false,
                       std::string_view key = {}) {
  const auto count = static_cast<int>(levels.size());
  Bytes file(80 + 24 * count);
  std::memcpy(file.data(), "\xABKTX 20\xBB\r\n\x1A\n", 12);
  file = with(file, 12,
              std::array{format, 1, size.width, size.height, 0, 0, 1, count, packed ? 2 : 0});
  file = with(file, 56, std::array{80 + 24 * count, static_cast<int>(4 + key.size())});
  append_number(file, static_cast<std::uint32_t>(key.size()));
  file.insert(file.end(), key.begin(), key.end());
  for (int i = count - 1; i >= 0; --i) {
    const Bytes stored = packed ? zstd(levels[i]) : levels[i];
    const std::array<std::uint64_t, 3> entry{file.size(), stored.size(), levels[i].size()};
    file = joined(with(file, 80 + 24 * i, entry), stored);
  }
  return file;
}

inline Image decoded(const Bytes& file) { return to_8_bits(decode_picture(file, "a")); }

inline std::string refusal(const Bytes& file) {
  return error_of([&] { decoded(file); });
}

inline TextureSet load_set(const TextureFiles& files, const TextureOptions& options = {}) {
  return load_textures({&files, 1}, options).front();
}

inline TextureRef texture_of(const Bytes& file) {
  return load_set({.color = PictureFile{"a", file}}).color;
}

}  // namespace touchstone
