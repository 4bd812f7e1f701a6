// Where each of a vertex program's outputs goes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "touchstone/clip_space.hpp"
#include "touchstone/program.hpp"

namespace touchstone::geometry {

/// A place among the vertex program's outputs, if it has that one.
using Output = std::optional<std::uint32_t>;

struct VertexOutputs {
  /// `fragment` may be null, for the fixed stages. Throws Error if it reads what `vertex` does not
  /// write.
  VertexOutputs(ProgramRef vertex_program, ProgramRef fragment_program);

  ProgramRef vertex;
  ProgramRef fragment;

  std::array<Output, 4> position{};
  Output point_size{};  ///< None if it is never set.
  std::array<Output, max_clip_planes> clip_distances{};
  std::vector<Output> varyings{};  ///< For each of the fragment program's.
  /// Without one: the components of color, specular, uv and uv2.
  std::array<std::array<Output, 4>, 4> members{};
};

}  // namespace touchstone::geometry
