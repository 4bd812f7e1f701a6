#include "core/platform/process.hpp"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <thread>

#include "core/platform/file_system.hpp"
#include "core/quotas.hpp"

namespace touchstone {

const Quotas& process_quotas() {
  static const Quotas quotas = read_quotas("/");
  return quotas;
}

namespace platform {
namespace {

namespace fs = std::filesystem;

int add_loaded_file(dl_phdr_info* loaded, std::size_t /*size*/, void* files) {
  const fs::path name = *loaded->dlpi_name == 0 ? "/proc/self/exe" : loaded->dlpi_name;
  const std::string file = real_path(name);
  if (!file.empty() && !file.starts_with("/usr/lib") && !file.starts_with("/lib")) {
    static_cast<std::vector<fs::path>*>(files)->emplace_back(file);
  }
  return 0;
}

}  // namespace

int process_id() { return ::getpid(); }

std::thread start_quiet_thread(std::function<void()> run) {
  sigset_t held;
  sigfillset(&held);
  for (const int own : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF})
    sigdelset(&held, own);
  // A thread starts with its creator's mask.
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &held, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restored(&before, restore);
  return std::thread(std::move(run));
}

int allowed_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void wait_while(const std::atomic<int>& value, int old) { value.wait(old); }

void wake_all(std::atomic<int>& value) { value.notify_all(); }

void* allocate_block(std::size_t bytes) {
  void* block = nullptr;
  if (posix_memalign(&block, bytes >= huge_page ? huge_page : cache_line, bytes) != 0) {
    return nullptr;
  }
  if (bytes >= huge_page) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

std::size_t block_size(void* block) { return malloc_usable_size(block); }

void free_block(void* block) { std::free(block); }

LoadedFunction load_function(const fs::path& library, const char* name) {
  void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (void* address = handle != nullptr ? ::dlsym(handle, name) : nullptr) return {address};
  return {.failure = ::dlerror()};  // NOLINT(concurrency-mt-unsafe): per thread.
}

fs::path own_file() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(&add_loaded_file), &library);
  const fs::path name = library.dli_fname != nullptr ? library.dli_fname : "";
  // A program is known here only by the name that it was started with.
  void* handle = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return real_path("/proc/self/exe");
  ::dlclose(handle);
  return real_path(name);
}

std::vector<fs::path> loaded_files() {
  std::vector<fs::path> files;
  dl_iterate_phdr(add_loaded_file, &files);
  return files;
}

}  // namespace platform
}  // namespace touchstone
