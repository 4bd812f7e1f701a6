// The fuzz target for the software device and its bounds.
#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "core/state_fields.hpp"
#include "fuzz/targets/targets.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::fuzz {
namespace {

// Reads a frame from any bytes at all; past their end, it reads zeros.
class FrameSource {
 public:
  explicit FrameSource(Bytes bytes) : rest_(bytes) {}

  Frame frame() {
    FrameBuilder builder({1 + below(150), 1 + below(70)});
    for (int i = 0; i < 6 && !rest_.empty(); ++i) {
      if (below(8) == 7) builder.clear({take<Rgba8>(), fraction(), rect()});
      Draw draw{.primitive = choice<Primitive>(5), .state = state()};
      std::vector<Vertex> vertices(below(13));
      std::ranges::generate(vertices, [&] { return take<Vertex>(); });
      draw.vertices = std::move(vertices);
      builder.draw(draw);
    }
    return builder.finish();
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

  int below(int count) { return take<std::uint8_t>() % count; }
  bool flag() { return below(2) == 1; }
  float fraction() { return static_cast<float>(below(256)) / 255; }

  template <typename Enum>
  Enum choice(int count) {
    return static_cast<Enum>(below(count));
  }

  std::optional<Rect> rect() { return below(4) == 3 ? std::optional(take<Rect>()) : std::nullopt; }
  Addressing addressing() { return {choice<Address>(3), choice<Address>(3)}; }
  Blend blend_mode() { return {choice<BlendFactor>(10), choice<BlendFactor>(10)}; }

  TextureRef texture() {
    Image image({1 + below(17), 1 + below(17)});
    std::uint32_t noise = 1;
    for (Rgba8& texel : image.pixels()) texel = from_argb(noise = noise * 1664525 + 1013904223);
    return Texture::create(std::move(image), flag() ? Mips::box : Mips::none);
  }

  State state() {
    State state{.texture = flag() ? texture() : nullptr,
                .filter = presets<Filter>[choice<int>(3)].value,
                .address = addressing(),
                .depth_test = choice<Compare>(8),
                .depth_write = flag(),
                .blend = blend_mode(),
                .color_mask = {.a = flag()},
                .cull = choice<Cull>(3),
                .scissor = rect(),
                .specular = flag()};
    if (flag()) state.blend_alpha = blend_mode();
    if (flag()) state.alpha_test = {choice<Compare>(8), take<std::uint8_t>()};
    if (flag()) state.fog = take<Rgba8>();
    if (flag()) {
      state.stage2 = {texture(),          presets<Filter>[choice<int>(3)].value, addressing(),
                      choice<Combine>(5), take<float>(),     fraction()};
    }
    return state;
  }

  Bytes rest_;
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
