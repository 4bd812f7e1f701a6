#include "core/file_watch.hpp"

#include <utility>

namespace touchstone {
namespace {

thread_local FileWatch* innermost = nullptr;

}  // namespace

FileWatch::FileWatch(std::function<void(const std::filesystem::path&)> on_file)
    : on_file_(std::move(on_file)), outer_(std::exchange(innermost, this)) {}

FileWatch::~FileWatch() { innermost = outer_; }

void FileWatch::note(const std::filesystem::path& file) {
  if (innermost == nullptr || !innermost->on_file_) return;
  const FileWatch deaf(nullptr);
  deaf.outer_->on_file_(file);
}

}  // namespace touchstone
