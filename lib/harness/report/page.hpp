// Results as one HTML page that needs no other file.
#pragma once

#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace touchstone {

/// One case's data, as elements of the page. All of its pictures must be in `record.pictures`.
struct PageEntry {
  explicit PageEntry(const Record& record);
  PageEntry() = default;

  std::string facts;     ///< JSON, which is read when the page opens.
  std::string pictures;  ///< JSON, which is read only when the case is shown; or empty.
};

/// The paths of pictures that no scene goes with, so that nothing tested them.
struct Leftovers {
  std::vector<std::string> goldens{};
  std::vector<std::string> shots{};
};

std::string report_page(std::vector<PageEntry> entries, const Leftovers& leftovers = {});

}  // namespace touchstone
