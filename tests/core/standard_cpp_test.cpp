// The stand-ins for GNU extensions, which MSVC gets, against the extensions themselves.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstdint>
#include <random>

#include "core/small_vector.hpp"
#include "core/standard/array_vector.hpp"
#include "core/standard/int128.hpp"
#include "core/wide.hpp"

namespace touchstone::standard_cpp_test {

using Words = std::array<std::uint64_t, 2>;

// Of any length and sign, and often with long runs of equal bits, which make carries and ties.
Words random_words(std::mt19937_64& random) {
  const auto bits = std::bit_cast<Wide>(Words{random(), random()});
  const Wide shortened = (bits >> static_cast<int>(random() % 128)) >> 1;
  const int zeros = static_cast<int>(random() % 100);
  return std::bit_cast<Words>((shortened >> zeros << zeros) + (static_cast<int>(random() % 3) - 1));
}

template <typename Integer>
auto integer_results(Words first, Words second, int shift) {
  const auto a = std::bit_cast<Integer>(first);
  const auto b = std::bit_cast<Integer>(second);
  const auto narrow = static_cast<std::int64_t>(b);
  const std::array<Integer, 14> results{a + b,
                                        a - b,
                                        -a,
                                        (a >> 64) * narrow,
                                        a & b,
                                        a | b,
                                        a >> shift,
                                        (a >> 32) * static_cast<int>(b),
                                        a << shift,
                                        narrow,
                                        second[0],
                                        a < b ? 1 : 0,
                                        a == b ? 1 : 0,
                                        static_cast<Integer>(static_cast<double>(a))};
  return std::bit_cast<std::array<Words, results.size()>>(results);
}

TEST(StandardCpp, Int128IsTheCompilersInteger) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const Words a = random_words(random);
    const Words b = random_words(random);
    ASSERT_EQ(integer_results<Int128>(a, b, i % 128), integer_results<Wide>(a, b, i % 128)) << i;
  }
}

template <template <typename, std::size_t> class Vector>
auto vector_results(Words first, Words second) {
  using Shorts = Vector<std::int16_t, 8>;
  const Shorts a = std::bit_cast<Shorts>(first) >> 9;
  const Shorts b = std::bit_cast<Shorts>(second) >> 9;
  const std::array<Shorts, 8> results{
      a + b,
      64 - a,
      a * b,
      -a / ((b & 7) + 1),
      lanewise_min(a, b),
      lanewise_max(a, b),
      lanewise_select(a > 0, a, Shorts{1, 2, 3}),
      lanewise_cast<Shorts>(lanewise_cast<Vector<std::uint8_t, 8>>(a))};
  return std::bit_cast<std::array<Words, results.size()>>(results);
}

TEST(StandardCpp, ArrayVectorIsTheCompilersVector) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 1000; ++i) {
    const Words a{random(), random()};
    const Words b{random(), random()};
    ASSERT_EQ(vector_results<ArrayVector>(a, b), vector_results<SmallVector>(a, b)) << i;
  }
}

}  // namespace touchstone::standard_cpp_test
