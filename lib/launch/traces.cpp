// Replays apitrace's files, on our driver and on the machine's own.
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>

#include "core/file_watch.hpp"
#include "core/files.hpp"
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

// It uses no X server, under which the same trace gives different pictures.
launch::Process player(const fs::path& trace, std::vector<std::string> options,
                       Environment environment, const launch::ScratchFolder& scratch) {
  const InputFile readable(trace);
  link_libraries(scratch.path());
  options.insert(options.begin(), {"eglretrace", "--headless", "--benchmark"});
  options.push_back(fs::absolute(trace).string());
  environment.emplace_back("WAFFLE_PLATFORM", "surfaceless_egl");
  launch::Process process{std::move(options), std::move(environment), scratch.path() / "log"};
  process.prepend("LD_LIBRARY_PATH", scratch.path().string());
  return process;
}

[[noreturn]] void fail_replay(const fs::path& trace, int status, const fs::path& log) {
  constexpr std::size_t shown = 600;
  const FileWatch deaf(nullptr);
  const Buffer<std::uint8_t> bytes = read_file(log);
  std::string_view text = as_text(bytes.span().last(std::min(bytes.size(), shown)));
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  throw Error(fmt::format("{}: eglretrace gave no picture, and ended with status {}: {}",
                          trace.string(), status, text));
}

}  // namespace

Recording record_trace(const fs::path& trace, const RecordingOptions& options) {
  const launch::ScratchFolder scratch;
  // With markers, the driver learns each call's number in the trace.
  const launch::Process process =
      player(trace, std::vector<std::string>(options.draws ? 1 : 0, "--markers"),
             driver_environment(options.software), scratch);
  Recording recording = launch::record(process, trace.string(), options, scratch);
  if (recording.status != 0) fail_replay(trace, recording.status, process.log);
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
  const launch::Process process = player(
      trace, {"--snapshot-prefix=" + (shots / "").string(), "--snapshot=" + calls}, {}, scratch);
  const int status = process.run();
  const std::vector<fs::path> files(fs::directory_iterator(shots), {});
  if (files.empty()) fail_replay(trace, status, process.log);
  return load_image(std::ranges::min(files));
}

}  // namespace touchstone
