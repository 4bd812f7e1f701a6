// Makes frames of commands that have been checked already.
#pragma once

#include <memory>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone {

struct FrameAccess {
  static Frame make(RenderPass main_pass, std::vector<Command> commands,
                    std::shared_ptr<const FrameEnhancements> enhancements = nullptr);
  /// Shares the commands of `frame`.
  static Frame enhanced(Frame frame, std::shared_ptr<const FrameEnhancements> enhancements);
};

}  // namespace touchstone
