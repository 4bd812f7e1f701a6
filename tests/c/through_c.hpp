// Gives C++ commands to a builder through the C interface, as a caller with those states would.
#pragma once

#include <map>

#include "c/c_support.hpp"
#include "support/random_frames.hpp"

namespace touchstone {

class ThroughC {
 public:
  explicit ThroughC(TouchstoneBuilder* builder) : builder_(builder) {}

  /// Makes the builder's own targets stand for those of `pass`.
  void adopt_main_pass(const RenderPass& pass);
  void add(const Command& command);
  void add(const ClipCommand& command);

 private:
  template <typename DrawType>
  void add_draw(const DrawType& draw, TouchstoneDraw given);
  const TouchstoneTexture* handle_of(const TextureRef& texture);

  TouchstoneBuilder* builder_;
  std::map<TextureRef, Owned<TouchstoneTexture>> textures_;
};

}  // namespace touchstone
