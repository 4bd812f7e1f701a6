#include "image/cache_file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "core/files.hpp"
#include "core/platform/file_system.hpp"
#include "image/bytes.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t header_bytes = 40;

fs::path user_cache_folder() {
  const fs::path caches = platform::user_caches();
  return caches.empty() ? caches : caches / "touchstone";
}

std::vector<std::uint8_t> header_of(std::span<const std::uint8_t> payload, const CacheKind& kind,
                                    const CacheKey& key) {
  std::vector<std::uint8_t> header(kind.magic.begin(), kind.magic.end());
  append_number(header, kind.version);
  append_number(header, key);
  append_number<std::uint64_t>(header, XXH3_64bits(payload.data(), payload.size()));
  append_number<std::uint64_t>(header, payload.size());
  return header;
}

}  // namespace

CacheKeyBuilder::CacheKeyBuilder() : state_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_128bits_reset(state_.get()) != XXH_OK) throw std::bad_alloc();
}

CacheKeyBuilder& CacheKeyBuilder::add(std::uint64_t number) {
  XXH3_128bits_update(state_.get(), &number, sizeof number);
  return *this;
}

CacheKeyBuilder& CacheKeyBuilder::add(std::span<const std::uint8_t> bytes) {
  add(bytes.size());
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

CacheKeyBuilder& CacheKeyBuilder::add(std::string_view text) { return add(bytes_of(text)); }

CacheKey CacheKeyBuilder::key() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return {hash.low64, hash.high64};
}

CacheFile::CacheFile(const std::optional<fs::path>& folder, std::string_view name, CacheKind kind,
                     CacheKey key)
    : path_(folder ? *folder : user_cache_folder()), kind_(kind), key_(key) {
  const XXH128_hash_t hash = XXH3_128bits(name.data(), name.size());
  if (!path_.empty()) path_ /= fmt::format("{:016x}{:016x}.bin", hash.high64, hash.low64);
}

std::optional<Buffer<std::uint8_t>> CacheFile::load() const {
  Buffer<std::uint8_t> file;
  try {
    file = read_file(path_, {.bytes = kind_.max_bytes});
  } catch (const Error&) {
    return std::nullopt;
  }
  if (file.size() < header_bytes) return std::nullopt;
  Buffer<std::uint8_t> payload = file.slice(header_bytes, file.size() - header_bytes);
  if (!std::ranges::equal(header_of(payload.span(), kind_, key_),
                          file.span().first(header_bytes))) {
    return std::nullopt;
  }
  return payload;
}

std::optional<std::string> CacheFile::store(std::span<const std::uint8_t> payload) const {
  if (path_.empty() || header_bytes + payload.size() > kind_.max_bytes) return std::nullopt;
  std::vector<std::uint8_t> file = header_of(payload, kind_, key_);
  file.insert(file.end(), payload.begin(), payload.end());
  try {
    // Saving would follow a link or wait on a pipe, but this name is ours to take back.
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path_, ignored);
    if (fs::is_symlink(status) || fs::is_other(status)) fs::remove(path_, ignored);
    write_file(path_, file);
  } catch (const Error& error) {
    return fmt::format("the cache was not updated: {}", error.what());
  }
  return std::nullopt;
}

}  // namespace touchstone
