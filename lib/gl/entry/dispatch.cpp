#include "gl/entry/dispatch.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/float_environment.hpp"
#include "gl/context/debug.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

thread_local Context* current = nullptr;
std::uint64_t revisions = 1;

// Setting the environment costs more than most commands do, and it is nearly always right.
bool has_default_float_environment() {
#if defined(__x86_64__)
  constexpr unsigned raised_flags = 0x3F;
  constexpr unsigned all_masked_and_nearest = 0x1F80;
  return (__builtin_ia32_stmxcsr() & ~raised_flags) == all_masked_and_nearest;
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control == 0;
#else
  return false;
#endif
}

void raise_error(Context* c, GLenum code, std::string_view reason) {
  if (c == nullptr) return;
  CallState& calls = c->state<CallState>();
  if (calls.error == GL_NO_ERROR) calls.error = code;
  log_error(*c, code, fmt::format("{} in {}: {}", enum_name(code), calls.current.command, reason));
}

template <typename Body>
Word carry_out(Context& c, CallState& calls, const EntryPoint& entry, const Body& body) {
  calls.current.command = entry.name;
  try {
    if (entry.kind == EntryKind::reading || entry.kind == EntryKind::changing) {
      require(!calls.in_primitive, GL_INVALID_OPERATION, "it is between glBegin and glEnd");
      if (calls.vertices_waiting) draw_waiting_vertices(c);
      if (entry.kind == EntryKind::changing) ++revisions;
    }
    return body();
  } catch (...) {
    take_error(&c);
    return 0;
  }
}

Word record_and_run(Context& c, CallState& calls, const EntryPoint& entry, const Word* arguments) {
  if (calls.list_mode != 0 && entry.record != nullptr) {
    try {
      calls.current.command = entry.name;
      entry.record(c, entry, arguments);
    } catch (...) {
      take_error(&c);
      return 0;
    }
    if (calls.list_mode == GL_COMPILE) return 0;
  }
  return carry_out(c, calls, entry, [&] { return entry.run(c, arguments); });
}

Word run_locked(Context& c, CallState& calls, const EntryPoint& entry, const Word* arguments) {
  if (entry.kind == EntryKind::attribute) return record_and_run(c, calls, entry, arguments);
  const std::lock_guard lock(driver_mutex());
  return record_and_run(c, calls, entry, arguments);
}

[[gnu::noinline]] Word run_shielded(Context& c, CallState& calls, const EntryPoint& entry,
                                    const Word* arguments) {
  const FloatEnvironment environment;
  return run_locked(c, calls, entry, arguments);
}

}  // namespace

std::mutex& driver_mutex() {
  static std::mutex mutex;
  // A child of fork() must not inherit it from a thread that is in the middle of a call.
  [[maybe_unused]] static const int forks_wait =
      ::pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

Context* current_context() { return current; }

void make_current(Context* context) {
  if (current != nullptr) draw_waiting_vertices(*current);
  current = context;
  ++revisions;
}

void count_revision() { ++revisions; }

std::uint64_t Context::revision() { return revisions; }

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

Word enter(const EntryPoint& entry, const Word* arguments) {
  Context* const c = current;
  if (c == nullptr) return 0;
  if ((entry.apis >> static_cast<int>(c->api) & 1) == 0) return refuse(entry.name);
  CallState& calls = c->state<CallState>();
  calls.current.number += calls.step;
  const Word result = has_default_float_environment() ? run_locked(*c, calls, entry, arguments)
                                                      : run_shielded(*c, calls, entry, arguments);
  if (calls.messages_waiting) deliver_messages(*c);
  return result;
}

void execute(Context& c, const EntryPoint& entry, const Word* arguments) {
  carry_out(c, c.state<CallState>(), entry, [&] { return entry.run(c, arguments); });
}

void execute(Context& c, const EntryPoint& entry, const Replay& replay) {
  carry_out(c, c.state<CallState>(), entry, [&] {
    replay(c);
    return Word{0};
  });
}

Word refuse(const char* name) {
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
