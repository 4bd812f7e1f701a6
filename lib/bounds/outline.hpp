// Which pixels a primitive must cover on a correct GPU, and which it may.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "bounds/deviation.hpp"
#include "core/box.hpp"
#include "core/edges.hpp"
#include "core/sample_positions.hpp"
#include "touchstone/profile.hpp"

namespace touchstone::bounds {

/// One side of a primitive, and the least values of its edge function that a pixel needs.
struct Side {
  Edge edge;
  Wide sure;
  Wide possible;
};

enum class Coverage : std::uint8_t { none, possible, sure };

/// A GPU may find that a sliver faces either way.
struct Facing {
  bool may_be_front;
  bool may_be_back;
};

/// A renderer that snaps exactly takes the vertices as they are, however they were made.
inline bool uses_marks(const Draw& draw, const Profile& profile) {
  return !draw.marks.empty() && profile.snap_error > 0;
}

struct Outline {
  Outline(const Triangle& corners, int subpixel_bits, const Box& pixels)
      : triangle(corners), edges(corners, subpixel_bits), box(pixels) {}

  Triangle triangle;  ///< Carries the attributes; for a point or line, it is half of it.
  Edges edges;        ///< Of that triangle.
  Box box;            ///< Holds every pixel that may be covered; it is not clipped.
  std::array<Side, 4> sides;
  std::size_t side_count = 0;
  double position_error = 0;  ///< How many pixels away a GPU may take a fragment's attributes from.
  double gradient_error = 0;  ///< By what share their rates of change may be off.
  Facing facing{};
  bool may_vanish = false;  ///< A point that a GPU need not show at all.

  [[nodiscard]] Coverage at(int x, int y) const;
  /// Covers the pixels that have a sample at `offset` within this one. It keeps the box.
  [[nodiscard]] Outline at_sample(SampleOffset offset) const;
  /// Leaves in doubt what lies within so many pixels of a side, along both axes. It keeps the box.
  void blur(double pixels);
  /// Whether every pixel is either sure or not covered.
  [[nodiscard]] bool is_exact() const;
};

/// False if the other fill rule is sure to give the outline the same pixels of `clip`.
bool depends_on_fill_rule(const Outline& outline, const Box& clip);

/// Works out outlines for one target, profile and fill rule.
class Outliner {
 public:
  /// `rule` is not FillRule::either.
  Outliner(Size target, const Profile& profile, FillRule rule, const Deviation& deviation = {});

  /// Holds the outline's box, and `slack` pixels around it, and is much quicker to find. Empty if
  /// a position is not usable.
  [[nodiscard]] Box rough_box(const Draw& draw, std::size_t primitive, double slack = 0) const;

  /// None if the primitive cannot cover a pixel.
  [[nodiscard]] std::optional<Outline> outline(const Draw& draw, std::size_t primitive) const;

 private:
  /// How many sub-pixel steps from ours a GPU's corner may lie, along each axis.
  struct Reach {
    double x = 0;
    double y = 0;
    double marked = 0;  ///< The part of both that comes from its VertexMark.
  };

  static Reach wider(Reach a, Reach b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.marked, b.marked)};
  }

  /// How many pixels past its ends a line may reach.
  [[nodiscard]] double end_error() const { return 0.5 + 2 * profile_.line_error; }
  [[nodiscard]] Reach reach(const Draw& draw, std::uint32_t index) const;
  [[nodiscard]] double thin_margin(const Draw& draw) const;
  [[nodiscard]] bool may_be_clipped(const Draw& draw, std::uint32_t index) const;
  [[nodiscard]] Side side(const Edge& edge, Reach reach) const;
  [[nodiscard]] double margin(const Edge& edge, Reach reach) const;
  [[nodiscard]] double position_error(Reach reach) const;
  [[nodiscard]] bool outline_triangle(Outline& outline, const Draw& draw, bool culled) const;
  void outline_thin(Outline& outline, const Draw& draw, std::size_t primitive,
                    const Triangle& other_half) const;
  void end_line_exactly(Outline& outline, const Draw& draw, std::size_t primitive) const;
  void loosen_line(Outline& outline, const Draw& draw, std::size_t primitive) const;
  void loosen_point(Outline& outline, const Draw& draw) const;
  void shift(Assembled& assembled) const;

  Size target_;
  Profile profile_;
  Deviation deviation_;
  bool fills_bottom_;
  double pixel_;  ///< In sub-pixel steps.
  double step_;   ///< In pixels, like the rest.
  double box_margin_;
  double unclipped_x_;  ///< From the middle of the target.
  double unclipped_y_;
  double least_position_error_;
};

/// The share of a value that a GPU may lose in a short chain of float operations.
inline constexpr double float_error = 0x1p-22;

/// Unlike the standard library's forms for lists, these do not branch.
inline double least(double a, double b, double c) { return std::min(a, std::min(b, c)); }
inline double most(double a, double b, double c) { return std::max(a, std::max(b, c)); }

/// Rounds up a value that is not negative.
inline Wide whole(double value) {
  return value < 0x1p62 ? Wide{static_cast<std::int64_t>(value) + 1} : static_cast<Wide>(value);
}

inline double length(std::int64_t step) { return static_cast<double>(std::abs(step)); }

/// Quicker than a cast, which calls a library routine.
inline double to_double(Wide value) {
  const auto narrow = static_cast<std::int64_t>(value);
  return narrow == value ? static_cast<double>(narrow) : static_cast<double>(value);
}

}  // namespace touchstone::bounds
