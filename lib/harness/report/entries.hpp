// The cases of a report, with as many of their pictures as a browser can open.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "harness/report/page.hpp"

namespace touchstone {

inline constexpr std::size_t page_picture_bytes = std::size_t{128} << 20;

/// `record_at` is called once for each index below `count`, from several threads. Once the entries
/// hold `picture_bytes` of pictures, the later ones say where theirs are instead.
/// `on_progress` is called on the caller's thread.
std::vector<PageEntry> gather_entries(
    std::size_t count, const std::function<Record(std::size_t)>& record_at,
    std::size_t picture_bytes = page_picture_bytes,
    const std::function<void(std::size_t done)>& on_progress = {});

}  // namespace touchstone
