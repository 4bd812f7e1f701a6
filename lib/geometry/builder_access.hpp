// What only our own front ends may do to a FrameBuilder.
#pragma once

#include "core/thread_pool.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

struct BuilderAccess {
  /// Has it share the vertices of large draws among `threads`, which must outlive it.
  static void lend(FrameBuilder& builder, ThreadPool& threads);
};

}  // namespace touchstone
