// The loader of each kind of input. load_input has checked the options' ranges.
#pragma once

#include <filesystem>

#include "formats/json/field.hpp"
#include "touchstone/input.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

TextureOptions texture_options(const InputOptions& options);

Input read_frame_file(const Field& root, const TextureOptions& textures = {});
Input read_scene_file(const Field& root, const InputOptions& options);
Input read_model_file(const std::filesystem::path& file, const InputOptions& options);

/// The key "ignore" of the file that gave `input`.
IgnoredRegions read_ignored_regions(const Field& list, const Input& input,
                                    const InputOptions& options);

}  // namespace touchstone
