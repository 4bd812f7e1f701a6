// Where the inputs and outputs of a stage lie.
#pragma once

#include "glsl/linker.hpp"

namespace touchstone::glsl {

/// Joins one scalar of an input or output variable to a component of a location.
struct Wire {
  std::string variable;
  int scalar = 0;
  int location = 0;
  int component = 0;
  // These are the same for all of a location's wires.
  Base base = Base::real;  ///< A scalar of another type goes as its bits.
  Interpolation interpolation = Interpolation::perspective;
  bool centroid = false;
  int blend_index = 0;

  auto operator<=>(const Wire&) const = default;
};

using Wires = std::vector<Wire>;

/// Wires each vector of `variable`, or column of a matrix, to a location of its own.
void add_wires(Wires& wires, const std::string& variable, const Type& type, int first_location);

/// Appends `count` scalars of `variable`, from `first` on, as words that fill locations in turn.
void add_words(Wires& wires, const std::string& variable, int first, int count);

/// Packs the scalars that a fragment stage takes from the vertex stage, four to a location. It
/// leaves out gl_Color and gl_SecondaryColor, which the driver makes of the front's and the back's.
Wires varying_wires(const LinkedStage& fragment);

/// What a geometry stage takes for each corner of a primitive. Any other stage takes none.
struct CornerWires {
  Wires outputs;  ///< Of the vertex stage.
  Wires inputs;   ///< Their scalars are those of one element.
};

CornerWires corner_wires(const LinkedStage& geometry);

}  // namespace touchstone::glsl
