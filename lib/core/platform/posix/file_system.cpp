#include "core/platform/file_system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <system_error>

namespace touchstone::platform {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error) {
  fail_to(action, path, std::generic_category().message(error));
}

// The functions that write return 0, or the errno that stopped them.
int write_all(int descriptor, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes = bytes.subspan(written);
  }
  return 0;
}

int write_and_close(int descriptor, std::span<const std::uint8_t> bytes) {
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, bytes);
  return ::close(descriptor) == 0 || error != 0 ? error : errno;
}

// N, if `path` is /dev/fd/N under any of its names.
std::optional<int> descriptor_named_by(const fs::path& path) {
  const std::string name = path.filename().string();
  int descriptor = 0;
  const char* end = name.data() + name.size();
  std::error_code ignored;
  if (name.empty() || std::from_chars(name.data(), end, descriptor).ptr != end ||
      !fs::equivalent(path.parent_path(), "/dev/fd", ignored)) {
    return std::nullopt;
  }
  return descriptor;
}

int replace_by_renaming(const fs::path& target, std::span<const std::uint8_t> bytes,
                        std::optional<mode_t> mode) {
  static std::atomic<unsigned> serial;
  fs::path temporary;
  int descriptor = -1;
  do {
    temporary = target.parent_path() / fmt::format(".touchstone-{}-{}.tmp", ::getpid(), serial++);
    descriptor =
        ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode.value_or(0666));
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) return errno;
  if (mode) ::fchmod(descriptor, *mode);  // Undoes the umask, on file systems that have modes.

  int error = write_and_close(descriptor, bytes);
  if (error == 0 && ::rename(temporary.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) ::unlink(temporary.c_str());
  return error;
}

int write_through_links(fs::path path, std::span<const std::uint8_t> bytes) {
  constexpr int max_links = 40;
  for (int links = 0; links < max_links; ++links) {
    if (const auto descriptor = descriptor_named_by(path)) return write_all(*descriptor, bytes);
    std::error_code error;
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) {
      if (errno != ENOENT) return errno;
      if (!path.has_filename()) return path.empty() ? ENOENT : EISDIR;
      if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
      return error ? error.value() : replace_by_renaming(path, bytes, std::nullopt);
    }
    if (S_ISREG(status.st_mode)) {
      if (::access(path.c_str(), W_OK) != 0) return errno;
      return replace_by_renaming(path, bytes, status.st_mode & 0777);
    }
    if (!S_ISLNK(status.st_mode)) {
      return write_and_close(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), bytes);
    }
    path = path.parent_path() / fs::read_symlink(path, error);
    if (error) return error.value();
  }
  return ELOOP;
}

fs::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): we never set one.
  return value != nullptr && *value == '/' ? value : "";
}

}  // namespace

// Looks before it opens, since merely opening a device can act on it.
OpenFile open_to_read(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) fail(file, "open", errno);
  if (!S_ISREG(status.st_mode)) refuse_irregular(file, S_ISDIR(status.st_mode));
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) fail(file, "open", errno);
  return {descriptor,
          ::fstat(descriptor, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0};
}

std::size_t read_some(int descriptor, const fs::path& file, std::uint64_t offset,
                      std::span<std::byte> bytes) {
  for (;;) {
    const ssize_t count =
        ::pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno != EINTR) fail(file, "read", errno);
  }
}

void close_file(int descriptor) { ::close(descriptor); }

void write_whole(const fs::path& file, std::span<const std::uint8_t> bytes) {
  if (const int error = write_through_links(file, bytes)) fail(file, "write", error);
}

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored) || fs::equivalent(file.parent_path(), "/dev", ignored) ||
         fs::equivalent(file.parent_path(), "/dev/fd", ignored);
}

fs::path real_path(const fs::path& file) {
  std::error_code missing;
  return fs::canonical(file, missing);
}

fs::file_time_type time_written(const fs::path& file) {
  std::error_code missing;
  return fs::last_write_time(file, missing);
}

bool touch(const fs::path& file) { return ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0) == 0; }

fs::path user_caches() {
  if (fs::path caches = folder_in("XDG_CACHE_HOME"); !caches.empty()) return caches;
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache";
}

}  // namespace touchstone::platform
