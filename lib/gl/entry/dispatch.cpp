#include "gl/entry/dispatch.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/float_environment.hpp"
#include "gl/context/debug.hpp"
#include "gl/draw/stream.hpp"
#include "gl/lists/recording.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

thread_local Context* current = nullptr;
std::uint64_t settings_changes = 1;
std::uint64_t uniform_changes = 0;

void raise_error(Context* c, GLenum code, std::string_view reason) {
  if (c == nullptr) return;
  CallState& calls = c->state<CallState>();
  if (calls.error == GL_NO_ERROR) calls.error = code;
  log_error(*c, code, fmt::format("{} in {}: {}", enum_name(code), calls.current.command, reason));
}

template <typename Body>
CallWord carry_out(Context& c, CallState& calls, const EntryPoint& entry, const Body& body) {
  calls.current.command = entry.name;
  try {
    if (entry.kind >= EntryKind::passing) {
      require(!calls.in_primitive, GL_INVALID_OPERATION, "it is between glBegin and glEnd");
      if (calls.vertices_waiting && entry.kind != EntryKind::passing) draw_waiting_vertices(c);
      if (entry.kind == EntryKind::uniform) ++uniform_changes;
      if (entry.kind == EntryKind::changing) ++settings_changes;
    }
    return body();
  } catch (...) {
    take_error(&c);
    return 0;
  }
}

CallWord record_and_run(Context& c, CallState& calls, const EntryPoint& entry,
                        const CallWord* arguments) {
  if (calls.list_mode != 0 && entry.record != nullptr) {
    try {
      calls.current.command = entry.name;
      if (entry.kind != EntryKind::attribute || !record_attribute(c, entry, arguments)) {
        entry.record(c, entry, arguments);
      }
    } catch (...) {
      take_error(&c);
      return 0;
    }
    if (calls.list_mode == GL_COMPILE) return 0;
  }
  return carry_out(c, calls, entry, [&] { return entry.run(c, arguments); });
}

CallWord run_locked(Context& c, CallState& calls, const EntryPoint& entry,
                    const CallWord* arguments) {
  if (entry.only_copies) return record_and_run(c, calls, entry, arguments);
  const FloatEnvironment environment;
  if (entry.kind == EntryKind::attribute) return record_and_run(c, calls, entry, arguments);
  const std::lock_guard lock(driver_mutex());
  return record_and_run(c, calls, entry, arguments);
}

}  // namespace

void DriverMutex::lock() {
  const std::thread::id self = std::this_thread::get_id();
  if (holder_.load(std::memory_order_relaxed) != self) {
    mutex_.lock();
    holder_.store(self, std::memory_order_relaxed);
  }
  ++depth_;
}

bool DriverMutex::try_lock() {
  const std::thread::id self = std::this_thread::get_id();
  if (holder_.load(std::memory_order_relaxed) == self || !mutex_.try_lock()) return false;
  holder_.store(self, std::memory_order_relaxed);
  ++depth_;
  return true;
}

void DriverMutex::unlock() {
  if (--depth_ != 0) return;
  holder_.store(std::thread::id(), std::memory_order_relaxed);
  mutex_.unlock();
}

DriverMutex& driver_mutex() {
  static DriverMutex mutex;
  // A child of fork() must not inherit it from a thread that is in the middle of a call, nor
  // commands that another thread has half run.
  const auto settle = [] {
    mutex.lock();
    wait_for_started();
  };
  [[maybe_unused]] static const int forks_wait = ::pthread_atfork(
      settle, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

Context* current_context() { return current; }

void make_current(Context* context) {
  if (current != nullptr) draw_waiting_vertices(*current);
  current = context;
  ++settings_changes;
}

void count_revision() { ++settings_changes; }

std::uint64_t Context::revision() { return settings_changes + uniform_changes; }

std::uint64_t Context::settings_revision() { return settings_changes; }

void take_error(Context* c) {
  try {
    throw;
  } catch (const CallError& error) {
    raise_error(c, error.code, error.reason);
  } catch (const std::bad_alloc&) {
    raise_error(c, GL_OUT_OF_MEMORY, "there is not enough memory");
  } catch (const std::length_error&) {
    raise_error(c, GL_OUT_OF_MEMORY, "there is not enough memory");
  } catch (const std::exception& error) {
    const char* command =
        c != nullptr ? c->state<CallState>().current.command : "the window system";
    report_unsupported(fmt::format("{}: {}", command, error.what()));
    raise_error(c, GL_INVALID_OPERATION, error.what());
  }
}

CallWord enter(const EntryPoint& entry, const CallWord* arguments) {
  Context* const c = current;
  if (c == nullptr) return 0;
  if ((entry.apis >> static_cast<int>(c->api) & 1) == 0) return refuse(entry.name);
  CallState& calls = c->state<CallState>();
  calls.current.number += calls.step;
  calls.called = entry.name;
  const CallWord result = run_locked(*c, calls, entry, arguments);
  if (calls.messages_waiting) deliver_messages(*c);
  return result;
}

void execute(Context& c, const EntryPoint& entry, const CallWord* arguments) {
  carry_out(c, c.state<CallState>(), entry, [&] { return entry.run(c, arguments); });
}

void execute(Context& c, const EntryPoint& entry, const Replay& replay) {
  carry_out(c, c.state<CallState>(), entry, [&] {
    replay(c);
    return CallWord{0};
  });
}

CallWord refuse(const char* name) {
  if (current == nullptr) return 0;
  report_unsupported(name);
  current->state<CallState>().current.command = name;
  raise_error(current, GL_INVALID_OPERATION, "this context has no such command");
  deliver_messages(*current);
  return 0;
}

Procedure find_procedure(std::string_view name) {
  for (const std::span<const NamedProcedure> table : {written_procedures(), refusals()}) {
    const auto found = std::ranges::lower_bound(
        table, name, {}, [](const NamedProcedure& row) { return std::string_view(row.name); });
    if (found != table.end() && found->name == name) return found->procedure;
  }
  return nullptr;
}

GLenum glGetError(Context& c) { return std::exchange(c.state<CallState>().error, GL_NO_ERROR); }

}  // namespace touchstone::gl
