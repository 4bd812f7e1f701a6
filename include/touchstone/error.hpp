// The exceptions that the library throws.
#pragma once

#include <stdexcept>

#include "touchstone/export.hpp"

namespace touchstone {

/// Bad input, or a request that cannot be met. The message says where, what was expected and what
/// was found.
class TOUCHSTONE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The device asked for is not on this machine.
class TOUCHSTONE_API DeviceUnavailable : public Error {
 public:
  using Error::Error;
};

}  // namespace touchstone
