// The C functions that make devices, render frames and read targets back.
#include <algorithm>
#include <cstring>
#include <string>

#include "c/handles.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "core/commands.hpp"
#include "core/platform/text.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/vulkan_device.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

template <typename Action>
auto with_device(TouchstoneDevice* handle, const Action& action) {
  const auto found = find(handle);
  const std::scoped_lock turn(found->turn);
  return action(*found->device);
}

std::unique_ptr<Device> make_device(const TouchstoneDeviceOptions& options) {
  const char* name = text_or(options.name, "");
  const bool keep_depth = options.keep_depth != 0;
  if (to_enum<DeviceKind>("kind", options.kind) == DeviceKind::vulkan) {
    return make_vulkan_device({.gpu = name, .threads = options.threads, .keep_depth = keep_depth});
  }
  return make_software_device({.threads = options.threads, .simd = name, .keep_depth = keep_depth});
}

// A frame that needs no finish reuses the last rendering's memory.
void render_into(Device& device, const Input& input, Rendering& rendering) {
  if (input.finish == Finish{} && input.warnings.empty()) {
    device.render_into(input.frame, rendering);
  } else {
    rendering = render(device, input);
  }
}

TouchstoneRendering to_c(const Rendering& rendering) {
  std::string& warnings = platform::thread_text("rendering warnings");
  warnings.clear();
  for (const std::string& warning : rendering.warnings) warnings += warning + '\n';
  TouchstoneRendering out{};
  out.dropped = rendering.dropped;
  out.warnings = warnings.c_str();
  out.depth = rendering.depth.pixels().data();
  return out;
}

void check_capacity(const TouchstoneRead& read, std::size_t count) {
  if (read.capacity < count) {
    throw Error(fmt::format("read.capacity: expected at least {}, found {}", count, read.capacity));
  }
}

void read_color(Device& device, const TextureRef& target, const Rect& rect,
                const TouchstoneRead& read) {
  if (read.depth != nullptr || read.stencil != nullptr) {
    throw Error("read: expected no depth or stencil, since this is a color target");
  }
  if (!is_8_bit(target->format())) {
    required("read.words", read.words);
    check_capacity(read, Size{rect.width, rect.height}.area() * texel_words(target->format()));
    std::ranges::copy(device.read(target, rect).texels.words, read.words);
    return;
  }
  const CallerPixels pixels("read.color", read.color);
  pixels.expect({rect.width, rect.height});
  pixels.write(device.read(target, rect).color);
}

void read_depth(Device& device, const TextureRef& target, const Rect& rect,
                const TouchstoneRead& read) {
  if (read.color != nullptr || (read.depth == nullptr && read.stencil == nullptr)) {
    throw Error("read: expected depth or stencil, and no color, since this is a depth target");
  }
  const std::size_t count = Size{rect.width, rect.height}.area();
  check_capacity(read, count);
  const TargetContents contents = device.read(target, rect);
  if (read.depth != nullptr) {
    std::memcpy(read.depth, contents.depth.pixels().data(), count * sizeof(float));
  }
  if (read.stencil != nullptr) std::memcpy(read.stencil, contents.stencil.pixels().data(), count);
}

void read_target(Device& device, const TextureRef& target, const TouchstoneRead& read) {
  const Box box = pixels_to_read(target, if_given(read.rect, to_rect));
  const Rect rect{box.left, box.top, box.width(), box.height()};
  (target->kind() == TextureKind::color_target ? read_color : read_depth)(device, target, rect,
                                                                          read);
}

}  // namespace

TouchstoneStatus touchstone_device_create(const TouchstoneDeviceOptions* options,
                                          TouchstoneDevice** device) {
  return call(__func__, [&] {
    create(device, [&] { return make_device(read_options("options", options)); });
  });
}

TouchstoneStatus touchstone_device_name(TouchstoneDevice* device, const char** name) {
  return call(__func__, [&] {
    std::string& text = platform::thread_text("device text");
    text = find(device)->device->info().name;
    *required("name", name) = text.c_str();
  });
}

TouchstoneStatus touchstone_render(TouchstoneDevice* device, const TouchstoneFrame* frame,
                                   const TouchstonePixels* target, TouchstoneRendering* rendering) {
  return call(__func__, [&] {
    const auto renderer = find(device);
    const auto drawn = find(frame);
    const CallerPixels pixels("target", target);
    pixels.expect(drawn->picture_size());
    const OutputStruct out("rendering", rendering);

    const std::scoped_lock turn(renderer->turn);
    render_into(*renderer->device, drawn->input, renderer->rendering);
    pixels.write(renderer->rendering.image);
    if (out.wanted()) out.fill(to_c(renderer->rendering));
  });
}

TouchstoneStatus touchstone_device_go_on(TouchstoneDevice* device, const TouchstoneFrame* frame,
                                         TouchstoneCounts* counts) {
  return call(__func__, [&] {
    const OutputStruct out("counts", counts);
    const auto [dropped, passed] =
        with_device(device, [&](Device& held) { return held.go_on(find(frame)->input.frame); });
    if (out.wanted()) out.fill({0, dropped, passed});
  });
}

TouchstoneStatus touchstone_device_read(TouchstoneDevice* device, const TouchstoneTexture* target,
                                        const TouchstoneRead* read) {
  return call(__func__, [&] {
    with_device(device, [&](Device& held) {
      read_target(held, find(target)->texture, read_struct("read", read));
    });
  });
}
