// The payload of a cache file of compressed textures. For each of the picture and its normal,
// material and emissive maps: a u32 count of levels, then each level's u32 width, height and
// format, and its blocks.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "image/cache_file.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone {

/// The version changes whenever the same files would give other blocks.
inline constexpr CacheKind texture_cache{"TSTX", 2, std::uint64_t{1} << 30};

/// One that is absent has no levels.
using CachedChains = std::array<BlockChain, 4>;

std::vector<std::uint8_t> write_chains(const CachedChains& chains);
/// Nothing if the payload does not hold four whole chains.
std::optional<CachedChains> read_chains(const Buffer<std::uint8_t>& payload);

}  // namespace touchstone
