// Compiles tinygltf under our flags.
#include <fstream>  // Its writer needs this even without a file system.

#define TINYGLTF_IMPLEMENTATION
#include "formats/models/tinygltf.hpp"

namespace touchstone {

std::string decode_base64(const std::string& text) { return tinygltf::base64_decode(text); }

std::string decode_percent_escapes(std::string_view uri) {
  // tinygltf decodes as for a web form, where a plus is a space; in a path it is a plus.
  std::string escaped;
  for (const char letter : uri) escaped += letter == '+' ? "%2B" : std::string(1, letter);
  return tinygltf::dlib::urldecode(escaped);
}

}  // namespace touchstone
