#include "looks/scene_passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/commands.hpp"
#include "core/invariant.hpp"
#include "looks/checks.hpp"
#include "touchstone/error.hpp"

namespace touchstone::looks {
namespace {

bool is_overlay_mark(const Command& command) {
  return std::holds_alternative<OverlayMark>(command);
}

std::span<const Command> before_overlay(std::span<const Command> commands) {
  return {commands.begin(), std::ranges::find_if(commands, is_overlay_mark)};
}

// Whether the look's `target` cannot take a copy of these colors, so that they must be drawn.
bool needs_pasting(const Texture& source, const PassLook& look, const Texture& target) {
  return look.target_size != look.size ||
         (source.format() != target.format() && !is_8_bit(target.format())) ||
         (source.samples() > 1 && target.samples() > 1 && source.samples() != target.samples());
}

}  // namespace

std::span<const Command> overlay_of(const Frame& frame) {
  const std::span<const Command> last = frame.passes().back().commands;
  return last.subspan(std::min(before_overlay(last).size() + 1, last.size()));
}

ScenePasses::ScenePasses(const LookContext& context, const Frame& frame,
                         const FrameFormats& formats, TextureRef color)
    : context_(context), frame_(frame), screen_(context, formats.channels) {
  const TextureRef& picture = frame.main_pass().color;
  stand_ins_[picture] = std::move(color);
  for (const FramePass& each : frame.passes()) {
    const TextureRef& depth = each.pass.depth;
    if (each.pass.color != picture || !depth || stand_ins_.contains(depth)) continue;
    const TexelFormat format =
        formats.depth == TexelFormat::depth16 ? formats.depth : depth->format();
    const bool fits =
        format == depth->format() && formats.scene_size == depth->size() && formats.samples == 1;
    stand_ins_[depth] =
        fits ? depth : context.targets.take(formats.scene_size, format, formats.samples);
  }
}

void ScenePasses::add_scene(const PassLook& look) {
  const TextureRef& picture = frame_.main_pass().color;
  for (const FramePass& given : frame_.passes()) {
    const std::span<const Command> commands = before_overlay(given.commands);
    if (commands.empty()) continue;
    RenderPass pass = given.pass;
    pass.color = stand_in(pass.color);
    pass.depth = stand_in(pass.depth);
    if (pass.name.empty() && given.pass.color == picture) pass.name = "scene";
    const bool is_scene = stand_ins_.contains(first_target(given.pass));
    const PassLook own_look = is_scene ? look : PassLook{given.size};
    prepare(commands, own_look, pass);
    begin(given, pass);
    add(commands, own_look, pass);
    for_each_target(given.pass, [&](const TextureRef& target) {
      if (stand_in(target) != target) behind_.insert(target);
    });
  }
}

void ScenePasses::add_overlay(const PassLook& look, const TextureRef& target) {
  const std::span<const Command> commands = overlay_of(frame_);
  if (commands.empty()) return;
  const RenderPass pass{"overlay", target};
  prepare(commands, look, pass);
  context_.frame.begin_pass(pass);
  add(commands, look, pass);
}

const TextureRef& ScenePasses::stand_in(const TextureRef& target) const {
  const auto found = stand_ins_.find(target);
  return found != stand_ins_.end() ? found->second : target;
}

void ScenePasses::prepare(std::span<const Command> commands, const PassLook& look,
                          const RenderPass& pass) {
  std::set<TextureRef> converted;
  for (const Command& command : commands) {
    if (const auto* draw = std::get_if<Draw>(&command)) {
      for_each_texture(*draw, [&](const TextureRef& texture) { catch_up(texture); });
      const MaterialMaps& maps = enhancements_of(*draw).maps;
      for (const TextureRef* map : {&maps.normal, &maps.material, &maps.emissive}) catch_up(*map);
    }
    // A copy of depths reads the stand-in itself.
    const auto* each = std::get_if<Copy>(&command);
    if (each == nullptr || !is_color(each->source->format())) continue;
    const TextureRef& source = each->source;
    catch_up(source);
    const bool is_readable = source->format() == TexelFormat::rgba8 && source->samples() == 1;
    if (is_readable || !needs_pasting(*source, look, *pass.color)) continue;
    if (!converted.insert(source).second) continue;
    TextureRef& readable = readable_[source];
    if (!readable) readable = context_.targets.take(source->size(), TexelFormat::rgba8);
    context_.frame.begin_pass({"a copy's source", readable}).copy({.source = source});
  }
}

void ScenePasses::catch_up(const TextureRef& target) {
  if (behind_.erase(target) == 0) return;
  if (is_color(target->format())) {
    screen_.copy("the picture so far", stand_in(target), target);
  } else {
    screen_.copy_depth(stand_in(target), target);
  }
}

void ScenePasses::begin(const FramePass& given, const RenderPass& pass) {
  const auto refuse = [&](std::string_view key, std::string_view cause) {
    const std::string place = given.first > 0 ? fmt::format("draw {}: ", given.first - 1) : "";
    throw Error(fmt::format("{}pass.{}: {}", place, key, cause));
  };
  const TextureRef& picture = frame_.main_pass().color;
  if (stand_in(picture) != picture && std::ranges::count(pass.more_colors, picture) > 0) {
    refuse("more_colors", "under this look, the picture can only be a pass's first color target");
  }
  for_each_target(pass, [&](const TextureRef& target) {
    const Texture& first = *first_target(pass);
    if (target->size() == first.size() && target->samples() == first.samples()) return;
    refuse(target == pass.depth ? "depth" : "more_colors",
           "under a look with samples or a frame_share, the picture cannot share a pass or a "
           "depth target with another color target");
  });
  context_.frame.begin_pass(pass);
}

void ScenePasses::add(std::span<const Command> commands, const PassLook& look,
                      const RenderPass& pass) {
  const bool in_floats = pass.color && pass.color == stand_in(frame_.main_pass().color) &&
                         is_float(pass.color->format());
  PassCommands added(context_, look, commands);
  for (const Command& command : commands) {
    try {
      visit(
          command,
          [&](const Draw& draw) {
            if (in_floats && draw.state.logic_op.value_or(LogicOp::copy) != LogicOp::copy) {
              throw Error("logic_op: expected none under linear_light, whose pixels are floats");
            }
            added.draw(draw);
          },
          [&](const Clear& clear) { added.clear(clear); },
          [&](const Copy& each) { copy(each, look, pass, added); },
          [](const OverlayMark&) { unreachable(); }, [](const RenderPass&) { unreachable(); });
    } catch (const Error& error) {
      throw Error(fmt::format("draw {}: {}", &command - frame_.commands().data(), error.what()));
    }
  }
}

void ScenePasses::copy(Copy copy, const PassLook& look, const RenderPass& pass,
                       PassCommands& commands) {
  const Texture& given = *copy.source;
  if (is_color(given.format())) {
    if (needs_pasting(given, look, *pass.color)) {
      if (readable_.contains(copy.source)) copy.source = readable_.at(copy.source);
      return commands.paste(copy);
    }
  } else {
    copy.source = stand_in(copy.source);
    if (look.target_size != look.size || copy.source->size() != given.size() ||
        (given.format() != TexelFormat::stencil8 &&
         copy.source->format() != pass.depth->format())) {
      throw Error(
          "copy.source: the picture's depth cannot be copied, to or from, under a look with a "
          "frame_share or 16 bits");
    }
  }
  context_.frame.copy(copy);
}

}  // namespace touchstone::looks
