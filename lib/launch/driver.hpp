// Runs a process on the OpenGL driver, and collects what that leaves.
#pragma once

#include <string_view>

#include "launch/process.hpp"

namespace touchstone::launch {

/// The file of the loaded library that holds `address`.
std::filesystem::path library_at(const void* address);

/// `process` has the driver's environment. `subject` is what messages call it.
Recording record(Process process, std::string_view subject, const RecordingOptions& options,
                 const ScratchFolder& scratch);

}  // namespace touchstone::launch
