#include "image/pictures/formats.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/module.hpp"

namespace touchstone {
namespace {

using namespace std::string_view_literals;

enum class Module : std::uint8_t { jpeg, webp, tiff, exr };

template <Module module>
const PictureCodec& module_codec() {
  constexpr std::array names{"jpeg", "webp", "tiff", "exr"};
  static const void* const codec = load_module(
      {names[static_cast<int>(module)], TOUCHSTONE_PICTURE_SWITCH, TOUCHSTONE_PICTURE_MODULES});
  return *static_cast<const PictureCodec*>(codec);
}

constexpr std::array<PictureFormat, 6> formats{{
    {"JPEG", {".jpg", ".jpeg"}, {"\xFF\xD8\xFF"}, module_codec<Module::jpeg>},
    {"WebP", {".webp"}, {"RIFF????WEBP"}, module_codec<Module::webp>},
    {"TIFF",
     {".tif", ".tiff"},
     {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
     module_codec<Module::tiff>},
    {"EXR", {".exr"}, {"v/1\x01"}, module_codec<Module::exr>},
    {"BMP", {".bmp"}, {"BM"}, bmp_codec},
    {"TGA", {".tga"}, {}, tga_codec},
}};

bool starts_like(std::string_view content, std::string_view signature) {
  return !signature.empty() && std::ranges::equal(content.substr(0, signature.size()), signature,
                                                  [](char found, char wanted) {
                                                    return wanted == '?' || found == wanted;
                                                  });
}

}  // namespace

const PictureFormat* format_of_file(std::span<const std::uint8_t> file,
                                    std::string_view extension) {
  for (const PictureFormat& format : formats) {
    for (const std::string_view signature : format.signatures) {
      if (starts_like(as_text(file), signature)) return &format;
    }
  }
  const PictureFormat* named = format_of_extension(extension);
  return named != nullptr && named->signatures.front().empty() ? named : nullptr;
}

const PictureFormat* format_of_extension(std::string_view extension) {
  for (const PictureFormat& format : formats) {
    if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

}  // namespace touchstone
