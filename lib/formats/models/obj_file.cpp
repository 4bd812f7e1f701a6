#include "formats/models/obj_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "core/files.hpp"
#include "formats/models/obj_statements.hpp"
#include "scene/box_builder.hpp"
#include "scene/vector_math.hpp"

namespace touchstone {
namespace {

// Numbers names in the order in which they first appear.
class NameTable {
 public:
  std::uint32_t number(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), names_.size());
    if (is_new) names_.emplace_back(name);
    return static_cast<std::uint32_t>(entry->second);
  }
  std::vector<std::string> take() { return std::move(names_); }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::string> names_;
};

// Checks each statement, keeps the structure, and copies the geometry for tinyobjloader.
class Scanner {
 public:
  Scanner(ObjFile& result, ModelBudget& budget) : result_(result), budget_(budget) {
    objects_.number("");
    materials_.number("");
  }

  void scan(const Statement& statement) {
    const auto [keyword, arguments, line] = statement;
    if (keyword == "v") return add_values(0, statement, 3);
    if (keyword == "vt") return add_values(1, statement, 1);
    if (keyword == "vn") return add_values(2, statement, 3);
    if (keyword == "f") return add_element(Topology::triangles, statement);
    if (keyword == "l") return add_element(Topology::lines, statement);
    if (keyword == "p") return add_element(Topology::points, statement);
    if (keyword == "o" || (keyword == "g" && !has_objects_)) {
      has_objects_ = keyword == "o";
      current_.object = objects_.number(arguments);
    } else if (keyword == "usemtl") {
      current_.material = materials_.number(arguments);
    } else if (keyword == "s") {
      current_.smoothing_group =
          arguments == "off" || arguments == "0" ? 0 : 1 + groups_.number(arguments);
    } else if (keyword == "mtllib") {
      result_.libraries.emplace_back(arguments);
    } else {
      pass_over(statement);
    }
  }

  // The text for tinyobjloader.
  std::string finish() && {
    result_.objects = objects_.take();
    result_.materials = materials_.take();
    budget_.count_materials(result_.materials.size());
    // A file of bare vertices is a cloud of points.
    if (result_.elements.empty() && counts_[0] > 0) {
      budget_.count_triangles(Topology::points, counts_[0]);
      current_.topology = Topology::points;
      current_.count = static_cast<std::uint32_t>(counts_[0]);
      result_.elements.push_back(current_);
      for (std::int64_t i = 1; i <= counts_[0]; ++i) copy("l", std::to_string(i));
    }
    return std::move(geometry_);
  }

  // For each position, whether it has a color.
  [[nodiscard]] const std::vector<bool>& colored() const { return colored_; }

 private:
  void copy(std::string_view keyword, std::string_view arguments) {
    geometry_.append(keyword).append(1, ' ').append(arguments).append(1, '\n');
  }

  void add_values(std::size_t kind, const Statement& statement, std::size_t least) {
    const std::size_t count = check_numbers(statement.arguments, least);
    if (kind == 0) colored_.push_back(count >= 6);
    ++counts_.at(kind);
    copy(statement.keyword, statement.arguments);
  }

  // "v", "v/vt", "v//vn" or "v/vt/vn". An index that counts forward is checked once all are known.
  // Some writers keep the slashes of indices that they leave out, as in "v//"; those are dropped.
  [[nodiscard]] std::string_view checked_corner(std::string_view written) const {
    const std::string_view word = written.substr(0, written.find_last_not_of('/') + 1);
    const char* at = word.begin();
    for (std::size_t kind = 0; kind < counts_.size(); ++kind) {
      int index = 0;
      const auto [end, error] = std::from_chars(at, word.end(), index);
      const bool skipped = kind == 1 && at != word.end() && *at == '/';
      if (!skipped && (error != std::errc{} || index == 0 || index < -counts_.at(kind))) break;
      if (end == word.end()) return word;
      if (*end != '/') break;
      at = end + 1;
    }
    throw Error(fmt::format("expected the indices of a corner, found \"{:.40}\"", written));
  }

  void add_element(Topology topology, const Statement& statement) {
    ObjElement element = current_;
    element.line = static_cast<std::uint32_t>(statement.line);
    element.topology = topology;
    // To tinyobjloader all are polylines: those it takes at any length, and keeps in order.
    geometry_ += 'l';
    for (std::string_view rest = statement.arguments; !rest.empty(); ++element.count) {
      geometry_.append(1, ' ').append(checked_corner(take_word(rest)));
    }
    geometry_ += '\n';
    const std::uint32_t least = corner_count(topology);
    if (element.count < least) {
      throw Error(fmt::format("expected at least {} corners, found {}", least, element.count));
    }
    budget_.count_triangles(topology, element.count - least + 1);
    result_.elements.push_back(element);
  }

  void pass_over(const Statement& statement) {
    constexpr std::array<std::string_view, 9> harmless{
        "g", "vp", "mg", "lod", "bevel", "usemap", "maplib", "shadow_obj", "trace_obj"};
    if (std::ranges::find(harmless, statement.keyword) != harmless.end()) return;
    constexpr std::size_t most_warnings = 8;
    if (ignored_.size() < most_warnings && ignored_.emplace(statement.keyword).second) {
      result_.warnings.push_back(fmt::format("line {}: statements like \"{:.40}\" are left out",
                                             statement.line, statement.keyword));
    }
  }

  ObjFile& result_;
  ModelBudget& budget_;
  std::string geometry_;
  std::array<std::int64_t, 3> counts_{};  // Of positions, coordinates and normals so far.
  ObjElement current_;
  NameTable objects_;
  NameTable materials_;
  NameTable groups_;
  std::set<std::string> ignored_;
  bool has_objects_ = false;
  std::vector<bool> colored_;
};

std::vector<Vec3> triples(const std::vector<float>& numbers) {
  std::vector<Vec3> values(numbers.size() / 3);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  }
  return values;
}

// Scanners write colors from 0 to 255. A vertex without one has been given 1, which stays.
std::vector<Vec3> scaled_colors(std::vector<Vec3> colors, const std::vector<bool>& colored) {
  const auto is_large = [](Vec3 color) { return std::max({color.x, color.y, color.z}) >= 2; };
  if (std::ranges::none_of(colors, is_large)) return colors;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    if (colored.at(i)) colors[i] = colors[i] / 255;
  }
  return colors;
}

// A survey may lie millions of units from the origin, where floats are a quarter of a unit apart.
// The positions of such a file are read again, and measured from its middle before they are
// rounded.
void move_origin_if_far(const std::filesystem::path& file, ObjFile& result) {
  BoxBuilder box;
  for (const Vec3 position : result.positions) box.add(position);
  const auto reach = [](Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); };
  constexpr float far = 1024;
  if (reach(box.middle()) / far <= reach(box.half_extents())) return;

  result.origin = box.middle();
  std::size_t next = 0;
  for_each_statement(file, [&](const Statement& statement) {
    if (statement.keyword != "v" || next == result.positions.size()) return;
    std::string_view rest = statement.arguments;
    const auto take = [&rest](float origin) {
      return static_cast<float>(number_in(take_word(rest)).value_or(origin) - origin);
    };
    // A braced list is evaluated in order.
    result.positions[next++] = {take(result.origin.x), take(result.origin.y),
                                take(result.origin.z)};
  });
}

void place_corners(ObjFile& result) {
  std::uint32_t first = 0;
  for (ObjElement& element : result.elements) {
    element.first = std::exchange(first, first + element.count);
    const auto check = [&](std::string_view what, int index, std::size_t count) {
      if (index < 0 || static_cast<std::size_t>(index) < count) return;
      throw Error(fmt::format("line {}: {} {} does not exist; the file has {}", element.line, what,
                              index + 1, count));
    };
    for (const auto corner : std::span(result.corners).subspan(element.first, element.count)) {
      check("vertex", corner.vertex_index, result.positions.size());
      check("texture coordinate", corner.texcoord_index, result.uv.size());
      check("normal", corner.normal_index, result.normals.size());
    }
  }
}

}  // namespace

ObjFile read_obj_file(const std::filesystem::path& file, ModelBudget& budget) {
  budget.add_file(InputFile(file).size());
  ObjFile result;
  Scanner scanner(result, budget);
  for_each_statement(file, [&](const Statement& statement) { scanner.scan(statement); });
  const std::vector<bool> colored = scanner.colored();
  const bool has_colors = std::find(colored.begin(), colored.end(), true) != colored.end();
  std::istringstream geometry(std::move(scanner).finish());

  tinyobj::attrib_t values;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> no_materials;
  std::string errors;
  if (!tinyobj::LoadObj(&values, &shapes, &no_materials, nullptr, &errors, &geometry, nullptr,
                        /*triangulate=*/false, /*default_vcols_fallback=*/has_colors)) {
    throw Error(errors);
  }
  result.positions = triples(values.vertices);
  move_origin_if_far(file, result);
  result.normals = triples(values.normals);
  if (has_colors) result.colors = scaled_colors(triples(values.colors), colored);
  for (std::size_t i = 0; i + 1 < values.texcoords.size(); i += 2) {
    result.uv.push_back({values.texcoords[i], values.texcoords[i + 1]});
  }
  if (!shapes.empty()) result.corners = std::move(shapes.front().lines.indices);
  place_corners(result);
  return result;
}

}  // namespace touchstone
