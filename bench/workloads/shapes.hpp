// The screen-space geometry that the workloads are made of.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "touchstone/frame.hpp"
#include "workloads/random.hpp"

namespace touchstone::bench {

/// 0 to 1 in each channel.
using Color = Rgba<float>;

struct Vector {
  float x = 0;
  float y = 0;
  float z = 0;
};

constexpr float mix(float a, float b, float share) { return a + (b - a) * share; }

/// As a vertex holds it, saturated.
std::uint32_t pack(Color color);
Color random_color(Random& random, Color low, Color high);

/// A list of triangles.
struct Mesh {
  std::vector<Vertex> vertices{};
  std::vector<std::uint32_t> indices{};
};

Draw to_draw(Mesh mesh, State state);

/// Calls `vertex` for each point of a grid of `cells`, row by row, with uv from 0 to 1.
Mesh grid(Size cells, const std::function<Vertex(Uv)>& vertex);

/// Adds a rectangle whose top-left corner is `corner`, and whose uv grow by `span`.
void add_rectangle(Mesh& mesh, const Vertex& corner, float width, float height, Uv span = {1, 1});

/// Sprites whose half side, in pixels of a 2160-line picture, and color lie between two limits.
struct Sprites {
  int count;
  float smallest;
  float largest;
  Color darkest;
  Color lightest;
};

/// A torus in view space, with its normals.
struct Torus {
  Mesh mesh;
  std::vector<Vector> normals;
};

/// A frame being made, seen from the origin along z, with a focal length of its height.
class Stage {
 public:
  Stage(Size size, Random numbers);

  /// `at_1080p` scaled by the frame's area, or by its square root; at least 1.
  [[nodiscard]] int by_area(int at_1080p) const;
  [[nodiscard]] int by_side(int at_1080p) const;
  /// Whether the frame has over half the pixels of 1080p.
  [[nodiscard]] bool is_large() const;

  [[nodiscard]] Vertex project(Vector point) const;
  /// A vertex anywhere in the frame, at `distance`.
  Vertex anywhere(float distance, Color color);
  /// Removes the triangles that lie outside the frame, and those that `cull` names.
  void keep_visible(Mesh& mesh, Cull cull) const;

  /// The fan of a tilted plane that fills the frame, with its texture `repeat` times a height.
  std::vector<Vertex> plane(float distance, float repeat);
  /// Far ones first.
  Mesh sprites(const Sprites& kind);
  /// Its visible triangles, turned at random and lit.
  Torus torus(Size cells, Vector center, Color tint);

  const float width;
  const float height;
  Random random;
  FrameBuilder frame;
};

}  // namespace touchstone::bench
