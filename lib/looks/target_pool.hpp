// The targets that a look adds to a frame. They are the same ones from frame to frame, so that a
// device keeps their memory.
#pragma once

#include <cstdint>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::looks {

class TargetPool {
 public:
  /// Starts on `frame`, and lets go of what the frame before did not use.
  void next_frame(const Frame& frame);
  /// One that nothing in this frame has drawn to. Throws Error if they would together pass the
  /// default of Limits::texel_bytes.
  TextureRef take(Size size, TexelFormat format, int samples = 1);

 private:
  std::vector<TextureRef> taken_;
  std::vector<TextureRef> spare_;
  std::uint64_t taken_bytes_ = 0;
};

}  // namespace touchstone::looks
