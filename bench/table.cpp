#include "table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace touchstone::bench {
namespace {

constexpr std::size_t lowest_listed = 3;

}  // namespace

Table::Table() {
  fmt::print("{:>10} {:>10} {:>9} {:>9} {:>9} {:>9} {:>7} {:>8}  case\n", "primitives", "fragments",
             "median ms", "least", "llvmpipe", "least", "ratio", "mismatch");
}

void Table::add(const std::string& name, const Result& result) {
  std::string peer;
  if (result.peer) {
    const Timing timing = result.peer->timing;
    ratios_.push_back({timing.median_ms / result.ours.median_ms, name});
    if (!result.peer->matches) mismatched_.push_back(name);
    peer = fmt::format("{:9.2f} {:9.2f} {:6.2f}x {:7.2f}%", timing.median_ms, timing.min_ms,
                       ratios_.back().value, 100 * result.peer->mismatch);
  }
  fmt::print("{:10} {:10} {:9.2f} {:9.2f} {:36}  {}\n", result.primitives, result.fragments,
             result.ours.median_ms, result.ours.min_ms, peer, name);
  std::fflush(stdout);
}

bool Table::finish() const {
  if (ratios_.size() > 1) {
    double logarithms = 0;
    for (const Ratio& ratio : ratios_) logarithms += std::log(ratio.value);
    fmt::print("geometric mean: {:.2f}x\n",
               std::exp(logarithms / static_cast<double>(ratios_.size())));
  }
  if (ratios_.size() > lowest_listed) {
    std::vector<Ratio> lowest(lowest_listed);
    std::ranges::partial_sort_copy(ratios_, lowest, {}, &Ratio::value, &Ratio::value);
    for (const Ratio& ratio : lowest) fmt::print("lowest: {:.2f}x {}\n", ratio.value, ratio.name);
  }
  for (const std::string& name : mismatched_) fmt::print("the pictures do not match: {}\n", name);
  return mismatched_.empty();
}

}  // namespace touchstone::bench
