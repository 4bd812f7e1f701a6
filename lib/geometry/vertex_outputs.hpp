// Where each of a vertex program's outputs goes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "program/interface.hpp"
#include "touchstone/clip_space.hpp"
#include "touchstone/program.hpp"

namespace touchstone::geometry {

/// A place among the vertex program's outputs, if it has that one.
using Output = std::optional<std::uint32_t>;

Output find_output(const Program& program, program::BuiltIn built_in, std::uint32_t location,
                   std::uint32_t component);
/// The output that feeds an input of the next stage, if that reads it. Throws Error if there is
/// none for one that is not built in.
Output find_source(const Program& earlier, const Program& later, std::size_t input);

/// `vertex` is the last stage before the fragments, and so may be a geometry program.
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
