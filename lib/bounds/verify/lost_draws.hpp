// Tries a frame without one of its draws.
#pragma once

#include <span>

#include "bounds/verify/shot.hpp"

namespace touchstone::bounds {

/// Whether most of `strays` have the colors that the reference gives them without that command.
bool looks_lost(const Frame& frame, std::size_t command, const Shot& shot,
                std::span<const Pixel> strays, int threads);

}  // namespace touchstone::bounds
