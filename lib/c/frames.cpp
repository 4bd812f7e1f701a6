// The C functions that build, load and save frames.
#include "c/commands.hpp"
#include "c/handles.hpp"
#include "c/options.hpp"
#include "c/sized.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

template <typename Action>
auto with_builder(TouchstoneBuilder* handle, const Action& action) {
  const auto found = find(handle);
  const std::scoped_lock turn(found->turn);
  return action(found->builder);
}

void load_into(TouchstoneFrame** frame, const char* path, const TouchstoneLoadOptions* options) {
  create(frame, [&] { return load_input(required("path", path), to_input_options(options)); });
}

TextureRef target_of(const RenderPass& pass, std::uint32_t kind) {
  return is_depth_kind(kind) ? pass.depth : pass.color;
}

}  // namespace

TouchstoneStatus touchstone_builder_create(int32_t width, int32_t height,
                                           TouchstoneBuilder** builder) {
  return call(__func__, [&] { create(builder, [&] { return FrameBuilder({width, height}); }); });
}

TouchstoneStatus touchstone_builder_create_onto(const TouchstonePass* main_pass,
                                                TouchstoneBuilder** builder) {
  return call(__func__, [&] {
    create(builder,
           [&] { return FrameBuilder::onto(to_pass(read_struct("main_pass", main_pass))); });
  });
}

TouchstoneStatus touchstone_builder_target(TouchstoneBuilder* builder, uint32_t kind,
                                           TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] {
      return target_of(with_builder(builder, [](FrameBuilder& frame) { return frame.main_pass(); }),
                       kind);
    });
  });
}

TouchstoneStatus touchstone_builder_draw(TouchstoneBuilder* builder, const TouchstoneDraw* draw) {
  return call(__func__, [&] {
    with_builder(builder, [&](FrameBuilder& frame) { add_draw(frame, read_struct("draw", draw)); });
  });
}

TouchstoneStatus touchstone_builder_clear(TouchstoneBuilder* builder,
                                          const TouchstoneClear* clear) {
  return call(__func__, [&] {
    with_builder(builder,
                 [&](FrameBuilder& frame) { frame.clear(to_clear(read_struct("clear", clear))); });
  });
}

TouchstoneStatus touchstone_builder_copy(TouchstoneBuilder* builder, const TouchstoneCopy* copy) {
  return call(__func__, [&] {
    with_builder(builder,
                 [&](FrameBuilder& frame) { frame.copy(to_copy(read_struct("copy", copy))); });
  });
}

TouchstoneStatus touchstone_builder_begin_pass(TouchstoneBuilder* builder,
                                               const TouchstonePass* pass) {
  return call(__func__, [&] {
    with_builder(builder, [&](FrameBuilder& frame) {
      frame.begin_pass(pass != nullptr ? to_pass(read_struct("pass", pass)) : frame.main_pass());
    });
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
  return call(__func__, [&] { give_size(find(frame)->picture_size(), width, height); });
}

TouchstoneStatus touchstone_frame_target(const TouchstoneFrame* frame, uint32_t kind,
                                         TouchstoneTexture** texture) {
  return call(__func__, [&] {
    create(texture, [&] { return target_of(find(frame)->input.frame.main_pass(), kind); });
  });
}
