// Passes, and the commands that change their targets.
#include <memory>
#include <set>
#include <variant>

#include "program/textures/texel_value.hpp"
#include "specification/programs.hpp"
#include "specification/shades.hpp"
#include "specification/specification.hpp"
#include "specification/targets.hpp"

namespace touchstone::specification {
namespace {

bool contains(const std::optional<Rect>& rect, std::int64_t x, std::int64_t y) {
  return !rect ||
         (x >= rect->x && x - rect->x < rect->width && y >= rect->y && y - rect->y < rect->height);
}

// The state with the mask and blends of one target.
State for_target(State state, std::size_t target) {
  const auto has = [&](std::uint8_t bits) { return (bits >> target & 1) != 0; };
  const auto [r, g, b, a, blends] = state.targets;
  ColorMask& mask = state.color_mask;
  mask = {mask.r && has(r), mask.g && has(g), mask.b && has(b), mask.a && has(a)};
  if (!has(blends)) state.blend_alpha = state.blend = blend::off;
  return state;
}

using Held = std::map<TextureRef, Contents>;

class Pass {
 public:
  Pass(Held& held, DrawCounts& counts, const FramePass& pass)
      : held_(held),
        counts_(counts),
        size_(pass.size),
        samples_((pass.pass.color ? pass.pass.color : pass.pass.depth)->samples()),
        own_depth_(*Texture::target(size_, TexelFormat::depth32f, samples_)),
        depth_(pass.pass.depth ? contents(pass.pass.depth) : own_depth_) {
    std::vector<TextureRef> colors = pass.pass.more_colors;
    colors.insert(colors.begin(), pass.pass.color);
    for (const TextureRef& color : colors) colors_.push_back(color ? &contents(color) : nullptr);
  }

  void run(std::span<const Command> commands) {
    for (const Command& command : commands) std::visit(*this, command);
    for (Contents* color : colors_) {
      if (color != nullptr) color->update_levels();
    }
  }

  void operator()(const Draw& draw) {
    const bool suits_shades =
        samples_ == 1 && depth_.values.format == TexelFormat::depth32f &&
        (colors_[0] == nullptr || colors_[0]->values.format == TexelFormat::rgba8);
    shader_.reset();
    if (draw.program || !suits_shades) {
      shader_ = std::make_unique<Shader>(draw, samples_, [&](const TextureRef& target, int level) {
        return level == 0 ? contents(target).values.words.data()
                          : reinterpret_cast<const Word*>(&contents(target).levels[level].at(0, 0));
      });
    }
    for (const std::vector<std::size_t>& indices : primitives(draw)) {
      const std::vector<Corner> k = corners(draw, indices);
      const bool is_back_outline = std::ranges::any_of(k, &Corner::outlines_back_face);
      if (k.empty()) {
        ++counts_.dropped;
      } else if (k.size() == 1) {
        for (const Triangle& half : point_triangles(k[0], draw.state.point_size)) {
          fill_triangle(draw.state, half, is_back_outline);
        }
      } else if (k.size() == 2) {
        draw_line(draw.state, k[0], k[1], is_back_outline);
      } else {
        draw_triangle(draw.state, {k[0], k[1], k[2]});
      }
    }
  }

  void operator()(const Clear& clear) {
    for_each_sample([&](int x, int y, int sample) {
      if (!contains(clear.rect, x, y)) return;
      for (Contents* color : colors_) {
        if (color == nullptr || !clear.color) continue;
        color->values.set(x, y, sample, program::clear_texel(clear, color->values.format));
      }
      if (clear.depth) depth_.values.set(x, y, sample, {bits(stored(*clear.depth))});
      if (clear.stencil) depth_.stencil.set(x, y, sample, {*clear.stencil});
    });
  }

  void operator()(const Copy& copy) {
    const Texture& source = *copy.source;
    const Contents from = source.is_target() ? contents(copy.source) : Contents(source);
    if (is_color(source.format())) return copy_pixels(copy, from.values, colors_[0]->values);
    const bool is_stencil = source.format() == TexelFormat::stencil8;
    if (copy.depth && !is_stencil) copy_pixels(copy, from.values, depth_.values);
    if (copy.stencil && (is_stencil || source.is_target())) {
      copy_pixels(copy, from.stencil, depth_.stencil);
    }
  }

  void operator()(OverlayMark /*mark*/) {}
  void operator()(const RenderPass& /*pass*/) { std::abort(); }

 private:
  Contents& contents(const TextureRef& target) {
    return held_.try_emplace(target, *target).first->second;
  }

  std::span<const Image> levels(const TextureRef& texture) {
    if (!texture) return {};
    return texture->is_target() ? contents(texture).levels : texture->levels();
  }

  [[nodiscard]] float stored(float depth) const {
    if (depth_.values.format == TexelFormat::depth32f) return saturate(depth);
    return static_cast<float>(round(saturate(depth) * 65535)) / 65535;
  }

  template <typename Action>
  void for_each_sample(const Action& action) const {
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        for (int sample = 0; sample < samples_; ++sample) action(x, y, sample);
      }
    }
  }

  void copy_pixels(const Copy& copy, const Plane& from, Plane& to) const {
    const Rect whole{0, 0, from.size.width, from.size.height};
    const Rect rect = copy.rect.value_or(whole);
    for_each_sample([&](int x, int y, int sample) {
      const std::int64_t from_x = std::int64_t{x} - copy.to.x + rect.x;
      const std::int64_t from_y = std::int64_t{y} - copy.to.y + rect.y;
      if (!contains(rect, from_x, from_y) || !contains(whole, from_x, from_y)) return;
      const auto [u, v] = std::pair(static_cast<int>(from_x), static_cast<int>(from_y));
      to.set(x, y, sample, from.samples == samples_ ? from.at(u, v, sample) : from.resolved(u, v));
    });
  }

  [[nodiscard]] unsigned every_sample() const { return (1U << samples_) - 1; }

  void draw_line(const State& state, const Corner& first, const Corner& last, bool faces_back) {
    // Helpers may lie just past the target.
    const Size reach{size_.width + 1, size_.height + 1};
    std::set<std::pair<int, int>> lit;
    for (const auto [x, y] : line_pixels(first.at, last.at, state.line_width, reach))
      lit.emplace(x, y);
    const Shape shape{line_surface(first, last), faces_back, [&](PixelPosition p) {
                        return lit.contains({p.x, p.y}) ? every_sample() : 0U;
                      }};
    for (const auto& [x, y] : lit) {
      if (x < size_.width && y < size_.height) add_fragment(state, shape, {x, y});
    }
  }

  void draw_triangle(const State& state, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const bool is_clockwise = cross(b.at - a.at, c.at - a.at) > 0;
    if (state.cull == (is_clockwise ? Cull::clockwise : Cull::counter_clockwise)) return;
    fill_triangle(state, triangle, is_clockwise != (state.front_face == Winding::clockwise));
  }

  void fill_triangle(const State& state, const Triangle& triangle, bool faces_back) {
    const int places = state.centered_samples ? 1 : samples_;
    const Shape shape{triangle_surface(triangle), faces_back, [&](PixelPosition p) {
                        return covered_samples(triangle, p, places) *
                               (places == 1 ? every_sample() : 1);
                      }};
    for (const PixelPosition p : triangle_pixels(triangle, size_, places)) {
      add_fragment(state, shape, p);
    }
  }

  void add_fragment(const State& state, const Shape& shape, PixelPosition p) {
    if (!contains(state.scissor, p.x, p.y)) return;
    if (shader_) return add_program_fragment(state, shape, p);
    const Stage2 stage2 = state.stage2.value_or(Stage2{});
    const Sampler first{0, levels(state.texture), state.filter, state.address, state.border};
    const Sampler second{1, levels(stage2.texture), stage2.filter, stage2.address, stage2.border};
    const Surface& surface = shape.surface;
    const Weights at = weights(surface, center(p));
    const Color shaded =
        shade(state, surface, at, sample(first, surface, at, p), sample(second, surface, at, p));
    if (!passes_alpha_test(state, byte(shaded[alpha]))) return;
    if (!test(state, shape, p, 0, at.depth) || colors_[0] == nullptr) return;
    Plane& plane = colors_[0]->values;
    const auto behind = std::bit_cast<Rgba8>(plane.at(p.x, p.y, 0)[0]);
    plane.set(p.x, p.y, 0,
              {std::bit_cast<Word>(written_color(for_target(state, 0), shaded, behind))});
  }

  void add_program_fragment(const State& state, const Shape& shape, PixelPosition p) {
    const Shaded shaded = shader_->shade(shape, p);
    const float opacity = shaded.colors[0] ? saturate(real((*shaded.colors[0])[alpha])) : 1;
    const bool is_kept = !shaded.discarded && passes_alpha_test(state, round(opacity * 255));
    const unsigned covered = shape.coverage(p) & (samples_ > 1 ? state.sample_mask : 1);
    const int share = samples_ > 1 && state.alpha_to_coverage
                          ? round(opacity * static_cast<float>(samples_))
                          : samples_;
    for (int sample = 0; sample < samples_; ++sample) {
      if ((covered >> sample & 1) == 0) continue;
      const Point place = state.centered_samples ? center(p) : sample_point(p, samples_, sample);
      const float depth = weights(shape.surface, place).depth;
      const bool is_early = shader_->tests_early();
      if (is_early && !test(state, shape, p, sample, stored(depth))) continue;
      if (!is_kept || sample >= share) continue;
      if (!is_early && !test(state, shape, p, sample, stored(shaded.depth.value_or(depth))))
        continue;
      for (std::size_t i = 0; i < colors_.size(); ++i) {
        if (colors_[i] == nullptr || !shaded.colors[i]) continue;
        Plane& plane = colors_[i]->values;
        plane.set(
            p.x, p.y, sample,
            written_texel(for_target(state, i), plane.format, *shaded.colors[i],
                          shaded.second.value_or(*shaded.colors[i]), plane.at(p.x, p.y, sample)));
      }
    }
  }

  // The stencil and depth tests of one sample.
  bool test(const State& state, const Shape& shape, PixelPosition p, int sample, float depth) {
    DepthStencil held{real(depth_.values.at(p.x, p.y, sample)[0]),
                      static_cast<std::uint8_t>(depth_.stencil.at(p.x, p.y, sample)[0])};
    const bool passes = test_stencil_and_depth(state, depth, shape.faces_back, held);
    depth_.values.set(p.x, p.y, sample, {bits(held.depth)});
    depth_.stencil.set(p.x, p.y, sample, {held.stencil});
    if (passes && state.counted) ++counts_.passed;
    return passes;
  }

  Held& held_;
  DrawCounts& counts_;
  Size size_;
  int samples_;
  Contents own_depth_;  // For a pass that names no depth target.
  Contents& depth_;
  std::vector<Contents*> colors_;
  std::unique_ptr<Shader> shader_;  // Of the present draw, if it has one.
};

}  // namespace

Result render(const Frame& frame) {
  Result result;
  Held held;
  for (const FramePass& pass : frame.passes()) Pass(held, result.counts, pass).run(pass.commands);
  for (const auto& [target, contents] : held) result.targets[target] = contents.read();
  return result;
}

}  // namespace touchstone::specification
