// The targets that a look adds to a frame. They are the same ones from frame to frame, so that a
// device keeps their memory.
#pragma once

#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::looks {

class TargetPool {
 public:
  /// Starts on `frame`, and lets go of what the frame before did not use.
  void next_frame(const Frame& frame);
  /// One that nothing in this frame has drawn to.
  TextureRef take(Size size, TexelFormat format, int samples = 1);

 private:
  std::vector<TextureRef> taken_;
  std::vector<TextureRef> spare_;
};

}  // namespace touchstone::looks
