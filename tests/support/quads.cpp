#include "support/quads.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "support/pixels.hpp"
#include "support/random_draws.hpp"

namespace touchstone {

Draw whole(Size size, Rgba8 color, const State& state, float z) {
  return quad(-0.5F, -0.5F, static_cast<float>(size.width) - 0.5F,
              static_cast<float>(size.height) - 0.5F, to_argb(color), state, z);
}

TextureRef solid(Rgba8 color) { return Texture::create(Image({1, 1}, color)); }

Draw changed(Draw draw, const std::function<void(Vertex&)>& change) {
  std::vector<Vertex> vertices(draw.vertices.begin(), draw.vertices.end());
  for (Vertex& vertex : vertices) change(vertex);
  draw.vertices = std::move(vertices);
  return draw;
}

testing::AssertionResult is_near(Rgba8 found, double expected, double levels) {
  for (const int level : {found.r, found.g, found.b}) {
    if (std::abs(level - 255 * expected) > levels) {
      return testing::AssertionFailure() << "expected " << 255 * expected << ", found " << found;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace touchstone
