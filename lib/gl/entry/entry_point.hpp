// A command as the dispatcher and display lists know it: a description, and arguments as words.
#pragma once

#include <cstring>

#include "gl/context/errors.hpp"
#include "gl/context/numbers.hpp"
#include "gl/entry/tables.hpp"

namespace touchstone::gl {

enum class EntryKind : std::uint8_t {
  attribute,  ///< Sets a vertex attribute. It touches nothing that is shared.
  primitive,  ///< Any other that may come between glBegin and glEnd.
  passing,    ///< Leaves waiting vertices to wait, or sees to them itself. Otherwise as the next.
  reading,    ///< Changes no state that a draw depends on.
  uniform,    ///< Changes only a matrix, or a uniform of floats.
  changing,
};

struct EntryPoint {
  const char* name;
  CallWord (*run)(Context&, const CallWord* arguments);
  /// Adds the call to the open display list. Null for a command that lists never hold.
  void (*record)(Context&, const EntryPoint&, const CallWord* arguments);
  ApiSet apis;
  std::uint8_t arity;
  EntryKind kind;
  bool only_copies = false;  ///< Whether it does no arithmetic, and so needs no FloatEnvironment.
};

template <typename Value>
CallWord to_word(Value value) {
  CallWord word = 0;
  std::memcpy(&word, &value, sizeof(Value));
  return word;
}

template <typename Value>
Value from_word(CallWord word) {
  Value value;
  std::memcpy(&value, &word, sizeof(Value));
  return value;
}

inline void require_numbers(const void* numbers, GLsizei count) {
  require(numbers != nullptr || count <= 0, GL_INVALID_VALUE, "the array is null");
}

/// A program's call, in the calling thread's context. Without one it does nothing.
CallWord enter(const EntryPoint& entry, const CallWord* arguments);

}  // namespace touchstone::gl
