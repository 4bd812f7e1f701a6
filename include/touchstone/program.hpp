// Shaders that draws run, on both devices and in the bounds. docs/guides/programs.md is the guide.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "touchstone/buffer.hpp"
#include "touchstone/export.hpp"
#include "touchstone/state.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

enum class ShaderStage : std::uint8_t { vertex, fragment, geometry };

/// One stage of SPIR-V, read and ready to run. shader_compiler.hpp makes them.
struct Program;
/// It never changes, so draws, frames and threads share it.
using ProgramRef = std::shared_ptr<const Program>;

TOUCHSTONE_API const std::string& name_of(const Program& program);
TOUCHSTONE_API ShaderStage stage_of(const Program& program);
TOUCHSTONE_API std::span<const std::uint32_t> spirv_of(const Program& program);

/// The numbers that a fragment program takes from each vertex: its inputs, in order of location and
/// component, and then those of `gl_PointCoord` if it reads that.
TOUCHSTONE_API std::size_t varying_count(const Program& program);

enum class Swizzle : std::uint8_t { r, g, b, a, zero, one };

/// How a program reads a texture.
struct Sampling {
  Filter filter = Filter::bilinear;
  Addressing address{};
  Address address_w = Address::wrap;      ///< Through a volume.
  std::array<float, 4> border{};          ///< For Address::border. It is swizzled as a texel is.
  Compare compare = Compare::less_equal;  ///< For a shadow sampler: the reference, then the texel.
  int anisotropy = 1;                     ///< The most taps, from 1 to 16.
  bool seamless = true;                   ///< Whether a cube is filtered across its faces' edges.
  bool srgb = false;                      ///< Whether an `rgba8` texture is read as `srgba8`.
  /// Where each channel of the result comes from. Comparisons ignore it.
  std::array<Swizzle, 4> swizzle{Swizzle::r, Swizzle::g, Swizzle::b, Swizzle::a};

  friend bool operator==(const Sampling&, const Sampling&) = default;
};

/// What one of a program's sampler variables stands for. A `texture2D` needs only the texture, and
/// a `sampler` only the sampling.
struct SampledTexture {
  TextureRef texture{};
  Sampling sampling{};

  friend bool operator==(const SampledTexture&, const SampledTexture&) = default;
};

/// A program, with values for its uniforms and textures. It is cheap to copy, and a copy does not
/// see later changes.
class TOUCHSTONE_API BoundProgram {
 public:
  /// None.
  BoundProgram() = default;
  /// Every uniform is 0, and there are no textures yet.
  explicit BoundProgram(const ProgramRef& program);
  /// `uniforms` has the words of all its blocks, and `textures` one for each of its sampler
  /// variables, both as the accessors give them. Throws Error for another count, or as set() does.
  BoundProgram(ProgramRef program, Buffer<std::uint32_t> uniforms, Buffer<SampledTexture> textures);

  /// Sets a uniform, such as "tint", "lights[2].color", "bones[3]" or "Block.member". Matrices go
  /// column by column, and an array takes any number of its elements, with no padding. Throws Error
  /// for an unknown name, a count that does not fit, or a number that its type cannot hold.
  BoundProgram& set(std::string_view name, std::span<const double> values);
  BoundProgram& set(std::string_view name, std::span<const float> values);
  BoundProgram& set(std::string_view name, std::initializer_list<double> values) {
    return set(name, std::span(values.begin(), values.size()));
  }
  /// Sets a sampler variable, such as "albedo" or "shadows[1]". Throws Error for an unknown name, a
  /// texture of another shape or type, or a setting out of range.
  BoundProgram& set_texture(std::string_view name, TextureRef texture,
                            const Sampling& sampling = {});

  explicit operator bool() const { return values_ != nullptr; }
  /// These three need a program.
  [[nodiscard]] const ProgramRef& program() const { return values_->program; }
  [[nodiscard]] const Buffer<std::uint32_t>& uniforms() const { return values_->uniforms; }
  [[nodiscard]] const Buffer<SampledTexture>& textures() const { return values_->textures; }

  /// Whether they have one program, and equal values.
  [[nodiscard]] bool operator==(const BoundProgram& other) const;

 private:
  struct Values {
    ProgramRef program;
    Buffer<std::uint32_t> uniforms;
    Buffer<SampledTexture> textures;
  };

  std::shared_ptr<const Values> values_;
};

}  // namespace touchstone
