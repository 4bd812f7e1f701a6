#include "harness/results/provenance.hpp"

#include <vector>

#include "core/file_identity.hpp"
#include "core/platform/file_system.hpp"
#include "core/platform/process.hpp"
#include "formats/content_hash.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;
using States = std::map<std::string, std::string>;

Json describe_states(const States& states) {
  Json list = Json::array();
  for (const auto& [file, state] : states) list.push(Json::array({describe_path(file), state}));
  return list;
}

States read_states(const Field& list) {
  States states;
  for (const Field& file : list.elements()) {
    const std::vector<Field> pair = file.elements(2);
    states.emplace(read_path(pair[0]).string(), pair[1].text());
  }
  return states;
}

States states_of(std::span<const fs::path> files) {
  States states;
  for (const fs::path& file : files) states.emplace(fs::absolute(file).string(), file_state(file));
  return states;
}

}  // namespace

std::string file_state(const fs::path& file) {
  std::error_code ignored;
  if (fs::status(file, ignored).type() == fs::file_type::not_found) return "";
  try {
    return file_hash(file);
  } catch (const Error&) {
    return "unreadable";
  }
}

std::string FileStates::of(const fs::path& file) {
  constexpr std::uintmax_t worth_keeping = std::uintmax_t{1} << 16;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error || size < worth_keeping) return file_state(file);
  const Version version{file_identity(file).string(), size, platform::time_written(file)};
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(version); found != known_.end()) return found->second;
  lock.unlock();
  const std::string state = file_state(file);
  lock.lock();
  return known_[version] = state;
}

std::string Provenance::key_of(const fs::path& file) const {
  const fs::path relative = file.lexically_relative(scenes);
  const bool starts_there = file.generic_string().starts_with((scenes / "").generic_string());
  return (starts_there && !relative.empty() ? relative : fs::absolute(file)).string();
}

Json describe_path(const fs::path& path) {
  const std::string text = path.generic_string();
  if (valid_utf8(text) == text) return text;
  return std::vector<std::uint8_t>(text.begin(), text.end());
}

fs::path read_path(const Field& field) {
  if (field.is_string()) return field.text();
  const auto bytes = read_list(field, [](const Field& byte) { return byte.integer(1, 255); });
  return std::string(bytes.begin(), bytes.end());
}

States program_states(std::span<const fs::path> files) {
  if (!files.empty()) return states_of(files);
  static const States own = states_of(platform::loaded_files());
  return own;
}

Json describe_provenance(const Provenance& provenance) {
  return Json::object({{"working_folder", describe_path(provenance.working_folder)},
                       {"out", describe_path(provenance.out)},
                       {"scenes", describe_path(provenance.scenes)},
                       {"shots", describe_path(provenance.shots)},
                       {"files", describe_states(provenance.files)},
                       {"program", describe_states(provenance.program)},
                       {"model_options", provenance.model_options},
                       {"is_model", provenance.is_model}});
}

Provenance read_provenance(const Field& object) {
  return {read_path(object["working_folder"]),
          read_path(object["out"]),
          read_path(object["scenes"]),
          read_path(object["shots"]),
          read_states(object["files"]),
          read_states(object["program"]),
          std::string(object["model_options"].text()),
          object["is_model"].boolean()};
}

}  // namespace touchstone
