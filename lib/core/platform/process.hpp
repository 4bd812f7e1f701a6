// This process: its threads, its memory and its shared libraries.
#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace touchstone::platform {

int process_id();

/// How many cores it may run on.
int allowed_cores();

/// Starts a thread that takes none of the signals that are sent to the process. They are for the
/// program that links us, which may wait for them on a thread of its own.
std::thread start_quiet_thread(std::function<void()> run);

/// As the atomic's own wait and notify_all, which can lose a wake-up under mingw's GCC 12.
void wait_while(const std::atomic<int>& value, int old);
void wake_all(std::atomic<int>& value);

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Aligned to a cache line, and in huge pages where the system has them to give. Null on failure.
void* allocate_block(std::size_t bytes);
/// At least what was asked for, or 0 for null.
std::size_t block_size(void* block);
void free_block(void* block);

struct LoadedFunction {
  void* address = nullptr;
  std::string failure{};  ///< If that is null: the library's name, and the cause.
};

/// Loads a library for good. A bare name is looked for as the system's own libraries are, and never
/// in the working folder.
LoadedFunction load_function(const std::filesystem::path& library, const char* name);

/// The shared library or program that holds this code. Empty if the system does not say.
std::filesystem::path own_file();

/// The real paths of the program and of the libraries that it has loaded, except the system's.
std::vector<std::filesystem::path> loaded_files();

}  // namespace touchstone::platform
