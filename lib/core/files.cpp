#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

#include "core/file_watch.hpp"
#include "core/letter_case.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action,
                          std::generic_category().message(error)));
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

void require_regular(const fs::path& path, const struct stat& status) {
  if (S_ISREG(status.st_mode)) return;
  throw Error(fmt::format("{}: expected a regular file, found {}", path.string(),
                          S_ISDIR(status.st_mode) ? "a folder" : "a device, pipe or socket"));
}

// Looks before it opens, since merely opening a device can act on it.
int open_regular(const fs::path& path) {
  FileWatch::note(path);
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail(path, "open", errno);
  require_regular(path, status);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) fail(path, "open", errno);
  return descriptor;
}

}  // namespace

InputFile::InputFile(fs::path path) : path_(std::move(path)), descriptor_(open_regular(path_)) {
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0) size_ = status.st_size;
}

InputFile::~InputFile() { ::close(descriptor_); }

void InputFile::check_range(std::uint64_t offset, std::uint64_t count,
                            std::uint64_t item_bytes) const {
  if (offset <= size_ && count <= (size_ - offset) / item_bytes) return;
  const std::string items =
      item_bytes == 1 ? std::to_string(count) : fmt::format("{} x {}", count, item_bytes);
  throw Error(fmt::format("{}: expected {} bytes at offset {}, found a file of {} bytes",
                          path_.string(), items, offset, size_));
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  check_range(offset, bytes.size());
  while (!bytes.empty()) {
    const ssize_t count =
        ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(path_, "read", errno);
    if (count == 0) throw Error(fmt::format("{}: shrank while it was read", path_.string()));
    bytes = bytes.subspan(count);
    offset += count;
  }
}

Buffer<std::uint8_t> read_file(const fs::path& path, FileLimit limit) {
  const InputFile file(path);
  if (file.size() > limit.bytes) {
    throw Error(fmt::format("{}: expected at most {} bytes (the limit `{}`), found {}",
                            path.string(), limit.bytes, limit.name, file.size()));
  }
  const WritableBytes bytes(file.size());
  file.read(0, std::as_writable_bytes(bytes.span()));
  return bytes.share();
}

fs::path path_named_in(const fs::path& input, std::string_view name) {
  if (name.empty()) throw Error("expected a file name, found an empty one");
  if (name.find('\0') != std::string_view::npos) {
    throw Error("expected a file name, found text with a NUL character");
  }
  if (name.find("://") != std::string_view::npos) {
    throw Error(fmt::format("{}: expected a local file, found a URL", name));
  }
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  return input.parent_path() / portable;
}

std::string lowercase_extension(const fs::path& path) {
  return lowercase(path.extension().string());
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  if (const int error = write_through_links(path, bytes)) fail(path, "write", error);
}

void write_file(const fs::path& path, std::string_view text) { write_file(path, bytes_of(text)); }

}  // namespace touchstone
