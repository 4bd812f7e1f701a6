// Runs OpenGL programs and their traces on Touchstone's driver. docs/guides/opengl.md is the guide.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/image.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {

/// Names and their values.
using Environment = std::vector<std::pair<std::string, std::string>>;

/// The variables that put a new process's OpenGL on the driver. Throws Error for an option that is
/// not valid, or if the build has no driver.
TOUCHSTONE_API Environment driver_environment(const SoftwareOptions& options = {});

/// Which picture of a program or a trace is wanted.
struct RecordingOptions {
  /// That of this swap, from 1, after which the program is ended. By default that of the last, or
  /// if there is none, of the last read-back.
  std::optional<int> frame{};
  bool draws = false;  ///< Whether to keep the frame that drew it.
  SoftwareOptions software{};
  Limits limits{};
  /// Sends the program's standard output to standard error, for a caller that writes data there.
  bool prints_aside = false;
};

/// When a picture was taken.
struct TraceMoment {
  int swaps = 0;  ///< Up to it: 0 for a read-back.
  /// In a trace whose draws were kept, the number of the last OpenGL call before it.
  std::uint64_t call = 0;
};

struct Recording {
  int status = 0;  ///< The program's, or 128 plus the signal that ended it.
  Image picture{};
  std::optional<Frame> frame{};
  TraceMoment moment{};
};

/// Runs a command on the driver, with its clock pinned if a frame is named. If the program fails,
/// there may be no picture. Otherwise it throws Error if there is none, or if the program used
/// something that the driver lacks.
TOUCHSTONE_API Recording record_program(const std::vector<std::string>& command,
                                        const RecordingOptions& options = {});

/// By its extension, `.trace`.
TOUCHSTONE_API bool is_trace_file(const std::filesystem::path& file);

/// The same for an apitrace file, through `eglretrace`. Throws Error if that fails.
TOUCHSTONE_API Recording record_trace(const std::filesystem::path& trace,
                                      const RecordingOptions& options = {});

/// The renderer and version of this machine's own OpenGL driver. Throws DeviceUnavailable if it has
/// none.
TOUCHSTONE_API std::string system_driver();

/// What that driver draws at that moment. Throws Error if the
/// replay fails.
TOUCHSTONE_API Image replay_on_system(const std::filesystem::path& trace, TraceMoment moment);

}  // namespace touchstone
