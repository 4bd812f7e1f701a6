#include "formats/obj/mtl_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "core/letter_case.hpp"
#include "formats/obj/obj_statements.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

template <typename Value>
struct Key {
  std::string_view keyword;  // In lower case.
  Value MtlMaterial::*member;
};

using M = MtlMaterial;
constexpr std::array<Key<std::optional<Rgb>>, 2> color_keys{
    {{"kd", &M::diffuse}, {"ke", &M::emission}}};
constexpr std::array<Key<std::optional<float>>, 2> opacity_keys{
    {{"d", &M::dissolve}, {"tr", &M::transparency}}};
constexpr std::array<Key<std::optional<float>>, 3> gloss_keys{
    {{"ns", &M::shininess}, {"pr", &M::roughness}, {"pm", &M::metalness}}};
constexpr std::array<Key<MtlPicture>, 9> picture_keys{{{"map_kd", &M::diffuse_map},
                                                       {"map_d", &M::opacity_map},
                                                       {"map_ke", &M::emission_map},
                                                       {"norm", &M::normal_map},
                                                       {"map_kn", &M::normal_map},
                                                       {"bump", &M::bump_map},
                                                       {"map_bump", &M::bump_map},
                                                       {"map_pr", &M::roughness_map},
                                                       {"map_pm", &M::metalness_map}}};

// Exporters write these for every material. They tune a lighting model that the scene's replaces.
constexpr std::array<std::string_view, 10> lighting_keys{
    "ka", "map_ka", "ks", "ni", "km", "illum", "sharpness", "map_aat", "pcr", "anisor"};
// Effects that are off at 0.
constexpr std::array<std::string_view, 3> effect_keys{"ps", "pc", "aniso"};

// A picture's options that take a word; the others take numbers.
constexpr std::array<std::string_view, 7> word_options{"-clamp",   "-blendu", "-blendv",    "-cc",
                                                       "-imfchan", "-type",   "-colorspace"};
constexpr std::array<std::string_view, 3> one_number_options{"-bm", "-boost", "-texres"};
constexpr std::array<std::string_view, 4> many_number_options{"-s", "-o", "-t", "-mm"};

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Null if there is no such keyword.
template <typename Value, std::size_t count>
Value* member_for(std::string_view keyword, const std::array<Key<Value>, count>& keys,
                  MtlMaterial& material) {
  const auto* const key = std::ranges::find(keys, keyword, &Key<Value>::keyword);
  return key == keys.end() ? nullptr : &(material.*key->member);
}

float take_float(std::string_view& rest) {
  if (const std::optional<double> number = take_number(rest)) return static_cast<float>(*number);
  if (rest.empty()) throw Error("expected a finite number, found the line's end");
  throw Error(fmt::format("expected a finite number, found \"{:.40}\"", take_word(rest)));
}

bool holds_only_numbers(std::string_view text) {
  while (!text.empty()) {
    if (!take_number(text)) return false;
  }
  return true;
}

// One number is a gray.
Rgb read_color(std::string_view rest) {
  const float red = take_float(rest);
  if (rest.empty()) return {red, red, red};
  return {red, take_float(rest), take_float(rest)};  // A braced list is evaluated in order.
}

// Where options start after a file's name, as some exporters have them; else the text's end.
std::size_t end_of_name(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    const std::string_view word = take_word(rest);
    if (is_among(word, word_options) || is_among(word, one_number_options) ||
        is_among(word, many_number_options)) {
      return at;
    }
  }
  return text.size();
}

class LibraryReader {
 public:
  LibraryReader(const std::filesystem::path& file, MtlCatalog& catalog,
                std::vector<std::string>& warnings)
      : file_(file), catalog_(catalog), warnings_(warnings) {}

  void read(const Statement& statement) {
    statement_ = statement;
    const std::string keyword = lowercase(std::string(statement.keyword));
    if (keyword == "newmtl") {
      const auto entry = catalog_.find(statement.arguments);
      const bool wanted = entry != catalog_.end() && !entry->second;
      material_ = wanted ? &entry->second.emplace(MtlMaterial{file_}) : nullptr;
    } else if (material_ != nullptr && !statement.arguments.empty()) {
      read_setting(keyword, statement.arguments);
    }
  }

 private:
  // Each kind is told once, and only the first few kinds.
  void leave_out(std::string_view what) {
    constexpr std::size_t most_warnings = 12;
    if (told_.size() == most_warnings || !told_.emplace(what).second) return;
    warnings_.push_back(fmt::format("{}: line {}: \"{:.40}\" cannot be shown, and is left out",
                                    file_.string(), statement_.line, what));
  }
  void leave_out_form(std::string_view word) {
    leave_out(fmt::format("{} {}", statement_.keyword, word));
  }

  void read_setting(std::string_view keyword, std::string_view rest) {
    if (auto* color = member_for(keyword, color_keys, *material_)) {
      // Exporters write whatever they hold as the emission of a material that has none.
      const bool stray_emission = keyword == "ke" && !holds_only_numbers(rest);
      if (stray_emission || rest.starts_with("spectral") || rest.starts_with("xyz")) {
        return leave_out_form(take_word(rest));
      }
      *color = read_color(rest);
    } else if (auto* opacity = member_for(keyword, opacity_keys, *material_)) {
      if (rest.starts_with("-halo")) leave_out_form(take_word(rest));
      *opacity = take_float(rest);
    } else if (auto* gloss = member_for(keyword, gloss_keys, *material_)) {
      const std::optional<double> number = take_number(rest);
      if (!number) return leave_out_form(take_word(rest));
      *gloss = static_cast<float>(*number);
    } else if (auto* picture = member_for(keyword, picture_keys, *material_)) {
      *picture = read_picture(rest);
    } else if (!is_idle(keyword, rest)) {
      leave_out(statement_.keyword);
    }
  }

  static bool is_idle(std::string_view keyword, std::string_view rest) {
    const std::optional<double> first = take_number(rest);
    if (is_among(keyword, effect_keys)) return first == 0;
    if (keyword != "tf") return is_among(keyword, lighting_keys);
    // A gray filter only says again what `d` does.
    while (first && !rest.empty()) {
      if (take_number(rest) != first) return false;
    }
    return first.has_value();
  }

  MtlPicture read_picture(std::string_view rest) {
    MtlPicture picture;
    while (rest.starts_with('-') && rest.find_first_of(" \t") != std::string_view::npos) {
      take_option(rest, picture, true);
    }
    std::string_view name = rest.substr(0, end_of_name(rest));
    for (rest.remove_prefix(name.size()); !rest.empty();) take_option(rest, picture, false);
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    if (name != ".") picture.name = name;  // Blender's name for a picture that was never saved.
    return picture;
  }

  // If the name is still to come, the last word is not taken for a number.
  void take_option(std::string_view& rest, MtlPicture& picture, bool name_follows) {
    const std::string_view option = take_word(rest);
    if (is_among(option, word_options) || rest.starts_with("on ") || rest.starts_with("off ")) {
      const std::string_view word = take_word(rest);
      if (option == "-clamp") picture.placing.clamp = word == "on";
      const bool one_channel = option == "-imfchan" && word != "m" && word != "l";
      if (one_channel || !is_among(option, word_options)) leave_out_form(option);
      return;
    }
    std::vector<float> numbers;
    for (std::string_view after = rest;
         numbers.size() < (is_among(option, one_number_options) ? 1U : 3U);) {
      const std::optional<double> number = take_number(after);
      if (!number || (name_follows && after.empty())) break;
      numbers.push_back(static_cast<float>(*number));
      rest = after;
    }
    const auto number = [&](std::size_t i, float absent) {
      return i < numbers.size() ? numbers[i] : absent;
    };
    const bool changes_nothing = option == "-boost" || option == "-texres" ||
                                 (option == "-mm" && number(0, 0) == 0 && number(1, 1) == 1) ||
                                 (option == "-t" && number(0, 0) == 0 && number(1, 0) == 0);
    if (option == "-s") {
      picture.placing.scale = {number(0, 1), number(1, 1)};
    } else if (option == "-o") {
      picture.placing.offset = {number(0, 0), number(1, 0)};
    } else if (option == "-bm") {
      picture.bump_scale = number(0, 1);
    } else if (!changes_nothing) {
      leave_out_form(option);
    }
  }

  const std::filesystem::path& file_;
  MtlCatalog& catalog_;
  std::vector<std::string>& warnings_;
  Statement statement_{};
  MtlMaterial* material_ = nullptr;  // Null while one is passed over.
  std::set<std::string> told_;
};

}  // namespace

void read_mtl_file(const std::filesystem::path& file, MtlCatalog& catalog,
                   std::vector<std::string>& warnings) {
  LibraryReader reader(file, catalog, warnings);
  for_each_statement(file, [&](const Statement& statement) { reader.read(statement); });
}

}  // namespace touchstone
