// Reads frame files.
#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "core/float_environment.hpp"
#include "core/primitives.hpp"
#include "core/state_fields.hpp"
#include "formats/frames/command_fields.hpp"
#include "formats/frames/stored_arrays.hpp"
#include "formats/loaders.hpp"
#include "formats/state_fields.hpp"
#include "formats/texture_fields.hpp"
#include "touchstone/frame_file.hpp"

namespace touchstone {
namespace {

std::uint32_t read_index(const Field& field) { return field.integer<std::uint32_t>(); }

Finish read_finish(const Field& field, Size size) {
  field.check_keys({"supersample", "premultiplied"});
  Finish finish;
  if (const auto factor = field.find("supersample")) {
    finish.supersample = factor->integer(1, max_supersample);
    if (size.width % finish.supersample != 0 || size.height % finish.supersample != 0) {
      factor->expected("a number that divides both sides of the frame");
    }
  }
  field.read("premultiplied", finish.premultiplied, &Field::boolean);
  return finish;
}

// A frame file's textures and targets, by name.
class NamedTextures {
 public:
  NamedTextures(const Field& root, const TextureOptions& options,
                std::vector<std::string>& warnings) {
    const Size size = read_size(root["size"]);
    std::vector<std::string_view> picture_names;
    std::vector<Field> pictures;
    const std::optional<Field> field = root.find("textures");
    for (const Member& member : field ? field->members() : std::vector<Member>()) {
      if (member.value.is_object() && member.value.find("target")) {
        textures_.emplace(member.key, read_target(member.value, size));
      } else {
        picture_names.push_back(member.key);
        pictures.push_back(member.value);
      }
      names_.push_back(member.key);
    }
    const std::vector<TextureRef> loaded = read_textures(pictures, options, warnings);
    for (std::size_t i = 0; i < loaded.size(); ++i) textures_.emplace(picture_names[i], loaded[i]);
    main_pass_.color = main_target(root, main_color_name, Texture::color_target(size));
    main_pass_.depth = main_target(root, main_depth_name, Texture::depth_target(size));
  }

  [[nodiscard]] const RenderPass& main_pass() const { return main_pass_; }

  TextureRef operator()(const Field& name) const {
    const auto found = textures_.find(name.text());
    if (found == textures_.end()) {
      name.fail(fmt::format(R"("{}" is not a name in "textures": {})", name.text(),
                            suggest_name(name.text(), names_)));
    }
    return found->second;
  }

 private:
  // A file may declare one of the picture's targets itself, so as to give it mips.
  TextureRef main_target(const Field& root, std::string_view name, TextureRef usual) {
    const TextureRef& named = textures_.emplace(name, usual).first->second;
    if (!named->is_target()) return usual;
    if (named->kind() != usual->kind() || named->size() != usual->size()) {
      root["textures"][name].fail("expected the kind and size of the picture's own target");
    }
    return named;
  }

  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, TextureRef> textures_;
  RenderPass main_pass_;
};

std::vector<Field> command_fields(const Field& root) {
  std::vector<Field> commands = root.elements_of("draws");
  if (commands.size() > root.limits().draws) {
    root["draws"].expected(fmt::format("at most {} (the limit `draws`)", root.limits().draws));
  }
  return commands;
}

class FrameReader {
 public:
  FrameReader(const Field& root, const TextureOptions& options, std::vector<std::string>& warnings)
      : limits_(root.limits()),
        commands_(command_fields(root)),
        textures_(root, options, warnings),
        builder_(FrameBuilder::onto(textures_.main_pass(), limits_)) {}

  Frame read() {
    for (const Field& command : commands_) command.blame([&] { add_command(command); });
    return builder_.finish();
  }

 private:
  void add_command(const Field& field) {
    const auto only = [&](std::string_view key) {
      const std::optional<Field> value = field.find(key);
      if (value) field.check_keys({key});
      return value;
    };
    if (const auto clear = only("clear")) {
      builder_.clear(read_clear(*clear));
    } else if (const auto copy = only("copy")) {
      builder_.copy(read_copy(*copy, find_texture_));
    } else if (const auto pass = only("pass")) {
      builder_.begin_pass(read_pass(*pass, builder_.main_pass(), find_texture_));
    } else if (const auto overlay = only("overlay")) {
      if (!overlay->boolean()) overlay->expected("true");
      builder_.begin_overlay();
    } else {
      add_draw(field);
    }
  }

  void add_draw(const Field& field) {
    field.check_keys({"name", "primitive", "vertices", "indices", "clip_space", "marks", "clear",
                      "copy", "pass", "overlay"},
                     state_keys<State>);
    const std::optional<Field> marks = field.find("marks");
    if (const auto space = field.find("clip_space")) {
      if (marks) marks->fail("expected none in clip space, since Touchstone makes them");
      builder_.draw(read_draw<ClipDraw>(field, read_clip_vertex), read_clip_space(*space));
      return;
    }
    Draw draw = read_draw<Draw>(field, read_vertex);
    if (marks) draw.marks = read_array(*marks, read_mark);
    builder_.draw(std::move(draw));
  }

  template <AnyDraw DrawType, typename VertexType>
  DrawType read_draw(const Field& field, VertexType (*read_item)(const Field&)) {
    DrawType draw;
    field.read("name", draw.name, &Field::text);
    field.read("primitive", draw.primitive, &Field::choice<Primitive>);
    read_state(field, draw.state, find_texture_);

    const Field vertices = field["vertices"];
    const std::optional<Field> indices = field.find("indices");
    count_triangles(draw.primitive, indices.value_or(vertices));
    draw.vertices = read_array(vertices, read_item);
    if (indices) draw.indices = read_indices(*indices);
    if (const auto stage = field.find("stage2")) draw.uv2 = read_uv2(*stage, draw.vertices.size());
    return draw;
  }

  static std::uint64_t length_of(const Field& array) {
    if (array.is_array()) return array.elements().size();
    if (!array.is_object()) array.expected(R"(a list, or {"file", "offset", "count"})");
    array.check_keys({"file", "offset", "count", "bits"});
    return array["count"].integer<std::uint64_t>();
  }

  // The builder counts too, but only once the arrays are in memory.
  void count_triangles(Primitive primitive, const Field& corners) {
    triangles_ += triangle_count(primitive, length_of(corners));
    if (triangles_ > limits_.triangles) {
      corners.fail(
          fmt::format("the frame passes the limit `triangles`: expected at most {}, found {}",
                      limits_.triangles, triangles_));
    }
  }

  template <typename T>
  Buffer<T> read_array(const Field& field, T (*read_item)(const Field&)) {
    if (field.is_array()) return read_list(field, read_item);
    if (length_of(field) / 3 > limits_.triangles) {
      field["count"].expected("at most three times the limit `triangles`");
    }
    field.check_keys({"file", "offset", "count"});
    return stored_.read<T>(field);
  }

  Buffer<std::uint32_t> read_indices(const Field& field) {
    if (field.is_array()) return read_list(field, read_index);
    const std::optional<Field> bits = field.find("bits");
    if (!bits || bits->number() == 32) return stored_.read<std::uint32_t>(field);
    if (bits->number() != 16) bits->expected("16 or 32");
    const Buffer<std::uint16_t> narrow = stored_.read<std::uint16_t>(field);
    return std::vector<std::uint32_t>(narrow.begin(), narrow.end());
  }

  Buffer<Uv> read_uv2(const Field& stage, std::size_t vertices) {
    const std::optional<Field> field = stage.find("uv");
    if (!field) return {};
    if (stage.find("tiling")) stage.fail(R"(expected "uv" or "tiling", found both)");
    Buffer<Uv> uv = read_array(*field, read_uv_pair);
    if (uv.size() != vertices) {
      field->fail(fmt::format("expected a pair for each of the {} vertices, found {}", vertices,
                              uv.size()));
    }
    return uv;
  }

  Limits limits_;
  std::vector<Field> commands_;
  NamedTextures textures_;
  TextureFinder find_texture_ = std::cref(textures_);
  FrameBuilder builder_;
  StoredArrays stored_;
  std::uint64_t triangles_ = 0;
};

}  // namespace

Input read_frame_file(const Field& root, const TextureOptions& textures) {
  const FloatEnvironment environment;
  read_version(root, "frame", frame_file_version);
  root.check_keys({"frame", "size", "textures", "draws", "finish", "ignore", "unprovable"});
  std::vector<std::string> warnings;
  Input input{FrameReader(root, textures, warnings).read()};
  input.warnings = std::move(warnings);
  if (const auto finish = root.find("finish")) {
    input.finish = read_finish(*finish, input.frame.size());
  }
  return input;
}

Frame load_frame(const std::filesystem::path& file, const Limits& limits) {
  return read_frame_file(JsonDocument::load(file, limits).root()).frame;
}

}  // namespace touchstone
