// Results as JUnit XML, which CI systems read.
#pragma once

#include <span>
#include <string>

#include "touchstone/golden.hpp"

namespace touchstone {

/// A test suite, named SUITE.DEVICE, for each suite and device.
std::string junit_xml(std::span<const CaseResult> cases);

}  // namespace touchstone
