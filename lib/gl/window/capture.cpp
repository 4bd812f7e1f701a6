#include "gl/window/capture.hpp"

#include <algorithm>
#include <bit>

#include "core/commands.hpp"

namespace touchstone::gl {
namespace {

template <typename Pixel, typename ToWord>
TextureRef picture_of(const BasicImage<Pixel>& image, TexelFormat format, const ToWord& to_word) {
  std::vector<std::uint32_t> words(image.pixels().size());
  std::ranges::transform(image.pixels(), words.begin(), to_word);
  return Texture::from_texels({{format, image.size(), std::move(words)}});
}

// The planes that the pass sets all over before anything reads them.
PlaneSet cleared_first(const FramePass& pass) {
  PlaneSet cleared;
  const auto covers = [&](const Rect& rect) {
    return rect.x <= 0 && rect.y <= 0 && rect.x + rect.width >= pass.size.width &&
           rect.y + rect.height >= pass.size.height;
  };
  for (const Command& command : pass.commands) {
    const auto* clear = std::get_if<Clear>(&command);
    if (clear == nullptr) break;
    if (clear->rect && !covers(*clear->rect)) continue;
    cleared |= {clear->color.has_value(), clear->depth.has_value(), clear->stencil.has_value()};
  }
  return cleared;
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

void Capture::add(const Frame& frame, Device& device) {
  for (const FramePass& pass : frame.passes().subspan(1)) {
    const PlaneSet cleared = cleared_first(pass);
    for_each_target(pass.pass, [&](const TextureRef& target) {
      const bool is_color = target->kind() == TextureKind::color_target;
      use(target, is_color ? cleared.color : cleared.depth && cleared.stencil, device);
    });
    commands_.emplace_back(pass.pass);
    for (const Command& command : pass.commands) {
      for_each_texture(command, [&](const TextureRef& texture) {
        if (texture->is_target()) use(texture, false, device);
      });
      commands_.push_back(command);
    }
  }
}

void Capture::use(const TextureRef& target, bool replaced, Device& device) {
  if (!used_.insert(target).second || replaced) return;
  const TargetContents held = device.read(target);
  const auto bits = [](auto pixel) { return std::bit_cast<std::uint32_t>(pixel); };
  if (target->kind() == TextureKind::color_target) {
    fillings_.emplace_back(RenderPass{.name = "earlier contents", .color = target});
    fillings_.emplace_back(Copy{held.color.empty()
                                    ? Texture::from_texels({held.texels})
                                    : picture_of(held.color, target->format(), bits)});
    return;
  }
  fillings_.emplace_back(RenderPass{.name = "earlier contents", .depth = target});
  fillings_.emplace_back(Copy{picture_of(held.depth, target->format(), bits)});
  if (std::ranges::any_of(held.stencil.pixels(), std::identity())) {
    fillings_.emplace_back(Copy{picture_of(held.stencil, TexelFormat::stencil8, std::identity())});
  }
}

Frame Capture::finish(const TextureRef& picture, const Image& pixels, bool top_first) const {
  RenderPass main_pass{.color = top_first ? picture : Texture::color_target(picture->size())};
  for (const Command& command : commands_) {
    const auto* pass = std::get_if<RenderPass>(&command);
    if (pass != nullptr && pass->color == main_pass.color && pass->depth)
      main_pass.depth = pass->depth;
  }
  FrameBuilder builder = FrameBuilder::onto(main_pass);
  if (!used_.contains(picture)) {
    builder.begin_pass({.color = picture}).copy({Texture::create(pixels, Mips::none)});
  }
  for (const std::vector<Command>* list : {&fillings_, &commands_}) {
    for (const Command& command : *list) builder.add(command);
  }
  const bool is_opaque =
      std::ranges::all_of(pixels.pixels(), [](const Rgba8& pixel) { return pixel.a == 255; });
  if (!top_first || !is_opaque) builder.begin_pass(builder.main_pass());
  const Size size = picture->size();
  for (int y = 0; !top_first && y < size.height; ++y) {
    builder.copy({picture, Rect{0, y, size.width, 1}, {0, size.height - 1 - y}});
  }
  if (!is_opaque) make_opaque(builder);
  return builder.finish();
}

}  // namespace touchstone::gl
