#include "harness/report/entries.hpp"

#include <algorithm>
#include <utility>

#include "core/thread_pool.hpp"
#include "harness/memory_budget.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

// Records are read in batches, so that pictures are not loaded long after the page is full.
constexpr std::size_t batch_size = 32;
// What it takes to load a case's pictures and encode them for the page.
constexpr std::uint64_t bytes_per_pixel = 24;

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
  const std::uint64_t budget = default_memory_budget();
  std::size_t held = 0;
  for (std::size_t first = 0; first < count; first += batch_size) {
    const std::size_t size = std::min(batch_size, count - first);
    std::vector<Record> batch(size);
    pool.for_each(
        size, [&](std::size_t index, int /*worker*/) { batch[index] = record_at(first + index); });
    if (held < picture_bytes) {
      const std::uint64_t pixels =
          std::ranges::max_element(batch, {}, &Record::actual_pixels)->actual_pixels;
      ThreadPool fewer(workers_within(budget, bytes_per_pixel * pixels, pool.threads()));
      (fewer.threads() < pool.threads() ? fewer : pool)
          .for_each(size, [&](std::size_t index, int /*worker*/) {
            add_picture_files(batch[index]);
            entries[first + index] = PageEntry(batch[index]);
          });
    }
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
