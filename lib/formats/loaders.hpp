// The loader of each kind of input. load_input has checked the options' ranges.
#pragma once

#include <filesystem>

#include "formats/field.hpp"
#include "touchstone/input.hpp"

namespace touchstone {

Input read_frame_file(const Field& root);
Input read_scene_file(const Field& root, const InputOptions& options);
Input read_model_file(const std::filesystem::path& file, const InputOptions& options);

}  // namespace touchstone
