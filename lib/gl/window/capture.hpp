// Makes one frame of the commands that a device has gone on with.
#pragma once

#include <unordered_set>
#include <vector>

#include "touchstone/device.hpp"

namespace touchstone::gl {

class Capture {
 public:
  /// `device` is about to go on with `frame`. What earlier commands left in its targets is kept
  /// too.
  void add(const Frame& frame, Device& device);

  /// A frame whose picture is what `picture` holds now, made opaque. `pixels` are its contents.
  [[nodiscard]] Frame finish(const TextureRef& picture, const Image& pixels, bool top_first) const;

 private:
  /// Notes a use of `target`, which depends on its contents unless it is `replaced`.
  void use(const TextureRef& target, bool replaced, Device& device);

  std::unordered_set<TextureRef> used_;
  std::vector<Command> fillings_;  // They give targets the contents that they had at the start.
  std::vector<Command> commands_;
};

}  // namespace touchstone::gl
