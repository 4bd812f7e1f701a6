// An orthographic camera in the enhanced look: every pixel is seen from the same direction.
#include <fstream>

#include "in_a_look.hpp"
#include "support/files.hpp"
#include "touchstone/input.hpp"

namespace touchstone::orthographic_test {

using ParallelRays = InALook;

// Two glossy balls, 16 pixels in radius, about (32, 32) and (96, 32). The light is behind the eye.
constexpr std::string_view two_balls = R"({
  "scene": 1, "size": [128, 64],
  "look": {"pixel_lighting": true, "linear_light": true, "materials": true},
  "textures": {"plain": {"texels": [["#ffffff"]]}},
  "meshes": {"ball": {"shape": "sphere", "radius": 1, "cells": [48, 24]}},
  "camera": {"position": [0, 0, -3], "orthographic": {"height": 4, "far": 10}},
  "lights": [{"type": "directional", "toward": [0, 0, -1], "intensity": 0.3}],
  "world": [
    {"mesh": "ball", "position": [-2, 0, 0],
     "material": {"maps": {"material": "plain", "roughness": 0.5, "metalness": 1}}},
    {"mesh": "ball", "position": [2, 0, 3],
     "material": {"maps": {"material": "plain", "roughness": 0.5, "metalness": 1}}}]})";

TEST_F(ParallelRays, AHighlightIsInTheMiddleOfABallWhereverItStands) {
  const TemporaryFolder folder;
  std::ofstream(folder / "balls.scene.json") << two_balls;
  const Image image = render(*device, load_input(folder / "balls.scene.json")).image;
  EXPECT_GT(image.at(32, 32).g, image.at(42, 32).g + 50);
  for (int x = 0; x < 12; ++x) {
    EXPECT_NEAR(image.at(32 + x, 32).g, image.at(32 - x, 32).g, 4) << x;
    EXPECT_NEAR(image.at(32 + x, 32).g, image.at(96 + x, 32).g, 2) << x;
  }
}

}  // namespace touchstone::orthographic_test
