#include "formats/models/gltf_file.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "formats/models/gltf_json.hpp"
#include "image/bytes.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;
using Bytes = Buffer<std::uint8_t>;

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

bool is_glb(const InputFile& file) {
  constexpr std::string_view magic = "glTF";
  std::string start(std::min<std::uint64_t>(file.size(), magic.size()), '\0');
  file.read(0, std::as_writable_bytes(std::span(start)));
  return start == magic;
}

tinygltf::Model parse_document(const Field& root, ModelBudget& budget) {
  check_gltf_support(root);
  const std::string text = tidy_gltf(root, budget);
  if (text.size() > std::numeric_limits<unsigned>::max()) root.fail("the document is over 4 GiB");
  tinygltf::Model document;
  std::string errors;
  std::string warnings;
  // It may report an entry as bad, drop it and still succeed.
  const bool parsed = tinygltf::TinyGLTF().LoadASCIIFromString(
      &document, &errors, &warnings, text.data(), static_cast<unsigned>(text.size()), "");
  if (!parsed || !errors.empty()) root.fail(errors.substr(0, errors.find('\n')));
  return document;
}

bool is_data_uri(const Field& uri) { return uri.text().starts_with("data:"); }

Bytes embedded_bytes(const Field& uri) {
  const std::string_view text = uri.text();
  constexpr std::string_view encoding = ";base64,";
  const std::size_t at = text.find(encoding);
  if (at == std::string_view::npos) uri.fail("expected a data URI in base64");
  const auto decoded = std::make_shared<const std::string>(
      decode_base64(std::string(text.substr(at + encoding.size()))));
  return {decoded, bytes_of(*decoded)};
}

// Some writers leave a percent sign in a name as it is.
fs::path linked_file(const Field& uri) {
  return uri.blame([&] {
    const fs::path as_written = path_named_in(uri.file(), uri.text());
    const std::string decoded = decode_percent_escapes(uri.text());
    std::error_code ignored;
    const bool literal =
        !fs::exists(uri.file().parent_path() / decoded, ignored) && fs::exists(as_written, ignored);
    return literal ? as_written : path_named_in(uri.file(), decoded);
  });
}

const tinygltf::Value null_value;

}  // namespace

void check_gltf_index(std::string_view section, int index, std::size_t count) {
  if (index >= 0 && static_cast<std::size_t>(index) < count) return;
  throw Error(fmt::format("{}[{}] does not exist; the file has {}", section, index, count));
}

void rethrow_from(const Error& error, std::string_view section, std::size_t index) {
  throw Error(fmt::format("{}[{}]: {}", section, index, error.what()));
}

const tinygltf::Value& gltf_member(const tinygltf::Value& object, const char* key) {
  return object.Has(key) ? object.Get(key) : null_value;
}

const tinygltf::Value& gltf_extension(const tinygltf::ExtensionMap& extensions, const char* name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? null_value : found->second;
}

double gltf_number(const tinygltf::Value& object, const char* key, double absent) {
  const tinygltf::Value& value = gltf_member(object, key);
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}

std::vector<double> gltf_numbers(const tinygltf::Value& object, const char* key,
                                 std::vector<double> absent) {
  const tinygltf::Value& list = gltf_member(object, key);
  for (std::size_t i = 0; i < std::min(list.ArrayLen(), absent.size()); ++i) {
    absent[i] = list.Get(static_cast<int>(i)).GetNumberAsDouble();
  }
  return absent;
}

GltfFile::GltfFile(const fs::path& path, const Limits& limits, ModelBudget& budget) {
  const InputFile input(path);
  budget.add_file(input.size());
  std::optional<Bytes> binary;
  if (is_glb(input)) {
    const Bytes file = read_file(path);
    const Chunks chunks = split_glb(file);
    json_ = JsonDocument::parse(chunks.json, path, limits);
    binary = chunks.binary;
  } else {
    json_ = JsonDocument::load(path, limits);
  }
  const Field root = json_.root();
  document_ = parse_document(root, budget);
  for (const Field& buffer : root.elements_of("buffers")) {
    buffers_.push_back(read_buffer(buffer, binary, budget));
  }
  image_fields_ = root.elements_of("images");
}

Bytes GltfFile::read_buffer(const Field& buffer, const std::optional<Bytes>& binary,
                            ModelBudget& budget) {
  const auto length = buffer["byteLength"].integer<std::int64_t>(0, std::int64_t{1} << 48);
  const auto start_of = [&](const Bytes& bytes, std::string_view source) {
    buffer.blame([&] { check_length(source, length, bytes.size()); });
    return bytes.slice(0, length);
  };
  if (binary && !buffer.find("uri")) return start_of(*binary, "the binary chunk");
  const Field uri = buffer["uri"];
  if (is_data_uri(uri)) return start_of(embedded_bytes(uri), "the data URI");

  const fs::path path = linked_file(uri);
  const auto [entry, is_new] = files_.try_emplace(file_identity(path));
  Bytes& bytes = entry->second;
  if (is_new) {
    bytes = uri.blame([&] { return read_file(path); });
    budget.add_file(bytes.size());
  }
  return start_of(bytes, path.string());
}

Bytes GltfFile::view(int index) const {
  const tinygltf::BufferView& view = gltf_entry(document_.bufferViews, "bufferViews", index);
  return at_entry("bufferViews", index, [&] {
    const Bytes& buffer = gltf_entry(buffers_, "buffers", view.buffer);
    if (view.byteOffset + view.byteLength > buffer.size()) {
      throw Error(fmt::format("reaches past its buffer: to byte {} of {}",
                              view.byteOffset + view.byteLength, buffer.size()));
    }
    return buffer.slice(view.byteOffset, view.byteLength);
  });
}

const PictureFile& GltfFile::image(int index) {
  if (!images_.contains(index)) {
    PictureFile picture = read_image(gltf_entry(image_fields_, "images", index));
    // The name also chooses its cache file, which other models must not share.
    if (picture.bytes)
      picture.path = fmt::format("{}: images[{}]", json_.root().file().string(), index);
    images_[index] = std::move(picture);
  }
  return images_[index];
}

PictureFile GltfFile::read_image(const Field& image) const {
  if (const auto index = image.find("bufferView")) return {.bytes = view(index->integer<int>(0))};
  const Field uri = image["uri"];
  if (is_data_uri(uri)) return {.bytes = embedded_bytes(uri)};
  return {.path = linked_file(uri)};
}

}  // namespace touchstone
