// Prints results as they come, then their summary.
#pragma once

#include <string>
#include <vector>

#include "contest.hpp"

namespace touchstone::bench {

class Table {
 public:
  /// Prints the heading.
  Table();

  void add(const std::string& name, const Result& result);
  /// Prints the geometric mean and the lowest ratios. Returns whether all pictures matched.
  [[nodiscard]] bool finish() const;

 private:
  struct Ratio {
    double value;
    std::string name;
  };

  std::vector<Ratio> ratios_;
  std::vector<std::string> mismatched_;
};

}  // namespace touchstone::bench
