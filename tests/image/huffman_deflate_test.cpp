#include "image/png/huffman_deflate.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <random>
#include <vector>

namespace touchstone::huffman_deflate_test {

using Bytes = std::vector<std::uint8_t>;

/// Returns the coded size, having checked that zlib reads the same bytes back.
std::size_t round_trip(const Bytes& bytes) {
  Bytes room(huffman_deflate_bound(bytes.size()));
  const std::span<std::uint8_t> coded = huffman_deflate(bytes, room);
  Bytes found(bytes.size() + 1);
  z_stream stream{};
  inflateInit2(&stream, -15);
  stream.next_in = coded.data();
  stream.avail_in = static_cast<uInt>(coded.size());
  stream.next_out = found.data();
  stream.avail_out = static_cast<uInt>(found.size());
  EXPECT_EQ(inflate(&stream, Z_SYNC_FLUSH), Z_OK);
  EXPECT_EQ(stream.avail_in, 0U);
  found.resize(stream.total_out);
  inflateEnd(&stream);
  EXPECT_TRUE(found == bytes) << bytes.size() << " bytes";
  return coded.size();
}

TEST(HuffmanDeflate, RunsOfZerosOfEveryLengthComeBack) {
  for (std::size_t length = 0; length < 2200; ++length) {
    Bytes bytes(length + 20, 7);
    std::fill_n(bytes.begin() + 16, length, 0);
    round_trip(bytes);
  }
  round_trip({});
  EXPECT_LT(round_trip(Bytes(100'000)), 400U);
}

TEST(HuffmanDeflate, SkewedBytesTakeLittleMoreThanTheirEntropy) {
  std::mt19937 random(1);
  Bytes bytes(200'000);
  // Each value is half as likely as the one before, so the entropy is two bits.
  for (std::uint8_t& byte : bytes) {
    while (random() % 2 == 0) ++byte;
  }
  EXPECT_LT(round_trip(bytes), bytes.size() * 21 / 80);
}

TEST(HuffmanDeflate, BytesThatTheEstimateMissesStillFit) {
  std::mt19937 random(2);
  Bytes bytes(50'000);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = i / 16 % 7 == 0 ? 1 : static_cast<std::uint8_t>(random());
  }
  EXPECT_LE(round_trip(bytes), huffman_deflate_bound(bytes.size()));
}

}  // namespace touchstone::huffman_deflate_test
