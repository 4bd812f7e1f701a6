// Makes one frame of the commands, from the program's start on, that a picture depends on.
#pragma once

#include <memory>
#include <set>
#include <unordered_set>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::gl {

struct KeptPass {
  RenderPass pass;
  std::vector<Command> commands;
};

/// It holds about 128 MiB of commands. Past that it forgets them, and a target that they drew to
/// starts from a copy of its contents, which for several samples is only their mean.
class FrameCapture {
 public:
  /// The device is about to go on with `frame`.
  void add(const Frame& frame);
  /// Between frames it forgets sooner, so that it seldom has to within one.
  void end_frame();

  /// What `picture` holds now depends on these alone.
  [[nodiscard]] std::vector<KeptPass> passes_for(const TextureRef& picture);

 private:
  void recall(const TextureRef& target);
  void count(const Command& command);
  void keep_within(std::size_t bytes);

  std::vector<KeptPass> passes_;
  std::set<std::weak_ptr<const Texture>, std::owner_less<>> forgotten_;  // Targets with contents.
  std::unordered_set<const Texture*> counted_;
  std::size_t bytes_ = 0;
};

/// The frame that `passes` make, whose picture is `picture` made opaque, with its top row first.
Frame frame_of(const std::vector<KeptPass>& passes, const TextureRef& picture, bool top_first);

}  // namespace touchstone::gl
