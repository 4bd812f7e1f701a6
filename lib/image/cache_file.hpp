// Files that keep the result of slow work between runs. Each has a 40-byte header, little-endian:
// four letters, a u32 version, the 128-bit key, then the payload's u64 XXH3 and u64 size.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "touchstone/buffer.hpp"

struct XXH3_state_s;

namespace touchstone {

using CacheKey = std::array<std::uint64_t, 2>;

/// The XXH3-128 of all that a result depends on. Arrays are hashed after their length.
class CacheKeyBuilder {
 public:
  CacheKeyBuilder();

  CacheKeyBuilder& add(std::uint64_t number);
  CacheKeyBuilder& add(std::span<const std::uint8_t> bytes);
  CacheKeyBuilder& add(std::string_view text);
  [[nodiscard]] CacheKey key() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

struct CacheKind {
  std::string_view magic;  ///< Four letters.
  std::uint32_t version = 1;
  std::uint64_t max_bytes = 0;
};

/// The place of one result. Any number of processes may use it at once.
class CacheFile {
 public:
  /// Without a `folder`, it is `touchstone` in the user's cache folder. An empty one keeps nothing.
  CacheFile(const std::optional<std::filesystem::path>& folder, std::string_view name,
            CacheKind kind, CacheKey key);

  /// Nothing if the file is missing, stale, damaged or too large.
  [[nodiscard]] std::optional<Buffer<std::uint8_t>> load() const;
  /// Returns a warning if it could not.
  [[nodiscard]] std::optional<std::string> store(std::span<const std::uint8_t> payload) const;

 private:
  std::filesystem::path path_;
  CacheKind kind_;
  CacheKey key_;
};

}  // namespace touchstone
