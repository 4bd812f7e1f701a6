// Replays apitrace's files, on our driver and on the machine's own.
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>

#include "core/file_watch.hpp"
#include "core/files.hpp"
#include "core/lfs_pointer.hpp"
#include "launch/driver.hpp"
#include "touchstone/error.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// The player opens these without their versions, which only development packages provide.
void link_libraries(const fs::path& folder) {
  for (const fs::path name : {"libEGL.so.1", "libGL.so.1", "libGLESv2.so.2"}) {
    void* library = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const link_map* loaded = nullptr;
    if (library == nullptr || ::dlinfo(library, RTLD_DI_LINKMAP, &loaded) != 0) continue;
    fs::create_symlink(loaded->l_name, folder / name.stem());
  }
}

void check_trace(const fs::path& trace) {
  constexpr std::uintmax_t longest_pointer = 1024;
  const InputFile readable(trace);
  if (fs::file_size(trace) > longest_pointer) return;
  const Buffer<std::uint8_t> bytes = read_file(trace);
  if (!bytes.empty() && !is_lfs_pointer(as_text(bytes.span()))) return;
  throw Error(fmt::format("{}: expected an apitrace file, found {}", trace.string(),
                          bytes.empty() ? "an empty one" : lfs_pointer_found));
}

// It uses no X server, under which the same trace gives different pictures.
launch::Process player(const fs::path& trace, std::vector<std::string> options,
                       Environment environment, const launch::ScratchFolder& scratch) {
  check_trace(trace);
  link_libraries(scratch.path());
  options.insert(options.begin(), {"eglretrace", "--headless", "--benchmark"});
  options.push_back(fs::absolute(trace).string());
  environment.emplace_back("WAFFLE_PLATFORM", "surfaceless_egl");
  launch::Process process{std::move(options), std::move(environment), scratch.path() / "log",
                          "apitrace"};
  process.prepend("LD_LIBRARY_PATH", scratch.path().string());
  return process;
}

// What the player printed. Empty if it never started.
std::string read_log(const fs::path& log) {
  const FileWatch deaf(nullptr);
  return exists(log) ? std::string(as_text(read_file(log).span())) : "";
}

// The player takes the end of what it can read for the end of the trace.
void refuse_if_cut_short(const fs::path& trace, const fs::path& log, std::string_view detail) {
  if (read_log(log).find("unexpected end of file") == std::string::npos) return;
  throw Error(fmt::format("{}: the trace is cut short{}", trace.string(), detail));
}

[[noreturn]] void fail_replay(const fs::path& trace, std::string_view driver, int status,
                              const fs::path& log) {
  constexpr std::size_t shown = 600;
  std::string text = read_log(log);
  text.erase(0, text.size() - std::min(text.size(), shown));
  text.erase(text.find_last_not_of('\n') + 1);
  throw Error(
      fmt::format("{}: the trace is damaged, or {} cannot replay it; eglretrace gave no picture, "
                  "and ended with status {}: {}",
                  trace.string(), driver, status, text));
}

}  // namespace

Recording record_trace(const fs::path& trace, const RecordingOptions& options) {
  const launch::ScratchFolder scratch;
  // With markers, the driver learns each call's number in the trace.
  const launch::Process process =
      player(trace, std::vector<std::string>(options.draws ? 1 : 0, "--markers"),
             driver_environment(options.software), scratch);
  Recording recording;
  try {
    recording = launch::record(process, trace.string(), options, scratch);
  } catch (const Error&) {
    refuse_if_cut_short(trace, process.log, ", before the frame that is wanted");
    throw;
  }
  if (recording.status != 0) fail_replay(trace, "Touchstone", recording.status, process.log);
  if (!options.frame) {
    refuse_if_cut_short(
        trace, process.log,
        fmt::format(" after {} swaps, so its last frame is missing; choose one with --frame",
                    recording.moment.swaps));
  }
  return recording;
}

Image replay_on_system(const fs::path& trace, TraceMoment moment) {
  // The window system's calls have no markers, so a swap is sought a little way on.
  constexpr std::uint64_t reach = 64;
  const std::string calls = moment.swaps == 0
                                ? std::to_string(moment.call)
                                : fmt::format("{}-{}/frame", moment.call, moment.call + reach);
  const launch::ScratchFolder scratch;
  const fs::path shots = scratch.path() / "shots";
  fs::create_directory(shots);
  std::vector<std::string> options{"--snapshot-prefix=" + (shots / "").string(),
                                   "--snapshot=" + calls};
  // A framebuffer object may be bound at the swap.
  if (moment.swaps > 0) options.emplace_back("--snapshot-force-backbuffer");
  const launch::Process process = player(trace, std::move(options), {}, scratch);
  const int status = process.run();
  const std::vector<fs::path> files(fs::directory_iterator(shots), {});
  if (files.empty()) fail_replay(trace, "this machine's driver", status, process.log);
  return load_image(std::ranges::min(files));
}

}  // namespace touchstone
