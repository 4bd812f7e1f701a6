#include "formats/models/obj_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "core/letter_case.hpp"
#include "formats/models/obj_statements.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr float default_gray = 0.8F;

// What tinyobjloader is told at the start of each material, so that we can see what is left unsaid.
constexpr std::string_view unsaid = "Kd -1 -1 -1\nPr -1\n";

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// Exporters often write the path that a file had on their own machine, and then ship it alongside.
fs::path locate(const fs::path& from, std::string_view name) {
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  const fs::path named = path_named_in(from, name);
  const fs::path beside = from.parent_path() / named.filename();
  return !is_file(named) && is_file(beside) ? beside : named;
}

// A picture's options and name, with only the options that we use, and those in full: tinyobjloader
// would take the name for a third number that was left out.
std::string tidy_picture(std::string_view rest) {
  std::string tidy;
  while (rest.starts_with('-') && rest.find_first_of(" \t") != std::string_view::npos) {
    const std::string_view option = take_word(rest);
    std::vector<std::string_view> values{take_word(rest)};
    for (std::string_view after = rest; number_in(take_word(after)) && !after.empty();) {
      const bool takes_more = option == "-s" || option == "-o" || option == "-t" || option == "-mm";
      if (!takes_more || values.size() == 3) break;
      values.push_back(take_word(rest));
    }
    if (option == "-clamp") tidy += values[0] == "on" ? "-clamp on " : "";
    if (option != "-s" && option != "-o") continue;
    check_numbers(values[0], 1);
    values.resize(2, option == "-s" ? "1" : "0");
    tidy += fmt::format("{} {} {} 0 ", option, values[0], values[1]);
  }
  if (rest.empty() && !tidy.empty()) throw Error("expected a file name after the options");
  return tidy.append(rest);
}

// The spelling that tinyobjloader knows, of a keyword in any case; empty for one that we ignore.
std::string_view known_keyword(std::string_view written) {
  constexpr std::array<std::string_view, 14> keywords{
      "newmtl", "Kd",     "Ke",     "d",     "Tr",     "Ns",     "Pr",
      "Pm",     "map_Kd", "map_Ke", "map_d", "map_Pr", "map_Pm", "norm"};
  const auto* const known = std::ranges::find_if(
      keywords, [&](std::string_view keyword) { return same_in_any_case(keyword, written); });
  return known == keywords.end() ? std::string_view() : *known;
}

// The checked statements of a library, for tinyobjloader, which takes kilobytes for a material. So
// only those in `wanted` are kept, and are taken out of it.
std::string tidy_library(const fs::path& file, std::set<std::string_view>& wanted) {
  std::string text;
  bool kept = false;
  for_each_statement(file, [&](const Statement& statement) {
    const std::string_view keyword = known_keyword(statement.keyword);
    const std::string_view arguments = statement.arguments;
    if (keyword.empty()) return;
    std::string tidy = fmt::format("{} {}\n", keyword, arguments);
    if (keyword == "newmtl") {
      kept = wanted.erase(arguments) > 0;
      tidy += unsaid;
    } else if (keyword == "Kd" || keyword == "Ke") {
      const bool gray = arguments.find_first_of(" \t") == std::string_view::npos;
      check_numbers(arguments, gray ? 1 : 3);
      if (gray) tidy = fmt::format("{0} {1} {1} {1}\n", keyword, arguments);
    } else if (keyword == "d" || keyword == "Tr" || keyword == "Ns" || keyword == "Pr" ||
               keyword == "Pm") {
      check_numbers(arguments, 1);
      // MeshLab has long written "Tr 1" for an opaque material, and nobody means an invisible one.
      if (keyword == "Tr" && number_in(arguments) == 1) return;
    } else {
      tidy = fmt::format("{} {}\n", keyword, tidy_picture(arguments));
    }
    if (kept) text += tidy;
  });
  return text;
}

struct LibraryMaterial {
  tinyobj::material_t values;
  fs::path library;
};

using Catalog = std::map<std::string, LibraryMaterial>;

void read_library(const fs::path& file, std::set<std::string_view>& wanted, Catalog& catalog) {
  std::istringstream text(tidy_library(file, wanted));
  std::map<std::string, int> numbers;
  std::vector<tinyobj::material_t> materials;
  tinyobj::LoadMtl(&numbers, &materials, &text, nullptr, nullptr);
  for (const tinyobj::material_t& material : materials) {
    if (!material.name.empty()) catalog.try_emplace(material.name, LibraryMaterial{material, file});
  }
}

// `mtllib` takes a list of names, but writers also put one name with spaces in it there.
std::vector<fs::path> libraries_named(const fs::path& file, std::string_view arguments) {
  if (arguments.empty()) return {};
  const fs::path whole = locate(file, arguments);
  if (is_file(whole)) return {whole};
  std::vector<fs::path> files;
  while (!arguments.empty()) files.push_back(locate(file, take_word(arguments)));
  return std::ranges::any_of(files, is_file) ? files : std::vector{whole};
}

Color to_color(std::span<const float, 3> values) {
  return {fraction(values[0]), fraction(values[1]), fraction(values[2]), 1};
}

constexpr Color black{0, 0, 0, 1};
constexpr Color white{1, 1, 1, 1};

class MaterialConverter {
 public:
  explicit MaterialConverter(const LibraryMaterial& source)
      : values_(source.values), library_(source.library) {}

  [[nodiscard]] ObjMaterial convert(bool with_maps) const {
    const tinyobj::texture_option_t& placing = values_.diffuse_texopt;
    ObjMaterial result{.uv_scale = {placing.scale[0], placing.scale[1]},
                       .uv_offset = {placing.origin_offset[0], placing.origin_offset[1]}};
    AssetMaterial& material = result.material;
    add_surface(material);
    add_emission(material);
    // Exporters write the exponent as 1000 * (1 - roughness)^2.
    material.roughness = values_.roughness >= 0 ? fraction(values_.roughness)
                                                : 1 - std::sqrt(fraction(values_.shininess / 1000));
    material.metalness = fraction(values_.metallic);
    if (with_maps) add_maps(material);
    return result;
  }

 private:
  [[nodiscard]] std::optional<PictureFile> picture(const std::string& name) const {
    if (name.empty()) return std::nullopt;
    try {
      PictureFile file{locate(library_, name)};
      const InputFile readable(file.path);  // Here, an error can still say who named it.
      return file;
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}: material \"{}\": {}", library_.string(), values_.name, error.what()));
    }
  }

  [[nodiscard]] AssetPass textured(const std::string& name) const {
    return {.pass = {.filter = Filter::trilinear,
                     .address = {values_.diffuse_texopt.clamp ? Address::clamp : Address::wrap}},
            .picture = picture(name)};
  }

  void add_surface(AssetMaterial& material) const {
    material.surface = textured(values_.diffuse_texname);
    Pass& pass = material.surface.pass;
    pass.tint = to_color(values_.diffuse);
    // Some exporters write black where a picture takes the color's place.
    if (material.surface.picture && pass.tint == black) {
      pass.tint = white;
    } else if (values_.diffuse[0] < 0) {
      pass.tint = {default_gray, default_gray, default_gray, 1};
    }
    pass.tint.a = fraction(values_.dissolve);
    if (pass.tint.a == 0 && !values_.alpha_texname.empty()) pass.tint.a = 1;  // Likewise.
    if (pass.tint.a < 1 || !values_.alpha_texname.empty()) pass.blend = blend::alpha;
    if (values_.alpha_texname != values_.diffuse_texname)
      material.opacity = picture(values_.alpha_texname);
  }

  void add_emission(AssetMaterial& material) const {
    AssetPass emission = textured(values_.emissive_texname);
    emission.pass.tint = to_color(values_.emission);
    if (emission.picture && emission.pass.tint == black) emission.pass.tint = white;
    if (emission.pass.tint != black) material.emission = std::move(emission);
  }

  void add_maps(AssetMaterial& material) const {
    TextureFiles& maps = material.maps;
    if (material.surface.picture) maps = find_texture_files(material.surface.picture->path);

    const auto prefer = [&](const std::string& name, std::optional<PictureFile>& map) {
      if (name.empty()) return;
      map = picture(name);
      maps.maps_must_fit = false;
    };
    prefer(values_.normal_texname, maps.normal);
    prefer(values_.roughness_texname, maps.roughness);
    prefer(values_.metallic_texname, maps.metallic);
    if (maps.orm || maps.roughness) material.roughness = 1;
    if (maps.orm || maps.metallic) material.metalness = 1;
  }

  const tinyobj::material_t& values_;
  const fs::path& library_;
};

}  // namespace

std::vector<ObjMaterial> read_obj_materials(const fs::path& file, const ObjFile& obj,
                                            bool with_maps, std::vector<std::string>& warnings) {
  Catalog catalog;
  std::set<std::string_view> wanted(obj.materials.begin() + 1, obj.materials.end());
  std::set<fs::path> seen;
  bool all_found = true;
  for (const std::string& arguments : obj.libraries) {
    for (const fs::path& library : libraries_named(file, arguments)) {
      if (!seen.insert(file_identity(library)).second) continue;
      if (is_file(library)) {
        read_library(library, wanted, catalog);
      } else {
        all_found = false;
        warnings.push_back(
            fmt::format("{} is missing, so its materials are gray", library.string()));
      }
    }
  }

  std::vector<ObjMaterial> materials;
  for (const std::string& name : obj.materials) {
    if (const auto found = catalog.find(name); found != catalog.end()) {
      materials.push_back(MaterialConverter(found->second).convert(with_maps));
      continue;
    }
    if (all_found && !name.empty()) {
      warnings.push_back(fmt::format("no library has the material \"{}\", so it is gray", name));
    }
    // Vertex colors are meant to show as they are.
    const float gray = obj.colors.empty() ? default_gray : 1;
    materials.emplace_back().material.surface.pass.tint = {gray, gray, gray, 1};
  }
  return materials;
}

}  // namespace touchstone
