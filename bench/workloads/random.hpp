// Seeded random numbers that are the same with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace touchstone::bench {

class Random {
 public:
  /// Each `stream` of one seed has numbers of its own.
  Random(std::uint32_t seed, std::string_view stream) {
    std::vector<std::uint32_t> words(stream.begin(), stream.end());
    words.push_back(seed);
    std::seed_seq sequence(words.begin(), words.end());
    engine_.seed(sequence);
  }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F;
  }
  std::size_t below(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937 engine_;
};

}  // namespace touchstone::bench
