#include "c/options.hpp"

#include "c/call.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"

namespace touchstone::c {

IgnoredRegions to_ignored_regions(const TouchstoneIgnore* ignore) {
  const TouchstoneIgnore given = read_options("ignore", ignore);
  IgnoredRegions regions;
  check_at_most("ignore.rect_count", given.rect_count, Size{max_side, max_side}.area());
  for (std::size_t i = 0; i < given.rect_count; ++i) {
    regions.rects.push_back(to_rect(required("ignore.rects", given.rects)[i]));
  }
  if (given.mask != nullptr) {
    regions.masks.push_back({CallerPixels("ignore.mask", given.mask).read(), "ignore.mask"});
  }
  return regions;
}

InputOptions to_input_options(const TouchstoneLoadOptions* options) {
  const TouchstoneLoadOptions given = read_options("options", options);
  InputOptions result;
  if (given.width != 0 || given.height != 0) result.size = Size{given.width, given.height};
  if (given.background != nullptr) result.background = from_argb(*given.background);
  if (given.supersample != 0) result.supersample = given.supersample;
  result.view.orthographic = given.orthographic != 0;
  if (given.view != nullptr) result.view.angles = ViewAngles{given.view[0], given.view[1]};
  if (given.up != nullptr) {
    result.view.up = from_name<UpAxis>(given.up);
    if (!result.view.up) {
      throw Error(fmt::format(R"(up: expected x, y, z, -x, -y or -z, found "{}")", given.up));
    }
  }
  if (given.animation != nullptr) result.animation = given.animation;
  if (given.time != nullptr) result.time = *given.time;
  return result;
}

VerifyOptions to_verify_options(const TouchstoneVerifyOptions* options) {
  const TouchstoneVerifyOptions given = read_options("options", options);
  VerifyOptions result{.threads = given.threads, .ignore = to_ignored_regions(given.ignore)};
  if (given.profile != nullptr) result.profile = load_profile(given.profile);
  if (given.subpixel_bits != 0) result.profile.subpixel_bits = given.subpixel_bits;
  if (given.max_unproven != nullptr) result.max_unproven = *given.max_unproven;
  return result;
}

}  // namespace touchstone::c
