#include "harness/report/entries.hpp"

#include <algorithm>
#include <utility>

#include "core/thread_pool.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

// A picture that has been lost on the way must not cost the report of its failure.
void add_picture_files(Record& record) {
  if (record.actual_hash.empty()) return;
  const CaseFiles files(record.golden_case);
  try {
    record.pictures["actual"] = to_planes(load_image(files.actual));
    if (record.pictures.contains("expected")) {
      record.pictures["diff"] = to_planes(load_image(files.diff));
    }
  } catch (const Error& error) {
    record.warnings.emplace_back(error.what());
  }
}

PageEntry entry_without_pictures(Record record) {
  record.pictures.clear();
  if (!record.actual_hash.empty()) {
    record.warnings.push_back("this page has no room for more pictures; this one is " +
                              CaseFiles(record.golden_case).actual.string());
  }
  return PageEntry(record);
}

}  // namespace

std::vector<PageEntry> gather_entries(std::size_t count,
                                      const std::function<Record(std::size_t)>& record_at,
                                      std::size_t picture_bytes,
                                      const std::function<void(std::size_t done)>& on_progress) {
  ThreadPool pool;
  std::vector<PageEntry> entries(count);
  // In batches, so that pictures are not loaded long after the page is full.
  std::vector<Record> batch(std::size_t{8} * pool.threads());
  std::size_t held = 0;
  for (std::size_t first = 0; first < count; first += batch.size()) {
    const std::size_t size = std::min(batch.size(), count - first);
    pool.for_each(size, [&](std::size_t index, int /*worker*/) {
      batch[index] = record_at(first + index);
      if (held >= picture_bytes) return;
      add_picture_files(batch[index]);
      entries[first + index] = PageEntry(batch[index]);
    });
    for (std::size_t index = 0; index < size; ++index) {
      PageEntry& entry = entries[first + index];
      if (held >= picture_bytes) entry = entry_without_pictures(std::move(batch[index]));
      held += entry.pictures.size();
    }
    if (on_progress) on_progress(first + size);
  }
  return entries;
}

}  // namespace touchstone
