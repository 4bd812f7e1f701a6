#include "jobs/options.hpp"

#include "touchstone/looks.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone {

void InputArguments::declare(Arguments& arguments) {
  arguments.add(
      {"INPUT", "", "A frame or scene file, a model (.gltf, .glb, .obj) or a .trace", true}, file);
  arguments.add({"--size", "WxH", "The picture's size, for a scene or model"}, options.size);
  arguments.add({"--background", "COLOR", "#rrggbb, #rrggbbaa, black, white or transparent"},
                options.background);
  arguments.add({"--supersample", "N", "Draw N times as large each way, and average"},
                options.supersample);
  arguments.flag("--backdrop", "Draw against the nebula, stars and sun", options.backdrop);
  arguments.add({"--view", "YAW,PITCH", "In degrees; or front, right, back, left, top or bottom"},
                options.view.angles);
  declare_view_style(arguments, options.view);
  arguments.add({"--animation", "NAME", "The model's animation to play (default: the first)"},
                options.animation);
  arguments.add({"--time", "SECONDS", "The moment of it to draw (default: the model at rest)"},
                options.time);
  arguments.add({"--frame", "N", "A trace's Nth swap (default: the last)"}, options.frame);
  arguments.add({"--look", "LOOK", "reference, enhanced or classic"}, options.look);
  arguments.add({"--effect", "FILE.frag", "A post effect; may be repeated"}, options.effects);
  arguments.flag("--no-shaders", "Leave out every user shader", options.no_shaders);
  arguments.flag("--compress-textures", "Encode textures as BC7 and BC5, and cache them",
                 options.compress_textures);
  arguments.add({"--texture-size-limit", "N", "Drop the mip levels that are larger"},
                options.texture_size_limit);
}

void InputArguments::spare_from(const OutputFile& output) {
  output.must_spare(file, "the command's own input");
  options.on_picture_file = [output, earlier = options.on_picture_file](const auto& picture) {
    if (earlier) earlier(picture);
    if (!output.would_replace(picture)) return;
    throw Error(
        picture.string() +
        ": the output would replace this, one of the input's textures; choose another name");
  };
}

Input InputArguments::load_plain() const {
  Input input = load();
  input.frame = plain_frame(input.frame);
  return input;
}

Input InputArguments::load_for(const DeviceArguments& device) const {
  InputOptions given = options;
  given.threads = device.software.threads;
  given.simd = device.software.simd;
  given.picture_only = device.kind == DeviceChoice::software && !device.software.keep_depth;
  given.mark_missing_pictures = true;
  return loader(file, given);
}

void DeviceArguments::declare(Arguments& arguments) {
  arguments.add({"--device", "DEVICE", "software (the default) or vulkan; to test traces, opengl"},
                kind);
  arguments.add({"--gpu", "NAME", "Part of the name of the Vulkan device (default: the best)"},
                gpu);
  arguments.flag("--require-device", "Exit 1, not 77, if the device is missing", required);
  declare_software(arguments, software);
}

void DeviceArguments::check() const {
  if (kind != DeviceChoice::vulkan && !gpu.empty()) {
    throw Error("--gpu: it chooses among Vulkan's GPUs; add --device vulkan");
  }
}

std::unique_ptr<Device> DeviceArguments::make() const {
  check();
  if (kind == DeviceChoice::opengl)
    throw Error("--device opengl: only `test` takes it; see `verify`");
  if (kind == DeviceChoice::software) return make_software_device(software);
  return make_vulkan_device(
      {.gpu = gpu, .threads = software.threads, .keep_depth = software.keep_depth});
}

void BoundsArguments::declare_profile(Arguments& arguments) {
  arguments.add({"--profile", "NAME|FILE",
                 "A GPU's freedoms: default, direct3d, spec, phone, vulkan, or a file"},
                profile);
  arguments.add({"--subpixel-bits", "N", "The GPU's own, from 4 to 12 (default: the profile's)"},
                subpixel_bits);
}

void BoundsArguments::declare(Arguments& arguments) {
  declare_profile(arguments);
  arguments.add(
      {"--max-unproven", "SHARE", "Fail if more of the picture is unproven (default: 0.1)"},
      max_unproven);
}

VerifyOptions BoundsArguments::over(VerifyOptions options) const {
  if (!profile.empty()) options.profile = load_profile(profile);
  options.profile.subpixel_bits = subpixel_bits.value_or(options.profile.subpixel_bits);
  options.max_unproven = max_unproven.value_or(options.max_unproven);
  check_profile(options.profile);
  return options;
}

void declare_view_style(Arguments& arguments, View& view) {
  arguments.add(
      {"--up", "AXIS", "The model's axis that points up: x, y (the default), z, -x, -y or -z"},
      view.up);
  arguments.flag("--orthographic", "View along parallel rays, without perspective",
                 view.orthographic);
}

void declare_threads(Arguments& arguments, int& threads) {
  arguments.add({"--threads", "N", "How many (default: the cores that the process may use)"},
                threads);
}

void declare_software(Arguments& arguments, SoftwareOptions& software) {
  declare_threads(arguments, software.threads);
  arguments.add({"--simd", "NAME", "One that `touchstone devices` lists (default: the best)"},
                software.simd);
}

void declare_tolerance(Arguments& arguments, Tolerance& tolerance) {
  arguments.add({"--threshold", "N", "Let each channel be off by N steps of 1/255"},
                tolerance.threshold);
  arguments.add({"--max-pixels", "N", "Let N pixels be off by more"}, tolerance.max_pixels);
}

void declare_folders(Arguments& arguments, GoldenFolders& folders) {
  arguments.add({"--golden", "DIR", "The folder of goldens (default: golden)"}, folders.golden);
  arguments.add({"--out", "DIR", "The folder of results (default: touchstone-out)"}, folders.out);
}

}  // namespace touchstone
