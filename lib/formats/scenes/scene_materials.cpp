// Reads a scene file's materials, and the textures that need no file.
#include <algorithm>
#include <utility>

#include "formats/scenes/scene_parts.hpp"
#include "formats/state_fields.hpp"
#include "formats/texture_fields.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone {

constexpr Names<3> enum_names(UvSource /*tag*/) { return {"none", "mesh", "generated"}; }
constexpr Names<4> enum_names(Magnifier /*tag*/) {
  return {"catmull_rom", "b_spline", "edge_adaptive", "glyph_coverage"};
}

namespace {

constexpr Names<9> pass_keys{"texture", "uv",         "lit",  "blend",    "filter",
                             "address", "alpha_test", "tint", "magnifier"};

struct Pattern {
  std::string_view name;
  Size size{64, 64};
  int cells = 8;
  std::uint32_t seed = 1;
  std::optional<patterns::Colors> colors{};

  [[nodiscard]] Image paint() const {
    if (name == "glow") return colors ? patterns::glow(size, *colors) : patterns::glow(size);
    if (name == "noise")
      return patterns::noise(size, cells, seed, colors.value_or(patterns::Colors{}));
    return patterns::checker(size, cells, colors.value_or(patterns::Colors{}));
  }
};

Image read_pattern(const Field& field, SceneReader& reader) {
  field.check_keys({"pattern", "size", "cells", "seed", "colors", "mips"});
  Pattern pattern{pattern_names.at(field["pattern"].one_of(pattern_names))};
  field.read("size", pattern.size, read_size);
  field.read("cells", pattern.cells, [](const Field& cells) { return cells.integer(1, max_side); });
  field.read("seed", pattern.seed, [](const Field& seed) { return seed.integer<std::uint32_t>(); });
  field.read("colors", pattern.colors, [](const Field& colors) {
    const std::vector<Field> ends = colors.elements(2);
    return patterns::Colors{read_color(ends[0]), read_color(ends[1])};
  });
  const std::uint64_t bytes = pattern.size.area() * sizeof(Rgba8) * 4 / 3;
  return reader.counts().admit_pattern(field, bytes) ? pattern.paint() : Image({1, 1});
}

Image read_texels(const Field& field) {
  field.check_keys({"texels", "mips"});
  const auto longest = static_cast<std::size_t>(field.limits().side);
  const std::vector<Field> rows = field["texels"].elements(1, longest);
  const std::size_t width = rows.front().elements(1, longest).size();
  Image image = Image::uninitialized({static_cast<int>(width), static_cast<int>(rows.size())});
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::transform(rows[y].elements(width), image.row(y).begin(), read_color);
  }
  return image;
}

Pass read_pass(const Field& field, Pass pass, SceneReader& reader) {
  if (const auto texture = field.find("texture")) {
    pass.texture = reader.texture(*texture);
    if (pass.uv == UvSource::none) pass.uv = UvSource::mesh;
  }
  field.read("uv", pass.uv, &Field::choice<UvSource>);
  field.read("lit", pass.lit, &Field::boolean);
  field.read("blend", pass.blend, read_blend);
  field.read("filter", pass.filter, read_filter);
  field.read("address", pass.address, read_addressing);
  field.read("alpha_test", pass.alpha_test, read_alpha_test);
  field.read("tint", pass.tint, read_float_color);
  field.read("magnifier", pass.magnifier, &Field::choice<Magnifier>);
  return pass;
}

MaterialMaps read_maps(const Field& field, MaterialMaps maps, SceneReader& reader) {
  field.check_keys({"normal", "material", "emissive", "roughness", "metalness", "glow"});
  const auto texture = [&](const Field& map) { return reader.texture(map); };
  field.read("normal", maps.normal, texture);
  field.read("material", maps.material, texture);
  field.read("emissive", maps.emissive, texture);
  field.read("roughness", maps.roughness, read_share);
  field.read("metalness", maps.metalness, read_share);
  field.read("glow", maps.glow, [](const Field& glow) {
    const Rgb color = read_rgb(glow);
    return std::array{color.r, color.g, color.b};
  });
  return maps;
}

}  // namespace

bool is_stored_texture(const Field& field) {
  return field.is_object() && (field.find("file") || field.find("levels"));
}

TextureRef read_generated_texture(const Field& field, SceneReader& reader) {
  if (field.is_string()) return Texture::create(Pattern{field.text()}.paint());
  if (const auto index = field.find("highlight")) {
    field.check_keys({"highlight"});
    return highlight_texture(index->integer(0, highlight_count - 1));
  }
  if (!field.find("pattern") && !field.find("texels")) {
    field.check_keys({"file", "levels", "pattern", "highlight", "texels", "mips", "size", "cells",
                      "seed", "colors"});
    field.fail(R"(expected "file", "levels", "pattern", "highlight" or "texels", found none)");
  }
  std::optional<Mips> mips;
  field.read("mips", mips, read_mips);
  return Texture::create(field.find("texels") ? read_texels(field) : read_pattern(field, reader),
                         mips.value_or(Mips::box));
}

Material read_material(const Field& field, const Material& defaults, SceneReader& reader) {
  field.check_keys({"second", "maps"}, pass_keys);
  Material material = defaults;
  material.first = read_pass(field, defaults.first, reader);
  if (const auto second = field.find("second")) {
    second->check_keys({}, pass_keys);
    material.second =
        read_pass(*second, defaults.second.value_or(Pass{.blend = blend::add}), reader);
  }
  if (field.find("texture")) material.maps = reader.maps_beside(material.first.texture);
  if (const auto maps = field.find("maps")) material.maps = read_maps(*maps, material.maps, reader);
  return material;
}

}  // namespace touchstone
