// Reads frame files.
#include <fmt/core.h>

#include <utility>

#include "core/float_environment.hpp"
#include "core/primitives.hpp"
#include "core/state_fields.hpp"
#include "formats/frames/command_fields.hpp"
#include "formats/frames/named_textures.hpp"
#include "formats/frames/program_fields.hpp"
#include "formats/loaders.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/frame_file.hpp"

namespace touchstone {
namespace {

std::uint32_t read_index(const Field& field) { return field.integer<std::uint32_t>(); }
std::uint8_t read_edge_flags(const Field& field) { return field.integer<std::uint8_t>(0, 7); }
float read_error(const Field& field) { return field.finite_float(); }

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
        stored_(options.threads),
        textures_(root, options, stored_, warnings),
        programs_(stored_, find_texture_, options.cache_folder),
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
    } else if (field.find("vertex_program")) {
      add_program_draw(field);
    } else {
      add_draw(field);
    }
  }

  void add_draw(const Field& field) {
    const std::optional<Field> space = field.find("clip_space");
    if (!space) {
      Draw draw = read_screen_draw(field);
      if (const auto other = field.find("other_way")) draw.other_way = read_other_way(*other);
      builder_.draw(std::move(draw));
      return;
    }
    check_draw_keys(field);
    for (const std::string_view key : {"marks", "varying_errors", "tie_group", "other_way"}) {
      if (field.find(key))
        field[key].fail("expected none in clip space, since Touchstone makes them");
    }
    builder_.draw(read_draw<ClipDraw>(field, read_clip_vertex), read_clip_space(*space));
  }

  static void check_draw_keys(const Field& field) {
    field.check_keys({"name", "primitive", "vertices", "indices", "clip_space", "marks", "program",
                      "varyings", "varying_errors", "tie_group", "other_way", "vertex_program",
                      "clear", "copy", "pass", "overlay"},
                     state_keys<State>);
  }

  Draw read_screen_draw(const Field& field) {
    check_draw_keys(field);
    Draw draw = read_draw<Draw>(field, read_vertex);
    field.read("tie_group", draw.tie_group, read_index);
    if (const auto marks = field.find("marks")) draw.marks = read_array(*marks, read_mark);
    if (const auto errors = field.find("varying_errors")) {
      draw.varying_errors = stored_.read(*errors, read_error);
    }
    return draw;
  }

  std::shared_ptr<const OtherWay> read_other_way(const Field& field) {
    field.check_keys({"liberty", "draw"});
    const Field draw = field["draw"];
    for (const std::string_view key :
         {"clip_space", "other_way", "vertex_program", "clear", "copy", "pass", "overlay"}) {
      if (draw.find(key)) draw[key].fail("expected none in another way of drawing");
    }
    return std::make_shared<const OtherWay>(
        OtherWay{field["liberty"].choice<Liberty>(), read_screen_draw(draw)});
  }

  void add_program_draw(const Field& field) {
    field.check_keys(
        {"name", "primitive", "vertex_program", "program", "attributes", "vertex_count", "indices",
         "first_vertex", "instances", "clip_space", "edge_flags", "rectangular_lines",
         "joined_lines", "geometry_program", "layer", "flat_sources"},
        state_keys<State>);
    auto draw = read_common<ProgramDraw>(field);
    draw.vertex = programs_.read(field["vertex_program"], ShaderStage::vertex);
    if (const auto program = field.find("program")) {
      draw.fragment = programs_.read(*program, ShaderStage::fragment);
    }
    if (const auto program = field.find("geometry_program")) {
      draw.geometry = programs_.read(*program, ShaderStage::geometry);
    }
    field.read("layer", draw.layer, read_index);
    for (const Field& attribute : field.elements_of("attributes")) {
      draw.attributes.push_back(programs_.read_attribute(attribute));
    }
    if (const auto indices = field.find("indices")) {
      if (field.find("vertex_count"))
        field.fail(R"(expected "indices" or "vertex_count", found both)");
      count_triangles(draw.primitive, *indices);
      draw.indices = read_indices(*indices);
    } else {
      draw.vertex_count = read_index(field["vertex_count"]);
    }
    if (const auto stage = field.find("stage2"); stage && stage->find("uv")) {
      (*stage)["uv"].fail("expected none, since the vertex program's location 3 gives these");
    }
    field.read("first_vertex", draw.first_vertex, read_index);
    field.read("instances", draw.instances, read_index);
    field.read("edge_flags", draw.edge_flags,
               [&](const Field& flags) { return stored_.read(flags, read_edge_flags); });
    field.read("flat_sources", draw.flat_sources,
               [&](const Field& numbers) { return stored_.read(numbers, read_index); });
    field.read("rectangular_lines", draw.rectangular_lines, &Field::boolean);
    field.read("joined_lines", draw.joined_lines, &Field::boolean);
    builder_.draw(draw, read_clip_space(field["clip_space"]));
  }

  template <typename DrawType>
  DrawType read_common(const Field& field) {
    DrawType draw;
    field.read("name", draw.name, &Field::text);
    field.read("primitive", draw.primitive, &Field::choice<Primitive>);
    read_state(field, draw.state, find_texture_);
    return draw;
  }

  template <AnyDraw DrawType, typename VertexType>
  DrawType read_draw(const Field& field, VertexType (*read_item)(const Field&)) {
    auto draw = read_common<DrawType>(field);
    const Field vertices = field["vertices"];
    const std::optional<Field> indices = field.find("indices");
    count_triangles(draw.primitive, indices.value_or(vertices));
    draw.vertices = read_array(vertices, read_item);
    if (indices) draw.indices = read_indices(*indices);
    if (const auto stage = field.find("stage2")) draw.uv2 = read_uv2(*stage, draw.vertices.size());
    if (const auto program = field.find("program")) {
      draw.program = programs_.read(*program, ShaderStage::fragment);
    }
    if (const auto varyings = field.find("varyings")) {
      draw.varyings = programs_.read_varyings(*varyings, draw.program);
    }
    return draw;
  }

  // The builder counts too, but only once the arrays are in memory.
  void count_triangles(Primitive primitive, const Field& corners) {
    triangles_ += triangle_count(primitive, array_length(corners));
    if (triangles_ > limits_.triangles) {
      corners.fail(
          fmt::format("the frame passes the limit `triangles`: expected at most {}, found {}",
                      limits_.triangles, triangles_));
    }
  }

  template <typename T>
  Buffer<T> read_array(const Field& field, T (*read_item)(const Field&)) {
    if (!field.is_array() && array_length(field) / 3 > limits_.triangles) {
      field["count"].expected("at most three times the limit `triangles`");
    }
    return stored_.read(field, read_item);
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
  StoredArrays stored_;
  NamedTextures textures_;
  TextureFinder find_texture_ = std::cref(textures_);
  ProgramReader programs_;
  FrameBuilder builder_;
  std::uint64_t triangles_ = 0;
};

}  // namespace

Input read_frame_file(const Field& root, const TextureOptions& textures) {
  const FloatEnvironment environment;
  read_version(root, "frame", frame_file_version);
  root.check_keys(
      {"frame", "size", "textures", "draws", "finish", "ignore", "unprovable", "opengl"});
  std::vector<std::string> warnings;
  Input input{FrameReader(root, textures, warnings).read()};
  input.warnings = std::move(warnings);
  root.read("opengl", input.from_opengl, &Field::boolean);
  if (const auto finish = root.find("finish")) {
    input.finish = read_finish(*finish, input.frame.size());
  }
  return input;
}

Frame load_frame(const std::filesystem::path& file, const Limits& limits) {
  return read_frame_file(JsonDocument::load(file, limits).root()).frame;
}

}  // namespace touchstone
