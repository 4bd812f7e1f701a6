#include "support/random_frames.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/commands.hpp"

namespace touchstone {
namespace {

class RandomFrame {
 public:
  RandomFrame(std::uint64_t seed, const FrameRecipe& recipe)
      : recipe_(recipe), random_(seed, recipe.size), given_{FrameBuilder(recipe.size).main_pass()} {
    const Size other{1 + random_.below(recipe.size.width), 1 + random_.below(recipe.size.height)};
    const RenderPass& main = given_.main_pass;
    const TextureRef small = Texture::color_target(other, Mips::box);
    const TextureRef twin = Texture::color_target(recipe.size, Mips::box);
    const TextureRef depth = Texture::depth_target(other);
    passes_ = {main,
               {.color = small},
               {.color = small, .depth = depth},
               {.color = twin, .depth = main.depth},
               {.depth = main.depth},
               {.color = main.color}};
    targets_ = {main.color, small, twin, main.depth, depth};
  }

  GivenCommands make() {
    for (int i = 0; i < recipe_.commands; ++i) {
      // The picture comes last, so that it shows what the other passes made.
      const bool is_late = 3 * i >= 2 * recipe_.commands;
      if (recipe_.passes && (is_late ? pass_ != 0 : random_.chance(0.4))) {
        pass_ = is_late ? 0 : random_.below(static_cast<int>(passes_.size()));
        given_.commands.emplace_back(passes_[pass_]);
      }
      add_command(i == 0);
    }
    return given_;
  }

 private:
  [[nodiscard]] const RenderPass& pass() const { return passes_[pass_]; }

  // One that the present pass may read, or none.
  TextureRef source(TextureKind kind) {
    std::vector<TextureRef> readable;
    std::ranges::copy_if(targets_, std::back_inserter(readable), [&](const TextureRef& target) {
      return target->kind() == kind && target != pass().color && target != pass().depth;
    });
    return readable.empty() ? nullptr : readable[random_.below(static_cast<int>(readable.size()))];
  }

  void add_command(bool is_first) {
    const Size size = first_target(pass())->size();
    RandomDraws random(random_.bits(), size);
    if (random.chance(is_first ? 0.7 : 0.1)) {
      Clear clear = random.clear(!is_first);
      if (!pass().color) clear.color.reset();
      given_.commands.emplace_back(clear);
    } else if (recipe_.passes && random.chance(0.15)) {
      add_copy(random);
    } else {
      Draw draw = random.draw();
      if (recipe_.passes && random.chance(0.4))
        draw.state.texture = source(TextureKind::color_target);
      if (recipe_.clip_space && random.chance(0.3)) return add_in_clip_space(random, draw, size);
      given_.commands.emplace_back(draw);
    }
  }

  void add_copy(RandomDraws& random) {
    const bool is_depth = !pass().color || (pass().depth && random.chance(0.3));
    Copy copy{source(is_depth ? TextureKind::depth_target : TextureKind::color_target)};
    if (!is_depth && random.chance(0.4)) copy.source = random.texture();
    if (random.chance(0.6)) copy.rect = random.rect();
    if (const Rect to = random.rect(); random.chance(0.6)) copy.to = {to.x, to.y};
    if (copy.source) given_.commands.emplace_back(copy);
  }

  // Keeps the draw's attributes, and gives it corners on every side of the view.
  void add_in_clip_space(RandomDraws& random, const Draw& draw, Size size) {
    const auto any = [&](double low, double high) {
      return static_cast<float>(random.between(low, high));
    };
    std::vector<ClipVertex> vertices;
    for (const Vertex& vertex :
         draw.vertices.span().first(std::min<std::size_t>(draw.vertices.size(), 9))) {
      vertices.push_back({any(-3, 3), any(-3, 3), any(-1.5, 2.5), any(-0.5, 4), vertex.color,
                          vertex.specular, vertex.u, vertex.v});
    }
    ClipSpace space{.convention = static_cast<Convention>(random.below(3))};
    if (random.chance(0.4)) {
      space.viewport = {any(-4, 8), any(-4, 8), any(1, size.width), any(1, size.height)};
    }
    if (random.chance(0.3)) space.depth_range = {any(0, 1), any(0, 1)};
    while (space.clip_planes.size() < max_clip_planes && random.chance(0.25)) {
      space.clip_planes.push_back({any(-1, 1), any(-1, 1), any(-1, 1), any(0, 1)});
    }
    given_.commands.emplace_back(
        ClipCommand{{.primitive = draw.primitive,
                     .state = draw.state,
                     .vertices = vertices,
                     .uv2 = draw.uv2.empty() ? draw.uv2 : draw.uv2.slice(0, vertices.size())},
                    space});
  }

  FrameRecipe recipe_;
  RandomDraws random_;
  GivenCommands given_;
  std::vector<RenderPass> passes_;
  std::vector<TextureRef> targets_;
  int pass_ = 0;
};

}  // namespace

GivenCommands random_commands(std::uint64_t seed, const FrameRecipe& recipe) {
  return RandomFrame(seed, recipe).make();
}

Frame random_frame(std::uint64_t seed, const FrameRecipe& recipe) {
  const GivenCommands given = random_commands(seed, recipe);
  FrameBuilder builder = FrameBuilder::onto(given.main_pass);
  for (const auto& each : given.commands) {
    if (const auto* clipped = std::get_if<ClipCommand>(&each)) {
      builder.draw(clipped->draw, clipped->space);
    } else {
      builder.add(std::get<Command>(each));
    }
  }
  return builder.finish();
}

}  // namespace touchstone
