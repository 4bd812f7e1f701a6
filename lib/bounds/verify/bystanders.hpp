// Chooses pixels that are within their bounds, to hold against those that are not.
#pragma once

#include <span>
#include <vector>

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

struct Bystander {
  Pixel pixel;
  double weight;  ///< How many pixels it stands for.
};

/// A few hundred proven pixels that are not outside. They lie closer together near the strays, so
/// that even a small draw there has some.
std::vector<Bystander> choose_bystanders(const Plan& plan, const Shot& shot, const Survey& survey);

}  // namespace touchstone::bounds
