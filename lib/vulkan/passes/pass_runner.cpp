#include "vulkan/passes/pass_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/invariant.hpp"
#include "touchstone/error.hpp"
#include "touchstone/profile.hpp"
#include "vulkan/frame_check.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

bool tests_depth_or_stencil(std::span<const Command> commands) {
  return tests_stencil(commands) || std::ranges::any_of(commands, [](const Command& command) {
           const auto* draw = std::get_if<Draw>(&command);
           return draw != nullptr && draw->state.depth_test != Compare::always;
         });
}

// Where a triangle's corners may lie. Lavapipe loses pixels of some triangles whose edges run for
// about 8,000 pixels, so there it ends just past the guard band of the device's profile.
Box uncut_area(const Gpu& gpu, Size target) {
  const Box viewport = viewport_around(target, gpu.viewport_side());
  if (!gpu.adapter().is_lavapipe) return viewport;
  static const int band = static_cast<int>(built_in_profile("vulkan").value().guard_band) + 1;
  return intersect(viewport, {-band, -band, target.width + band, target.height + band});
}

}  // namespace

PassRunner::PassRunner(Recorder& recorder, ScreenPasses& screen, GeometryGatherer& gatherer,
                       const TextureStore& textures, FrameTargets& targets)
    : recorder_(recorder),
      screen_(screen),
      gatherer_(gatherer),
      textures_(textures),
      targets_(targets) {}

void PassRunner::run(const FramePass& pass, std::span<const Command> commands, PassLook look,
                     const Surroundings& surroundings) {
  if (commands.empty()) return;
  const auto& [name, color, depth, more_colors] = pass.pass;
  const auto scratch = [&](TextureKind kind) {
    return &recorder_.take_image(targets_.shape(kind, pass.size, targets_.is_of_scene(pass.pass)));
  };
  const auto take_fresh = [&](const TextureRef& target) {
    if (!target) return true;
    targets_.image(target).has_changed = true;
    return std::exchange(targets_.image(target).is_fresh, false);
  };
  look.size = pass.size;
  look.has_color = color != nullptr;

  // The scene's shader writes a color even where an alpha test is all that it runs for.
  Attachments target =
      color ? targets_.attachments(color) : Attachments{scratch(TextureKind::color_target)};
  if (!color && target.format().samples > 1) {
    target.resolved = &recorder_.take_image({target.format().color, target.size()});
  }
  if (depth) {
    target.depth = targets_.image(depth).image;
    if (target.depth->shape().size != target.size() ||
        target.depth->shape().samples != target.format().samples) {
      throw Error(fmt::format(
          "draw {}: pass.depth: under a look with samples or a frame_share, the picture cannot "
          "share a depth target with another color target",
          pass.first - 1));
    }
  } else if (tests_depth_or_stencil(commands)) {
    target.depth = scratch(TextureKind::depth_target);
  }

  run({target, take_fresh(color), take_fresh(depth), look, surroundings}, commands);

  for (const GpuImage* image : {color ? nullptr : target.color, color ? nullptr : target.resolved,
                                depth ? nullptr : target.depth}) {
    if (image != nullptr) recorder_.give_back(*image);
  }
}

// Copies cannot be made within a render pass, so each ends one.
void PassRunner::run(ScenePass pass, std::span<const Command> commands) {
  auto undrawn = commands.begin();
  for (auto command = commands.begin(); command != commands.end(); ++command) {
    const auto draw_so_far = [&] { draw(pass, {std::exchange(undrawn, command + 1), command}); };
    visit(
        *command, [](const Draw&) {}, [](const Clear&) {},
        [&](const Copy& copy) {
          draw_so_far();
          if (copy.source->kind() == TextureKind::depth_target) return copy_depth(copy, pass);
          copy_color(copy, pass);
        },
        [&](const OverlayMark&) { draw_so_far(); }, [](const RenderPass&) { unreachable(); });
  }
  draw(pass, {undrawn, commands.end()});
}

void PassRunner::draw(ScenePass& pass, std::span<const Command> commands) {
  const bool fresh_depth = pass.has_fresh_depth && pass.target.depth != nullptr;
  if (commands.empty() && !pass.has_fresh_color && !fresh_depth) return;
  const TextureFinder find = [&](const TextureRef& texture) {
    return texture && texture->is_target() ? TexturePlace{&targets_.texture(texture), 0}
                                           : textures_.find(texture);
  };
  const Gpu& gpu = recorder_.gpu();
  const Size size = pass.look.size;
  const PixelGrid grid{
      .target = clip_box(size),
      .viewport = uncut_area(gpu, size),
      .subpixel_bits = gpu.subpixel_bits(),
      .samples_centers = pass.target.size() == size && pass.target.format().samples == 1};
  const Geometry geometry = gatherer_.gather(commands, grid, find, *pass.look.user, recorder_);
  const auto operations = join_draws(commands, geometry.index_counts, pass.look, find);
  draw_calls_ += record_scene_pass(recorder_, pass, geometry, operations);
  dropped_ += geometry.dropped;
  pass.has_fresh_color = pass.has_fresh_depth = false;
}

// A picture comes from its decoded texels: on the GPU it may be blocks, which decode otherwise.
void PassRunner::copy_color(const Copy& copy, const ScenePass& pass) {
  const Size size = pass.look.size;
  const CopiedPixels pixels = copied_pixels(copy, size);
  const Box place = scaled_box(pixels.box, size, pass.target.size());
  if (place.empty()) return;
  const auto copy_to = [&](const GpuImage& image, const CopiedPixels& which) {
    if (copy.source->is_target())
      return recorder_.copy(targets_.texture(copy.source), image, which);
    recorder_.copy(copy.source->levels()[0], image, which);
  };
  const ImageShape& shape = pass.target.color->shape();
  if (shape.format == output_format && shape.samples == 1 && shape.size == size) {
    return copy_to(*pass.target.color, pixels);
  }
  const Box& box = pixels.box;
  GpuImage& part = recorder_.take_image({output_format, {box.width(), box.height()}});
  copy_to(part, {clip_box(part.shape().size), box.left + pixels.dx, box.top + pixels.dy});
  screen_.paste(part, pass.target, place);
  recorder_.give_back(part);
}

void PassRunner::copy_depth(const Copy& copy, const ScenePass& pass) {
  const CopiedPixels pixels = copied_pixels(copy, pass.look.size);
  if (pixels.box.empty()) return;
  const GpuImage& source = *targets_.filled(copy.source).depth;
  const ImageShape& from = source.shape();
  const ImageShape& to = pass.target.depth->shape();
  if (from.format != to.format || from.samples != to.samples || from.size != copy.source->size() ||
      to.size != pass.look.size) {
    throw Error(
        "copy.source: the picture's depth cannot be copied, to or from, under a look with samples, "
        "a frame_share or 16 bits");
  }
  recorder_.copy(source, *pass.target.depth, pixels);
}

}  // namespace touchstone::vulkan
