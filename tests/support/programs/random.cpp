#include "support/programs/random.hpp"

#include <random>
#include <utility>

#include "core/vector_math.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::trial {
namespace {

using enum TexelFormat;

// Random values are taken in statements or braces, since compilers order arguments differently.
class Chooser {
 public:
  explicit Chooser(std::uint32_t seed) : random_(~seed) {}

  bool one_in(unsigned count) { return random_() % count == 0; }
  float between(float low, float high) {
    return mix(low, high, static_cast<float>(random_() >> 8) * 0x1p-24F);
  }
  template <typename Value>
  Value any(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }
  std::vector<float> numbers(std::size_t count, float most) {
    std::vector<float> values(count);
    for (float& value : values) value = between(-most, most);
    return values;
  }

  TexelFormat color_format() {
    return any({rgba8, rgba8, srgba8, rgb565, rg11b10f, rgba16, rgba16f, rgba32f});
  }

  // Smooth waves, with a little noise.
  Pattern pattern() {
    return [this, k = numbers(16, 1)](Vec3 place) {
      Channels channels{};
      for (std::size_t c = 0; c < 4; ++c) {
        const float phase = dot(place, {k[c], k[4 + c], k[8 + c]}) + k[12 + c];
        channels[c] = 0.5F + 0.4F * wave(phase) + between(-0.05F, 0.05F);
      }
      return channels;
    };
  }

  // Some GPUs lack a swizzled border, and cubes with seams.
  Sampling sampling() {
    using enum Address;
    const auto texel_filter = [&] {
      return one_in(4) ? TexelFilter::nearest : TexelFilter::linear;
    };
    Sampling result{.filter = {texel_filter(), texel_filter(),
                               any({MipFilter::linear, MipFilter::linear, MipFilter::nearest,
                                    MipFilter::none})},
                    .address = {any({wrap, clamp, mirror}), any({wrap, clamp, mirror})},
                    .address_w = any({wrap, clamp, mirror}),
                    .compare = any({Compare::less_equal, Compare::less, Compare::greater})};
    if (one_in(4)) result.filter.level_bias = between(-1, 2);
    if (one_in(6)) result.filter.min_level = between(0, 1);
    if (one_in(6)) result.filter.max_level = between(1, 2);
    if (one_in(16)) result.anisotropy = any({2, 16});
    if (one_in(5)) {
      result.address.u = border;
      result.border = {between(0, 1), between(0, 1), between(0, 1), between(0, 1)};
    } else if (one_in(5)) {
      result.swizzle = {Swizzle::b, Swizzle::r, any({Swizzle::zero, Swizzle::one}), Swizzle::g};
    }
    return result;
  }

  BoundProgram bound(const ProgramRef& program) {
    BoundProgram result(program);
    result.set("turn", numbers(16, 0.6F));
    result.set("table", numbers(16, 1));
    result.set("count", {any({0.0, 2.0, 3.0})});
    result.set("u", numbers(4, 1));
    const auto add = [&](const char* name, TextureShape shape, Size size, int layers) {
      const TexelFormat format = color_format();
      const TextureRef texture = shape == TextureShape::plane
                                     ? picture(size, format, Levels::all, pattern())
                                     : stack(shape, size, layers, format, Levels::all, pattern());
      result.set_texture(name, texture, sampling());
    };
    add("image", TextureShape::plane, {any({4, 13, 32}), any({4, 16, 21})}, 1);
    add("layers", TextureShape::array, {8, 8}, 3);
    add("cube", TextureShape::cube, {8, 8}, 6);
    add("volume", TextureShape::volume, {8, 4}, 4);
    const TextureRef depths = picture({8, 8}, depth32f, Levels::one, pattern());
    result.set_texture("depths", depths, sampling());
    const Pattern whole = [&](Vec3 /*place*/) {
      return Channels{any({0.F, 3.F, 8.F}), any({1.F, 2.F}), any({4.F, 7.F}), 5};
    };
    return result.set_texture("numbers", picture({4, 4}, rgba32u, Levels::one, whole),
                              {.filter = Filter::point});
  }

  // With `covers`, one triangle over the whole target. Otherwise three, which may be clipped.
  ProgramDraw triangles(const BoundProgram& fragment, bool covers) {
    const std::uint32_t count = covers ? 3 : 9;
    std::vector<float> corners;
    for (std::uint32_t i = 0; i < count; ++i) {
      const float w = between(1, 2.5F);
      const Vec2 at = covers ? Vec2{i == 1 ? 3.2F : -1.1F, i == 2 ? 3.2F : -1.1F}
                             : Vec2{between(-1.2F, 1.2F), between(-1.2F, 1.2F)};
      corners.insert(corners.end(), {at.x * w, at.y * w, between(0.1F, 0.9F) * w, w});
    }
    ProgramDraw draw{.name = covers ? "backdrop" : "triangles",
                     .state = {.depth_test = covers ? Compare::always : Compare::less,
                               .depth_write = true,
                               .color_mask = {.a = one_in(2)}},
                     .vertex = shader("random.vert"),
                     .fragment = fragment,
                     .attributes = {float_attribute(0, 4, std::move(corners)),
                                    float_attribute(1, 4, numbers(4 * count, covers ? 1.5F : 1))},
                     .vertex_count = count};
    if (covers) return draw;
    if (one_in(3)) draw.state.blend = any({blend::alpha, blend::premultiplied});
    if (one_in(8)) draw.state.alpha_test = AlphaTest{};
    if (one_in(8)) draw.state.sample_mask = 0b0110;
    draw.state.alpha_to_coverage = one_in(8);
    draw.state.centered_samples = one_in(8);
    return draw;
  }

 private:
  std::mt19937 random_;
};

}  // namespace

Commands random_program(std::uint32_t seed, Size size) {
  Chooser choose(seed);
  const BoundProgram fragment =
      choose.bound(program_from_glsl(random_shader(seed), ShaderStage::fragment, ""));
  Commands commands(size);
  const TexelFormat format = choose.color_format();
  TextureRef target;
  if (choose.one_in(3)) {
    target = Texture::target(size, format, choose.any({1, 1, 4}));
    commands.list.emplace_back(RenderPass{.color = target});
  }
  commands.list.emplace_back(Clear{.color = Rgba8{60, 90, 120, 255}, .depth = 1.F});
  commands.list.emplace_back(choose.triangles(fragment, true));
  commands.list.emplace_back(choose.triangles(fragment, false));
  if (!target) return commands;

  if (target->samples() > 1) {
    const Copy resolve{std::exchange(target, Texture::target(size, format))};
    commands.list.insert(commands.list.end(), {RenderPass{.color = target}, resolve});
  }
  commands.list.emplace_back(commands.main_pass);
  commands.list.emplace_back(
      whole_screen(shader("show.frag").set_texture("picture", target, {.filter = Filter::point})));
  return commands;
}

}  // namespace touchstone::trial
