// Makes a frame that differs a little from another.
#pragma once

#include <functional>

#include "touchstone/frame.hpp"

namespace touchstone {

/// A builder that holds the commands of `frame`, each draw having gone through `change`. It has no
/// limits, since the frame has passed its maker's, which may be above the defaults.
FrameBuilder copy_commands(const Frame& frame, const std::function<void(Draw&)>& change = {});

}  // namespace touchstone
