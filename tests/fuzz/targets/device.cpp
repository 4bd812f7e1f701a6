// The fuzz target for the software device and its bounds.
#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "fuzz/targets/targets.hpp"
#include "support/any_state.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::fuzz {
namespace {

// Reads a frame from any bytes at all; past their end, it reads zeros.
class FrameSource {
 public:
  explicit FrameSource(Bytes bytes) : rest_(bytes) {}

  Frame frame() {
    FrameBuilder builder(size());
    // Passes take turns between the picture and one other target, and each may read the other.
    std::array passes{builder.main_pass(),
                      RenderPass{.color = Texture::color_target(size(), Mips::box)}};
    for (int i = 0; i < 6 && !rest_.empty(); ++i) {
      if (chance(0.15)) {
        std::swap(passes[0], passes[1]);
        builder.begin_pass(passes[0]);
      }
      other_target_ = passes[1].color;
      if (chance(0.15))
        builder.clear({take<Rgba8>(), fraction(), maybe_rect(), take<std::uint8_t>()});
      if (chance(0.1)) builder.copy({texture(), maybe_rect(), take<PixelPosition>()});
      if (chance(0.3)) {
        const ClipDraw clipped = draw<ClipDraw, ClipVertex>();
        builder.draw(clipped, {.convention = any_value<Convention>(*this)});
      } else {
        builder.draw(draw<Draw, Vertex>());
      }
    }
    return builder.finish();
  }

  // The choices of any_value.

  int below(int count) { return take<std::uint8_t>() % count; }
  bool chance(double probability) { return below(256) >= 256 * (1 - probability); }
  Rect rect() { return take<Rect>(); }

  float number(const FieldRules& rules) {
    const auto value = take<float>();
    return std::clamp(std::isnan(value) ? 1 : value, rules.valid.least, rules.valid.most);
  }

  TextureRef texture() {
    if (chance(0.25)) return other_target_;
    Image image({1 + below(17), 1 + below(17)});
    std::uint32_t noise = 1;
    for (Rgba8& texel : image.pixels()) texel = from_argb(noise = noise * 1664525 + 1013904223);
    return Texture::create(std::move(image), chance(0.5) ? Mips::box : Mips::none);
  }

 private:
  template <typename T>
  T take() {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    const std::size_t count = std::min(sizeof(T), rest_.size());
    std::copy_n(rest_.begin(), count, bytes.begin());
    rest_ = rest_.subspan(count);
    return std::bit_cast<T>(bytes);
  }

  Size size() { return {1 + below(150), 1 + below(70)}; }
  float fraction() { return static_cast<float>(below(256)) / 255; }
  std::optional<Rect> maybe_rect() { return chance(0.25) ? std::optional(rect()) : std::nullopt; }

  template <typename DrawType, typename VertexType>
  DrawType draw() {
    DrawType result{.primitive = any_value<Primitive>(*this), .state = any_value<State>(*this)};
    std::vector<VertexType> vertices(below(13));
    std::ranges::generate(vertices, [&] { return take<VertexType>(); });
    result.vertices = std::move(vertices);
    return result;
  }

  Bytes rest_;
  TextureRef other_target_;
};

void require(bool promise, const std::string& otherwise) {
  if (!promise) throw std::logic_error(otherwise);
}

}  // namespace

void device(Bytes bytes) {
  static const auto best = make_software_device({.threads = 1, .keep_depth = true});
  static const auto plainest =
      make_software_device({.threads = 1, .simd = simd_targets().back(), .keep_depth = true});
  const Frame frame = FrameSource(bytes).frame();
  const Rendering ours = best->render(frame);
  const Rendering other = plainest->render(frame);
  require(ours.image == other.image && ours.depth == other.depth && ours.dropped == other.dropped,
          "SIMD targets differ");
  const Verdict verdict = verify(frame, ours.image, {{.subpixel_bits = 4}, 1, 1});
  require(verdict.passed, describe(verdict));
  const int x = frame.size().width / 2;
  const int y = frame.size().height / 2;
  require(explain(frame, x, y).color == ours.image.at(x, y), "explain differs from the picture");
}

}  // namespace touchstone::fuzz
