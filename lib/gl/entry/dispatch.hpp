// What happens around every call.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "gl/context/chapter.hpp"
#include "gl/entry/entry_point.hpp"

namespace touchstone::gl {

struct CallName {
  std::uint64_t number = 0;  ///< Among the program's calls in the context, from 1.
  const char* command = "";
};

/// What the dispatcher keeps for a context.
struct CallState {
  CallName current;         ///< The call that is running.
  const char* called = "";  ///< By the program: glCallList, while a list's command is running.
  CallName first_waiting;   ///< The one that began the waiting vertices.
  std::uint64_t step = 1;   ///< Between their numbers: 0 once a trace's player gives those.
  bool in_primitive = false;
  bool vertices_waiting = false;  ///< From primitives that have ended and are not drawn yet.
  bool messages_waiting = false;  ///< For the debug callback.
  GLenum list_mode = 0;           ///< While a display list is open, GL_COMPILE or the other.
  GLenum error = GL_NO_ERROR;
};

/// The thread that holds it may lock it again, since Xlib ends the program from within a call when
/// the server reports an error, and exit handlers then call the driver. Unlike
/// std::recursive_mutex, a child of fork() can unlock it.
class DriverMutex {
 public:
  void lock();
  /// Fails on the thread that holds it, too.
  bool try_lock();
  void unlock();

 private:
  std::mutex mutex_;
  std::atomic<std::thread::id> holder_{};
  int depth_ = 0;
};

/// The one lock, which guards all shared objects, the window systems and the device.
DriverMutex& driver_mutex();

/// Null if the calling thread has none.
Context* current_context();
/// The caller holds the lock. Draws what waits in the context that was current.
void make_current(Context* context);

/// Notes that state has changed outside a command, as when a window is resized.
void count_revision();

/// Carries out a command of a display list, and takes its errors.
void execute(Context& c, const EntryPoint& entry, const CallWord* arguments);
void execute(Context& c, const EntryPoint& entry, const Replay& replay);

/// Called in a catch block, turns the exception into an error of `c`, if there is one, or a report.
void take_error(Context* c);

}  // namespace touchstone::gl
