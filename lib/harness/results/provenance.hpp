// What a result was made from, so that one whose scene has since changed can be told apart.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <tuple>

#include "formats/json/field.hpp"
#include "formats/json/json.hpp"

namespace touchstone {

/// The hash of the file's bytes: empty if there is no file, and "unreadable" if it cannot be read.
std::string file_state(const std::filesystem::path& file);

/// Gives file_state(), reading a large file once however many scenes use it. Threads may share it.
class FileStates {
 public:
  std::string of(const std::filesystem::path& file);

 private:
  using Version = std::tuple<std::string, std::uintmax_t, std::filesystem::file_time_type>;

  std::mutex mutex_;
  std::map<Version, std::string> known_;
};

/// All of it is empty in a result file of version 1.0.
struct Provenance {
  std::filesystem::path working_folder{};
  std::filesystem::path out{};     ///< The canonical path of the folder of results.
  std::filesystem::path scenes{};  ///< As it was given. Empty for a picture that has no scene.
  std::filesystem::path shots{};   ///< Likewise, where shots were judged.
  /// The state of the scene's file, and of each other that loading it read or looked for. A path
  /// starts from `scenes`, unless the scene gave an absolute one.
  std::map<std::string, std::string> files{};

  /// For a picture that has no scene: the state of the program that drew it, and of its own shared
  /// libraries, by absolute path.
  std::map<std::string, std::string> program{};

  /// How the run drew its models, as the words of a command line. Empty for the defaults.
  std::string model_options{};

  bool is_model = false;  ///< Whether they applied to this scene.

  /// The key in `files` for a path that a loader opened.
  [[nodiscard]] std::string key_of(const std::filesystem::path& file) const;
};

/// Provenance::program, for a program of these files or, with none, for this process.
std::map<std::string, std::string> program_states(std::span<const std::filesystem::path> files);

Json describe_provenance(const Provenance& provenance);
Provenance read_provenance(const Field& object);

/// As text or, since JSON cannot hold what is not UTF-8, as a list of bytes.
Json describe_path(const std::filesystem::path& path);
std::filesystem::path read_path(const Field& field);

}  // namespace touchstone
