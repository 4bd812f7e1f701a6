// A frame: the list of screen-space draws that every device, file and check shares.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "touchstone/buffer.hpp"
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
};

/// Sets what it names, within `rect` if it has one.
struct Clear {
  std::optional<Rgba8> color{};
  std::optional<float> depth{};
  std::optional<Rect> rect{};
};

/// Marks where the scene ends and what is drawn over it begins.
struct OverlayMark {};

using Command = std::variant<Draw, Clear, OverlayMark>;

/// Immutable, valid and cheap to copy. Its target starts opaque black, at depth 0.
class TOUCHSTONE_API Frame {
 public:
  [[nodiscard]] Size size() const { return size_; }
  /// A draw is known by its index here, which clears and the overlay mark count toward.
  [[nodiscard]] std::span<const Command> commands() const { return commands_.span(); }
  /// Only looks other than the reference read these.
  [[nodiscard]] const std::shared_ptr<const FrameEnhancements>& enhancements() const {
    return enhancements_;
  }

 private:
  friend class FrameBuilder;
  Frame() = default;

  Size size_;
  Buffer<Command> commands_;
  std::shared_ptr<const FrameEnhancements> enhancements_;
};

/// Collects and checks the commands of a frame. A call that throws Error adds nothing.
class TOUCHSTONE_API FrameBuilder {
 public:
  /// Throws Error unless each side is from 1 to `limits.side`.
  explicit FrameBuilder(Size size, const Limits& limits = {});
  FrameBuilder(FrameBuilder&& other) noexcept;
  FrameBuilder& operator=(FrameBuilder&& other) noexcept;
  ~FrameBuilder();

  /// Throws Error for an index past the vertices, a second stage that is incomplete, depth state
  /// after the overlay mark, or a frame that has grown past its limits.
  FrameBuilder& draw(Draw draw);
  /// Throws Error for a depth outside 0..1, or any depth after the overlay mark.
  FrameBuilder& clear(const Clear& clear);
  /// Throws Error for a second mark.
  FrameBuilder& begin_overlay();
  /// Draws `texture` over `place`, alpha-blended, and clamped so that its far border stays out.
  FrameBuilder& picture(TextureRef texture, Rect place, Rgba8 tint = opaque_white);
  FrameBuilder& enhance(std::shared_ptr<const FrameEnhancements> enhancements);

  [[nodiscard]] Size size() const;
  /// Hands over the commands, and leaves the builder as new.
  Frame finish();

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace touchstone
