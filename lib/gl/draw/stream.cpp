#include "gl/draw/stream.hpp"

#include "gl/draw/draw.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/window/session.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::gl {
namespace {

// Commands run once they hold about this much.
constexpr std::size_t enough_bytes = std::size_t{32} << 20;

// A frame's main pass must be able to hold a picture, which OpenGL's targets may not. So each is a
// pass of its own, and the main pass stays empty.
FrameBuilder new_builder() {
  constexpr std::uint64_t no_limit = ~std::uint64_t{0};
  FrameBuilder builder({1, 1}, {.texel_bytes = no_limit});
  if (!is_capturing()) builder.for_drawing_only();
  return builder;
}

struct Stream {
  std::unique_ptr<Device> device = make_software_device(device_options());
  FrameBuilder builder = new_builder();
  RenderPass pass;
  std::size_t bytes = 0;
  std::shared_ptr<std::uint64_t> counter;
};

Stream& stream() {
  static auto* const the_stream = new Stream;  // A program may still draw while it exits.
  return *the_stream;
}

std::string running_call() {
  Context* const c = current_context();
  return c != nullptr ? draw_name(*c) : "";
}

}  // namespace

FrameBuilder& commands_for(const RenderPass& pass, std::size_t bytes) {
  Stream& s = stream();
  if (s.bytes >= enough_bytes) finish_commands();
  if (!same_targets(pass, s.pass)) {
    s.builder.begin_pass(pass);
    s.pass = pass;
    s.bytes += sizeof(Command);
  }
  s.bytes += 2 * sizeof(Command) + bytes;
  return s.builder;
}

void add_clear(const RenderPass& pass, Clear clear) {
  clear.name = running_call();
  commands_for(pass).clear(clear);
}

void add_copy(const RenderPass& pass, Copy copy, std::size_t bytes) {
  copy.name = running_call();
  commands_for(pass, bytes).copy(copy);
}

void count_samples_in(const std::shared_ptr<std::uint64_t>& counter) {
  Stream& s = stream();
  if (s.counter == counter) return;
  if (s.counter) finish_commands();
  s.counter = counter;
}

void finish_commands() {
  Stream& s = stream();
  if (s.bytes == 0) return;
  s.bytes = 0;
  s.pass = {};
  const Frame frame = s.builder.finish();
  if (is_capturing()) capture_commands(frame);
  const DrawCounts counts = s.device->go_on(frame);
  if (s.counter) *s.counter += counts.passed;
}

TargetContents read_target(const TextureRef& target, const std::optional<Rect>& rect) {
  finish_commands();
  return stream().device->read(target, rect);
}

}  // namespace touchstone::gl
