// Reads ignored regions: a mask's file, and the key "ignore" of frame and scene files.
#include "core/finish.hpp"
#include "formats/loaders.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {

IgnoreMask load_ignore_mask(const std::filesystem::path& file, const Limits& limits) {
  return {load_image(file, limits), file.string()};
}

IgnoredRegions read_ignored_regions(const Field& list, const Input& input,
                                    const InputOptions& options) {
  IgnoredRegions regions;
  for (const Field& region : list.elements()) {
    if (region.is_array()) {
      regions.rects.push_back(read_rect(region));
      continue;
    }
    if (!region.is_string()) region.expected("[x, y, width, height], or a mask picture's name");
    region.blame([&] {
      if (options.on_picture_file) options.on_picture_file(region.file_path());
      regions.masks.push_back(load_ignore_mask(region.file_path(), options.limits));
    });
  }
  // A scene may be rendered at any size. Its regions need to fit only if it is then compared.
  if (!options.size) {
    const Size size = finished_size(input.frame.size(), input.finish.supersample);
    list.blame([&] { IgnoredPixels(regions, size); });
  }
  return regions;
}

}  // namespace touchstone
