// An OpenGL program for the tests to run. Frame N is red by 10 * N, with a green triangle in its
// top left corner.
// usage: painter FRAMES
// [name|read|aside|lack|fail|clock|spin|sleep|wait|future|lock|large|state|thread|quit]...
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <set>
#include <shared_mutex>
#include <string>
#include <thread>

namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

void open_surface(int side) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  const std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                          EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                          EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &found);
  const std::array size{EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
  EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, nullptr, nullptr));
  glViewport(0, 0, side, side);
}

void bind_new_framebuffer() {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 32, 32);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
}

// None of it changes the picture. The depth test stays off.
void set_state() {
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "world");
  glDepthFunc(GL_GREATER);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ZERO, GL_ZERO);
  glBlendFunc(GL_ONE, GL_ZERO);
}

void paint(int frame, bool with_state) {
  glClearColor(static_cast<float>(10 * frame) / 255, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (with_state) set_state();
  glColor3f(0, 1, 0);
  glBegin(GL_TRIANGLES);
  glVertex2f(-1, 1);
  glVertex2f(-1, 0.02F);
  glVertex2f(-0.02F, 1);
  glEnd();
  if (with_state) glPopDebugGroup();
}

// Waits in vain for 10 ms, four times.
void wait_for_locks() {
  std::timed_mutex plain;
  std::shared_timed_mutex shared;
  std::thread([&] { std::lock(plain, shared); }).join();
  const auto soon = [] { return std::chrono::system_clock::now() + 10ms; };
  if (plain.try_lock_for(10ms) || plain.try_lock_until(soon()) || shared.try_lock_for(10ms) ||
      shared.try_lock_shared_until(soon())) {
    std::abort();
  }
}

void pass_time(const std::set<std::string>& words) {
  const auto start = steady_clock::now();
  while (words.contains("spin") && steady_clock::now() < start + 50ms) {
  }
  if (words.contains("sleep")) std::this_thread::sleep_for(5ms);
  if (words.contains("wait")) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable().wait_for(lock, 20ms, [] { return false; });
  }
  if (words.contains("future")) {
    std::promise<void> promise;
    const std::future<void> future = promise.get_future();
    future.wait_for(10ms);
    future.wait_until(std::chrono::system_clock::now() + 20ms);
  }
  if (words.contains("lock")) wait_for_locks();
}

void paint_frames(int frames, const std::set<std::string>& words) {
  open_surface(words.contains("large") ? 2048 : 32);
  if (words.contains("name")) std::printf("%s\n", glGetString(GL_RENDERER));
  const auto start = steady_clock::now();
  for (int frame = 1; frame <= frames; ++frame) {
    unsigned seed = 0;
    if (words.contains("clock") && getrandom(&seed, sizeof seed, 0) > 0) {
      std::printf("%ld %ld %d %u\n", (steady_clock::now() - start) / 1us, time(nullptr), getpid(),
                  seed);
      std::fflush(stdout);
    }
    pass_time(words);
    if (words.contains("aside")) bind_new_framebuffer();
    paint(frame, words.contains("state"));
    if (words.contains("aside")) glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (words.contains("lack")) eglGetProcAddress("glEndPerfQueryINTEL")();
    std::array<GLubyte, 4> pixel{};
    if (words.contains("read")) {
      glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    } else {
      eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  const std::set<std::string> words(arguments + 2, arguments + count);
  const auto work = [&] { paint_frames(std::stoi(arguments[1]), words); };
  if (words.contains("thread")) {
    std::thread(work).join();
  } else {
    work();
  }
  if (words.contains("quit")) _exit(0);
  return words.contains("fail") ? 7 : 0;
}
