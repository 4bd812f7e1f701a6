// Turns the C structs of options into the library's. Each pointer may be null, for the defaults.
#pragma once

#include "touchstone/ignore.hpp"
#include "touchstone/input.hpp"
#include "touchstone/touchstone.h"
#include "touchstone/verify.hpp"

namespace touchstone::c {

IgnoredRegions to_ignored_regions(const TouchstoneIgnore* ignore);
InputOptions to_input_options(const TouchstoneLoadOptions* options);
VerifyOptions to_verify_options(const TouchstoneVerifyOptions* options);

}  // namespace touchstone::c
