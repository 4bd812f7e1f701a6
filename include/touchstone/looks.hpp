// Turns a frame's look and user shaders into ordinary passes and programs. Devices, bounds,
// histories and frame files all do this first, so none of them knows of any look.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone {

/// What a device may ask of the looks.
struct LookOptions {
  /// Adds a pass that leaves the scene's depth in the main pass's depth target, if it is not there.
  bool keep_depth = false;
  bool gamma_ramp = false;   ///< Adds a pass for PlainFrame::shown, unless the brightness is 1.
  bool user_shaders = true;  ///< Off, every frame is drawn as if it had none.
  ShaderCacheFolder cache{};
  int threads = 1;  ///< 0 means all cores. The result does not depend on it.
};

struct PlainFrame {
  /// It has the given frame's main pass, and its draws under their own names. Its other targets
  /// must start fresh, as they do in Device::render.
  Frame frame;
  /// The RGBA8 target that a screen should show in the end: the picture, or that through the ramp.
  TextureRef shown{};
  std::vector<std::string> warnings{};  ///< Of user shaders that were skipped.
};

/// Keeps targets and compiled shaders from one frame to the next, which never changes a result.
/// Use each from one thread at a time.
class TOUCHSTONE_API Looks {
 public:
  explicit Looks(LookOptions options = {});
  Looks(Looks&& other) noexcept;
  Looks& operator=(Looks&& other) noexcept;
  ~Looks();

  /// A frame that is plain already comes back as it is. Throws Error for enhancements that do not
  /// fit the frame, and as check_shaders does.
  PlainFrame apply(const Frame& frame);

 private:
  struct Kept;
  std::unique_ptr<Kept> kept_;
};

/// Whether the frame has the reference look and no user shaders.
TOUCHSTONE_API bool is_plain(const Frame& frame);

/// `Looks().apply(frame).frame`. The commands and passes that verdicts, histories and explanations
/// count are this frame's.
TOUCHSTONE_API Frame plain_frame(const Frame& frame);

}  // namespace touchstone
