// Reads profile files.
#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "core/float_environment.hpp"
#include "core/profile_fields.hpp"
#include "formats/json/field.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/profile.hpp"

namespace touchstone {
namespace {

constexpr int profile_file_version = 1;

Profile read_base(const Field& field) {
  return built_in_profile(built_in_profile_names.at(field.one_of(built_in_profile_names))).value();
}

void read_number(const Field& field, int& target) { target = field.integer(); }
void read_number(const Field& field, double& target) { target = field.number(); }

Profile read_profile(const Field& root) {
  read_version(root, "profile", profile_file_version);
  std::array<std::string_view, profile_fields.size()> keys;
  std::ranges::transform(profile_fields, keys.begin(), &ProfileField::name);
  root.check_keys({"profile", "name", "base", "fill_rule"}, keys);
  Profile profile;
  root.read("base", profile, read_base);
  profile.name = root.file().filename().string();
  root.read("name", profile.name, &Field::text);
  root.read("fill_rule", profile.fill_rule, &Field::choice<FillRule>);
  for (const ProfileField& entry : profile_fields) {
    if (const auto field = root.find(entry.name)) {
      std::visit([&](auto member) { read_number(*field, profile.*member); }, entry.member);
    }
  }
  root.blame([&] { check_profile(profile); });
  return profile;
}

}  // namespace

Profile load_profile(const std::filesystem::path& name_or_file) {
  const FloatEnvironment environment;
  const std::string name = name_or_file.string();
  if (const auto built_in = built_in_profile(name)) return *built_in;
  if (std::error_code unreadable; !std::filesystem::exists(name_or_file, unreadable)) {
    throw Error(fmt::format("{}: no such profile or file; {}", name,
                            suggest_name(name, built_in_profile_names)));
  }
  return read_profile(JsonDocument::load(name_or_file).root());
}

}  // namespace touchstone
