#include "formats/obj/obj_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/box_builder.hpp"
#include "core/files.hpp"
#include "core/vector_math.hpp"
#include "formats/obj/obj_statements.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

using Numbers = std::array<double, 3>;

constexpr std::size_t most_values = std::size_t{1} << 30;  // Of one kind, to number in 32 bits.

Vec3 rounded(const Numbers& numbers) { return narrow(numbers[0], numbers[1], numbers[2]); }

// Numbers names in the order in which they first appear.
class NameTable {
 public:
  std::uint32_t number(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), numbers_.size());
    return static_cast<std::uint32_t>(entry->second);
  }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names(numbers_.size());
    for (const auto& [name, number] : numbers_) names[number] = name;
    return names;
  }

 private:
  std::map<std::string, std::size_t> numbers_;
};

// The statements `v`, `vt` or `vn`: how many there are, and which could not be read. One of those
// keeps its place, and matters only if a corner uses it.
class ValueList {
 public:
  struct Flaw {
    std::uint32_t index;
    std::uint32_t line;
    std::string found;  // The word that is not a number, if there is one.

    [[nodiscard]] std::string cause() const {
      return fmt::format("line {}: expected a finite number, found {}", line,
                         found.empty() ? "the line's end" : '"' + found + '"');
    }
  };

  ValueList(std::string_view noun, std::size_t least) : noun_(noun), least_(least) {}

  // Takes up to three numbers from the start of `rest`. Those that are missing are zero.
  Numbers take(std::string_view& rest, std::uint32_t line) {
    if (count_ == most_values) throw Error(fmt::format("{} {} is one too many", noun_, count_ + 1));
    const std::uint32_t index = count_++;
    Numbers numbers{};
    for (std::size_t i = 0; i < numbers.size() && (i < least_ || !rest.empty()); ++i) {
      const std::optional<double> number = take_number(rest);
      if (!number) {
        flaws_.push_back({index, line, std::string(take_word(rest).substr(0, 40))});
        rest = {};
        return {};
      }
      numbers[i] = *number;
    }
    return numbers;
  }

  // What a corner's index stands for: a negative one counts back from here. None if it cannot.
  [[nodiscard]] std::uint32_t resolve(int written) const {
    const std::int64_t index = written < 0 ? std::int64_t{count_} + written : written - 1;
    return index < 0 ? ObjCorner::none : static_cast<std::uint32_t>(index);
  }

  void check_exists(std::uint32_t index, const ObjElement& user) const {
    if (index < count_) return;
    throw Error(fmt::format("line {}: {} {} does not exist; the file has {}", user.line, noun_,
                            index + 1, count_));
  }

  [[nodiscard]] const Flaw* flaw_at(std::size_t index) const {
    const auto found = std::ranges::lower_bound(flaws_, index, {}, &Flaw::index);
    return found != flaws_.end() && found->index == index ? &*found : nullptr;
  }

  [[nodiscard]] std::string_view noun() const { return noun_; }
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] std::span<const Flaw> flaws() const { return flaws_; }

 private:
  std::string_view noun_;
  std::size_t least_;
  std::uint32_t count_ = 0;
  std::vector<Flaw> flaws_;
};

class Parser {
 public:
  explicit Parser(ModelBudget& budget) : budget_(budget) {
    objects_.number("");
    materials_.number("\n");  // No statement can name it.
  }

  void parse(const Statement& statement) {
    auto [keyword, arguments, line] = statement;
    if (keyword == "v") return add_position(arguments, line);
    if (keyword == "f") return add_element(Topology::triangles, arguments, line);
    if (keyword == "l") return add_element(Topology::lines, arguments, line);
    if (keyword == "p") return add_element(Topology::points, arguments, line);
    if (keyword == "vt") {
      const Vec3 uv = rounded(uv_.take(arguments, line));
      obj_.uv.push_back({uv.x, uv.y});
    } else if (keyword == "vn") {
      obj_.normals.push_back(rounded(normals_.take(arguments, line)));
    } else if (keyword == "o" || (keyword == "g" && !has_objects_)) {
      has_objects_ = keyword == "o";
      style_.object = objects_.number(arguments);
    } else if (keyword == "usemtl") {
      style_.material = materials_.number(arguments);
    } else if (keyword == "s") {
      style_.smoothing_group =
          arguments == "off" || arguments == "0" ? 0 : 1 + groups_.number(arguments);
    } else if (keyword == "mtllib") {
      obj_.libraries.emplace_back(arguments);
    } else {
      pass_over(keyword, line);
    }
  }

  ObjFile finish() && {
    obj_.objects = objects_.names();
    obj_.materials = materials_.names();
    budget_.count_materials(obj_.materials.size());
    if (obj_.elements.empty() && positions_.count() > 0) add_cloud();
    check_corners();
    round_positions();
    finish_colors();
    return std::move(obj_);
  }

 private:
  // Each kind of oddity is told once, and only the first few kinds.
  template <typename Wording>
  void warn(std::string_view kind, Wording wording) {
    constexpr std::size_t most_warnings = 12;
    if (warned_.size() == most_warnings || warned_.contains(kind)) return;
    warned_.emplace(kind);
    obj_.warnings.push_back(wording());
  }

  // Three more numbers are its color; fewer are a weight, which only curves use.
  void add_position(std::string_view rest, std::uint32_t line) {
    exact_positions_.push_back(positions_.take(rest, line));
    if (rest.empty()) return;
    const std::array color{take_number(rest), take_number(rest), take_number(rest)};
    if (color[0] && color[1] && color[2]) {
      obj_.colors.resize(exact_positions_.size() - 1, no_color);
      obj_.colors.push_back(narrow(*color[0], *color[1], *color[2]));
    } else if (!rest.empty()) {
      warn("a color", [&] {
        return fmt::format("line {}: vertex colors like \"{:.40}\" are left out", line, rest);
      });
    }
  }

  // "v", "v/vt", "v//vn" or "v/vt/vn". An index that counts forward is checked once all are known.
  // Writers mark a `vt` or `vn` that is absent by bare slashes, by 0, or by -1 where none exists.
  ObjCorner take_corner(std::string_view& rest) const {
    std::array<int, 3> written{};
    const char* at = rest.begin();
    for (int& index : written) {
      const auto [end, error] = std::from_chars(at, rest.end(), index);
      if (error == std::errc{}) at = end;
      if (at == rest.end() || *at != '/') break;
      ++at;
    }
    const ObjCorner corner{positions_.resolve(written[0]), uv_.resolve(written[1]),
                           normals_.resolve(written[2])};
    const auto is_lost = [](std::uint32_t index, int as_written) {
      return index == ObjCorner::none && as_written < -1;
    };
    if ((at != rest.end() && !is_blank(*at)) || corner.position == ObjCorner::none ||
        is_lost(corner.uv, written[1]) || is_lost(corner.normal, written[2])) {
      throw Error(
          fmt::format("expected the indices of a corner, found \"{:.40}\"", take_word(rest)));
    }
    while (at != rest.end() && is_blank(*at)) ++at;
    rest = {at, rest.end()};
    return corner;
  }

  void add_element(Topology topology, std::string_view rest, std::uint32_t line) {
    const std::size_t first = obj_.corners.size();
    while (!rest.empty()) obj_.corners.push_back(take_corner(rest));
    close_element(topology, first, line);
  }

  // A file of bare vertices is a cloud of points.
  void add_cloud() {
    for (std::uint32_t i = 0; i < positions_.count(); ++i) obj_.corners.push_back({i});
    close_element(Topology::points, 0, 0);
  }

  // Makes an element of the corners from `first` on.
  void close_element(Topology topology, std::size_t first, std::uint32_t line) {
    const std::size_t count = obj_.corners.size() - first;
    if (count < corner_count(topology)) {
      obj_.corners.resize(first);
      return warn("few corners", [&] {
        return fmt::format("line {}: elements with too few corners, like this of {}, are left out",
                           line, count);
      });
    }
    if (obj_.corners.size() > most_values) throw Error("the file has too many corners");
    budget_.count_triangles(topology, count - corner_count(topology) + 1);
    style_.topology = topology;
    if (obj_.sections.empty() || obj_.sections.back().style != style_) {
      obj_.sections.push_back({style_, static_cast<std::uint32_t>(obj_.elements.size())});
    }
    ++obj_.sections.back().count;
    obj_.elements.push_back(
        {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count), line});
  }

  void pass_over(std::string_view keyword, std::uint32_t line) {
    constexpr std::array<std::string_view, 9> harmless{
        "g", "vp", "mg", "lod", "bevel", "usemap", "maplib", "shadow_obj", "trace_obj"};
    if (std::ranges::find(harmless, keyword) != harmless.end()) return;
    warn(keyword, [&] {
      return fmt::format("line {}: statements like \"{:.40}\" are left out", line, keyword);
    });
  }

  // A corner can do without its coordinates or its normal.
  void check_optional(std::uint32_t& index, const ValueList& values, const ObjElement& user) {
    if (index == ObjCorner::none) return;
    if (values.count() > 0) values.check_exists(index, user);
    const ValueList::Flaw* flaw = values.flaw_at(index);
    if (values.count() > 0 && flaw == nullptr) return;
    index = ObjCorner::none;
    warn(values.noun(), [&] {
      const std::string cause =
          flaw != nullptr ? flaw->cause() : fmt::format("line {}: the file has none", user.line);
      return fmt::format("{}; a corner that names such a {} does without", cause, values.noun());
    });
  }

  void check_corners() {
    for (const ObjElement& element : obj_.elements) {
      for (ObjCorner& corner : obj_.corners_of(element)) {
        positions_.check_exists(corner.position, element);
        if (const auto* flaw = positions_.flaw_at(corner.position)) throw Error(flaw->cause());
        check_optional(corner.uv, uv_, element);
        check_optional(corner.normal, normals_, element);
      }
    }
    if (positions_.flaws().empty()) return;
    obj_.warnings.push_back(positions_.flaws().front().cause() + "; nothing uses this vertex");
  }

  // A survey may lie millions of units from the origin, where floats are a quarter of a unit apart.
  // The positions of such a file are measured from its middle before they are rounded.
  void round_positions() {
    BoxBuilder box;
    for (std::size_t i = 0; i < exact_positions_.size(); ++i) {
      if (positions_.flaw_at(i) == nullptr) box.add(rounded(exact_positions_[i]));
    }
    const auto reach = [](Vec3 v) {
      return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
    };
    constexpr float far = 1024;
    if (reach(box.middle()) / far > reach(box.half_extents())) obj_.origin = box.middle();
    obj_.positions.reserve(exact_positions_.size());
    for (const auto& [x, y, z] : std::exchange(exact_positions_, {})) {
      obj_.positions.push_back(narrow(x - obj_.origin.x, y - obj_.origin.y, z - obj_.origin.z));
    }
  }

  // Scanners write colors from 0 to 255. A vertex without one is white.
  void finish_colors() {
    if (obj_.colors.empty()) return;
    obj_.colors.resize(obj_.positions.size(), no_color);
    const auto is_large = [](Vec3 color) { return std::max({color.x, color.y, color.z}) >= 2; };
    const float full = std::ranges::any_of(obj_.colors, is_large) ? 255 : 1;
    for (Vec3& color : obj_.colors) color = color == no_color ? Vec3{1, 1, 1} : color / full;
  }

  static constexpr Vec3 no_color{-std::numeric_limits<float>::infinity(), 0, 0};

  ModelBudget& budget_;
  ObjFile obj_;
  std::vector<Numbers> exact_positions_;
  ValueList positions_{"vertex", 3};
  ValueList uv_{"texture coordinate", 1};
  ValueList normals_{"normal", 3};
  ObjStyle style_;
  NameTable objects_;
  NameTable materials_;
  NameTable groups_;
  bool has_objects_ = false;
  std::set<std::string, std::less<>> warned_;
};

}  // namespace

ObjFile read_obj_file(const std::filesystem::path& file, ModelBudget& budget) {
  budget.add_file(InputFile(file).size());
  Parser parser(budget);
  for_each_statement(file, [&](const Statement& statement) { parser.parse(statement); });
  return std::move(parser).finish();
}

}  // namespace touchstone
