// A frame: the passes of screen-space draws that every device, file and check shares.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/clip_space.hpp"
#include "touchstone/export.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/program.hpp"
#include "touchstone/state.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

struct DrawEnhancements;   // enhancements.hpp
struct FrameEnhancements;  // enhancements.hpp
struct OtherWay;
struct ProgramDraw;  // program_draw.hpp

/// How vertices are grouped. Those left over draw nothing.
enum class Primitive : std::uint8_t { triangles, strip, fan, lines, points };

struct Draw {
  std::string name{};  ///< Shown by reports and explain.
  Primitive primitive = Primitive::triangles;
  State state{};
  Buffer<Vertex> vertices{};
  std::optional<Buffer<std::uint32_t>> indices{};  ///< Without them, the vertices in order.
  Buffer<Uv> uv2{};  ///< For the second stage: one per vertex, or none.
  std::shared_ptr<const DrawEnhancements> enhancements{};  ///< Only other looks read these.
  Buffer<VertexMark> marks{};  ///< One per vertex, or none. FrameBuilder makes them.
  /// A fragment program, which takes the place of the state's textures, specular and fog. In a
  /// frame, such a draw has no points, and a flat varying is the same at all of a primitive's
  /// corners; nor has a multisampled pass any points or lines. FrameBuilder sees to those.
  BoundProgram program{};
  /// varying_count() for each vertex; an integer has its bits there. Given none, FrameBuilder fills
  /// locations 0 to 3 with the vertex's color, specular, uv and uv2.
  Buffer<float> varyings{};
  /// As many or none: how far a GPU's own vertex stage may be from each. FrameBuilder makes them.
  Buffer<float> varying_errors{};
  /// For the bounds: equal corners need not tie in depth unless their draws have the same group, as
  /// where a GPU's driver works out one draw's matrix and is given the other's.
  std::uint32_t tie_group = 0;
  std::shared_ptr<const OtherWay> other_way{};  ///< Only the bounds read it.
};

/// What OpenGL lets a driver draw in more ways than one. A driver takes each of these liberties in
/// all of a frame's draws, or in none.
enum class Liberty : std::uint8_t {
  quads,            ///< It cuts them along the other diagonal, and fogs by signed depths.
  points,           ///< It rounds their sizes, and shows those whose centers are out of view.
  lines,            ///< It fades the ends of smooth ones, and draws none under a pixel wide.
  smooth_polygons,  ///< It covers each pixel that one touches, with less alpha at the edges.
};

constexpr std::array<std::string_view, 4> enum_names(Liberty /*tag*/) {
  return {"quads", "points", "lines", "smooth_polygons"};
}

/// What a driver that takes a liberty draws in place of a draw.
struct OtherWay {
  Liberty liberty = Liberty::quads;
  Draw draw{};  ///< It has no other way of its own, and reads no other textures.
};

/// A draw whose vertices are in clip space. FrameBuilder makes a Draw of it.
struct ClipDraw {
  std::string name{};
  Primitive primitive = Primitive::triangles;
  State state{};
  Buffer<ClipVertex> vertices{};
  std::optional<Buffer<std::uint32_t>> indices{};
  Buffer<Uv> uv2{};
  BoundProgram program{};
  Buffer<float> varyings{};
};

/// Sets what it names, within `rect` if it has one.
struct Clear {
  std::optional<Rgba8> color{};  ///< For every color target.
  std::optional<float> depth{};
  std::optional<Rect> rect{};
  std::optional<std::uint8_t> stencil{};
  /// A color as a program would give it, for any format. FrameBuilder then sets `color` to the
  /// nearest.
  std::optional<std::array<double, 4>> value{};
  /// Devices clear as usual, but the bounds let a GPU leave anything there, as in new memory.
  bool undefined = false;
  std::string name{};  ///< As a draw's.
};

/// Puts pixels of a picture's or target's level 0 into the pass's first color target as they are
/// or, if they are depths or stencil values, into its depth target. What lies outside either is
/// left out. A pixel goes to all of the target's samples, and several samples go to one as their
/// mean; of integers, depths and stencil values, as the first.
struct Copy {
  TextureRef source{};
  std::optional<Rect> rect{};  ///< Of the source. By default, all of it.
  PixelPosition to{};          ///< Where the top-left pixel of `rect` goes.
  bool depth = true;           ///< Whether it takes the depths of a source that has them.
  bool stencil = true;         ///< Likewise.
  std::string name{};          ///< As a draw's.
};

/// Marks where the scene ends and what is drawn over it begins.
struct OverlayMark {};

/// The targets that the commands after it draw to. They go on from what earlier passes left there.
struct RenderPass {
  std::string name{};
  TextureRef color{};  ///< A color target. Without one, only depth and stencil are drawn.
  TextureRef depth{};  ///< A depth target. Without one, the pass has its own, which starts at 0.
  /// For a program's outputs from location 1 on. Each may be null, but they need `color`.
  std::vector<TextureRef> more_colors{};
};

inline constexpr std::size_t max_color_targets = 8;

using Command = std::variant<Draw, Clear, Copy, OverlayMark, RenderPass>;

/// One pass of a frame.
struct FramePass {
  RenderPass pass{};
  Size size{};                          ///< Of its targets.
  std::size_t first = 0;                ///< The index of its first command in Frame::commands().
  std::span<const Command> commands{};  ///< None is a RenderPass.
};

/// Immutable, valid and cheap to copy. Its picture is what its main pass's color target holds at
/// the end.
class TOUCHSTONE_API Frame {
 public:
  /// Of the picture.
  [[nodiscard]] Size size() const { return passes_[0].size; }
  /// Those of all passes, in order. A draw is known by its index here, which the others count
  /// toward.
  [[nodiscard]] std::span<const Command> commands() const { return commands_.span(); }
  /// The first is the main pass, even if it has no commands; each RenderPass command starts
  /// another.
  [[nodiscard]] std::span<const FramePass> passes() const { return passes_.span(); }
  /// It has both targets.
  [[nodiscard]] const RenderPass& main_pass() const { return passes_[0].pass; }
  /// Only looks other than the reference read these.
  [[nodiscard]] const std::shared_ptr<const FrameEnhancements>& enhancements() const {
    return enhancements_;
  }

 private:
  friend struct FrameAccess;
  Frame() = default;

  Buffer<Command> commands_;
  Buffer<FramePass> passes_;
  std::shared_ptr<const FrameEnhancements> enhancements_;
};

/// Collects and checks the commands of a frame. A call that throws Error adds nothing. Each throws
/// if the frame would pass its limits.
class TOUCHSTONE_API FrameBuilder {
 public:
  /// Starts in a main pass with new targets. Throws Error unless each side is from 1 to
  /// `limits.side`.
  explicit FrameBuilder(Size size, const Limits& limits = {});
  /// The same with targets that you have, as for Device::go_on. Throws Error as begin_pass does, or
  /// unless its color target has one sample of RGBA8. Without a depth target, it makes one.
  static FrameBuilder onto(RenderPass main_pass, const Limits& limits = {});
  FrameBuilder(FrameBuilder&& other) noexcept;
  FrameBuilder& operator=(FrameBuilder&& other) noexcept;
  ~FrameBuilder();

  /// Throws Error for an index past the vertices, a state out of range, a texture that it cannot
  /// read or that this pass draws to, a program whose varyings, textures or targets do not fit it,
  /// or depth or stencil state after the overlay mark.
  FrameBuilder& draw(Draw draw);
  /// Clips the draw and puts it on the screen. Throws Error as above, or if `space` is not valid.
  FrameBuilder& draw(const ClipDraw& draw, const ClipSpace& space);
  /// Runs the vertex program first. Throws Error as above, for an input without an attribute, an
  /// attribute that is too short, or a loop that does not end.
  FrameBuilder& draw(const ProgramDraw& draw, const ClipSpace& space);
  /// Makes this the OtherWay of the last command. Throws Error as above, or unless that is a draw
  /// with the same textures.
  FrameBuilder& or_draw(Liberty liberty, const ProgramDraw& draw, const ClipSpace& space);
  /// Throws Error for a depth outside 0..1, a color in a pass without one, or a depth or stencil
  /// value after the overlay mark.
  FrameBuilder& clear(const Clear& clear);
  /// Throws Error for a source that this pass draws to, or has no target of that format for.
  FrameBuilder& copy(const Copy& copy);
  /// Throws Error unless it has targets of the right kinds, all different, and of one size and
  /// sample count; or after the overlay mark.
  FrameBuilder& begin_pass(RenderPass pass);
  /// Throws Error for a second mark, or outside the main pass.
  FrameBuilder& begin_overlay();
  /// Whichever of those the command calls for.
  FrameBuilder& add(const Command& command);
  /// Draws `texture` over `place`, alpha-blended, and clamped so that its far border stays out.
  FrameBuilder& picture(TextureRef texture, Rect place, Rgba8 tint = opaque_white);
  FrameBuilder& enhance(std::shared_ptr<const FrameEnhancements> enhancements);
  /// Leaves out the marks and errors that only bounds read, which is quicker. The bounds of such a
  /// frame hold for our own devices, but not for a GPU that runs its own vertex stage.
  FrameBuilder& for_drawing_only();

  /// Of the pass that commands now go to.
  [[nodiscard]] Size size() const;
  /// The picture's targets. Begin it again to go back to them; other passes may read them.
  [[nodiscard]] const RenderPass& main_pass() const;
  /// Hands over the commands, and leaves the builder as new, with the same main pass.
  Frame finish();

 private:
  friend struct BuilderAccess;
  struct Contents;
  explicit FrameBuilder(Contents& contents);

  std::unique_ptr<Contents> contents_;
};

}  // namespace touchstone
