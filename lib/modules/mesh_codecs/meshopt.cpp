// Decodes a buffer view of EXT_ or KHR_meshopt_compression, and undoes its filter.
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "modules/mesh_codecs/codecs.hpp"

namespace touchstone {
namespace {

// The library asserts these.
bool has_valid_layout(const MeshoptStream& stream) {
  if (stream.mode != MeshoptMode::attributes) {
    return (stream.stride == 2 || stream.stride == 4) && stream.filter == MeshoptFilter::none &&
           (stream.mode == MeshoptMode::indices || stream.count % 3 == 0);
  }
  if (stream.filter == MeshoptFilter::octahedral || stream.filter == MeshoptFilter::color) {
    return stream.stride == 4 || stream.stride == 8;
  }
  return stream.filter == MeshoptFilter::quaternion ? stream.stride == 8 : stream.stride % 4 == 0;
}

template <typename Whole>
Whole to_normalized(float share) {
  const float held = std::clamp(share, -1.0F, 1.0F);
  return static_cast<Whole>(std::round(held * std::numeric_limits<Whole>::max()));
}

// x and y on the octahedron, the number that stands for 1, and a fourth that is kept.
template <typename Whole>
std::array<Whole, 4> from_octahedral(std::array<Whole, 4> stored) {
  const auto one = static_cast<float>(std::max<Whole>(stored[2], 1));
  const Vec3 direction = octahedral_direction(stored[0] / one, stored[1] / one);
  return {to_normalized<Whole>(direction.x), to_normalized<Whole>(direction.y),
          to_normalized<Whole>(direction.z), stored[3]};
}

// The three lesser components; then their scale, with the place of the greatest in its low bits.
std::array<std::int16_t, 4> from_quaternion(std::array<std::int16_t, 4> stored) {
  const float step = 1 / (std::numbers::sqrt2_v<float> * static_cast<float>(stored[3] | 3));
  const Vec3 lesser = Vec3{static_cast<float>(stored[0]), static_cast<float>(stored[1]),
                           static_cast<float>(stored[2])} *
                      step;
  const std::array in_turn{std::sqrt(std::max(1 - dot(lesser, lesser), 0.0F)), lesser.x, lesser.y,
                           lesser.z};
  std::array<std::int16_t, 4> rotation{};
  for (int i = 0; i < 4; ++i)
    rotation[(stored[3] + i) & 3] = to_normalized<std::int16_t>(in_turn[i]);
  return rotation;
}

// A power of two in the top byte, and a signed mantissa under it.
float from_exponential(std::int32_t stored) {
  return std::ldexp(static_cast<float>(stored << 8 >> 8), stored >> 24);
}

// Luma, orange and green chroma, and alpha. The top set bit of alpha marks how many bits all have.
template <typename Whole>
std::array<Whole, 4> from_luma_and_chroma(std::array<Whole, 4> stored) {
  const std::int64_t white = (1 << std::bit_width(stored[3] | 1U)) - 1;
  const auto widened = [&](std::int64_t level) {
    const std::int64_t held = std::clamp<std::int64_t>(level, 0, white);
    return static_cast<Whole>((held * std::numeric_limits<Whole>::max() + white / 2) / white);
  };
  const auto chroma = [&](int i) { return static_cast<std::make_signed_t<Whole>>(stored[i]); };
  return {widened(stored[0] + chroma(1) - chroma(2)), widened(stored[0] + chroma(2)),
          widened(stored[0] - chroma(1) - chroma(2)),
          widened((stored[3] * 2 + stored[3] % 2) & white)};
}

template <typename Stored, typename Result>
void filter_each(std::span<std::uint8_t> bytes, Result (*filter)(Stored)) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Stored)) {
    Stored stored{};
    std::memcpy(&stored, &bytes[at], sizeof stored);
    const Result result = filter(stored);
    std::memcpy(&bytes[at], &result, sizeof result);
  }
}

void undo_filter(const MeshoptStream& stream, std::span<std::uint8_t> bytes) {
  switch (stream.filter) {
    case MeshoptFilter::none:
      return;
    case MeshoptFilter::octahedral:
      return stream.stride == 4 ? filter_each(bytes, from_octahedral<std::int8_t>)
                                : filter_each(bytes, from_octahedral<std::int16_t>);
    case MeshoptFilter::quaternion:
      return filter_each(bytes, from_quaternion);
    case MeshoptFilter::exponential:
      return filter_each(bytes, from_exponential);
    case MeshoptFilter::color:
      return stream.stride == 4 ? filter_each(bytes, from_luma_and_chroma<std::uint8_t>)
                                : filter_each(bytes, from_luma_and_chroma<std::uint16_t>);
  }
}

void decompress(const MeshoptStream& stream, std::span<std::uint8_t> bytes) {
  constexpr std::uint8_t attributes_version_1 = 0xA1;
  if (stream.mode == MeshoptMode::attributes && !stream.bytes.empty() &&
      stream.bytes.front() == attributes_version_1) {
    return decode_meshopt_version_1(stream, bytes);
  }
  using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  constexpr std::array<Decode, 3> by_mode{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                          meshopt_decodeIndexSequence};
  const int status = by_mode.at(static_cast<std::size_t>(stream.mode))(
      bytes.data(), stream.count, stream.stride, stream.bytes.data(), stream.bytes.size());
  if (status != 0) throw std::runtime_error(damaged_meshopt);
}

}  // namespace

std::vector<std::uint8_t> decode_meshopt(const MeshoptStream& stream) {
  if (!has_valid_layout(stream)) {
    throw std::runtime_error(fmt::format("its mode and filter cannot hold {} elements of {} bytes",
                                         stream.count, stream.stride));
  }
  std::vector<std::uint8_t> bytes(stream.count * stream.stride);
  decompress(stream, bytes);
  undo_filter(stream, bytes);
  return bytes;
}

}  // namespace touchstone
