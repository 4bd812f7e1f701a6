// A model's animations, and a moment of one. docs/guides/animation.md has examples.
#pragma once

#include <string>

namespace touchstone {

struct Animation {
  std::string name{};   ///< "animations[2]" for the third, if its file gives it none.
  double duration = 0;  ///< The time of its last key, in seconds.
};

struct Playback {
  std::string animation{};  ///< Its name, or else its number from 0. Empty for the first.
  double time = 0;  ///< In seconds. Before the first key and after the last, it stands still.
};

}  // namespace touchstone
