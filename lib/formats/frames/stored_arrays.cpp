#include "formats/frames/stored_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "core/file_identity.hpp"
#include "core/files.hpp"

namespace touchstone {
namespace {

constexpr std::uint64_t page_bytes = std::uint64_t{1} << 21;  // A huge page.

}  // namespace

std::uint64_t array_length(const Field& array) {
  if (array.is_array()) return array.elements().size();
  if (!array.is_object()) array.expected(R"(a list, or {"file", "offset", "count"})");
  array.check_keys({"file", "offset", "count", "bits"});
  return array["count"].integer<std::uint64_t>();
}

std::optional<Buffer<std::byte>> held_bytes(const Field& name, std::uint64_t offset,
                                            std::uint64_t size) {
  const Buffer<std::byte>* held = name.held_file();
  if (held == nullptr) return std::nullopt;
  if (offset + size > held->size()) {
    name.fail(fmt::format("expected at least {} bytes, found {}", offset + size, held->size()));
  }
  return held->slice(offset, size);
}

void StoredArrays::fill(Mirror& mirror, std::uint64_t begin, std::uint64_t end) {
  std::vector<std::uint64_t> starts;
  for (std::uint64_t page = begin / page_bytes; page * page_bytes < end; ++page) {
    if (!mirror.has_page[page]) starts.push_back(page * page_bytes);
    mirror.has_page[page] = true;
  }
  if (starts.empty()) return;
  const InputFile file(mirror.file);
  pool_.for_each(starts.size(), [&](std::size_t index, int /*worker*/) {
    const std::uint64_t start = starts[index];
    file.read(start, {mirror.bytes.get() + start, std::min(page_bytes, mirror.size - start)});
  });
}

StoredArrays::Mirror& StoredArrays::mirror(const Field& name, std::size_t remainder) {
  std::string& identity = identities_[name.text()];
  if (identity.empty()) identity = file_identity(name.file_path()).string();
  const std::pair key(std::string_view(identity), remainder);
  if (const auto known = mirrors_.find(key); known != mirrors_.end()) return known->second;

  const std::filesystem::path file = name.file_path();
  const std::uint64_t size = InputFile(file).size();
  // Pages that are never filled take no memory.
  std::shared_ptr<std::byte[]> block;
  try {
    block = make_large_array<std::byte>(size + alignment);
  } catch (const std::bad_alloc&) {
    throw Error(file.string() + ": the file is too large for this machine's memory");
  }
  const std::shared_ptr<std::byte> bytes(block, block.get() + (alignment - remainder) % alignment);
  return mirrors_.emplace(key, Mirror{file, size, bytes, std::vector<bool>(size / page_bytes + 1)})
      .first->second;
}

Buffer<std::byte> StoredArrays::read_bytes(const Field& field, std::size_t item_bytes) {
  const std::optional<Field> offset_field = field.find("offset");
  const std::uint64_t offset = offset_field ? offset_field->integer<std::uint64_t>() : 0;
  const std::uint64_t count = field["count"].integer<std::uint64_t>();
  if (const auto held = held_bytes(field["file"], offset, count * item_bytes)) {
    if (reinterpret_cast<std::uintptr_t>(held->data()) % alignment == 0) return *held;
    return std::vector(held->begin(), held->end());
  }
  return field.blame([&]() -> Buffer<std::byte> {
    Mirror& source = mirror(field["file"], offset % alignment);
    // Both are at most 2^53, so nothing overflows.
    const std::uint64_t end = offset + count * item_bytes;
    if (end > source.size) {
      InputFile(source.file).check_range(offset, count, item_bytes);
      throw Error(source.file.string() + ": grew while it was read");
    }
    fill(source, offset, end);
    return {source.bytes, {source.bytes.get() + offset, end - offset}};
  });
}

}  // namespace touchstone
