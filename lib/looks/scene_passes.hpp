// Adds a frame's own passes to the plain frame. Those that draw the picture, or a depth target that
// is used with it, are the *scene*: they get the look, and targets of its formats, size and
// samples.
#pragma once

#include <map>
#include <set>
#include <span>

#include "looks/pass_commands.hpp"
#include "looks/screen_passes.hpp"

namespace touchstone::looks {

/// The commands that follow the overlay mark.
std::span<const Command> overlay_of(const Frame& frame);

class ScenePasses {
 public:
  /// `color` stands for the picture in the scene's passes, and may be the picture itself.
  ScenePasses(const LookContext& context, const Frame& frame, const FrameFormats& formats,
              TextureRef color);

  /// Adds all that comes before the overlay mark. Throws Error, naming the draw, for what `look`
  /// cannot do.
  void add_scene(const PassLook& look);
  /// Adds what follows the mark, onto a target of the frame's size.
  void add_overlay(const PassLook& look, const TextureRef& target);

  /// What the scene's passes use in place of `target`.
  [[nodiscard]] const TextureRef& stand_in(const TextureRef& target) const;

 private:
  /// Adds the passes that must come before one with these commands, for the sake of what they read.
  void prepare(std::span<const Command> commands, const PassLook& look, const RenderPass& pass);
  /// Fills a target from its stand-in, if it is behind that.
  void catch_up(const TextureRef& target);
  void begin(const FramePass& given, const RenderPass& pass);
  void add(std::span<const Command> commands, const PassLook& look, const RenderPass& pass);
  void copy(Copy copy, const PassLook& look, const RenderPass& pass, PassCommands& commands);

  const LookContext& context_;
  const Frame& frame_;
  ScreenPasses screen_;
  std::map<TextureRef, TextureRef> stand_ins_;  ///< For every target of the scene.
  std::set<TextureRef> behind_;  ///< The targets that lack what was last drawn to their stand-ins.
  /// For sources of copies that the fixed stages cannot read, the same as one sample of RGBA8.
  std::map<TextureRef, TextureRef> readable_;
};

}  // namespace touchstone::looks
