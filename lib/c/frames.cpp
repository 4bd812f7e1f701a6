// The C functions that build, load, save and render frames.
#include <string>

#include "c/commands.hpp"
#include "c/handles.hpp"
#include "c/options.hpp"
#include "c/pixels.hpp"
#include "c/sized.hpp"
#include "formats/finish.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/vulkan_device.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

template <typename Action>
auto with_builder(TouchstoneBuilder* handle, const Action& action) {
  const auto found = find(handle);
  const std::scoped_lock turn(found->turn);
  return action(found->builder);
}

Size picture_size(const Input& input) {
  return finished_size(input.frame.size(), input.finish.supersample);
}

void load_into(TouchstoneFrame** frame, const char* path, const TouchstoneLoadOptions* options) {
  create(frame, [&] { return load_input(required("path", path), to_input_options(options)); });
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
  thread_local std::string warnings;
  warnings.clear();
  for (const std::string& warning : rendering.warnings) warnings += warning + '\n';
  TouchstoneRendering out{};
  out.dropped = rendering.dropped;
  out.warnings = warnings.c_str();
  out.depth = rendering.depth.pixels().data();
  return out;
}

}  // namespace

TouchstoneStatus touchstone_builder_create(int32_t width, int32_t height,
                                           TouchstoneBuilder** builder) {
  return call(__func__, [&] { create(builder, [&] { return FrameBuilder({width, height}); }); });
}

TouchstoneStatus touchstone_builder_draw(TouchstoneBuilder* builder, const TouchstoneDraw* draw) {
  return call(__func__, [&] {
    with_builder(builder,
                 [&](FrameBuilder& frame) { frame.draw(to_draw(read_struct("draw", draw))); });
  });
}

TouchstoneStatus touchstone_builder_clear(TouchstoneBuilder* builder,
                                          const TouchstoneClear* clear) {
  return call(__func__, [&] {
    with_builder(builder,
                 [&](FrameBuilder& frame) { frame.clear(to_clear(read_struct("clear", clear))); });
  });
}

TouchstoneStatus touchstone_builder_begin_overlay(TouchstoneBuilder* builder) {
  return call(__func__,
              [&] { with_builder(builder, [](FrameBuilder& frame) { frame.begin_overlay(); }); });
}

TouchstoneStatus touchstone_builder_finish(TouchstoneBuilder* builder, TouchstoneFrame** frame) {
  return call(__func__, [&] {
    create(frame, [&] {
      return with_builder(builder, [](FrameBuilder& done) { return Input{done.finish()}; });
    });
  });
}

TouchstoneStatus touchstone_frame_load(const char* path, int32_t width, int32_t height,
                                       TouchstoneFrame** frame) {
  TouchstoneLoadOptions options{};
  options.struct_size = sizeof options;
  options.width = width;
  options.height = height;
  return call(__func__, [&] { load_into(frame, path, &options); });
}

TouchstoneStatus touchstone_frame_load_with(const char* path, const TouchstoneLoadOptions* options,
                                            TouchstoneFrame** frame) {
  return call(__func__, [&] { load_into(frame, path, options); });
}

TouchstoneStatus touchstone_frame_save(const TouchstoneFrame* frame, const char* path) {
  return call(__func__, [&] { capture(find(frame)->input, required("path", path)); });
}

TouchstoneStatus touchstone_frame_size(const TouchstoneFrame* frame, int32_t* width,
                                       int32_t* height) {
  return call(__func__, [&] { give_size(picture_size(find(frame)->input), width, height); });
}

TouchstoneStatus touchstone_device_create(const TouchstoneDeviceOptions* options,
                                          TouchstoneDevice** device) {
  return call(__func__, [&] {
    create(device, [&] { return make_device(read_options("options", options)); });
  });
}

TouchstoneStatus touchstone_device_name(TouchstoneDevice* device, const char** name) {
  return call(__func__, [&] {
    thread_local std::string text;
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
    pixels.expect(picture_size(drawn->input));
    const OutputStruct out("rendering", rendering);

    const std::scoped_lock turn(renderer->turn);
    render_into(*renderer->device, drawn->input, renderer->rendering);
    pixels.write(renderer->rendering.image);
    if (out.wanted()) out.fill(to_c(renderer->rendering));
  });
}
