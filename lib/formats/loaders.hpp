// The readers of frame and scene files. load_input has checked the options' ranges.
#pragma once

#include "formats/json/field.hpp"
#include "touchstone/input.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

Input read_frame_file(const Field& root, const TextureOptions& textures = {});
Input read_scene_file(const Field& root, const InputOptions& options);

/// The key "ignore" of the file that gave `input`.
IgnoredRegions read_ignored_regions(const Field& list, const Input& input,
                                    const InputOptions& options);

}  // namespace touchstone
