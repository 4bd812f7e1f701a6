// The options of `explain`, and what it does with them.
#pragma once

#include "jobs/options.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {

struct ExplainJob {
  InputArguments input{};
  PixelPosition pixel{};
  std::optional<std::string> pass{};
  BoundsArguments bounds{};

  void declare(Arguments& arguments);
  [[nodiscard]] Explanation run(const Warn& warn) const;
};

}  // namespace touchstone
