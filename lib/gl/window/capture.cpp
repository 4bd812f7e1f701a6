#include "gl/window/capture.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "core/commands.hpp"
#include "core/resolved_state.hpp"
#include "geometry/builder_access.hpp"
#include "gl/draw/stream.hpp"

namespace touchstone::gl {
namespace {

constexpr std::size_t usual_bytes = std::size_t{128} << 20;
constexpr std::size_t most_bytes = 4 * usual_bytes;

constexpr PlaneSet all_planes{true, true, true};

// Walks back through commands, and knows which planes of which targets something later reads.
class Needs {
 public:
  void add(const TextureRef& texture) {
    if (texture->is_target()) planes_[texture.get()] = all_planes;
  }

  // Whether `command` writes something that is needed. If so, what it reads is needed before it.
  bool take(const RenderPass& pass, const Command& command) {
    const Effect effect = effect_of(pass, command);
    bool is_needed = false;
    const auto each_written = [&](const auto& action) {
      for_each_target(pass, [&](const TextureRef& target) {
        PlaneSet& needed = planes_[target.get()];
        if (target == pass.depth) {
          if (effect.written.depth) action(needed.depth);
          if (effect.written.stencil) action(needed.stencil);
        } else if (effect.written.color &&
                   (target == pass.color || !std::holds_alternative<Copy>(command))) {
          action(needed.color);
        }
      });
    };
    each_written([&](bool needed) { is_needed |= needed; });
    if (!is_needed) return false;
    if (effect.is_whole) each_written([](bool& needed) { needed = false; });
    if (pass.depth) planes_[pass.depth.get()] |= effect.tested;
    for_each_texture(command, [&](const TextureRef& texture) { add(texture); });
    return true;
  }

 private:
  struct Effect {
    PlaneSet written{};
    bool is_whole = false;  // Whether nothing of what they held is left.
    PlaneSet tested{};
  };

  static Effect effect_of(const RenderPass& pass, const Command& command) {
    const Size size = first_target(pass)->size();
    const auto is_whole = [&](const Box& box) { return box == clip_box(size); };
    return visit(
        command,
        [&](const Draw& draw) {
          const ResolvedState state(draw.state, pass.color != nullptr);
          return Effect{{state.write_mask != 0, draw.state.depth_write, state.uses_stencil},
                        false,
                        {false, state.uses_depth, state.uses_stencil}};
        },
        [&](const Clear& clear) {
          return Effect{
              {clear.color.has_value(), clear.depth.has_value(), clear.stencil.has_value()},
              is_whole(clip_box(size, clear.rect))};
        },
        [&](const Copy& copy) {
          return Effect{copied_planes(copy), is_whole(copied_pixels(copy, size).box)};
        },
        [](const OverlayMark&) { return Effect{}; }, [](const RenderPass&) { return Effect{}; });
  }

  std::unordered_map<const Texture*, PlaneSet> planes_;
};

std::vector<KeptPass> needed_part(const std::vector<KeptPass>& passes, Needs needs) {
  std::vector<KeptPass> kept;
  for (std::size_t i = passes.size(); i-- > 0;) {
    const KeptPass& pass = passes[i];
    std::vector<Command> commands;
    std::copy_if(pass.commands.rbegin(), pass.commands.rend(), std::back_inserter(commands),
                 [&](const Command& command) { return needs.take(pass.pass, command); });
    std::ranges::reverse(commands);
    if (!commands.empty()) kept.push_back({pass.pass, std::move(commands)});
  }
  std::ranges::reverse(kept);
  return kept;
}

template <typename Pixel>
Copy copy_of(const BasicImage<Pixel>& image, TexelFormat format) {
  std::vector<std::uint32_t> words(image.pixels().size());
  std::ranges::transform(image.pixels(), words.begin(), [](Pixel pixel) -> std::uint32_t {
    if constexpr (sizeof(Pixel) == 1) {
      return pixel;
    } else {
      return std::bit_cast<std::uint32_t>(pixel);
    }
  });
  return {Texture::from_texels({{format, image.size(), std::move(words)}})};
}

// A pass that gives `target` what it holds now.
KeptPass filling(const TextureRef& target) {
  const TargetContents held = read_target(target);
  RenderPass pass{.name = "earlier contents"};
  if (target->kind() == TextureKind::depth_target) {
    pass.depth = target;
    return {pass,
            {copy_of(held.depth, target->format()), copy_of(held.stencil, TexelFormat::stencil8)}};
  }
  pass.color = target;
  if (held.color.empty()) return {pass, {Copy{Texture::from_texels({held.texels})}}};
  return {pass, {copy_of(held.color, target->format())}};
}

void make_opaque(FrameBuilder& builder) {
  const auto right = static_cast<float>(builder.size().width);
  const auto bottom = static_cast<float>(builder.size().height);
  builder.draw({.name = "the window is opaque",
                .primitive = Primitive::fan,
                .state = {.color_mask = {false, false, false, true}},
                .vertices = {{-1, -1}, {right, -1}, {right, bottom}, {-1, bottom}}});
}

}  // namespace

void FrameCapture::add(const Frame& frame) {
  keep_within(most_bytes);
  const auto use = [&](const TextureRef& texture) { recall(texture); };
  for (const FramePass& pass : frame.passes().subspan(1)) {
    for_each_target(pass.pass, use);
    for (const Command& command : pass.commands) {
      for_each_texture(command, use);
      count(command);
    }
    passes_.push_back({pass.pass, {pass.commands.begin(), pass.commands.end()}});
  }
}

void FrameCapture::end_frame() { keep_within(usual_bytes); }

std::vector<KeptPass> FrameCapture::passes_for(const TextureRef& picture) {
  recall(picture);
  Needs needs;
  needs.add(picture);
  return needed_part(passes_, needs);
}

void FrameCapture::recall(const TextureRef& target) {
  if (forgotten_.erase(target) == 0) return;
  passes_.push_back(filling(target));
  for (const Command& command : passes_.back().commands) count(command);
}

void FrameCapture::count(const Command& command) {
  bytes_ += sizeof command;
  if (const auto* draw = std::get_if<Draw>(&command)) {
    bytes_ += array_bytes(*draw) + (draw->other_way ? array_bytes(draw->other_way->draw) : 0);
  }
  for_each_texture(command, [&](const TextureRef& texture) {
    if (counted_.insert(texture.get()).second) bytes_ += texture->texel_bytes();
  });
}

void FrameCapture::keep_within(std::size_t bytes) {
  if (bytes_ <= bytes) return;
  Needs needs;  // Any target may still be read.
  for (const KeptPass& kept : passes_) {
    for_each_target(kept.pass, [&](const TextureRef& target) { needs.add(target); });
  }
  passes_ = needed_part(passes_, needs);
  bytes_ = 0;
  counted_.clear();
  for (const KeptPass& kept : passes_) {
    for (const Command& command : kept.commands) count(command);
  }
  if (bytes_ <= bytes / 2) return;

  for (const KeptPass& kept : std::exchange(passes_, {})) {
    for_each_target(kept.pass, [&](const TextureRef& target) { forgotten_.insert(target); });
  }
  std::erase_if(forgotten_, [](const auto& target) { return target.expired(); });
  bytes_ = 0;
  counted_.clear();
}

Frame frame_of(const std::vector<KeptPass>& passes, const TextureRef& picture, bool top_first) {
  const Size size = picture->size();
  RenderPass main_pass{.color = top_first ? picture : Texture::color_target(size)};
  for (const auto& [pass, commands] : passes) {
    if (pass.color == main_pass.color && pass.depth) main_pass.depth = pass.depth;
  }
  FrameBuilder builder = FrameBuilder::onto(main_pass);
  RenderPass open = builder.main_pass();
  const auto go_to = [&](const RenderPass& pass) {
    if (!same_targets(std::exchange(open, pass), pass)) builder.begin_pass(pass);
  };
  for (const auto& [pass, commands] : passes) {
    go_to(pass);
    for (const Command& command : commands) builder.add(command);
  }
  go_to(builder.main_pass());
  for (int y = 0; !top_first && y < size.height; ++y) {
    builder.copy({picture, Rect{0, y, size.width, 1}, {0, size.height - 1 - y}});
  }
  make_opaque(builder);
  return builder.finish();
}

}  // namespace touchstone::gl
