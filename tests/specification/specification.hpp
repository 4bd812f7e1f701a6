// The executable specification: docs/reference/pixel-rules.md and docs/guides/passes.md as a plain
// renderer, which the software device must equal byte for byte. A new rule is written here first.
//
// It shares no code with the device on purpose, so it also shows that those pages are enough. From
// lib/program, which has its own rules and tests, it takes single operations and texels.
#pragma once

#include <cstdint>
#include <map>

#include "touchstone/device.hpp"

namespace touchstone::specification {

struct Result {
  /// Every one that the frame draws to or reads, as Device::read gives it.
  std::map<TextureRef, TargetContents> targets{};
  DrawCounts counts{};
};

Result render(const Frame& frame);

}  // namespace touchstone::specification
