// Adds the draws, clears and copies of one pass to the plain frame, shaded and scaled for a look.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "looks/draw_shading.hpp"

namespace touchstone::looks {

/// The pass has been begun. Each call throws Error as FrameBuilder does.
class PassCommands {
 public:
  /// `commands` are those that will be added.
  PassCommands(const LookContext& context, const PassLook& look, std::span<const Command> commands);

  void draw(Draw draw);
  void clear(Clear clear);
  /// Of colors, onto a target of any format and size.
  void paste(const Copy& copy);

 private:
  /// Tells apart the arrays, and the tiling, from which varyings are made.
  using VertexKey = std::tuple<const Vertex*, std::size_t, const Uv*, const SurfacePoint*, float>;
  struct VertexData {
    Buffer<float> varyings;
    Extent extent;  ///< Only for a draw that takes light.
  };

  static VertexKey key_of(const Draw& draw);
  [[nodiscard]] Rect scaled(const Rect& rect) const;
  [[nodiscard]] Vertex scaled(Vertex vertex) const;
  void scale_state(State& state) const;
  void scale(Draw& draw);
  Buffer<float> varyings_of(const Draw& draw);
  void draw_by_vertex_stage(const Draw& draw, DrawShading shading);

  const LookContext& context_;
  PassLook look_;
  // Draws that share their vertices go on sharing what is made of them.
  std::map<std::pair<const Vertex*, std::size_t>, Buffer<Vertex>> scaled_vertices_;
  std::map<VertexKey, VertexData> vertex_data_;
};

}  // namespace touchstone::looks
