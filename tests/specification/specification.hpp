// The executable specification: docs/pixel-rules.md and docs/passes.md as a plain renderer, which
// the software device must equal byte for byte. It shares no code with the library on purpose, so
// it also shows that those pages are enough. A new rule is written here first.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::specification {

/// A color target has `color` alone, as a mip chain, and a depth target the other two.
struct Contents {
  std::vector<Image> color{};
  DepthImage depth{};
  StencilImage stencil{};
};

struct Result {
  std::map<TextureRef, Contents> targets{};  ///< Every one that the frame draws to or reads.
  std::uint64_t dropped = 0;
};

Result render(const Frame& frame);

}  // namespace touchstone::specification
