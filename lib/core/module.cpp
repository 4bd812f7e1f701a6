#include "core/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <string>

#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// The folder of the shared library or program that holds this code.
fs::path own_folder() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(&own_folder), &library);
  fs::path path = library.dli_fname != nullptr ? library.dli_fname : "";
  // A program is known here only by the name that it was started with.
  void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) path = "/proc/self/exe";
  if (handle != nullptr) ::dlclose(handle);
  std::error_code ignored;
  return fs::canonical(path, ignored).parent_path();
}

}  // namespace

const void* load_module(const ModuleName& module) {
  if (!module.built) {
    throw Error(fmt::format("this build lacks the {} module: configure it with -D{}=ON",
                            module.name, module.option));
  }
  const fs::path file = fmt::format("libtouchstone_{}.so", module.name);
  const fs::path own = own_folder();
  // The bare name searches the run path, which CMake gives to programs that link the library.
  const std::array places{own / file, own / TOUCHSTONE_BIN_TO_LIB / file, file};
  std::string failures;
  for (const fs::path& place : places) {
    if (place.is_relative() && place != file) continue;  // Never from the working folder.
    void* handle = ::dlopen(place.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (void* entry = handle != nullptr ? ::dlsym(handle, "touchstone_module") : nullptr) {
      return reinterpret_cast<const void* (*)()>(entry)();
    }
    failures += fmt::format("\n  {}", ::dlerror());  // NOLINT(concurrency-mt-unsafe): per thread.
  }
  throw Error(fmt::format("cannot load the {} module:{}", module.name, failures));
}

}  // namespace touchstone
