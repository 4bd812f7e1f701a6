// Refuses what a caller may get wrong in a scene. Each function throws Error, naming the member.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "core/vector_math.hpp"
#include "touchstone/scene.hpp"

namespace touchstone::pipeline {

/// As in "positions[3]".
std::string entry_name(std::string_view array, std::size_t index);

[[noreturn]] void fail_not_finite(std::string_view what);

template <typename Value>
void check_finite(std::string_view what, const Value& value) {
  if (!is_finite(value)) fail_not_finite(what);
}

template <typename Value>
void check_each_finite(std::string_view what, const std::vector<Value>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_finite(values[i])) fail_not_finite(entry_name(what, i));
  }
}

/// Whether fractions of the screen enclose some of it, and nothing else.
constexpr bool is_viewport(const Sides& s) {
  return 0 <= s.left && s.left < s.right && s.right <= 1 && 0 <= s.top && s.top < s.bottom &&
         s.bottom <= 1;
}

/// Finite, and above 0.
void check_positive(std::string_view what, float value);
/// An optional array has `expected` entries, one for each `unit`, or none.
void check_length(std::string_view what, std::size_t length, std::size_t expected,
                  std::string_view unit);
void check_vertex_index(std::string_view array, std::size_t entry, std::size_t index,
                        std::size_t vertices);

void check(const Material& material);
/// An error starts with its name, if it has one. A hidden object passes.
void check_named(const MeshObject& object);
/// Everything in it but the camera. An error names the object by its layer, index and name.
void check(const Scene& scene);

}  // namespace touchstone::pipeline
