// Passes: targets, their mips, and the commands that change them.
#include <variant>

#include "specification/shades.hpp"
#include "specification/specification.hpp"

namespace touchstone::specification {
namespace {

bool contains(const std::optional<Rect>& rect, std::int64_t x, std::int64_t y) {
  return !rect ||
         (x >= rect->x && x - rect->x < rect->width && y >= rect->y && y - rect->y < rect->height);
}

Image halved(const Image& above) {
  Image level({std::max(above.width() / 2, 1), std::max(above.height() / 2, 1)});
  const auto at = [&](int x, int y) {
    return bytes(above.at(std::min(x, above.width() - 1), std::min(y, above.height() - 1)));
  };
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      level.at(x, y) = from_bytes(each_channel([&](int i) {
        const int upper = at(2 * x, 2 * y)[i] + at(2 * x + 1, 2 * y)[i];
        const int lower = at(2 * x, 2 * y + 1)[i] + at(2 * x + 1, 2 * y + 1)[i];
        return (upper + lower + 2) / 4;
      }));
    }
  }
  return level;
}

void follow_level_0(std::vector<Image>& levels) {
  for (std::size_t i = 1; i < levels.size(); ++i) levels[i] = halved(levels[i - 1]);
}

Contents fresh(const Texture& target) {
  if (target.kind() == TextureKind::depth_target) {
    return {.depth = DepthImage(target.size(), 0), .stencil = StencilImage(target.size(), 0)};
  }
  std::vector<Image> levels(target.level_count(), Image(target.size(), opaque_black));
  follow_level_0(levels);
  return {.color = levels};
}

class Pass {
 public:
  // A target that the pass lacks is a new one, which nothing else can read.
  Pass(Result& result, const FramePass& pass)
      : result_(result),
        size_(pass.size),
        own_color_(fresh(*Texture::color_target(size_))),
        own_depth_(fresh(*Texture::depth_target(size_))),
        levels_((pass.pass.color ? contents(pass.pass.color) : own_color_).color),
        depth_(pass.pass.depth ? contents(pass.pass.depth) : own_depth_) {}

  void run(std::span<const Command> commands) {
    for (const Command& command : commands) std::visit(*this, command);
    follow_level_0(levels_);
  }

  void operator()(const Draw& draw) {
    for (const std::vector<std::size_t>& indices : primitives(draw)) {
      const std::vector<Corner> k = corners(draw, indices);
      const bool is_back_outline = std::ranges::any_of(k, &Corner::outlines_back_face);
      if (k.empty()) {
        ++result_.dropped;
      } else if (k.size() == 1) {
        for (const Triangle& half : point_triangles(k[0], draw.state.point_size)) {
          fill(draw.state, triangle_surface(half), triangle_pixels(half, size_), is_back_outline);
        }
      } else if (k.size() == 2) {
        fill(draw.state, line_surface(k[0], k[1]),
             line_pixels(k[0].at, k[1].at, draw.state.line_width, size_), is_back_outline);
      } else {
        draw_triangle(draw.state, {k[0], k[1], k[2]});
      }
    }
  }

  void operator()(const Clear& clear) {
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        if (!contains(clear.rect, x, y)) continue;
        if (clear.color) levels_[0].at(x, y) = *clear.color;
        if (clear.depth) depth_.depth.at(x, y) = *clear.depth;
        if (clear.stencil) depth_.stencil.at(x, y) = *clear.stencil;
      }
    }
  }

  void operator()(const Copy& copy) {
    if (copy.source->kind() == TextureKind::depth_target) {
      copy_pixels(copy, contents(copy.source).depth, depth_.depth);
      copy_pixels(copy, contents(copy.source).stencil, depth_.stencil);
    } else {
      copy_pixels(copy, levels(copy.source)[0], levels_[0]);
    }
  }

  void operator()(OverlayMark /*mark*/) {}
  void operator()(const RenderPass& /*pass*/) { std::abort(); }

 private:
  Contents& contents(const TextureRef& target) {
    if (!result_.targets.contains(target)) result_.targets[target] = fresh(*target);
    return result_.targets[target];
  }

  std::span<const Image> levels(const TextureRef& texture) {
    if (!texture) return {};
    return texture->is_target() ? contents(texture).color : texture->levels();
  }

  template <typename Value>
  static void copy_pixels(const Copy& copy, const BasicImage<Value>& from, BasicImage<Value>& to) {
    const Rect whole{0, 0, from.width(), from.height()};
    const Rect rect = copy.rect.value_or(whole);
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) {
        const std::int64_t from_x = std::int64_t{x} - copy.to.x + rect.x;
        const std::int64_t from_y = std::int64_t{y} - copy.to.y + rect.y;
        if (contains(rect, from_x, from_y) && contains(whole, from_x, from_y)) {
          to.at(x, y) = from.at(static_cast<int>(from_x), static_cast<int>(from_y));
        }
      }
    }
  }

  void draw_triangle(const State& state, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const bool is_clockwise = cross(b.at - a.at, c.at - a.at) > 0;
    if (state.cull == (is_clockwise ? Cull::clockwise : Cull::counter_clockwise)) return;
    const bool faces_back = is_clockwise != (state.front_face == Winding::clockwise);
    fill(state, triangle_surface(triangle), triangle_pixels(triangle, size_), faces_back);
  }

  void fill(const State& state, const Surface& surface, const std::vector<PixelPosition>& pixels,
            bool faces_back) {
    const Stage2 stage2 = state.stage2.value_or(Stage2{});
    const Sampler first{0, levels(state.texture), state.filter, state.address, state.border};
    const Sampler second{1, levels(stage2.texture), stage2.filter, stage2.address, stage2.border};
    for (const PixelPosition p : pixels) {
      if (!contains(state.scissor, p.x, p.y)) continue;
      const Weights at = weights(surface, p);
      const Color shaded =
          shade(state, surface, at, sample(first, surface, at, p), sample(second, surface, at, p));
      Rgba8& color = levels_[0].at(p.x, p.y);
      float& depth = depth_.depth.at(p.x, p.y);
      std::uint8_t& stencil = depth_.stencil.at(p.x, p.y);
      const Pixel after = apply(state, {shaded, at.depth, faces_back}, {color, depth, stencil});
      color = after.color;
      depth = after.depth;
      stencil = after.stencil;
    }
  }

  Result& result_;
  Size size_;
  Contents own_color_;
  Contents own_depth_;
  std::vector<Image>& levels_;  // Of the color target.
  Contents& depth_;
};

}  // namespace

Result render(const Frame& frame) {
  Result result;
  for (const FramePass& pass : frame.passes()) Pass(result, pass).run(pass.commands);
  return result;
}

}  // namespace touchstone::specification
