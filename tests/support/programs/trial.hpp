// What the written and random programs share: their commands, their GLSL files, and textures.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "touchstone/program_draw.hpp"
#include "touchstone/shaders.hpp"
#include "touchstone/space.hpp"

namespace touchstone::trial {

/// What a FrameBuilder is given, so that another renderer can be given the same. Every ProgramDraw
/// is in Vulkan's clip space, over its whole target.
struct Commands {
  explicit Commands(Size size);

  [[nodiscard]] Size size() const { return main_pass.color->size(); }
  /// `for_drawing_only` is as in FrameBuilder.
  [[nodiscard]] Frame frame(bool for_drawing_only = false) const;

  RenderPass main_pass;
  std::vector<std::variant<ProgramDraw, Clear, Copy, RenderPass>> list;
};

/// A file of shaders/, which OpenGL 4.5 compiles too. It has the name that its program has.
ShaderSource shader_source(const std::string& file);
/// That file, compiled once. Its ending gives the stage.
BoundProgram shader(const std::string& file);

/// Runs `fragment` on every pixel. Its location 0 has the pixel's uv.
ProgramDraw whole_screen(const BoundProgram& fragment);

using Channels = std::array<float, 4>;
/// The channels at (u, v), in a layer that lies at `w`. All three run from 0 to 1.
using Pattern = std::function<Channels(Vec3 uvw)>;

enum class Levels : std::uint8_t { one, all };

/// Each level is the mean of the pattern over its texels, roughly.
TextureRef picture(Size size, TexelFormat format, Levels levels, const Pattern& pattern);
/// The same, as a stack. A cube's pattern is given the direction, of length 1.
TextureRef stack(TextureShape shape, Size size, int layers, TexelFormat format, Levels levels,
                 const Pattern& pattern);

/// The sine of that many whole turns, with the same bits everywhere.
float wave(float turns);

}  // namespace touchstone::trial
