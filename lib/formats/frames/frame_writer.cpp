// Writes frame files.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>

#include "core/commands.hpp"
#include "core/files.hpp"
#include "core/finish.hpp"
#include "core/float_environment.hpp"
#include "core/mips.hpp"
#include "core/naming_file.hpp"
#include "core/thread_pool.hpp"
#include "formats/frames/command_fields.hpp"
#include "formats/frames/program_fields.hpp"
#include "formats/frames/side_files.hpp"
#include "formats/json/json.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// A frame with no more vertices and indices than this keeps them where a person can read them.
constexpr std::size_t most_inline = 256;

// The rule that makes the texture's other levels from its first, if there is one.
std::optional<Mips> find_mips(const Texture& texture) {
  const std::span<const Image> levels = texture.levels();
  if (levels.size() == 1) return Mips::none;
  for (const Mips mips : {Mips::box, Mips::linear_light}) {
    if (std::ranges::equal(mip_chain(levels[0], mips), levels)) return mips;
  }
  return std::nullopt;
}

Json write_texels(const Texture& texture, SideFiles& side_files) {
  Json levels = Json::array();
  for (int level = 0; level < texture.level_count(); ++level) {
    const std::span<const std::uint8_t> bytes = bytes_of(texture.words(level));
    levels.push(Json::object({{"file", side_files.add({bytes.begin(), bytes.end()}, "bin")},
                              {"count", texture.words(level).size()}}));
  }
  return Json::object({{"format", texture.format()}, {"size", texture.size()}, {"texels", levels}});
}

Json write_stack(const Texture& stack, const TextureNamer& name_texture) {
  Json parts = Json::array();
  for (const std::vector<TextureRef>& level : stack.parts()) {
    Json names = Json::array();
    for (const TextureRef& part : level) names.push(name_texture(part));
    parts.push(names);
  }
  return Json::object({{"shape", stack.shape()}, {"parts", parts}});
}

Json write_unmarked(const Texture& texture, SideFiles& side_files,
                    const TextureNamer& name_texture) {
  if (texture.is_target()) return write_target(texture);
  if (texture.kind() == TextureKind::stack) return write_stack(texture, name_texture);
  if (texture.format() != TexelFormat::rgba8) return write_texels(texture, side_files);
  const auto write = [&](const Image& level) { return side_files.add(encode_png(level), "png"); };
  if (const std::optional<Mips> mips = find_mips(texture)) {
    return Json::object({{"file", write(texture.levels()[0])},
                         {"mips", *mips == Mips::none ? Json(false) : Json(*mips)}});
  }
  Json levels = Json::array();
  for (const Image& level : texture.levels()) levels.push(write(level));
  return Json::object({{"levels", levels}});
}

bool has_marks(const Texture& texture) { return texture.marks() != TextureMarks(); }

Json write_texture(const Texture& texture, SideFiles& side_files,
                   const TextureNamer& name_texture) {
  Json unmarked = write_unmarked(texture, side_files, name_texture);
  if (!has_marks(texture)) return unmarked;
  const auto& [errors, bits, resolve] = texture.marks();
  Json object = Json::object({{"marked", unmarked}});
  Json levels = Json::array();
  for (const Image& level : errors) {
    levels.push(level.empty() ? Json() : Json(side_files.add(encode_png(level), "png")));
  }
  if (!errors.empty()) object.add("errors", levels);
  if (bits != TextureMarks().bits) object.add("bits", std::vector<int>(bits.begin(), bits.end()));
  if (resolve != Resolve::mean) object.add("resolve", resolve);
  return object;
}

bool is_finite(const Vertex& vertex) {
  return std::ranges::all_of(
      std::array{vertex.x, vertex.y, vertex.z, vertex.rhw, vertex.u, vertex.v},
      [](float value) { return std::isfinite(value); });
}
bool is_finite(Uv uv) { return std::isfinite(uv.u) && std::isfinite(uv.v); }

Json write_ignored(const IgnoredRegions& regions, SideFiles& side_files) {
  Json list = Json::array();
  for (const Rect rect : regions.rects) list.push(write_rect(rect));
  for (const auto& mask : regions.masks) list.push(side_files.add(encode_png(mask.picture), "png"));
  return list;
}

class FrameWriter {
 public:
  FrameWriter(const Frame& frame, SideFiles& side_files) : frame_(frame), side_files_(side_files) {
    std::vector<const Draw*> draws;
    const RenderPass& main = frame.main_pass();
    if (main.color->level_count() > 1 || has_marks(*main.color)) add_texture(main.color);
    if (main.depth->format() != TexelFormat::depth32f || has_marks(*main.depth))
      add_texture(main.depth);
    for (const Command& command : frame.commands()) {
      if (const Draw* draw = std::get_if<Draw>(&command)) {
        draws.push_back(draw);
        if (draw->other_way) draws.push_back(&draw->other_way->draw);
      }
      for_each_texture(command, [&](const TextureRef& texture) { add_unless_main(texture); });
    }
    for (const FramePass& each : frame.passes()) {
      for_each_target(each.pass, [&](const TextureRef& target) { add_unless_main(target); });
    }
    for (const Draw* draw : draws) {
      if (draw->program) add_program(draw->program);
    }
    if (!fits_inline(draws)) store_arrays(draws);
  }

  [[nodiscard]] std::string text(const Input& input, std::uint64_t most_bytes) const {
    std::string text = fmt::format("{{\n  \"frame\": {},\n  \"size\": {},\n", frame_file_version,
                                   Json(frame_.size()).text());
    if (const Finish& finish = input.finish; finish != Finish()) {
      const Json object = Json::object(
          {{"supersample", finish.supersample}, {"premultiplied", finish.premultiplied}});
      text += fmt::format("  \"finish\": {},\n", object.text());
    }
    if (!input.ignore.empty()) {
      text += fmt::format("  \"ignore\": {},\n", write_ignored(input.ignore, side_files_).text());
    }
    if (input.unprovable) text += "  \"unprovable\": true,\n";
    if (input.from_opengl) text += "  \"opengl\": true,\n";
    if (!textures_.empty()) text += fmt::format("  \"textures\": {{{}\n  }},\n", texture_lines());
    text += "  \"draws\": [";
    constexpr std::string_view ending = "\n  ]\n}\n";
    for (const Command& command : frame_.commands()) {
      text.append(text.back() == '[' ? "\n    " : ",\n    ").append(write_command(command).text());
      if (text.size() + ending.size() > most_bytes) {
        throw Error(fmt::format(
            "{} draws pass the limit `json_bytes`, which is {}, so the file could not be read",
            frame_.commands().size(), most_bytes));
      }
    }
    return text += ending;
  }

 private:
  static bool fits_inline(std::span<const Draw* const> draws) {
    std::size_t items = 0;
    const auto finite = [](const auto& item) { return is_finite(item); };
    return std::ranges::all_of(draws, [&](const Draw* draw) {
      items += draw->vertices.size() + (draw->indices ? draw->indices->size() : 0);
      return items <= most_inline && !draw->program &&
             std::ranges::all_of(draw->vertices, finite) && std::ranges::all_of(draw->uv2, finite);
    });
  }

  void add_texture(const TextureRef& texture) {
    if (texture && texture_numbers_.emplace(texture.get(), textures_.size()).second) {
      textures_.push_back(texture.get());
    }
  }

  void add_unless_main(const TextureRef& texture) {
    const RenderPass& main = frame_.main_pass();
    if (texture != main.color && texture != main.depth) add_texture(texture);
  }

  void add_program(const BoundProgram& bound) {
    for (const SampledTexture& each : bound.textures()) {
      add_unless_main(each.texture);
    }
    std::string& file = program_files_[bound.program().get()];
    const std::span<const std::uint8_t> spirv = bytes_of(spirv_of(*bound.program()));
    if (file.empty()) file = side_files_.add({spirv.begin(), spirv.end()}, "spv");
  }

  void store_arrays(std::span<const Draw* const> draws) {
    std::vector<std::uint8_t> stored;
    const auto store = [&](std::span<const std::uint8_t> bytes) {
      if (offsets_.emplace(std::pair(bytes.data(), bytes.size()), stored.size()).second) {
        stored.insert(stored.end(), bytes.begin(), bytes.end());
      }
    };
    for (const Draw* draw : draws) {
      store(bytes_of(draw->vertices));
      if (draw->indices) store(bytes_of(*draw->indices));
      store(bytes_of(draw->uv2));
      store(bytes_of(draw->marks));
      store(bytes_of(draw->varyings));
      store(bytes_of(draw->varying_errors));
      if (draw->program) store(bytes_of(draw->program.uniforms()));
    }
    array_file_ = side_files_.add(std::move(stored), "bin");
  }

  [[nodiscard]] std::string texture_name(const Texture* texture) const {
    if (texture == frame_.main_pass().color.get()) return std::string(main_color_name);
    if (texture == frame_.main_pass().depth.get()) return std::string(main_depth_name);
    return fmt::format("texture{}", texture_numbers_.at(texture));
  }

  [[nodiscard]] std::string texture_lines() const {
    std::vector<Json> entries(textures_.size());
    ThreadPool().for_each(entries.size(), [&](std::size_t index, int /*worker*/) {
      entries[index] = write_texture(*textures_[index], side_files_, name_texture_);
    });
    std::string lines;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      lines += fmt::format("{}\n    \"{}\": {}", i == 0 ? "" : ",", texture_name(textures_[i]),
                           entries[i].text());
    }
    return lines;
  }

  template <typename T>
  [[nodiscard]] Json write_array(const Buffer<T>& array) const {
    if (array_file_.empty()) {
      Json items = Json::array();
      for (const T& item : array) items.push(write_item(item));
      return items;
    }
    const std::span<const std::uint8_t> bytes = bytes_of(array);
    return Json::object({{"file", array_file_},
                         {"offset", offsets_.at({bytes.data(), bytes.size()})},
                         {"count", array.size()}});
  }

  [[nodiscard]] Json write_draw(const Draw& draw) const {
    Json object = Json::object();
    if (!draw.name.empty()) object.add("name", draw.name);
    if (draw.primitive != Primitive::triangles) object.add("primitive", draw.primitive);
    write_state(draw.state, object, name_texture_,
                draw.uv2.empty() ? std::nullopt : std::optional(write_array(draw.uv2)));
    object.add("vertices", write_array(draw.vertices));
    if (draw.indices) object.add("indices", write_array(*draw.indices));
    if (!draw.marks.empty()) object.add("marks", write_array(draw.marks));
    if (const BoundProgram& bound = draw.program) {
      object.add("program", write_program(bound, program_files_.at(bound.program().get()),
                                          write_array(bound.uniforms()), name_texture_));
    }
    if (!draw.varyings.empty()) object.add("varyings", write_array(draw.varyings));
    if (!draw.varying_errors.empty())
      object.add("varying_errors", write_array(draw.varying_errors));
    if (draw.tie_group != 0) object.add("tie_group", draw.tie_group);
    if (const auto& other = draw.other_way) {
      object.add("other_way",
                 Json::object({{"liberty", other->liberty}, {"draw", write_draw(other->draw)}}));
    }
    return object;
  }

  [[nodiscard]] Json write_command(const Command& command) const {
    const auto entry = [](std::string_view key, const Json& value) {
      return Json::object({{key, value}});
    };
    return visit(
        command, [&](const Draw& draw) { return write_draw(draw); },
        [&](const Clear& clear) { return entry("clear", write_clear(clear)); },
        [&](const Copy& copy) { return entry("copy", write_copy(copy, name_texture_)); },
        [&](const OverlayMark&) { return entry("overlay", true); },
        [&](const RenderPass& pass) { return entry("pass", write_pass(pass, name_texture_)); });
  }

  const Frame& frame_;
  SideFiles& side_files_;
  TextureNamer name_texture_ = [this](const TextureRef& each) { return texture_name(each.get()); };
  std::vector<const Texture*> textures_;
  std::unordered_map<const Texture*, std::size_t> texture_numbers_;
  std::unordered_map<const Program*, std::string> program_files_;
  std::string array_file_;  // Empty if the arrays are inline.
  std::map<std::pair<const std::uint8_t*, std::size_t>, std::size_t> offsets_;
};

// The frame file is written last, so it never names a file that is not there.
void save(const Input& input, const fs::path& file, std::uint64_t most_bytes) {
  const FloatEnvironment environment;
  SideFiles side_files(file);
  const std::string text = naming_file(
      file, [&] { return FrameWriter(input.frame, side_files).text(input, most_bytes); });
  side_files.write();
  write_file(file, text);
}

// A frame file holds a look as its passes.
Input with_plain_frame(Input input) {
  input.frame = Looks({.keep_depth = true}).apply(input.frame).frame;
  return input;
}

// Makes the checks that load_input will, with the default limits, other than of the text's length.
void check_loadable(const Input& input, const fs::path& file) {
  if (is_model_file(file) || is_trace_file(file)) {
    throw Error(
        fmt::format("expected a name such as NAME.frame.json, since this would be read as a {}",
                    is_trace_file(file) ? "trace" : "model"));
  }
  FrameBuilder within_limits = FrameBuilder::onto(input.frame.main_pass());
  for (const Command& command : input.frame.commands()) within_limits.add(command);
  IgnoredPixels(input.ignore, finished_size(input.frame.size(), input.finish.supersample));
}

}  // namespace

void save_frame(const Frame& frame, const fs::path& file) {
  save(with_plain_frame({frame}), file, std::numeric_limits<std::uint64_t>::max());
}

void capture(const Input& given, const fs::path& file) {
  const Input input = with_plain_frame(given);
  naming_file(file, [&] { check_loadable(input, file); });
  save(input, file, Limits().json_bytes);
}

}  // namespace touchstone
