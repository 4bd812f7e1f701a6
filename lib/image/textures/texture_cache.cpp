#include "image/textures/texture_cache.hpp"

#include <algorithm>

#include "core/mips.hpp"
#include "image/bytes.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {
namespace {

struct LevelHeader {
  Size size;
  std::uint32_t format;
};

// Throws Error if `rest` is too short.
Buffer<std::uint8_t> take(Buffer<std::uint8_t>& rest, std::size_t length) {
  Buffer<std::uint8_t> taken = rest.slice(0, length);
  rest = rest.slice(length, rest.size() - length);
  return taken;
}

std::optional<BlockChain> take_chain(Buffer<std::uint8_t>& rest) {
  BlockChain chain;
  Size above;
  const auto count = number_at<std::uint32_t>(take(rest, sizeof(std::uint32_t)).span(), 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto [size, number] = number_at<LevelHeader>(take(rest, sizeof(LevelHeader)).span(), 0);
    const auto format = static_cast<BlockFormat>(number);
    if (i == 0) chain = {format, size};
    const bool follows = i == 0 || (above.area() > 1 && size == halved(above));
    if (number > static_cast<std::uint32_t>(BlockFormat::bc7) || format != chain.format ||
        !follows || std::min(size.width, size.height) < 1 ||
        std::max(size.width, size.height) > max_side) {
      return std::nullopt;
    }
    chain.levels.push_back(take(rest, level_bytes(format, size)));
    above = size;
  }
  return chain;
}

}  // namespace

std::vector<std::uint8_t> write_chains(const CachedChains& chains) {
  std::vector<std::uint8_t> payload;
  for (const BlockChain& chain : chains) {
    append_number(payload, static_cast<std::uint32_t>(chain.levels.size()));
    Size size = chain.size;
    for (const Buffer<std::uint8_t>& level : chain.levels) {
      append_number(payload, LevelHeader{size, static_cast<std::uint32_t>(chain.format)});
      payload.insert(payload.end(), level.begin(), level.end());
      size = halved(size);
    }
  }
  return payload;
}

std::optional<CachedChains> read_chains(const Buffer<std::uint8_t>& payload) {
  CachedChains chains;
  Buffer<std::uint8_t> rest = payload;
  try {
    for (BlockChain& chain : chains) {
      std::optional<BlockChain> taken = take_chain(rest);
      if (!taken) return std::nullopt;
      chain = *std::move(taken);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return rest.empty() ? std::optional(chains) : std::nullopt;
}

}  // namespace touchstone
