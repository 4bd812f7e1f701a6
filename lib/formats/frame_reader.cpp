// Reads frame files.
#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "core/float_environment.hpp"
#include "core/primitives.hpp"
#include "formats/loaders.hpp"
#include "formats/state_fields.hpp"
#include "formats/stored_arrays.hpp"
#include "formats/texture_fields.hpp"
#include "touchstone/frame_file.hpp"

namespace touchstone {
namespace {

Vertex read_vertex(const Field& field) {
  constexpr std::size_t fewest = 5;
  constexpr std::size_t most = 8;
  const std::vector<Field> parts = field.is_array() ? field.elements() : std::vector<Field>();
  if (parts.size() < fewest || parts.size() > most) {
    field.expected("[x, y, z, rhw, color, u, v, specular], of which the last three are optional");
  }
  Vertex vertex{parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float(),
                parts[3].finite_float(), to_argb(read_color(parts[4]))};
  if (parts.size() > 5) vertex.u = parts[5].finite_float();
  if (parts.size() > 6) vertex.v = parts[6].finite_float();
  if (parts.size() > 7) vertex.specular = to_argb(read_color(parts[7]));
  return vertex;
}

std::uint32_t read_index(const Field& field) { return field.integer<std::uint32_t>(); }

Clear read_clear(const Field& field) {
  field.check_keys({"color", "depth", "rect"});
  Clear clear;
  field.read("color", clear.color, read_color);
  field.read("depth", clear.depth, [](const Field& depth) { return depth.float_in(0, 1); });
  field.read("rect", clear.rect, read_rect);
  return clear;
}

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

class FrameReader {
 public:
  FrameReader(const Field& root, const TextureOptions& options, std::vector<std::string>& warnings)
      : limits_(root.limits()), builder_(read_size(root["size"]), limits_) {
    const std::vector<Field> commands = root.elements_of("draws");
    if (commands.size() > limits_.draws) {
      root["draws"].expected(fmt::format("at most {} (the limit `draws`)", limits_.draws));
    }
    if (const auto textures = root.find("textures")) load_textures(*textures, options, warnings);
    for (const Field& command : commands) command.blame([&] { add_command(command); });
  }

  Frame finish() { return builder_.finish(); }

 private:
  void load_textures(const Field& field, const TextureOptions& options,
                     std::vector<std::string>& warnings) {
    std::vector<Field> entries;
    for (const Member& member : field.members()) {
      texture_indices_.emplace(member.key, entries.size());
      texture_names_.push_back(member.key);
      entries.push_back(member.value);
    }
    textures_ = read_textures(entries, options, warnings);
  }

  [[nodiscard]] TextureRef texture(const Field& name) const {
    const auto found = texture_indices_.find(name.text());
    if (found == texture_indices_.end()) {
      name.fail(fmt::format(R"("{}" is not a name in "textures": {})", name.text(),
                            suggest_name(name.text(), texture_names_)));
    }
    return textures_[found->second];
  }

  void add_command(const Field& field) {
    if (const auto clear = field.find("clear")) {
      field.check_keys({"clear"});
      builder_.clear(read_clear(*clear));
    } else if (const auto overlay = field.find("overlay")) {
      field.check_keys({"overlay"});
      if (!overlay->boolean()) overlay->expected("true");
      builder_.begin_overlay();
    } else {
      builder_.draw(read_draw(field));
    }
  }

  Draw read_draw(const Field& field) {
    field.check_keys(
        {"name", "primitive", "vertices", "indices", "texture", "stage2", "clear", "overlay"},
        state_keys);
    Draw draw;
    field.read("name", draw.name, &Field::text);
    field.read("primitive", draw.primitive, &Field::choice<Primitive>);
    read_state(field, draw.state);
    if (const auto name = field.find("texture")) draw.state.texture = texture(*name);

    const Field vertices = field["vertices"];
    const std::optional<Field> indices = field.find("indices");
    count_triangles(draw.primitive, indices.value_or(vertices));
    draw.vertices = read_array(vertices, read_vertex);
    if (indices) draw.indices = read_indices(*indices);
    if (const auto stage = field.find("stage2")) read_stage2(*stage, draw);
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

  void read_stage2(const Field& field, Draw& draw) {
    field.check_keys({"texture", "filter", "address", "combine", "uv", "tiling", "opacity"});
    Stage2& stage = draw.state.stage2.emplace();
    stage.texture = texture(field["texture"]);
    field.read("filter", stage.filter, &Field::choice<Filter>);
    field.read("address", stage.address, read_addressing);
    field.read("combine", stage.combine, &Field::choice<Combine>);
    field.read("tiling", stage.tiling, &Field::finite_float);
    field.read("opacity", stage.opacity, [](const Field& value) { return value.float_in(0, 1); });
    if (const auto uv = field.find("uv")) {
      if (field.find("tiling")) field.fail(R"(expected "uv" or "tiling", found both)");
      draw.uv2 = read_array(*uv, read_uv_pair);
      if (draw.uv2.size() != draw.vertices.size()) {
        uv->fail(fmt::format("expected a pair for each of the {} vertices, found {}",
                             draw.vertices.size(), draw.uv2.size()));
      }
    }
  }

  Limits limits_;
  FrameBuilder builder_;
  StoredArrays stored_;
  std::vector<std::string_view> texture_names_;
  std::unordered_map<std::string_view, std::size_t> texture_indices_;
  std::vector<TextureRef> textures_;
  std::uint64_t triangles_ = 0;
};

}  // namespace

Input read_frame_file(const Field& root, const TextureOptions& textures) {
  const FloatEnvironment environment;
  read_version(root, "frame", frame_file_version);
  root.check_keys({"frame", "size", "textures", "draws", "finish", "ignore", "unprovable"});
  std::vector<std::string> warnings;
  Input input{FrameReader(root, textures, warnings).finish()};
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
