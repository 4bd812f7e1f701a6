// A deflate coder for filtered rows. It seeks no matches, since little repeats in them but zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace touchstone {

/// The room that huffman_deflate needs for that many bytes.
constexpr std::size_t huffman_deflate_bound(std::size_t bytes) { return 2 * bytes + 256; }

/// Writes `bytes` as deflate blocks that refer to nothing earlier and end on a whole byte, so that
/// the results for the parts of a stream can be joined. None is marked as the last. Returns the
/// part of `room` that it filled.
std::span<std::uint8_t> huffman_deflate(std::span<const std::uint8_t> bytes,
                                        std::span<std::uint8_t> room);

}  // namespace touchstone
