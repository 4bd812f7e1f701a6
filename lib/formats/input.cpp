// Chooses the reader for an input.
#include "touchstone/input.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "formats/loaders.hpp"
#include "image/pictures/formats.hpp"
#include "model/script/model_script.hpp"
#include "touchstone/document.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/model_file.hpp"
#include "touchstone/shaders.hpp"

namespace touchstone {
namespace {

void check_options(const InputOptions& options) {
  if (options.size) check_size("size", *options.size, options.limits);
  if (const int factor = options.supersample.value_or(1); factor < 1 || factor > max_supersample) {
    throw Error(fmt::format("supersample: expected 1 to {}, found {}", max_supersample, factor));
  }
}

// `what` is an input whose draws are in pixels.
void refuse_scene_options(const std::filesystem::path& file, std::string_view what,
                          const InputOptions& options) {
  for (const auto& [given, name] : {std::pair(options.size.has_value(), "size"),
                                    {options.background.has_value(), "background"},
                                    {options.supersample.has_value(), "supersample"},
                                    {options.animation.has_value(), "animation"},
                                    {options.time.has_value(), "time"},
                                    {options.backdrop, "backdrop"},
                                    {options.view.angles.has_value(), "view"},
                                    {options.view.up.has_value(), "up"},
                                    {options.view.orthographic, "orthographic"}}) {
    if (given) {
      throw Error(fmt::format(
          "{}: the option `{}` is for scenes and models; {} draws are already in pixels",
          file.string(), name, what));
    }
  }
}

Input load_trace_input(const std::filesystem::path& file, const InputOptions& options) {
  refuse_scene_options(file, "a trace's", options);
  if (options.look.value_or(Look::reference) != Look::reference) {
    throw Error(file.string() + ": expected no look, since a trace has its own passes");
  }
  Recording recording = record_trace(
      file,
      {options.frame, !options.picture_only, {options.threads, options.simd}, options.limits});
  if (!recording.frame) {
    FrameBuilder builder(recording.picture.size(), options.limits);
    recording.frame =
        builder.copy({Texture::create(std::move(recording.picture), Mips::none)}).finish();
  }
  return {.frame = *std::move(recording.frame), .from_opengl = true, .moment = recording.moment};
}

Input load_frame_input(const Field& root, const InputOptions& options) {
  refuse_scene_options(root.file(), "a frame file's", options);
  Input input = read_frame_file(root, texture_options(options));
  if (options.look.value_or(Look::reference) != Look::reference) {
    input.frame = with_look(input.frame, look_settings(*options.look));
  }
  return input;
}

Input load_model_input(const std::filesystem::path& file, const InputOptions& options) {
  SceneScript script = model_script(options);
  ImportedModel model = import_model(file, import_options(script));
  return naming_file(
      file, [&] { return play_model(std::move(script), std::move(model), file, options); });
}

Input read_json_input(const Field& root, const InputOptions& options) {
  if (!root.find("scene") && !root.find("frame"))
    root.fail(R"(expected the version key "frame" or "scene", found neither)");
  Input input =
      root.find("scene") ? read_scene_file(root, options) : load_frame_input(root, options);
  root.read("unprovable", input.unprovable, &Field::boolean);
  if (const auto list = root.find("ignore")) {
    input.ignore = read_ignored_regions(*list, input, options);
  }
  return input;
}

// `held` is what the file holds, if that is in memory.
Input read_input(const Document* held, const std::filesystem::path& file,
                 const InputOptions& options) {
  if (held == nullptr && is_trace_file(file)) return load_trace_input(file, options);
  if (options.frame) throw Error(file.string() + ": the option `frame` is for traces");
  if (held != nullptr) {
    return read_json_input(JsonDocument::parse(*held, file, options.limits).root(), options);
  }
  if (is_model_file(file)) return load_model_input(file, options);
  if (const std::string extension = lowercase_extension(file);
      extension == ".png" || format_of_extension(extension) != nullptr) {
    throw Error(file.string() + ": expected a frame, scene, model or trace, found a picture");
  }
  return read_json_input(JsonDocument::load(file, options.limits).root(), options);
}

Frame with_effects(const Frame& frame, std::span<const std::filesystem::path> files) {
  UserShaders shaders = shaders_of(frame) != nullptr ? *shaders_of(frame) : UserShaders();
  for (const std::filesystem::path& file : files) {
    shaders.effects.push_back(
        {.source = load_shader(file), .order = std::numeric_limits<int>::max()});
  }
  return with_shaders(frame, std::move(shaders));
}

Input load(const Document* held, const std::filesystem::path& file, const InputOptions& options) {
  const FloatEnvironment environment;
  check_options(options);
  Input input = read_input(held, file, options);
  if (!options.effects.empty() && !options.no_shaders) {
    input.frame = with_effects(input.frame, options.effects);
  }
  return input;
}

}  // namespace

Input load_input(const std::filesystem::path& file, const InputOptions& options) {
  return load(nullptr, file, options);
}

Input load_input(const Document& document, const std::filesystem::path& file,
                 const InputOptions& options) {
  return load(&document, file, options);
}

}  // namespace touchstone
