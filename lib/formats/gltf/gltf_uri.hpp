// What a "uri" of a glTF document stands for: bytes in the text itself, or a file.
#pragma once

#include <cstdint>
#include <filesystem>

#include "formats/json/field.hpp"
#include "touchstone/buffer.hpp"

namespace touchstone::gltf {

bool is_data_uri(const Field& uri);
/// For a data URI.
Buffer<std::uint8_t> embedded_bytes(const Field& uri);
/// For any other. The file may be missing.
std::filesystem::path linked_file(const Field& uri);

}  // namespace touchstone::gltf
