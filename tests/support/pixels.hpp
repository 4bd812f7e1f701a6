// Assertions on pictures and errors.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>

#include "touchstone/image.hpp"

namespace touchstone {

std::ostream& operator<<(std::ostream& stream, Rgba8 color);

/// A failure names the first pixel that differs by more than `levels` in a channel.
testing::AssertionResult same_pixels(const Image& expected, const Image& actual, int levels = 0);

/// The message of the Error that `action` throws, or "(no error)".
std::string error_of(const std::function<void()>& action);

}  // namespace touchstone
