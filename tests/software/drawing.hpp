// Short ways for the software device's tests to draw.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/state_fields.hpp"
#include "support/model.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {

inline constexpr ColorMask all_channels{.a = true};

inline Rendering rendered(const Frame& frame) {
  return make_software_device({.threads = 1, .keep_depth = true})->render(frame);
}

inline Image drawn(Size size, const std::vector<Command>& commands) {
  return rendered(frame_of(size, commands)).image;
}

/// A quad whose uv run from 0 to 1 over exactly the target.
inline Draw sheet(Size size, std::uint32_t color, const State& state = {}, float z = 0) {
  return quad(-0.5F, -0.5F, static_cast<float>(size.width) - 0.5F,
              static_cast<float>(size.height) - 0.5F, color, state, z);
}

/// A draw that puts `image` on the target.
inline Draw backdrop(const Image& image) {
  return sheet(image.size(), 0xFFFFFFFF,
               {.texture = Texture::create(image, Mips::none), .color_mask = all_channels});
}

template <typename Change>
Draw with_vertices(Draw draw, Change change) {
  std::vector<Vertex> vertices(draw.vertices.begin(), draw.vertices.end());
  std::ranges::for_each(vertices, change);
  draw.vertices = std::move(vertices);
  return draw;
}

/// Whether the device is as accurate as the pixel rules say. Adds the pixels judged to `decided`.
inline testing::AssertionResult follows_model(const Frame& frame, int& decided) {
  const model::Picture picture = model::render(frame);
  decided += picture.decided();
  return model::allows(picture, rendered(frame));
}

}  // namespace touchstone
