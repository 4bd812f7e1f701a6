#include "looks/reflection.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/commands.hpp"
#include "core/invariant.hpp"
#include "core/mips.hpp"
#include "looks/pass_commands.hpp"
#include "looks/screen_passes.hpp"

namespace touchstone::looks {
namespace {

// Each level is made from the one above, and the rounding of a packed format would add up.
constexpr TexelFormat cube_format = TexelFormat::rgba16f;

// A face keeps the look's filtering, and has no lights and no depth.
void draw_face(const LookContext& context, const Frame& face, const LookSettings& settings) {
  PassCommands pass(
      context,
      {.size = face.size(),
       .settings = {.filtering = settings.filtering, .linear_light = settings.linear_light}},
      face.commands());
  for (const Command& command : face.commands()) {
    visit(
        command,
        [&](Draw draw) {
          draw.state.depth_test = Compare::always;
          draw.state.depth_write = false;
          pass.draw(std::move(draw));
        },
        [&](const Clear& clear) {
          if (clear.color)
            pass.clear({.color = clear.color, .rect = clear.rect, .value = clear.value});
        },
        [](const OverlayMark&) {}, [](const Copy&) { unreachable(); },
        [](const RenderPass&) { unreachable(); });
  }
}

}  // namespace

TextureRef draw_reflection(const LookContext& context, std::span<const Frame> faces,
                           const LookSettings& settings) {
  constexpr std::array names{"+x", "-x", "+y", "-y", "+z", "-z"};
  Size size = faces.front().size();
  TextureParts parts(full_level_count(size));
  ScreenPasses screen(context, {});
  for (std::size_t level = 0; level < parts.size(); ++level, size = halved(size)) {
    for (std::size_t face = 0; face < faces.size(); ++face) {
      const TextureRef& target = parts[level].emplace_back(context.targets.take(size, cube_format));
      const std::string name = fmt::format("reflection {}", names.at(face));
      if (level > 0) {
        screen.copy(fmt::format("{}, level {}", name, level), parts[level - 1][face], target);
      } else {
        context.frame.begin_pass({name, target});
        draw_face(context, faces[face], settings);
      }
    }
  }
  return Texture::stack(TextureShape::cube, std::move(parts));
}

}  // namespace touchstone::looks
