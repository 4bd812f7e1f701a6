// What every C function does first: check its arguments, and turn exceptions into a status.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "touchstone/error.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/names.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

/// An error with a status other than TOUCHSTONE_BAD_INPUT.
class Failure : public Error {
 public:
  Failure(TouchstoneStatus code, const std::string& message) : Error(message), status(code) {}

  TouchstoneStatus status;
};

/// Both set the thread's message. The second is called while an exception is handled.
TouchstoneStatus succeed() noexcept;
TouchstoneStatus fail(const char* function) noexcept;

/// Runs the body of the C function named `function`.
template <typename Body>
TouchstoneStatus call(const char* function, const Body& body) noexcept {
  try {
    body();
    return succeed();
  } catch (...) {
    return fail(function);
  }
}

/// What `convert` makes of a setting that is given by pointer.
template <typename Setting, typename Convert>
auto if_given(const Setting* setting, Convert convert) {
  return setting != nullptr ? std::optional(convert(*setting)) : std::nullopt;
}

/// In these, `name` is the argument's or the member's.
template <typename T>
T* required(std::string_view name, T* pointer) {
  if (pointer == nullptr) throw Error(fmt::format("{}: expected a pointer, found null", name));
  return pointer;
}

inline void check_at_most(std::string_view name, std::uint64_t value, std::uint64_t most) {
  if (value > most) throw Error(fmt::format("{}: expected 0 to {}, found {}", name, most, value));
}

inline std::uint8_t to_byte(std::string_view name, std::uint32_t value) {
  check_at_most(name, value, 255);
  return static_cast<std::uint8_t>(value);
}

/// The C constants count as the C++ enumerators do.
template <typename Enum>
Enum to_enum(std::string_view name, std::uint32_t value) {
  check_at_most(name, value, enum_names(Enum{}).size() - 1);
  return static_cast<Enum>(value);
}

inline Rect to_rect(const TouchstoneRect& rect) {
  return {rect.x, rect.y, rect.width, rect.height};
}

inline bool is_depth_kind(std::uint32_t kind) {
  check_at_most("kind", kind, TOUCHSTONE_TARGET_DEPTH);
  return kind == TOUCHSTONE_TARGET_DEPTH;
}

inline void give_size(Size size, std::int32_t* width, std::int32_t* height) {
  required("height", height);
  *required("width", width) = size.width;
  *height = size.height;
}

inline const char* text_or(const char* text, const char* fallback) {
  return text != nullptr ? text : fallback;
}

}  // namespace touchstone::c
