// Adding calls to the open display list. The generated entry points use these.
#pragma once

#include <initializer_list>

#include "gl/context/chapter.hpp"
#include "gl/entry/entry_point.hpp"
#include "gl/lists/kept_image.hpp"

namespace touchstone::gl {

/// The array that one of a call's arguments points to.
struct Pointee {
  int argument;
  std::int64_t count;  ///< As the program gave it, so it may be negative.
  std::size_t element_bytes;
};

void record_call(Context& c, const EntryPoint& entry, const CallWord* arguments,
                 std::initializer_list<Pointee> pointees);
/// For a command of EntryKind::attribute. It returns false, having done nothing, if that raises an
/// error.
bool record_attribute(Context& c, const EntryPoint& entry, const CallWord* arguments);
void record_plain(Context& c, const EntryPoint& entry, const CallWord* arguments);
/// `argument` is the one that points to the image.
void record_image(Context& c, const EntryPoint& entry, const CallWord* arguments, int argument,
                  const ImageArgument& image);
void record_replay(Context& c, const EntryPoint& entry, Replay replay);

/// What `record` returns or, if it raises an error, a Replay that raises it: a list's errors come
/// when it is called.
template <typename Record>
Replay or_its_error(const Record& record) {
  try {
    return record();
  } catch (const CallError& error) {
    return [error](Context&) { throw error; };
  }
}

/// The bytes of a pixel map, or 0 if it is longer than any may be.
constexpr GLsizei map_bytes(GLsizei entries, std::size_t entry_bytes) {
  constexpr GLsizei most_entries = 1 << 16;
  return entries > 0 && entries <= most_entries ? entries * static_cast<GLsizei>(entry_bytes) : 0;
}

}  // namespace touchstone::gl
