#include "core/frame_access.hpp"

#include <utility>

#include "core/commands.hpp"

namespace touchstone {

Frame FrameAccess::make(RenderPass main_pass, std::vector<Command> commands,
                        std::shared_ptr<const FrameEnhancements> enhancements) {
  Frame frame;
  frame.commands_ = std::move(commands);
  frame.enhancements_ = std::move(enhancements);

  std::vector<FramePass> passes;
  const auto begin = [&](RenderPass pass, std::size_t first) {
    const Size size = first_target(pass)->size();
    passes.push_back({std::move(pass), size, first, frame.commands().subspan(first)});
  };
  begin(std::move(main_pass), 0);
  for (std::size_t index = 0; index < frame.commands().size(); ++index) {
    if (const auto* pass = std::get_if<RenderPass>(&frame.commands()[index])) {
      passes.back().commands = passes.back().commands.first(index - passes.back().first);
      begin(*pass, index + 1);
    }
  }
  frame.passes_ = std::move(passes);
  return frame;
}

Frame FrameAccess::enhanced(Frame frame, std::shared_ptr<const FrameEnhancements> enhancements) {
  frame.enhancements_ = std::move(enhancements);
  return frame;
}

}  // namespace touchstone
