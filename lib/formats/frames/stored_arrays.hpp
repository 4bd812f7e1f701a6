// Reads the arrays that a document keeps in binary files.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/thread_pool.hpp"
#include "formats/json/field.hpp"
#include "touchstone/buffer.hpp"

namespace touchstone {

static_assert(std::endian::native == std::endian::little, "stored arrays are little-endian");

/// Of a list, or of {"file", "offset", "count"}.
std::uint64_t array_length(const Field& array);

/// `size` bytes from `offset` on, of the file that `name` names, if the document holds that file.
/// Throws Error if it is too short.
std::optional<Buffer<std::byte>> held_bytes(const Field& name, std::uint64_t offset,
                                            std::uint64_t size);

/// Reads only the parts of a file that are asked for, and each of them once: arrays that overlap
/// share their memory.
class StoredArrays {
 public:
  /// Large arrays are read on that many threads; 0 means all cores.
  explicit StoredArrays(int threads) : pool_(threads) {}

  /// `field` is {"file", "offset", "count"}, with the offset in bytes.
  template <typename T>
  Buffer<T> read(const Field& field) {
    static_assert(alignof(T) <= alignment);
    const Buffer<std::byte> bytes = read_bytes(field, sizeof(T));
    return {std::make_shared<const Buffer<std::byte>>(bytes),
            {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}};
  }

  /// The same, or else a list of what `read_item` reads.
  template <typename T>
  Buffer<T> read(const Field& field, T (*read_item)(const Field&)) {
    if (field.is_array()) return read_list(field, read_item);
    array_length(field);
    field.check_keys({"file", "offset", "count"});
    return read<T>(field);
  }

 private:
  static constexpr std::size_t alignment = 4;

  /// A file in memory, placed so that the offsets of one remainder modulo `alignment` are aligned.
  struct Mirror {
    std::filesystem::path file;
    std::uint64_t size;
    std::shared_ptr<std::byte> bytes;
    std::vector<bool> has_page;
  };

  void fill(Mirror& mirror, std::uint64_t begin, std::uint64_t end);
  Mirror& mirror(const Field& name, std::size_t remainder);
  Buffer<std::byte> read_bytes(const Field& field, std::size_t item_bytes);

  std::map<std::string_view, std::string> identities_;  ///< By the name as written.
  std::map<std::pair<std::string_view, std::size_t>, Mirror> mirrors_;
  ThreadPool pool_;
};

}  // namespace touchstone
