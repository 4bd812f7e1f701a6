// The numbers of a program's attributes and color outputs.
#pragma once

#include "glsl/linker.hpp"

namespace touchstone::gl {

struct Location {
  int number = 0;
  int index = 0;  ///< 1 for the second color of dual-source blending.
};

/// By the names of variables.
using Locations = std::map<std::string, Location, std::less<>>;

/// Places the stage's own inputs if it is a vertex stage, and its own outputs if it is a fragment
/// stage. A layout comes before `bindings`. Throws Error if they do not fit.
Locations place_ports(const glsl::LinkedStage& stage, const Locations& bindings);

/// The variable that a fragment stage gives a color target, and which element of it. The name is
/// empty if there is none.
struct ColorOutput {
  std::string name;
  glsl::Type type;  ///< Of an element.
  std::optional<int> element;

  [[nodiscard]] std::string text() const;
};

ColorOutput color_output(const glsl::LinkedStage& stage, const Locations& locations,
                         Location target);

}  // namespace touchstone::gl
