// A frame: the passes of screen-space draws that every device, file and check shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/clip_space.hpp"
#include "touchstone/export.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/state.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

struct DrawEnhancements;   // enhancements.hpp
struct FrameEnhancements;  // enhancements.hpp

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
};

/// A draw whose vertices are in clip space. FrameBuilder makes a Draw of it.
struct ClipDraw {
  std::string name{};
  Primitive primitive = Primitive::triangles;
  State state{};
  Buffer<ClipVertex> vertices{};
  std::optional<Buffer<std::uint32_t>> indices{};
  Buffer<Uv> uv2{};
};

/// Sets what it names, within `rect` if it has one.
struct Clear {
  std::optional<Rgba8> color{};
  std::optional<float> depth{};
  std::optional<Rect> rect{};
  std::optional<std::uint8_t> stencil{};
};

/// Puts pixels of a texture's level 0 into the pass's color target as they are or, if it is a depth
/// target, into the pass's. What lies outside either is left out.
struct Copy {
  TextureRef source{};
  std::optional<Rect> rect{};  ///< Of the source. By default, all of it.
  PixelPosition to{};          ///< Where the top-left pixel of `rect` goes.
};

/// Marks where the scene ends and what is drawn over it begins.
struct OverlayMark {};

/// The targets that the commands after it draw to. They go on from what earlier passes left there.
struct RenderPass {
  std::string name{};
  TextureRef color{};  ///< A color target. Without one, only depth and stencil are drawn.
  TextureRef depth{};  ///< A depth target. Without one, the pass has its own, which starts at 0.
};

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
  /// if there is no color target. Without a depth target, it makes one.
  static FrameBuilder onto(RenderPass main_pass, const Limits& limits = {});
  FrameBuilder(FrameBuilder&& other) noexcept;
  FrameBuilder& operator=(FrameBuilder&& other) noexcept;
  ~FrameBuilder();

  /// Throws Error for an index past the vertices, a state out of range, a texture that is a depth
  /// target or that this pass draws to, or depth or stencil state after the overlay mark.
  FrameBuilder& draw(Draw draw);
  /// Clips the draw and puts it on the screen. Throws Error as above, or if `space` is not valid.
  FrameBuilder& draw(const ClipDraw& draw, const ClipSpace& space);
  /// Throws Error for a depth outside 0..1, a color in a pass without one, or a depth or stencil
  /// value after the overlay mark.
  FrameBuilder& clear(const Clear& clear);
  /// Throws Error for a source that this pass draws to, or has no target for.
  FrameBuilder& copy(const Copy& copy);
  /// Throws Error unless it has one target or two, of the right kinds and of one size, or after
  /// the overlay mark.
  FrameBuilder& begin_pass(RenderPass pass);
  /// Throws Error for a second mark, or outside the main pass.
  FrameBuilder& begin_overlay();
  /// Whichever of those the command calls for.
  FrameBuilder& add(const Command& command);
  /// Draws `texture` over `place`, alpha-blended, and clamped so that its far border stays out.
  FrameBuilder& picture(TextureRef texture, Rect place, Rgba8 tint = opaque_white);
  FrameBuilder& enhance(std::shared_ptr<const FrameEnhancements> enhancements);

  /// Of the pass that commands now go to.
  [[nodiscard]] Size size() const;
  /// The picture's targets. Begin it again to go back to them; other passes may read them.
  [[nodiscard]] const RenderPass& main_pass() const;
  /// Hands over the commands, and leaves the builder as new, with the same main pass.
  Frame finish();

 private:
  struct Contents;
  explicit FrameBuilder(Contents& contents);

  std::unique_ptr<Contents> contents_;
};

}  // namespace touchstone
