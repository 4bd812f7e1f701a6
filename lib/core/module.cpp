#include "core/module.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <string>

#include "core/platform/process.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

namespace fs = std::filesystem;

const void* load_module(const ModuleName& module) {
  if (!module.built) {
    throw Error(fmt::format("this build lacks the {} module: configure it with -D{}=ON",
                            module.name, module.option));
  }
  const fs::path file = fmt::format("libtouchstone_{}{}", module.name, TOUCHSTONE_MODULE_SUFFIX);
  const fs::path own = platform::own_file().parent_path();
  // The bare name searches the run path, which CMake gives to programs that link the library.
  const std::array places{own / file, own / TOUCHSTONE_BIN_TO_LIB / file, file};
  std::string failures;
  for (const fs::path& place : places) {
    if (place.is_relative() && place != file) continue;  // Never from the working folder.
    const auto [entry, failure] = platform::load_function(place, "touchstone_module");
    if (entry != nullptr) return reinterpret_cast<const void* (*)()>(entry)();
    failures += "\n  " + failure;
  }
  throw Error(fmt::format("cannot load the {} module:{}", module.name, failures));
}

}  // namespace touchstone
