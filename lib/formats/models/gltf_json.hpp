// Prepares a glTF document for tinygltf, which would pass over a mistyped value in silence.
#pragma once

#include <string>

#include "formats/field.hpp"
#include "formats/models/model_budget.hpp"

namespace touchstone {

/// Throws Error for a version other than 2, or a required extension that we lack.
void check_gltf_support(const Field& root);

/// The sections that describe what is drawn, as plain JSON: without comments, and with whole
/// numbers written as such. Buffers and images are left out. Throws Error for a value of the wrong
/// type, or more than `budget` lets tinygltf hold.
std::string tidy_gltf(const Field& root, ModelBudget& budget);

}  // namespace touchstone
