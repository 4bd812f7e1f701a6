// The format is that of RFC 1951.
#include "image/png/huffman_deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/invariant.hpp"

namespace touchstone {
namespace {

static_assert(std::endian::native == std::endian::little, "bits are stored a word at a time");

// The symbols are the 256 bytes, the end of the block, and then the lengths of matches.
constexpr int end_of_block = 256;
constexpr int symbol_count = 286;
constexpr int longest_code = 14;  // Four codes and a part of a byte then fit a word.

template <typename T>
using BySymbol = std::array<T, symbol_count>;

struct Bits {
  std::uint32_t value;
  std::uint32_t count;
};

class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  /// At most 56 bits may be added before a flush.
  void add(Bits bits) {
    word_ |= std::uint64_t{bits.value} << count_;
    count_ += bits.count;
  }

  void flush() {
    std::memcpy(out_, &word_, sizeof word_);
    out_ += count_ / 8;
    word_ >>= count_ & ~7U;
    count_ %= 8;
  }

  void put(Bits bits) {
    add(bits);
    flush();
  }

  void pad_to_byte() { put({0, (8 - count_) % 8}); }
  [[nodiscard]] std::uint8_t* end() const { return out_; }

 private:
  std::uint8_t* out_;
  std::uint64_t word_ = 0;
  std::uint32_t count_ = 0;
};

/// A Huffman code is written from its highest bit.
Bits reversed(Bits bits) {
  std::uint32_t value = 0;
  for (std::uint32_t i = 0; i < bits.count; ++i) value = value << 1 | (bits.value >> i & 1);
  return {value, bits.count};
}

// ---- From bytes to symbols

using Unit = std::array<std::uint8_t, 16>;

bool is_zero_unit(const std::uint8_t* bytes) {
  std::array<std::uint64_t, 2> words{};
  std::memcpy(words.data(), bytes, sizeof(Unit));
  return (words[0] | words[1]) == 0;
}

/// A zero, and matches that repeat the byte before them.
template <typename Sink>
void send_zeros(std::size_t count, Sink& sink) {
  constexpr std::size_t shortest = 3;
  constexpr std::size_t longest = 258;
  sink.literal(0);
  for (std::size_t left = count - 1; left > 0;) {
    const std::size_t length = left <= longest ? left : std::min(longest, left - shortest);
    const auto beyond = static_cast<std::uint32_t>(length - shortest);
    const std::uint32_t extra = std::bit_width(beyond >> 3);
    if (length == longest) {
      sink.match(symbol_count - 1, {0, 0});
    } else {
      sink.match(end_of_block + 1 + 4 * extra + (beyond >> extra), {beyond % (1U << extra), extra});
    }
    left -= length;
  }
}

/// Zeros are sought only in whole units, which keeps the branch predictable.
template <typename Sink>
[[gnu::flatten]] Sink send(std::span<const std::uint8_t> bytes, const Sink& start) {
  Sink sink = start;  // In registers, where the bytes that it stores cannot alias it.
  const std::uint8_t* next = bytes.data();
  const std::uint8_t* const end = next + bytes.size() / sizeof(Unit) * sizeof(Unit);
  while (next != end) {
    for (; next != end && !is_zero_unit(next); next += sizeof(Unit)) sink.literals(next);
    const std::uint8_t* const first = next;
    while (next != end && is_zero_unit(next)) next += sizeof(Unit);
    if (next != first) send_zeros(next - first, sink);
  }
  for (const std::uint8_t byte : bytes.last(bytes.size() % sizeof(Unit))) sink.literal(byte);
  return Sink(sink);
}

/// Estimates how often each symbol comes, from one unit of literals in every few.
struct SymbolCounter {
  static constexpr std::uint32_t stride = 7;
  BySymbol<std::uint32_t> counts{};
  std::uint32_t to_skip = 0;

  void literal(std::uint8_t byte) { ++counts[byte]; }
  void match(std::uint32_t symbol, Bits /*extra*/) { ++counts[symbol]; }
  void literals(const std::uint8_t* unit) {
    if (to_skip-- != 0) return;
    to_skip = stride - 1;
    for (std::size_t i = 0; i < sizeof(Unit); ++i) counts[unit[i]] += stride;
  }
};

struct SymbolWriter {
  const Bits* codes;
  BitWriter bits;

  void literal(std::uint8_t byte) { bits.put(codes[byte]); }
  void match(std::uint32_t symbol, Bits extra) {
    bits.add(codes[symbol]);
    bits.put({extra.value, extra.count + 1});  // The only distance, 1, has the code 0.
  }
  void literals(const std::uint8_t* unit) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < sizeof(Unit); i += 4) {
      bits.add(joined(codes[unit[i]], codes[unit[i + 1]]));
      bits.put(joined(codes[unit[i + 2]], codes[unit[i + 3]]));
    }
  }
  static Bits joined(Bits first, Bits second) {
    return {first.value | second.value << first.count, first.count + second.count};
  }
};

// ---- From counts to codes

/// The depths in Huffman's tree of leaves whose `weights` rise.
BySymbol<std::uint32_t> leaf_depths(const BySymbol<std::uint32_t>& weights) {
  constexpr int node_count = 2 * symbol_count - 1;
  std::array<std::uint32_t, node_count> weight{};
  std::array<int, node_count> parent{};
  std::ranges::copy(weights, weight.begin());
  // Joined nodes rise too, so the lightest node heads one of two queues.
  int leaf = 0;
  int joined = symbol_count;
  for (int node = symbol_count; node < node_count; ++node) {
    for (int side = 0; side < 2; ++side) {
      const bool is_leaf =
          leaf < symbol_count && (joined == node || weight[leaf] <= weight[joined]);
      const int child = is_leaf ? leaf++ : joined++;
      weight[node] += weight[child];
      parent[child] = node;
    }
  }
  std::array<std::uint32_t, node_count> depth{};
  for (int node = node_count - 2; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
  BySymbol<std::uint32_t> leaves{};
  std::copy_n(depth.begin(), symbol_count, leaves.begin());
  return leaves;
}

/// Every symbol gets a code, since the counts are only estimates.
BySymbol<Bits> make_codes(const BySymbol<std::uint32_t>& counts) {
  BySymbol<int> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int symbol) { return counts[symbol]; });
  // Raising the rare symbols' weights makes the tree shallower.
  BySymbol<std::uint32_t> depths{};
  for (std::uint32_t least = (std::reduce(counts.begin(), counts.end()) >> longest_code) + 1;
       depths[0] == 0 || depths[0] > longest_code; least *= 2) {
    BySymbol<std::uint32_t> weights{};
    for (int i = 0; i < symbol_count; ++i) weights[i] = std::max(counts[order[i]], least);
    depths = leaf_depths(weights);
  }
  BySymbol<Bits> codes{};
  std::array<std::uint32_t, longest_code + 1> next_code{};
  for (int i = 0; i < symbol_count; ++i) {
    codes[order[i]].count = depths[i];
    for (std::uint32_t longer = depths[i] + 1; longer <= longest_code; ++longer) {
      next_code[longer] += 1U << (longer - depths[i]);
    }
  }
  for (Bits& code : codes) code = reversed({next_code[code.count]++, code.count});
  return codes;
}

void write_header(const BySymbol<Bits>& codes, BitWriter& bits) {
  constexpr std::uint32_t dynamic_codes = 2;
  bits.put({dynamic_codes << 1, 3});
  bits.put({symbol_count - 257, 5});
  bits.put({0, 5});  // One distance.
  // The code for the codes' lengths: none for its three kinds of repeat, and 4 bits for 0 to 15.
  bits.put({19 - 4, 4});
  bits.put({0, 3 * 3});
  for (int length = 0; length < 16; ++length) bits.put({4, 3});
  for (const Bits code : codes) bits.put(reversed({code.count, 4}));
  bits.put(reversed({1, 4}));  // The distance's.
}

}  // namespace

std::span<std::uint8_t> huffman_deflate(std::span<const std::uint8_t> bytes,
                                        std::span<std::uint8_t> room) {
  invariant(room.size() >= huffman_deflate_bound(bytes.size()));
  const BySymbol<Bits> codes = make_codes(send(bytes, SymbolCounter()).counts);
  BitWriter bits(room.data());
  write_header(codes, bits);
  bits = send(bytes, SymbolWriter{codes.data(), bits}).bits;
  bits.put(codes[end_of_block]);
  // A stored block of no bytes ends on a whole one.
  bits.put({0, 3});
  bits.pad_to_byte();
  bits.put({0xFFFF0000, 32});
  return {room.data(), bits.end()};
}

}  // namespace touchstone
