// Structs that start with `struct_size`. A caller may have been built with an earlier header, in
// which the struct was shorter, so its memory is touched only through what is here.
//
// To grow a struct, append members for which zero means what happened before. Nothing here changes.
// sized.cpp refuses padding, since old callers leave garbage in it: fill a gap with a `reserved`
// member, and never read that.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/touchstone.h"

namespace touchstone::c {

/// Where a struct's members ended in the release that introduced it. Each has a line below.
template <typename Struct>
struct FirstSize;

#define TOUCHSTONE_FIRST_ENDED_WITH(Struct, member)                                         \
  template <>                                                                               \
  struct FirstSize<Struct> {                                                                \
    static constexpr std::size_t bytes = offsetof(Struct, member) + sizeof(Struct::member); \
  }

// NOLINTBEGIN(bugprone-sizeof-expression): some members are pointers to structs.
TOUCHSTONE_FIRST_ENDED_WITH(TouchstonePixels, bottom_up);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneStage2, opacity);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneDraw, specular);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneClear, rect);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneDeviceOptions, keep_depth);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneRendering, depth);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneVerifyOptions, max_unproven);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneVerdict, json);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneExplanation, json);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneLoadOptions, time);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneIgnore, mask);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneGoldenOptions, max_pixels);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneFilter, min_level);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneStencil, write_mask);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneClipSpace, depth_range);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneCopy, to_y);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstonePass, depth);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneRead, capacity);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneProgramSource, entry_point);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneSampling, seams);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneAttribute, divisor);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneVertexStage, rectangular_lines);
TOUCHSTONE_FIRST_ENDED_WITH(TouchstoneCounts, passed);
// NOLINTEND(bugprone-sizeof-expression)

/// The `struct_size` at `address`. Throws Error, starting with `name`, if that is null or no
/// release can have had such a struct.
std::size_t checked_size(std::string_view name, const void* address, std::size_t first_size,
                         std::size_t present_size);

/// A copy of the caller's struct, with zero in the members that it lacks.
template <typename Struct>
Struct read_struct(std::string_view name, const Struct* given) {
  const std::size_t size = checked_size(name, given, FirstSize<Struct>::bytes, sizeof(Struct));
  Struct copy{};
  std::memcpy(&copy, static_cast<const void*>(given), size);
  return copy;
}

/// The same, where null stands for a struct of defaults.
template <typename Struct>
Struct read_options(std::string_view name, const Struct* given) {
  return given != nullptr ? read_struct(name, given) : Struct{};
}

/// The same for an array, whose elements lie `struct_size` apart.
template <typename Struct>
std::vector<Struct> read_structs(std::string_view name, const Struct* given, std::size_t count) {
  std::vector<Struct> copies;
  const auto* next = reinterpret_cast<const std::byte*>(given);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string element = fmt::format("{}[{}]", name, i);
    // All have the size of the first, or else the stride is not what the caller thinks.
    if (i > 0) checked_size(element, next, copies[0].struct_size, copies[0].struct_size);
    copies.push_back(read_struct(element, reinterpret_cast<const Struct*>(next)));
    next += copies[0].struct_size;
  }
  return copies;
}

/// A struct that the caller wants filled, or null. Its size is checked before any work is done.
template <typename Struct>
class OutputStruct {
 public:
  OutputStruct(std::string_view name, Struct* target)
      : target_(target), size_(read_options(name, target).struct_size) {}

  [[nodiscard]] bool wanted() const { return target_ != nullptr; }

  /// Sets the members that the caller's struct has, other than `struct_size`. It must be wanted().
  void fill(Struct value) const {
    value.struct_size = size_;
    std::memcpy(target_, &value, size_);
  }

 private:
  void* target_;
  std::size_t size_;
};

}  // namespace touchstone::c
