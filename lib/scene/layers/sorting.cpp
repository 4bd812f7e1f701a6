#include "scene/layers/sorting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace touchstone::pipeline {
namespace {

constexpr int digit_bits = 8;
constexpr std::size_t digits = 1 << digit_bits;
constexpr std::size_t least_for_radix = 64;
constexpr std::size_t most_in_cache = 24'000;

using Places = std::array<std::size_t, digits>;

// Copies `from` into `to`, ordered by one digit of each rank less `least`. Returns where the items
// of each digit end.
Places distribute(std::span<const SortItem> from, std::span<SortItem> to, std::uint32_t least,
                  int shift) {
  const auto digit = [=](const SortItem& item) { return ((item.rank - least) >> shift) % digits; };
  Places places{};
  for (const SortItem& item : from) ++places[digit(item)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
  for (const SortItem& item : from) to[places[digit(item)]++] = item;
  return places;
}

// Sorts by the lowest `passes` digits. The result is in `items` if that is even, else in `spare`.
void radix_sort(std::span<SortItem> items, std::span<SortItem> spare, std::uint32_t least,
                int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    distribute(items, spare, least, pass * digit_bits);
    std::swap(items, spare);
  }
}

}  // namespace

std::span<SortItem> Sorter::start(std::size_t count) {
  if (count > capacity_) {
    const std::size_t capacity = count + count / 8;
    memory_ = make_large_array<SortItem>(2 * capacity);
    capacity_ = capacity;
  }
  count_ = count;
  return {memory_.get(), count};
}

std::span<SortItem> Sorter::sort(ThreadPool& pool) {
  const std::span items(memory_.get(), count_);
  const std::span spare(memory_.get() + count_, count_);
  if (count_ < least_for_radix) {
    std::ranges::stable_sort(items, {}, &SortItem::rank);
    return items;
  }
  std::uint32_t least = items.front().rank;
  std::uint32_t most = least;
  for (const SortItem& item : items) {
    least = std::min(least, item.rank);
    most = std::max(most, item.rank);
  }
  const auto bits = static_cast<int>(std::bit_width(most - least));
  const int passes = (bits + digit_bits - 1) / digit_bits;
  if (count_ <= most_in_cache || passes <= 1) {
    radix_sort(items, spare, least, passes);
  } else {
    // The highest digit goes first, which leaves parts that are sorted within a core's cache.
    const Places ends = distribute(items, spare, least, bits - digit_bits);
    pool.for_each(digits, [&](std::size_t digit, int /*worker*/) {
      const std::size_t first = digit == 0 ? 0 : ends[digit - 1];
      const std::size_t count = ends[digit] - first;
      radix_sort(spare.subspan(first, count), items.subspan(first, count), least, passes - 1);
    });
  }
  return passes % 2 == 0 ? items : spare;
}

}  // namespace touchstone::pipeline
