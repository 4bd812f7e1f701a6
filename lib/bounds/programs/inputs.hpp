// The ranges of a fragment program's inputs.
#pragma once

#include <array>
#include <vector>

#include "bounds/pass_context.hpp"
#include "bounds/programs/workspace.hpp"
#include "program/program.hpp"

namespace touchstone::bounds {

class FragmentInputs {
 public:
  /// The workspace's evaluator has started `program`, which is the draw's own or its fixed stages.
  FragmentInputs(const PassContext& context, const Draw& draw, const Program& program,
                 ProgramWorkspace& workspace);

  /// Makes a primitive the one that fill() is about. The shape must stay as it is.
  void start(const Shape& shape, const Outline& outline);
  /// Sets the inputs of some of the workspace's lanes, and may spoil those up to a whole
  /// widest_lanes from `first`.
  void fill(std::size_t first, std::size_t count);

 private:
  /// Varyings that are interpolated alike.
  struct Group {
    std::vector<std::size_t> numbers;  ///< Of each among a vertex's; empty for a built-in.
    std::vector<Varying> varyings;
  };
  enum Kind : std::uint8_t { perspective, linear, perspective_centroid, linear_centroid };

  /// An input that has one range throughout a primitive.
  struct Flat {
    std::size_t number;
    program::Scalar type;
    intervals::InputRanges to;
    Word low = 0;
    Word high = 0;
  };

  void add_varying(std::size_t number, const program::Port& port, const intervals::InputRanges& to);
  void add_built_in(const program::Port& port, const intervals::InputRanges& to);
  [[nodiscard]] std::array<double, 3> values_of(std::size_t number) const;
  [[nodiscard]] std::array<float, 3> errors_of(std::size_t number) const;
  void set_flat(Flat& flat) const;
  void set_wander(std::size_t first, std::size_t count);
  void fill_plane(const intervals::InputRanges& to, const Plane& plane, const LaneRun& run) const;
  void fill_depth(const intervals::InputRanges& to, const LaneRun& run) const;

  const PassContext& context_;
  const Draw& draw_;
  LanePixels& pixels_;
  std::size_t varying_count_;
  bool has_helpers_;
  std::array<Group, 4> groups_;
  std::vector<Flat> flats_;
  /// Each is empty unless the program reads it.
  std::array<intervals::InputRanges, 4> frag_coord_{};
  intervals::InputRanges front_facing_{};
  intervals::InputRanges helper_{};

  const Shape* shape_ = nullptr;
  Shape without_perspective_{};
  std::array<std::uint32_t, 3> vertices_{};
  std::array<const float*, 3> corners_{};
  std::array<std::array<float, 12>, 3> fixed_corners_{};
  Plane rhw_{};
  Plane along_line_{};  ///< From 0 at one end to 1 at the other.
};

}  // namespace touchstone::bounds
