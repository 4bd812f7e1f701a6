// The commands of all contexts, in one order, on their way to the one device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "touchstone/device.hpp"

namespace touchstone::gl {

inline bool same_targets(const RenderPass& a, const RenderPass& b) {
  return a.color == b.color && a.depth == b.depth && a.more_colors == b.more_colors;
}

/// Where to add one command for `pass`. Waiting commands run when they hold too much, so do not
/// keep the builder.
FrameBuilder& commands_for(const RenderPass& pass);

/// Every new picture and target goes through this, since waiting commands may be all that keeps it.
TextureRef counted(TextureRef texture);

/// These name the command by the call that is running.
void add_clear(const RenderPass& pass, Clear clear);
void add_copy(const RenderPass& pass, Copy copy);

/// Has the samples of the `counted` draws that follow added to `counter`, as they run.
void count_samples_in(const std::shared_ptr<std::uint64_t>& counter);

/// Has other threads run the waiting commands, while the program goes on.
void start_commands();
/// The same, and then `target` gets the pixels of `source`, a target like it. That costs nothing if
/// `target` is cleared before either is used.
void start_and_copy(const TextureRef& target, const TextureRef& source);
/// Waits for the commands that have been started.
void wait_for_started();
/// Runs all commands so far.
void finish_commands();

/// What `target` holds after all commands so far.
TargetContents read_target(const TextureRef& target, const std::optional<Rect>& rect = {});

}  // namespace touchstone::gl
