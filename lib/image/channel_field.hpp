// Takes one channel out of a pixel that is a number with a field of bits for each.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace touchstone {

/// Formats widen a field to a sample in different ways, so it goes through a table of all its
/// values. Of a field with over 16 bits, the highest 16 count.
template <typename Sample>
class ChannelField {
 public:
  /// `widen(field, most)` is the sample for a field from 0 to `most`. With no mask it is `missing`.
  template <typename Widen>
  ChannelField(std::uint64_t mask, Sample missing, Widen widen) {
    if (mask == 0) {
      samples_.push_back(missing);
      return;
    }
    shift_ = std::max(std::countr_zero(mask), static_cast<int>(std::bit_width(mask)) - 16);
    most_ = mask >> shift_;
    for (std::uint64_t field = 0; field <= most_; ++field) {
      samples_.push_back(static_cast<Sample>(widen(field, most_)));
    }
  }

  Sample operator()(std::uint64_t pixel) const { return samples_[pixel >> shift_ & most_]; }

 private:
  int shift_ = 0;
  std::uint64_t most_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace touchstone
