// Arrays of vectors stored a component at a time, for the SIMD kernels.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <vector>

namespace touchstone::pipeline {

/// Kernels take at most this many entries at once, and may run on to the next multiple.
inline constexpr std::size_t max_lanes = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + max_lanes - 1) / max_lanes * max_lanes;
}

/// A padded array for each float of `Value`.
template <typename Value>
class Columns {
 public:
  static constexpr std::size_t width = sizeof(Value) / sizeof(float);

  /// Keeps its memory, but not its values.
  void resize(std::size_t count) {
    count_ = count;
    if (floats_.size() < width * padded(count)) floats_.resize(width * padded(count));
  }

  /// Takes `count` entries from `value_at(index)`.
  template <typename ValueAt>
  const Columns& generate(std::size_t count, ValueAt value_at) {
    resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto parts = std::bit_cast<Parts>(Value{value_at(i)});
      for (std::size_t c = 0; c < width; ++c) column(c)[i] = parts[c];
    }
    return *this;
  }

  const Columns& fill(std::size_t count, Value value) {
    resize(count);
    const auto parts = std::bit_cast<Parts>(value);
    for (std::size_t c = 0; c < width; ++c) std::fill_n(column(c), count, parts[c]);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] float* column(std::size_t c) { return floats_.data() + c * padded(count_); }
  [[nodiscard]] const float* column(std::size_t c) const {
    return floats_.data() + c * padded(count_);
  }

  Value operator[](std::size_t index) const {
    Parts parts{};
    for (std::size_t c = 0; c < width; ++c) parts[c] = column(c)[index];
    return std::bit_cast<Value>(parts);
  }

 private:
  using Parts = std::array<float, width>;

  std::size_t count_ = 0;
  std::vector<float> floats_;
};

}  // namespace touchstone::pipeline
