// A frame on llvmpipe, the peer that the software device is timed against.
#pragma once

#include <memory>

#include "llvmpipe/context.hpp"
#include "support/programs/trial.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/image.hpp"

namespace touchstone::bench {

/// Holds all that can be done before the clock starts: buffers and textures are uploaded, and
/// shaders linked. Only one may live at a time, since it owns its thread's OpenGL context.
class LlvmpipeDrawing {
 public:
  LlvmpipeDrawing(const Frame& frame, const PeerOptions& options);
  /// With each program's own GLSL, so that its vertex stage runs there too.
  LlvmpipeDrawing(const trial::Commands& commands, const PeerOptions& options);
  ~LlvmpipeDrawing();

  /// Clears, draws and waits. The first call also makes llvmpipe's machine code.
  void draw();
  [[nodiscard]] Image read() const;

 private:
  class Recording;
  std::unique_ptr<Recording> recording_;
};

}  // namespace touchstone::bench
