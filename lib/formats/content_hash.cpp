#include "formats/content_hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <memory>
#include <new>
#include <vector>

#include "core/files.hpp"

namespace touchstone {

std::string content_hash(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string file_hash(const std::filesystem::path& file) {
  const InputFile input(file);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  std::vector<std::byte> piece;
  for (std::uint64_t offset = 0; offset < input.size(); offset += piece.size()) {
    piece.resize(std::min(input.size() - offset, std::uint64_t{1} << 18));
    input.read(offset, piece);
    XXH3_64bits_update(state.get(), piece.data(), piece.size());
  }
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

}  // namespace touchstone
