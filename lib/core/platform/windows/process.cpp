#include "core/platform/process.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <thread>

#include "core/platform/file_system.hpp"
#include "core/platform/windows/win32.hpp"
#include "core/quotas.hpp"

// It must follow windows.h.
#include <psapi.h>

#ifdef _MSC_VER
#pragma comment(lib, "synchronization")
#endif

namespace touchstone {

const Quotas& process_quotas() {
  static const Quotas none;
  return none;
}

namespace platform {
namespace {

namespace fs = std::filesystem;

// A block's size is kept in the cache line before it.
std::byte* header_of(void* block) { return static_cast<std::byte*>(block) - cache_line; }

fs::path file_of(HMODULE module) {
  return real_path(
      text_from([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); }));
}

// The libraries that it needs in turn may lie beside it.
HMODULE load_file(const fs::path& library) {
  return LoadLibraryExW(full_name(library).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

// Left to itself, Windows would try the working folder before PATH.
HMODULE load_by_name(const fs::path& name) {
  HMODULE module = LoadLibraryExW(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const std::wstring folders = environment_variable(L"PATH");
  for (std::size_t start = 0; module == nullptr && start < folders.size();) {
    const std::size_t end = std::min(folders.find(L';', start), folders.size());
    const fs::path folder = folders.substr(start, end - start);
    if (folder.is_absolute()) module = load_file(folder / name);
    start = end + 1;
  }
  return module;
}

}  // namespace

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

std::thread start_quiet_thread(std::function<void()> run) { return std::thread(std::move(run)); }

int allowed_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  // The masks hold only one group of 64 cores.
  if (allowed != all) return std::popcount(allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void wait_while(const std::atomic<int>& value, int old) {
  while (value == old)
    WaitOnAddress(const_cast<std::atomic<int>*>(&value), &old, sizeof old, INFINITE);
}

void wake_all(std::atomic<int>& value) { WakeByAddressAll(&value); }

// Huge pages take a privilege that users lack.
void* allocate_block(std::size_t bytes) {
  if (bytes > std::numeric_limits<std::size_t>::max() / 2) return nullptr;
  auto* const header = static_cast<std::byte*>(_aligned_malloc(cache_line + bytes, cache_line));
  if (header == nullptr) return nullptr;
  std::memcpy(header, &bytes, sizeof bytes);
  return header + cache_line;
}

std::size_t block_size(void* block) {
  std::size_t bytes = 0;
  if (block != nullptr) std::memcpy(&bytes, header_of(block), sizeof bytes);
  return bytes;
}

void free_block(void* block) {
  if (block != nullptr) _aligned_free(header_of(block));
}

LoadedFunction load_function(const fs::path& library, const char* name) {
  HMODULE module = library.has_parent_path() ? load_file(library) : load_by_name(library);
  if (FARPROC address = module != nullptr ? GetProcAddress(module, name) : nullptr) {
    return {reinterpret_cast<void*>(address)};
  }
  const DWORD error = GetLastError();
  return {.failure =
              fmt::format("{}: {}", library.string(),
                          error == ERROR_MOD_NOT_FOUND ? "it, or a DLL that it needs, is missing"
                                                       : describe_error(error))};
}

fs::path own_file() {
  static constexpr wchar_t inside = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      &inside, &module);
  return file_of(module);
}

std::vector<fs::path> loaded_files() {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(),
                     static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  const fs::path system = real_path(text_from(GetWindowsDirectoryW)) / "";
  std::vector<fs::path> files;
  for (HMODULE module : modules) {
    const fs::path file = file_of(module);
    if (!file.empty() && !file.native().starts_with(system.native())) files.push_back(file);
  }
  return files;
}

}  // namespace platform
}  // namespace touchstone
