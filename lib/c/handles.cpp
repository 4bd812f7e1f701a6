#include "c/handles.hpp"

#include <cstdint>
#include <unordered_map>

namespace touchstone::c {
namespace {

struct Entry {
  std::string_view kind;
  std::shared_ptr<void> object;
};

struct Registry {
  std::mutex mutex;
  std::unordered_map<const void*, Entry> entries;
  // Far from small numbers, which a caller might pass by mistake.
  std::uintptr_t next = 0x7C000000;
};

// Never destroyed: a garbage collector may release handles while the process exits.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

[[noreturn]] void refuse(std::string_view expected, std::string_view found) {
  throw Failure(TOUCHSTONE_BAD_HANDLE, fmt::format("expected a {}, found {}", expected, found));
}

constexpr std::string_view unknown = "one that was released or never made";

void release(const void* handle) {
  Registry& all = registry();
  std::unique_lock lock(all.mutex);
  const auto entry = all.entries.extract(handle);
  lock.unlock();  // A device takes a while to end.
  if (entry.empty()) refuse("handle", unknown);
}

template <typename Object>
std::shared_ptr<Object> find_member(std::string_view name, const Object* handle) {
  try {
    return find(handle);
  } catch (const Failure& failure) {
    throw Failure(failure.status, fmt::format("{}: {}", name, failure.what()));
  }
}

}  // namespace

void* add_handle(std::string_view kind, std::shared_ptr<void> object) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  all.next += alignof(std::max_align_t);
  auto* handle = reinterpret_cast<void*>(all.next);  // NOLINT(performance-no-int-to-ptr)
  all.entries.emplace(handle, Entry{kind, std::move(object)});
  return handle;
}

std::shared_ptr<void> find_handle(std::string_view kind, const void* handle) {
  if (handle == nullptr) refuse(kind, "null");
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  const auto entry = all.entries.find(handle);
  if (entry == all.entries.end()) refuse(kind, unknown);
  if (entry->second.kind != kind) refuse(kind, fmt::format("a {}", entry->second.kind));
  return entry->second.object;
}

TextureRef texture_of(std::string_view name, const TouchstoneTexture* handle) {
  return find_member(name, handle)->texture;
}

BoundProgram program_of(std::string_view name, const TouchstoneProgram* handle) {
  if (handle == nullptr) return {};
  const auto found = find_member(name, handle);
  const std::scoped_lock turn(found->turn);
  return found->bound;
}

}  // namespace touchstone::c

TouchstoneStatus touchstone_release(const void* handle) {
  return touchstone::c::call(__func__, [&] {
    if (handle != nullptr) touchstone::c::release(handle);
  });
}
