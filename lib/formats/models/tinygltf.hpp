// tinygltf, as we configure it: it parses the document, while files and pictures are ours to read.
#pragma once

// Renamed, so that a user's own copy can neither clash with ours nor replace it at link time.
#define tinygltf touchstone_tinygltf
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <string>
#include <string_view>

namespace touchstone {

/// Stops at the first character that is not base64.
std::string decode_base64(const std::string& text);
std::string decode_percent_escapes(std::string_view uri);

}  // namespace touchstone
