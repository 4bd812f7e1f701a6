// What every part of a look works with while it adds its passes to a frame.
#pragma once

#include <cstdint>
#include <limits>

#include "core/thread_pool.hpp"
#include "looks/binder.hpp"
#include "looks/target_pool.hpp"
#include "looks/user/library.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::looks {

/// It has no limits, since the given frame was within its own. Its draws have no marks, since every
/// device gets them in screen space.
inline FrameBuilder plain_builder(const RenderPass& main_pass) {
  constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
  FrameBuilder builder =
      FrameBuilder::onto(main_pass, {.draws = any, .triangles = any, .texel_bytes = any});
  builder.for_drawing_only();
  return builder;
}

struct LookContext {
  FrameBuilder& frame;  ///< The plain one.
  TargetPool& targets;
  Binder& binder;
  ThreadPool& threads;
  const UserShaders& user;
  const ShaderSet& shaders;
};

}  // namespace touchstone::looks
