// FrameBuilder: checks each command, takes draws through the primitive stage, and keeps the limits.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "core/commands.hpp"
#include "core/float_environment.hpp"
#include "core/frame_access.hpp"
#include "core/primitives.hpp"
#include "core/resolved_state.hpp"
#include "core/size_check.hpp"
#include "geometry/builder_access.hpp"
#include "geometry/command_checks.hpp"
#include "geometry/primitive_stage.hpp"
#include "geometry/vertex_stage.hpp"
#include "program/textures/texel_value.hpp"
#include "touchstone/error.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {
namespace {

void check_limit(std::string_view name, std::uint64_t total, std::uint64_t limit) {
  if (total > limit) {
    throw Error(fmt::format("the frame passes the limit `{}`: expected at most {}, found {}", name,
                            limit, total));
  }
}

RenderPass new_main_pass(Size size, const Limits& limits) {
  check_size("frame size", size, limits);
  return {.color = Texture::color_target(size)};
}

}  // namespace

struct FrameBuilder::Contents {
  RenderPass main_pass;
  Limits limits;
  bool makes_marks = true;
  ThreadPool* threads = nullptr;
  RenderPass pass = main_pass;
  std::vector<Command> commands{};
  std::shared_ptr<const FrameEnhancements> enhancements{};
  std::unordered_set<const Texture*> textures{};
  std::uint64_t triangles = 0;
  std::uint64_t texel_bytes = 0;
  std::size_t array_bytes = 0;
  bool in_overlay = false;
  std::size_t last_count = 0;  // Of the commands of the frame before.
  geometry::VertexStage vertex_stage{};
  std::optional<geometry::ViewVolume> volume{};  // The last one, like the next.
  std::pair<ClipSpace, Size> volume_key{};

  const geometry::ViewVolume& volume_of(const ClipSpace& space) {
    if (!volume || volume_key.first != space || volume_key.second != pass_size()) {
      volume.emplace(space, pass_size());
      volume_key = {space, pass_size()};
    }
    return *volume;
  }

  [[nodiscard]] geometry::Destination destination() const {
    return {first_target(pass)->samples() > 1, makes_marks, limits.triangles - triangles, threads};
  }
  [[nodiscard]] geometry::CommandPlace place() const { return {pass, in_overlay}; }
  [[nodiscard]] Size pass_size() const { return first_target(pass)->size(); }

  void check_room(std::uint64_t more_triangles = 0) const {
    check_limit("draws", commands.size() + 1, limits.draws);
    check_limit("triangles", triangles + more_triangles, limits.triangles);
  }

  // The picture's own targets do not count toward the limit.
  [[nodiscard]] bool is_new(const Texture* texture) const {
    return texture != nullptr && texture != main_pass.color.get() &&
           texture != main_pass.depth.get() && !textures.contains(texture);
  }

  // `for_each` calls its argument with each texture that a command brings.
  template <typename ForEach>
  void count_textures(const ForEach& for_each) {
    std::vector<const Texture*> added;
    std::uint64_t total = texel_bytes;
    for_each([&](const TextureRef& texture) {
      if (!is_new(texture.get())) return;
      textures.insert(added.emplace_back(texture.get()));
      total += texture->texel_bytes();
    });
    if (total > limits.texel_bytes) {
      for (const Texture* texture : added) textures.erase(texture);
    }
    check_limit("texel_bytes", total, limits.texel_bytes);
    texel_bytes = total;
  }

  void narrow(Draw& draw) const {
    if (pass.more_colors.empty()) narrow_to_target(draw.state, 0);
  }

  // Checks a draw in screen space, and takes it through the primitive stage.
  void finish(Draw& draw) {
    check_room(triangle_count(draw));
    geometry::check(draw, place());
    const std::uint32_t tie_group = draw.tie_group;
    geometry::run_primitive_stage(draw, destination(), vertex_stage.memory());
    draw.tie_group = tie_group;
  }

  Draw shade(const ProgramDraw& draw, const ClipSpace& space, std::optional<Liberty> liberty) {
    const FloatEnvironment environment;
    geometry::check(draw, place());
    check_room(triangle_count(draw.primitive, geometry::corners_of(draw)) * draw.instances);
    geometry::Destination to = destination();
    to.liberty = liberty;
    // Some drivers cut a smooth line at the side of the view, and fade it there.
    Draw shaded = liberty == Liberty::lines && draw.rectangular_lines
                      ? vertex_stage.run(draw, geometry::ViewVolume(space, pass_size(), 0), to)
                      : vertex_stage.run(draw, volume_of(space), to);
    shaded.tie_group = draw.tie_group;
    return shaded;
  }

  void attach(Draw& draw, OtherWay other) const {
    geometry::check(other, draw);
    narrow(other.draw);
    draw.other_way = std::make_shared<const OtherWay>(std::move(other));
  }

  void append(Draw&& draw) {
    const std::uint64_t count = triangle_count(draw);
    check_room(count);
    count_textures([&](const auto& add) { for_each_texture(draw, add); });
    triangles += count;
    array_bytes += touchstone::array_bytes(draw);
    narrow(draw);
    commands.reserve(last_count);
    commands.emplace_back(std::move(draw));
  }
};

FrameBuilder::FrameBuilder(Contents& contents)
    : contents_(std::make_unique<Contents>(std::move(contents))) {}

FrameBuilder::FrameBuilder(Size size, const Limits& limits)
    : FrameBuilder(onto(new_main_pass(size, limits), limits)) {}

FrameBuilder FrameBuilder::onto(RenderPass main_pass, const Limits& limits) {
  if (!main_pass.color) throw Error("pass.color: expected a color target for the picture");
  geometry::check(main_pass, limits);
  if (main_pass.color->format() != TexelFormat::rgba8 || main_pass.color->samples() != 1) {
    throw Error(
        "pass.color: expected one sample of rgba8 for the picture; draw or copy others to it");
  }
  if (!main_pass.more_colors.empty()) {
    throw Error("pass.more_colors: expected none in the main pass; begin another with its targets");
  }
  if (!main_pass.depth) main_pass.depth = Texture::depth_target(main_pass.color->size());
  Contents contents{std::move(main_pass), limits};
  return FrameBuilder(contents);
}

FrameBuilder::FrameBuilder(FrameBuilder&& other) noexcept = default;
FrameBuilder& FrameBuilder::operator=(FrameBuilder&& other) noexcept = default;
FrameBuilder::~FrameBuilder() = default;

FrameBuilder& FrameBuilder::draw(Draw draw) {
  const std::shared_ptr<const OtherWay> given = std::exchange(draw.other_way, nullptr);
  contents_->finish(draw);
  if (given) {
    OtherWay other = *given;
    contents_->finish(other.draw);
    contents_->attach(draw, std::move(other));
  }
  contents_->append(std::move(draw));
  return *this;
}

FrameBuilder& FrameBuilder::draw(const ClipDraw& draw, const ClipSpace& space) {
  const FloatEnvironment environment;
  contents_->check_room(triangle_count(draw));
  geometry::check(draw, contents_->place());
  contents_->append(geometry::run_primitive_stage(draw, contents_->volume_of(space),
                                                  contents_->destination(),
                                                  contents_->vertex_stage.memory()));
  return *this;
}

FrameBuilder& FrameBuilder::draw(const ProgramDraw& draw, const ClipSpace& space) {
  contents_->append(contents_->shade(draw, space, std::nullopt));
  return *this;
}

FrameBuilder& FrameBuilder::or_draw(Liberty liberty, const ProgramDraw& draw,
                                    const ClipSpace& space) {
  std::vector<Command>& commands = contents_->commands;
  Draw* const last = commands.empty() ? nullptr : std::get_if<Draw>(&commands.back());
  if (last == nullptr) throw Error("other_way: expected a draw just before it");
  contents_->attach(*last, {liberty, contents_->shade(draw, space, liberty)});
  return *this;
}

FrameBuilder& FrameBuilder::clear(const Clear& clear) {
  const FloatEnvironment environment;
  contents_->check_room();
  geometry::check(clear, contents_->place());
  Clear checked = clear;
  if (clear.depth) checked.depth = std::abs(*clear.depth);  // Never -0.
  if (clear.value) {
    checked.color = std::bit_cast<Rgba8>(program::clear_texel(clear, TexelFormat::rgba8)[0]);
  }
  contents_->commands.emplace_back(checked);
  return *this;
}

FrameBuilder& FrameBuilder::copy(const Copy& copy) {
  contents_->check_room();
  geometry::check(copy, contents_->place());
  contents_->count_textures([&](const auto& add) { add(copy.source); });
  contents_->commands.emplace_back(copy);
  return *this;
}

FrameBuilder& FrameBuilder::begin_pass(RenderPass pass) {
  contents_->check_room();
  if (contents_->in_overlay) throw Error("expected no pass after the overlay mark");
  geometry::check(pass, contents_->limits);
  contents_->count_textures([&](const auto& add) { for_each_target(pass, add); });
  contents_->commands.emplace_back(pass);
  contents_->pass = std::move(pass);
  return *this;
}

FrameBuilder& FrameBuilder::begin_overlay() {
  contents_->check_room();
  if (contents_->in_overlay) throw Error("expected one overlay mark, found a second");
  if (contents_->pass.color != main_pass().color) {
    throw Error("expected the overlay mark in a pass that draws to the picture");
  }
  contents_->commands.emplace_back(OverlayMark{});
  contents_->in_overlay = true;
  return *this;
}

FrameBuilder& FrameBuilder::add(const Command& command) {
  visit(
      command, [&](const Draw& each) { draw(each); }, [&](const Clear& each) { clear(each); },
      [&](const Copy& each) { copy(each); }, [&](const OverlayMark&) { begin_overlay(); },
      [&](const RenderPass& each) { begin_pass(each); });
  return *this;
}

FrameBuilder& FrameBuilder::picture(TextureRef texture, Rect place, Rgba8 tint) {
  const FloatEnvironment environment;
  const auto corner = [&](float u, float v) {
    return Vertex{.x = static_cast<float>(place.x - 0.5 + double{u} * place.width),
                  .y = static_cast<float>(place.y - 0.5 + double{v} * place.height),
                  .color = to_argb(tint),
                  .u = u,
                  .v = v};
  };
  return draw(
      {.primitive = Primitive::fan,
       .state = {.texture = std::move(texture), .address = {Address::clamp}, .blend = blend::alpha},
       .vertices = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)}});
}

FrameBuilder& FrameBuilder::enhance(std::shared_ptr<const FrameEnhancements> enhancements) {
  contents_->enhancements = std::move(enhancements);
  return *this;
}

FrameBuilder& FrameBuilder::for_drawing_only() {
  contents_->makes_marks = false;
  return *this;
}

std::size_t array_bytes(const Draw& draw) {
  const auto bytes = [](const auto&... arrays) { return (arrays.span().size_bytes() + ...); };
  return bytes(draw.vertices, draw.uv2, draw.marks, draw.varyings, draw.varying_errors) +
         (draw.indices ? bytes(*draw.indices) : 0) +
         (draw.program ? bytes(draw.program.uniforms()) : 0);
}

void BuilderAccess::lend(FrameBuilder& builder, ThreadPool& threads) {
  builder.contents_->threads = &threads;
}

std::size_t BuilderAccess::array_bytes(const FrameBuilder& builder) {
  return builder.contents_->array_bytes;
}

Size FrameBuilder::size() const { return contents_->pass_size(); }

const RenderPass& FrameBuilder::main_pass() const { return contents_->main_pass; }

Frame FrameBuilder::finish() {
  Contents& contents = *contents_;
  std::vector<Command> commands = std::exchange(contents.commands, {});
  contents.pass = contents.main_pass;
  contents.textures.clear();
  contents.triangles = contents.texel_bytes = 0;
  contents.array_bytes = 0;
  contents.in_overlay = false;
  contents.last_count = commands.size();
  return FrameAccess::make(contents.main_pass, std::move(commands),
                           std::move(contents.enhancements));
}

}  // namespace touchstone
