#include "touchstone/device.hpp"

#include "touchstone/error.hpp"

namespace touchstone {
namespace {

[[noreturn]] void refuse_to_hold() {
  throw Error("this device holds no targets: it only renders whole frames");
}

}  // namespace

DrawCounts Device::go_on(const Frame& /*frame*/) { refuse_to_hold(); }

TargetContents Device::read(const TextureRef& /*target*/, const std::optional<Rect>& /*rect*/) {
  refuse_to_hold();
}

}  // namespace touchstone
