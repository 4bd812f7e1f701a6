// Frames as files. docs/reference/frame-files.md gives the format.
#pragma once

#include <filesystem>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// The newest version of the format that this build reads, and the one that it writes.
inline constexpr int frame_file_version = 1;

/// Throws Error, naming the file and the place, for bad input or a passed limit.
TOUCHSTONE_API Frame load_frame(const std::filesystem::path& file, const Limits& limits = {});

/// Writes a file that renders to the same bytes. Textures, and all but a few vertices, go to files
/// beside it that are named after their contents, so a save that fails harms no earlier one.
/// A look or shaders are saved as passes and programs. Throws Error if a file cannot be written.
TOUCHSTONE_API void save_frame(const Frame& frame, const std::filesystem::path& file);

}  // namespace touchstone
