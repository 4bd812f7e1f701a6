#include "formats/obj/obj_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/file_identity.hpp"
#include "formats/models/linked_files.hpp"
#include "formats/obj/obj_statements.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr Rgb default_gray{0.8F, 0.8F, 0.8F};
constexpr Color black{0, 0, 0, 1};
constexpr Color white{1, 1, 1, 1};

Color to_color(Rgb color) { return {fraction(color.r), fraction(color.g), fraction(color.b), 1}; }

fs::path locate(const fs::path& from, std::string_view name) {
  const bool quoted = name.size() > 2 && name.starts_with('"') && name.ends_with('"');
  return find_linked_file(from, quoted ? name.substr(1, name.size() - 2) : name);
}

// `mtllib` takes a list of names, but writers also put one name with spaces in it there.
std::vector<fs::path> libraries_named(const fs::path& file, std::string_view arguments) {
  if (arguments.empty()) return {};
  const fs::path whole = locate(file, arguments);
  if (!is_missing(whole)) return {whole};
  std::vector<fs::path> files;
  while (!arguments.empty()) files.push_back(locate(file, take_word(arguments)));
  return std::ranges::all_of(files, is_missing) ? std::vector{whole} : files;
}

// Returns whether each was found.
bool read_libraries(const fs::path& file, const ObjFile& obj, MtlCatalog& catalog,
                    std::vector<std::string>& warnings) {
  std::set<fs::path> seen;
  std::vector<fs::path> missing;
  const auto read = [&](const fs::path& library) {
    if (!seen.insert(file_identity(library)).second) return;
    if (is_missing(library)) return missing.push_back(library);
    refuse_lfs_pointer(library);
    read_mtl_file(library, catalog, warnings);
  };
  for (const std::string& arguments : obj.libraries) {
    std::ranges::for_each(libraries_named(file, arguments), read);
  }
  if (missing.empty()) return true;

  // People rename an OBJ file and its library together, and the old name stays inside.
  const fs::path namesake = find_linked_file(file, file.stem().string() + ".mtl");
  const bool stands_in = !is_missing(namesake) && !seen.contains(file_identity(namesake));
  if (stands_in) read(namesake);
  for (const fs::path& library : missing) {
    warnings.push_back(fmt::format(
        "{} is missing, so {}", library.string(),
        stands_in ? namesake.filename().string() + " is read instead" : "its materials are gray"));
  }
  return stands_in;
}

// For each material, whether any corner that has it has texture coordinates too.
std::vector<bool> materials_with_uv(const ObjFile& obj) {
  std::vector<bool> mapped(obj.materials.size());
  for (const ObjSection& section : obj.sections) {
    if (obj.uv.empty() || mapped[section.style.material]) continue;
    const std::span<const ObjElement> elements = obj.elements_of(section);
    mapped[section.style.material] =
        std::any_of(obj.corners.begin() + elements.front().first,
                    obj.corners.begin() + elements.back().first + elements.back().count,
                    [](const ObjCorner& corner) { return corner.uv != ObjCorner::none; });
  }
  return mapped;
}

class MaterialConverter {
 public:
  MaterialConverter(const std::string& name, const MtlMaterial& source,
                    std::vector<std::string>& warnings)
      : source_(source), warnings_(warnings), result_{{.name = name}} {}

  ObjMaterial convert(bool has_uv, bool with_maps) && {
    AssetMaterial& material = result_.material;
    material.surface = colored(source_.diffuse_map, source_.diffuse, default_gray);
    add_opacity(material, has_uv);
    add_emission(material);
    // Exporters write the exponent as 1000 * (1 - roughness)^2.
    material.roughness = fraction(
        source_.roughness.value_or(1 - std::sqrt(fraction(source_.shininess.value_or(1) / 1000))));
    material.metalness = fraction(source_.metalness.value_or(0));
    if (with_maps) add_maps(material);

    const Addressing address{result_.placing && result_.placing->clamp ? Address::clamp
                                                                       : Address::wrap};
    material.surface.pass.address = address;
    if (material.emission) material.emission->pass.address = address;
    return std::move(result_);
  }

 private:
  void warn(std::string_view text) {
    warnings_.push_back(fmt::format("material \"{}\": {}", result_.material.name, text));
  }

  // The first that is asked for places them all.
  std::optional<PictureFile> picture(const MtlPicture& map) {
    if (map.name.empty()) return std::nullopt;
    if (!result_.placing) result_.placing = map.placing;
    if (map.placing != result_.placing) {
      warn(fmt::format("{} takes the -s, -o and -clamp of its first picture", map.name));
    }
    try {
      return PictureFile{locate(source_.library, map.name)};
    } catch (const Error& error) {
      throw Error(fmt::format("{}: material \"{}\": {}", source_.library.string(),
                              result_.material.name, error.what()));
    }
  }

  // Some exporters write black where a picture takes the color's place.
  AssetPass colored(const MtlPicture& map, std::optional<Rgb> color, Rgb by_default) {
    AssetPass result{.pass = {.filter = Filter::trilinear}, .picture = picture(map)};
    result.pass.tint = to_color(color.value_or(result.picture ? Rgb{} : by_default));
    if (result.picture && result.pass.tint == black) result.pass.tint = white;
    return result;
  }

  void add_opacity(AssetMaterial& material, bool has_uv) {
    Pass& pass = material.surface.pass;
    // MeshLab has long written "Tr 1" for an opaque material, and nobody means an invisible one.
    const float transparency = source_.transparency == 1 ? 0 : source_.transparency.value_or(0);
    pass.tint.a = fraction(source_.dissolve.value_or(1 - transparency));
    if (!source_.opacity_map.name.empty()) {
      if (pass.tint.a == 0) pass.tint.a = 1;  // The picture takes its place.
      if (has_uv) {
        material.opacity = picture(source_.opacity_map);
      } else {
        warn("its opacity map is left out, as its faces have no texture coordinates");
      }
    }
    if (pass.tint.a < 1 || material.opacity) pass.blend = blend::alpha;
  }

  void add_emission(AssetMaterial& material) {
    AssetPass emission = colored(source_.emission_map, source_.emission, {});
    if (emission.pass.tint != black) material.emission = std::move(emission);
  }

  void add_maps(AssetMaterial& material) {
    TextureFiles& maps = material.maps;
    const std::optional<PictureFile>& color = material.surface.picture;
    if (color && !is_missing(color->path)) maps = find_texture_files(color->path);

    const auto prefer = [&](const MtlPicture& named, std::optional<PictureFile>& map) {
      if (named.name.empty()) return;
      map = picture(named);
      maps.maps_must_fit = false;
    };
    const bool has_normals = !source_.normal_map.name.empty();
    const MtlPicture& relief = has_normals ? source_.normal_map : source_.bump_map;
    prefer(relief, has_normals ? maps.normal : material.bump);
    material.normal_scale = relief.bump_scale;
    prefer(source_.roughness_map, maps.roughness);
    prefer(source_.metalness_map, maps.metallic);
    if (maps.orm || maps.roughness) material.roughness = 1;
    if (maps.orm || maps.metallic) material.metalness = 1;
  }

  const MtlMaterial& source_;
  std::vector<std::string>& warnings_;
  ObjMaterial result_;
};

}  // namespace

std::vector<ObjMaterial> read_obj_materials(const fs::path& file, const ObjFile& obj,
                                            bool with_maps, std::vector<std::string>& warnings) {
  MtlCatalog catalog;
  for (const std::string& name : obj.materials) catalog.try_emplace(name);
  const bool all_found = read_libraries(file, obj, catalog, warnings);
  const std::vector<bool> has_uv = materials_with_uv(obj);

  std::vector<ObjMaterial> materials;
  for (std::size_t i = 0; i < obj.materials.size(); ++i) {
    const std::string& name = obj.materials[i];
    if (const std::optional<MtlMaterial>& found = catalog.at(name)) {
      materials.push_back(MaterialConverter(name, *found, warnings).convert(has_uv[i], with_maps));
      continue;
    }
    if (all_found && i != 0 && !name.empty()) {
      warnings.push_back(fmt::format("no library has the material \"{}\", so it is gray", name));
    }
    // Vertex colors are meant to show as they are.
    materials.emplace_back().material.surface.pass.tint =
        obj.colors.empty() ? to_color(default_gray) : white;
  }
  return materials;
}

}  // namespace touchstone
