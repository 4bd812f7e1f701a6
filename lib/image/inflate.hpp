// zlib streams, as PNG and KTX2 hold them.
#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <memory>
#include <new>
#include <span>

namespace touchstone {

/// No stream inflates to more than this many times its length.
inline constexpr std::uint64_t best_zlib_ratio = 1032;

/// Whether `stream` is undamaged, and filled `bytes` exactly.
inline bool inflate_zlib(std::span<const std::uint8_t> stream, std::span<std::uint8_t> bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), bytes.data(),
                                    bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace touchstone
