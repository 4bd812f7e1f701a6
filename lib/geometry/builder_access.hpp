// What only our own front ends may do to a FrameBuilder.
#pragma once

#include "core/thread_pool.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

/// The memory that a draw keeps alive, besides its textures.
std::size_t array_bytes(const Draw& draw);

struct BuilderAccess {
  /// Has it share the vertices of large draws among `threads`, which must outlive it.
  static void lend(FrameBuilder& builder, ThreadPool& threads);
  /// Of all its draws.
  static std::size_t array_bytes(const FrameBuilder& builder);
};

}  // namespace touchstone
