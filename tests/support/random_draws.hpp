// Seeded triangles, textures, states and frames.
#pragma once

#include <cstdint>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone {

struct FieldRules;

enum class Shape : std::uint8_t {
  tiny,    ///< From under a pixel to a few.
  small,   ///< Up to about 20 pixels across.
  large,   ///< Up to the whole target and a little beyond.
  sliver,  ///< As long as the target, and from a sixteenth of a pixel to two wide.
  far,     ///< Crosses the target, with corners up to 2^24 pixels away.
  grid,    ///< Small, with corners on whole and half pixels, so that edges meet centers.
};

struct TriangleRecipe {
  Shape shape = Shape::small;
  int count = 1;
  double rhw_ratio = 4;  ///< The most by which a triangle's rhw differ.
  double uv_span = 2;    ///< The most by which its u or v differ; far less is as likely.
  double uv_reach = 2;   ///< How far from the origin they lie.
};

/// The same seed gives the same values with any standard library.
class RandomDraws {
 public:
  RandomDraws(std::uint64_t seed, Size target) : state_(seed), target_(target) {}

  std::uint32_t bits();
  /// From 0 to `count` - 1.
  int below(int count);
  bool chance(double probability);
  double between(double low, double high);
  /// Uniform in the logarithm.
  double scale(double low, double high);

  Image noise(Size size);
  /// Noise of any size up to 70 a side, or a power of two up to 128, mostly with mips.
  TextureRef texture();
  /// It may reach outside the target.
  Rect rect();
  /// What programs might give a field of the table of state.
  float number(const FieldRules& rules);
  /// Any combination of all states.
  State state();
  Clear clear(bool in_part);

  /// Three vertices a triangle, with every attribute random.
  std::vector<Vertex> triangles(const TriangleRecipe& recipe);
  /// Triangles in which one float in eight is NaN, infinite, denormal, huge or -0.
  std::vector<Vertex> wild_triangles(int count);
  /// A mesh of quads `cell` pixels a side, with jittered corners, that covers the whole target.
  Draw jittered_mesh(double cell, std::uint32_t color);

  /// Any primitive, shape and state, indexed or not.
  Draw draw();
  /// `commands` of draw(), with a clear now and then, in one pass. random_frames.hpp has more.
  Frame frame(int commands);

 private:
  struct Position {
    double x;
    double y;
  };
  Position on_target();
  Position around(Position center, double distance);
  std::vector<Position> outline(Shape shape);

  std::uint64_t state_;
  Size target_;
};

Frame frame_of(Size size, const std::vector<Command>& commands);

/// A rectangle whose uv run from 0 to 1, as a fan.
Draw quad(float left, float top, float right, float bottom, std::uint32_t color = 0xFFFFFFFF,
          const State& state = {}, float z = 0);

}  // namespace touchstone
