#include "formats/gltf/gltf_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "formats/gltf/gltf_compression.hpp"
#include "formats/gltf/gltf_uri.hpp"
#include "formats/models/linked_files.hpp"
#include "image/bytes.hpp"

namespace touchstone::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;

struct Chunks {
  std::string_view json{};
  std::optional<Bytes> binary{};
};

std::uint32_t word_at(const Bytes& bytes, std::size_t offset) {
  return number_at<std::uint32_t>(bytes.span(), offset);
}

void check_length(std::string_view what, std::uint64_t needed, std::uint64_t present) {
  if (needed <= present) return;
  throw Error(fmt::format("truncated: {} needs {} bytes, found {}", what, needed, present));
}

Chunks split_glb(const Bytes& file) {
  check_length("the GLB header", glb_header_bytes, file.size());
  if (word_at(file, 4) != 2) {
    throw Error(fmt::format("expected GLB version 2, found {}", word_at(file, 4)));
  }
  const std::size_t length = word_at(file, 8);
  check_length("the GLB", length, file.size());

  Chunks chunks;
  for (std::size_t at = glb_header_bytes; at + chunk_header_bytes <= length;) {
    const std::size_t size = word_at(file, at);
    const std::string_view type = as_text(file.span().subspan(at + 4, 4));
    at += chunk_header_bytes;
    check_length("a GLB chunk", size, length - at);
    if (type == "JSON" && chunks.json.empty()) chunks.json = as_text(file.span().subspan(at, size));
    if (type.starts_with("BIN") && !chunks.binary) chunks.binary = file.slice(at, size);
    at += size;
  }
  // Some writers pad the text with zeros instead of spaces.
  chunks.json = chunks.json.substr(0, chunks.json.find_last_not_of('\0') + 1);
  if (chunks.json.empty()) throw Error("the GLB has no JSON chunk");
  return chunks;
}

void check_version(const Field& root) {
  const Field version = root["asset"]["version"];
  const bool second = version.is_number()
                          ? version.number() == 2
                          : version.text() == "2" || version.text().starts_with("2.");
  if (!second) version.expected("glTF version 2");
}

}  // namespace

File::File(const fs::path& path, const Limits& limits, ModelBudget& budget)
    : budget_(budget), json_(read_document(path, limits)) {}

JsonDocument File::read_document(const fs::path& path, const Limits& limits) {
  const bool binary = file_starts_with(path, "glTF");
  const Bytes file =
      read_file(path, binary ? FileLimit{} : FileLimit{limits.json_bytes, "json_bytes"});
  budget_.add_file(file.size());
  const Chunks chunks = binary ? split_glb(file) : Chunks{as_text(file.span())};
  binary_chunk_ = chunks.binary;
  JsonDocument document = JsonDocument::parse(chunks.json, path, limits, RepeatedKeys::keep_last);
  check_version(document.root());
  return document;
}

// A buffer that only stands in for compressed views may have none, or its file may be left behind.
bool File::has_bytes(const Field& buffer) const {
  if (const auto uri = buffer.find("uri"))
    return is_data_uri(*uri) || !is_missing(linked_file(*uri));
  return binary_chunk_ && &buffer == &buffers_[0] && !find_meshopt(buffer);
}

Bytes File::read_buffer(const Field& buffer) {
  const std::uint64_t length = read_size(buffer["byteLength"]);
  const auto start_of = [&](const Bytes& bytes, std::string_view source) {
    buffer.blame([&] { check_length(source, length, bytes.size()); });
    return bytes.slice(0, length);
  };
  if (binary_chunk_ && !buffer.find("uri")) return start_of(*binary_chunk_, "the binary chunk");
  const Field uri = buffer["uri"];
  if (is_data_uri(uri)) return start_of(embedded_bytes(uri), "the data URI");

  const fs::path path = linked_file(uri);
  const auto read = [&] {
    refuse_lfs_pointer(path);
    Bytes bytes = read_file(path);
    budget_.add_file(bytes.size());
    return bytes;
  };
  return start_of(cached(read_files_, file_identity(path), [&] { return uri.blame(read); }),
                  path.string());
}

Bytes File::bytes_in_buffer(const Field& range) {
  const std::size_t index = buffers_.index_of(range["buffer"]);
  const Bytes& buffer = cached(read_buffers_, index, [&] { return read_buffer(buffers_[index]); });
  const std::uint64_t offset = offset_of(range);
  const std::uint64_t length = read_size(range["byteLength"]);
  if (offset + length > buffer.size()) {
    range.fail(
        fmt::format("reaches past its buffer: to byte {} of {}", offset + length, buffer.size()));
  }
  return buffer.slice(offset, length);
}

const Bytes& File::view(const Field& reference) {
  return cached(read_views_, views.index_of(reference), [&] {
    const Field& view = views.at(reference);
    const std::optional<Field> packed = find_meshopt(view);
    if (!packed || has_bytes(buffers_.at(view["buffer"]))) return bytes_in_buffer(view);
    return decode_meshopt(*packed, bytes_in_buffer(*packed), budget_);
  });
}

const PictureFile& File::image(const Field& reference) {
  const std::size_t index = images_.index_of(reference);
  return cached(read_images_, index, [&] {
    PictureFile picture = read_image(images_[index]);
    // The name also chooses its cache file, which other models must not share.
    if (picture.bytes) picture.path = fmt::format("{}: images[{}]", root.file().string(), index);
    return picture;
  });
}

PictureFile File::read_image(const Field& image) {
  if (const auto reference = find_reference(image, "bufferView"))
    return {.bytes = view(*reference)};
  const Field uri = image["uri"];
  if (is_data_uri(uri)) return {.bytes = embedded_bytes(uri)};
  return {.path = linked_file(uri)};
}

}  // namespace touchstone::gltf
