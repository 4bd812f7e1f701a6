#include "support/random_program_frames.hpp"

#include <fmt/core.h>

#include <array>
#include <string>

#include "core/commands.hpp"
#include "support/any_state.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone {
namespace {

constexpr const char* declarations = R"(
layout(location = 0) in vec4 color;
layout(location = 1) noperspective in vec2 across;
layout(location = 2) flat in ivec2 n;
layout(location = 3) centroid in vec2 inside;
layout(location = 4) noperspective centroid in float both;
layout(binding = 0) uniform Block { vec4 tint; };
layout(binding = 1) uniform sampler2D image;
)";

constexpr std::array statements{
    "f.xy += across * tint.z;",
    "f.zw = mix(f.zw, inside, both);",
    "f *= texture(image, color.xy * 2);",
    "f += 0.5 * textureLod(image, across, tint.w * 3).wzyx;",
    "f.x += texture(image, inside, tint.x).g - textureGather(image, f.yz, 0).w;",
    "f.y += 3 * dFdx(f.x * inside.y) - dFdyCoarse(both + float(gl_HelperInvocation));",
    "f.xz = fract(f.zx + gl_FragCoord.xy / 7);",
    "f.yw *= 0.5 + gl_FragCoord.zw;",
    "if (!gl_FrontFacing) f = f.wzyx;",
    "for (int i = 0; i < (n.x & 3); ++i) { f.w += 0.1 * sin(9 * f.x + i); if (f.w > 0.8) break; }",
    "if (f.x > f.y) { f.z = texture(image, f.xw).r; } else { f.x = sqrt(f.z - 0.1); }",
    "f = f * 3 - tint;",
    "f.z /= float(n.y & 1);",
    "if (fract(f.x * 3) < 0.3) discard;",
    "gl_FragDepth = f.y * 1.2 - 0.1;"};

class RandomProgramFrame {
 public:
  RandomProgramFrame(std::uint64_t seed, Size size)
      : random_(seed, size), size_(size), builder_(size) {}

  Frame make() {
    const RenderPass first = any_pass(any_format(), any_depth_format(), any_samples());
    // The second may take copies of the first's targets.
    const int samples = first_target(first)->samples();
    const RenderPass second =
        any_pass(first.color ? first.color->format() : TexelFormat::rgba8,
                 first.depth ? first.depth->format() : TexelFormat::depth32f,
                 samples == 1 ? any_samples() : (random_.chance(0.7) ? 1 : samples));
    fill(first, {});
    fill(second, first);
    if (random_.chance(0.3)) fill(first, second);
    fill(builder_.main_pass(), second);
    return builder_.finish();
  }

 private:
  TexelFormat any_format() {
    if (random_.chance(0.3)) return TexelFormat::rgba8;
    return static_cast<TexelFormat>(random_.below(static_cast<int>(TexelFormat::depth32f)));
  }
  TexelFormat any_depth_format() {
    return random_.chance(0.3) ? TexelFormat::depth16 : TexelFormat::depth32f;
  }
  int any_samples() { return random_.chance(0.4) ? 1 : 2 << random_.below(3); }
  float any_number() { return static_cast<float>(random_.between(-0.2, 1.2)); }

  RenderPass any_pass(TexelFormat color, TexelFormat depth, int samples) {
    RenderPass pass;
    if (random_.chance(0.9)) pass.color = Texture::target(size_, color, samples);
    if (!pass.color || random_.chance(0.8)) pass.depth = Texture::target(size_, depth, samples);
    while (pass.color && pass.more_colors.size() + 1 < max_color_targets && random_.chance(0.35)) {
      pass.more_colors.push_back(random_.chance(0.8) ? Texture::target(size_, any_format(), samples)
                                                     : nullptr);
    }
    return pass;
  }

  TextureRef noise(TexelFormat format, Size size) {
    std::vector<float> channels(4 * size.area());
    const float scale = is_integer(format) || format == TexelFormat::stencil8 ? 200 : 1;
    for (float& channel : channels) channel = any_number() * scale;
    return Texture::from_texels({make_texels(format, size, channels)});
  }

  ProgramRef any_program(const RenderPass& pass) {
    std::string head = std::string("#version 450") + declarations;
    std::string body = "vec4 f = color;\n";
    for (int i = random_.below(6); i > 0; --i) body += statements[random_.below(statements.size())];
    if (random_.chance(0.15)) head += "layout(early_fragment_tests) in;\n";
    if (head.ends_with("in;\n") && body.find("gl_FragDepth") != std::string::npos)
      body = "vec4 f = color;";
    for (std::size_t i = 0; i <= pass.more_colors.size(); ++i) {
      if (random_.chance(0.1)) continue;
      const Texture* target = color_target(pass, i);
      const TexelFormat format = target != nullptr ? target->format() : TexelFormat::rgba8;
      const std::string type = fmt::format(
          "{}vec{}", is_integer(format) ? (format == TexelFormat::rgba32i ? "i" : "u") : "",
          random_.chance(0.8) ? 4 : 2);
      head += fmt::format("layout(location = {0}) out {1} result{0};\n", i, type);
      body += fmt::format("result{} = {}(f * {}); f = f.yzwx;\n", i, type,
                          is_integer(format) ? 999 : 1);
    }
    if (pass.color && !is_integer(pass.color->format()) && random_.chance(0.3)) {
      head += "layout(location = 0, index = 1) out vec4 second;\n";
      body += "second = 1 - f;\n";
    }
    return program_from_glsl({"random.frag", head + "void main() {\n" + body + "}\n"},
                             ShaderStage::fragment, "");
  }

  // A picture, or one of the pass's targets that a `sampler2D` can read.
  TextureRef any_texture(const RenderPass& earlier) {
    TextureRef texture = random_.texture();
    for_each_target(earlier, [&](const TextureRef& target) {
      if (target->samples() == 1 && !is_integer(target->format()) && random_.chance(0.5)) {
        texture = target;
      }
    });
    return texture;
  }

  void add_draw(const RenderPass& pass, const RenderPass& earlier, const ProgramRef& program) {
    Draw draw = random_.draw();
    if (random_.chance(0.4))
      draw.state = {
          .depth_test = Compare::greater_equal, .depth_write = true, .color_mask = {.a = true}};
    draw.state.counted = random_.chance(0.5);
    if ((pass.color && is_integer(pass.color->format())) || random_.chance(0.75)) {
      draw.state.texture = {};
      draw.state.stage2.reset();
      draw.state.specular = false;
      draw.state.fog.reset();
      draw.uv2 = {};
      draw.program = BoundProgram(program);
      draw.program.set("tint", {any_number(), any_number(), any_number(), any_number()});
      draw.program.set_texture("image", any_texture(earlier),
                               {any_value<Filter>(random_), any_value<Addressing>(random_)});
      std::vector<float> varyings(draw.vertices.size() * varying_count(*program));
      for (float& varying : varyings) varying = any_number();
      draw.varyings = std::move(varyings);
    }
    builder_.draw(std::move(draw));
  }

  void add_copy(const RenderPass& pass, const RenderPass& earlier) {
    const bool is_depth = !pass.color || (pass.depth && random_.chance(0.4));
    const Texture& target = *(is_depth ? pass.depth : pass.color);
    Copy copy{is_depth ? earlier.depth : earlier.color};
    if (!copy.source || copy.source->format() != target.format() || random_.chance(0.2)) {
      const bool is_stencil = is_depth && random_.chance(0.5);
      copy.source = noise(is_stencil ? TexelFormat::stencil8 : target.format(), size_);
    }
    if (random_.chance(0.4)) copy.rect = random_.rect();
    if (const Rect to = random_.rect(); random_.chance(0.4)) copy.to = {to.x, to.y};
    copy.depth = random_.chance(0.8);
    copy.stencil = random_.chance(0.8);
    builder_.copy(copy);
  }

  void add_clear(const RenderPass& pass) {
    Clear clear = random_.clear(random_.chance(0.3));
    if (random_.chance(0.5)) clear.value = {{any_number(), any_number() * 9, -3, any_number()}};
    if (!pass.color) clear = {.depth = clear.depth, .rect = clear.rect, .stencil = clear.stencil};
    builder_.clear(clear);
  }

  void fill(const RenderPass& pass, const RenderPass& earlier) {
    builder_.begin_pass(pass);
    const ProgramRef program = any_program(pass);
    for (int i = 0; i < 5; ++i) {
      if (random_.chance(i == 0 ? 0.4 : 0.05)) {
        add_clear(pass);
      } else if (random_.chance(i < 2 ? 0.6 : 0.1)) {
        add_copy(pass, earlier);
      } else {
        add_draw(pass, earlier, program);
      }
    }
  }

  RandomDraws random_;
  Size size_;
  FrameBuilder builder_;
};

}  // namespace

Frame random_program_frame(std::uint64_t seed, Size size) {
  return RandomProgramFrame(seed, size).make();
}

}  // namespace touchstone
