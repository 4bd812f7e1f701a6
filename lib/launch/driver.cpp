#include "launch/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <set>
#include <sstream>

#include "core/file_watch.hpp"
#include "core/files.hpp"
#include "core/module.hpp"
#include "touchstone/error.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace launch {
namespace {

namespace fs = std::filesystem;

// It lies beside the modules, of which the clock is the quickest to load. A process that is on the
// driver already may have found the clock in that folder itself.
fs::path vendor_folder() {
  const fs::path folder =
      library_at(load_module({"clock", "TOUCHSTONE_OPENGL", TOUCHSTONE_OPENGL})).parent_path();
  return folder.filename() == "touchstone-gl" ? folder : folder / "touchstone-gl";
}

// The lines that the driver appends to its report. lib/gl/window/session.hpp lists them.
struct Report {
  explicit Report(const fs::path& file) {
    std::istringstream lines(std::string(as_text(read_file(file).span())));
    for (std::string kind, rest; lines >> kind && std::getline(lines, rest);) {
      rest.erase(0, 1);
      has_context |= kind == "context";
      is_saved |= kind == "saved";
      has_ended |= kind == "ended";
      if (kind == "saved" || kind == "ended") std::istringstream(rest) >> swaps >> call;
      if (kind == "unsupported") unsupported.insert(rest);
      if (kind == "failed") failure = rest;
    }
  }

  // Why its picture is missing or cannot be trusted; or else empty.
  [[nodiscard]] std::string fault(std::optional<int> frame) const {
    if (!unsupported.empty()) {
      return fmt::format("it uses what the driver lacks: {}", fmt::join(unsupported, "; "));
    }
    if (!failure.empty() || is_saved) return failure;
    if (!has_context) {
      return "it drew nothing through Touchstone: it made no OpenGL context, or made it on another "
             "driver";
    }
    if (!has_ended) {
      return frame ? fmt::format("expected at least {} swaps, found fewer", *frame)
                   : "it ended without running its exit handlers, as by _exit(), so its last "
                     "picture was not saved; choose a swap with --frame";
    }
    return frame ? fmt::format("expected at least {} swaps, found {}", *frame, swaps)
                 : "expected a swap or a read-back of colors, found none";
  }

  bool has_context = false;
  bool is_saved = false;
  bool has_ended = false;
  int swaps = 0;
  std::uint64_t call = 0;
  std::set<std::string> unsupported;
  std::string failure;
};

}  // namespace

fs::path library_at(const void* address) {
  Dl_info library{};
  ::dladdr(address, &library);
  return fs::absolute(library.dli_fname).lexically_normal();
}

Recording record(Process process, std::string_view subject, const RecordingOptions& options,
                 const ScratchFolder& scratch) {
  if (options.frame.value_or(1) < 1) {
    throw Error(fmt::format("frame: expected a number from 1 up, found {}", *options.frame));
  }
  const fs::path report_file = scratch.path() / "report";
  const fs::path picture = scratch.path() / "picture.png";
  const fs::path frame = scratch.path() / "draws.frame.json";
  write_file(report_file, std::string_view());
  Environment& variables = process.environment;
  variables.emplace_back("TOUCHSTONE_GL_REPORT", report_file.string());
  variables.emplace_back("TOUCHSTONE_GL_PICTURE", picture.string());
  // Both are always set, since this process may have them from an outer recording.
  variables.emplace_back("TOUCHSTONE_GL_CAPTURE", options.draws ? frame.string() : "");
  variables.emplace_back("TOUCHSTONE_GL_FRAME", std::to_string(options.frame.value_or(0)));

  Recording recording{.status = process.run()};
  const FileWatch deaf(nullptr);  // No result depends on these files, which are about to go.
  const Report report(report_file);
  if (const std::string fault = report.fault(options.frame); !fault.empty()) {
    if (recording.status != 0) return recording;
    throw Error(fmt::format("{}: {}", subject, fault));
  }
  recording.picture = load_image(picture, options.limits);
  if (options.draws) recording.frame = load_frame(frame, options.limits);
  recording.moment = {report.swaps, report.call};
  return recording;
}

}  // namespace launch

Environment driver_environment(const SoftwareOptions& options) {
  const std::filesystem::path folder = launch::vendor_folder();
  launch::Process process{
      .command = {},
      .environment = {{"__GLX_VENDOR_LIBRARY_NAME", "touchstone"},
                      {"__EGL_VENDOR_LIBRARY_FILENAMES", (folder / "egl_vendor.json").string()}}};
  process.prepend("LD_LIBRARY_PATH", folder.string());
  if (options.threads != 0 || !options.simd.empty()) {
    make_software_device(options);  // It says what is wrong with them.
    process.environment.emplace_back("TOUCHSTONE_GL_THREADS", std::to_string(options.threads));
    process.environment.emplace_back("TOUCHSTONE_GL_SIMD", options.simd);
  }
  return process.environment;
}

Recording record_program(const std::vector<std::string>& command, const RecordingOptions& options) {
  launch::Process process{command, driver_environment(options.software)};
  process.prints_aside = options.prints_aside;
  if (options.frame) {
    // By its name on the library path, since this variable could not hold a path with a space.
    process.prepend("LD_PRELOAD", "libtouchstone_clock.so");
    process.environment.emplace_back("TZ", "UTC0");
  }
  return launch::record(std::move(process), command.empty() ? "" : command[0], options, {});
}

}  // namespace touchstone
