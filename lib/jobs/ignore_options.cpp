#include "jobs/ignore_options.hpp"

namespace touchstone {

void IgnoreArguments::declare(Arguments& arguments) {
  arguments.add({"--ignore", "X,Y,W,H", "Leave this rectangle out; may be repeated"}, rects);
  arguments.add({"--ignore-mask", "MASK.png", "Leave out the pixels that are white in this"},
                masks);
}

IgnoredRegions IgnoreArguments::load(const OutputFile& output) const {
  IgnoredRegions regions{rects, held_masks};
  for (const std::filesystem::path& mask : masks) {
    output.must_spare(mask, "the mask");
    regions.masks.push_back(load_ignore_mask(mask));
  }
  return regions;
}

}  // namespace touchstone
