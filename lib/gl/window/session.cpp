#include "gl/window/session.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "gl/draw/stream.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/window/capture.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::gl {
namespace {

std::string setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

// What is saved of a frame.
struct Shot {
  Image pixels;
  bool top_first = true;
  TextureRef target;
  std::vector<KeptPass> passes;
  long swaps = 0;
  std::uint64_t call = 0;
};

struct Session {
  const std::string picture_file = setting("TOUCHSTONE_GL_PICTURE");
  const std::string capture_file = setting("TOUCHSTONE_GL_CAPTURE");
  const std::string report_file = setting("TOUCHSTONE_GL_REPORT");
  const long last_frame = std::atol(setting("TOUCHSTONE_GL_FRAME").c_str());  // 0 if there is none.

  bool has_swapped = false;
  long frames = 0;
  bool has_shown = false;  // Whether a swap has been anything but black.
  FrameCapture capture;
  std::optional<Shot> latest;
  pid_t process = 0;  // That last drew: a child of fork() must not save what its parent did.

  std::mutex unsupported_mutex;
  std::set<std::string, std::less<>> unsupported;

  [[nodiscard]] bool wants_shots() const { return !picture_file.empty() || !capture_file.empty(); }
};

Session& session() {
  static auto* const the_session = new Session;  // A program may still draw while it exits.
  return *the_session;
}

// The file is opened each time, since several processes may add to it.
void report(std::string line) {
  if (session().report_file.empty()) return;
  std::ranges::replace(line, '\n', ' ');
  if (std::FILE* file = std::fopen(session().report_file.c_str(), "ae")) {
    std::fputs((line + '\n').c_str(), file);
    std::fclose(file);
  }
}

void save_latest() {
  Session& s = session();
  if (!s.latest) return report(fmt::format("ended {}", s.frames));
  Image& image = s.latest->pixels;
  for (int y = 0; !s.latest->top_first && y < image.height() / 2; ++y) {
    std::ranges::swap_ranges(image.row(y), image.row(image.height() - 1 - y));
  }
  for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  try {
    if (!s.picture_file.empty()) save_image(s.picture_file, image, device_options().threads);
    if (is_capturing()) {
      save_frame(frame_of(s.latest->passes, s.latest->target, s.latest->top_first), s.capture_file);
    }
    report(fmt::format("saved {} {}", s.latest->swaps, s.latest->call));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "touchstone: %s\n", error.what());
    report(fmt::format("failed {}", error.what()));
  }
  s.latest.reset();
}

void take_shot(const TextureRef& picture, bool top_first, long swaps) {
  Session& s = session();
  Shot shot{read_target(picture).color, top_first, picture, {}, swaps};
  if (swaps != 0 && !s.has_shown) {
    // A program that draws off the screen may still swap a window that it never uses.
    const auto is_lit = [](Rgba8 pixel) { return (pixel.r | pixel.g | pixel.b) != 0; };
    s.has_shown = std::ranges::any_of(shot.pixels.pixels(), is_lit);
    if (!s.has_shown && s.latest && s.latest->swaps == 0) return;
  }
  s.latest.reset();
  if (is_capturing()) shot.passes = s.capture.passes_for(picture);
  if (Context* c = current_context()) shot.call = c->state<CallState>().current.number;
  s.latest = std::move(shot);
  s.process = ::getpid();
}

void end_frame(const TextureRef& picture) {
  Session& s = session();
  ++s.frames;
  if (s.wants_shots() && (s.last_frame == 0 || s.frames == s.last_frame))
    take_shot(picture, true, s.frames);
  if (s.frames == s.last_frame) {
    save_latest();
    std::fflush(nullptr);
    ::_exit(0);
  }
  s.capture.end_frame();
  static void* const pinned_clock = ::dlsym(RTLD_DEFAULT, "touchstone_swapped");
  if (pinned_clock != nullptr) reinterpret_cast<void (*)()>(pinned_clock)();
}

}  // namespace

SoftwareOptions device_options() {
  return {.threads = std::atoi(setting("TOUCHSTONE_GL_THREADS").c_str()),
          .simd = setting("TOUCHSTONE_GL_SIMD")};
}

void report_unsupported(std::string_view what) {
  constexpr std::size_t most_reports = 100;
  Session& s = session();
  const std::lock_guard lock(s.unsupported_mutex);
  if (s.unsupported.size() == most_reports || !s.unsupported.emplace(what).second) return;
  std::fputs(fmt::format("touchstone: unsupported: {}\n", what).c_str(), stderr);
  report(fmt::format("unsupported {}", what));
}

void note_context() {
  if (std::exchange(session().process, ::getpid()) != 0) return;
  report("context");
  if (!session().wants_shots()) return;
  std::atexit([] {
    const std::lock_guard lock(driver_mutex());
    if (session().process == ::getpid()) save_latest();
  });
}

void note_swap(const TextureRef& picture) {
  session().has_swapped = true;
  end_frame(picture);
}

void note_front_buffer(const TextureRef& picture) {
  if (!session().has_swapped) end_frame(picture);
}

bool wants_read_backs() {
  return session().wants_shots() && session().last_frame == 0 && !session().has_shown;
}

void note_read_back(const TextureRef& picture, bool top_first, std::uint64_t call) {
  take_shot(picture, top_first, 0);
  session().latest->call = call;
}

bool is_capturing() { return !session().capture_file.empty(); }

void capture_commands(const Frame& frame) { session().capture.add(frame); }

}  // namespace touchstone::gl
