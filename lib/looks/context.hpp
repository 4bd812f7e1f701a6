// What every part of a look works with while it adds its passes to a frame.
#pragma once

#include "looks/binder.hpp"
#include "looks/target_pool.hpp"
#include "looks/user/library.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::looks {

struct LookContext {
  FrameBuilder& frame;  ///< The plain one.
  TargetPool& targets;
  Binder& binder;
  const UserShaders& user;
  const ShaderSet& shaders;
};

}  // namespace touchstone::looks
