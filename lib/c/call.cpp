#include "c/call.hpp"

#include <new>

#include "core/platform/text.hpp"
#include "touchstone/device.hpp"

namespace touchstone::c {
namespace {

thread_local const char* message = "";

TouchstoneStatus report(TouchstoneStatus status, const char* function, const char* cause) noexcept {
  try {
    std::string& stored = platform::thread_text("message");
    stored = fmt::format("{}: {}", function, cause);
    message = stored.c_str();
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  }
  return status;
}

}  // namespace

TouchstoneStatus succeed() noexcept {
  message = "";
  return TOUCHSTONE_OK;
}

TouchstoneStatus fail(const char* function) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return report(failure.status, function, failure.what());
  } catch (const DeviceUnavailable& error) {
    return report(TOUCHSTONE_NO_DEVICE, function, error.what());
  } catch (const Error& error) {
    return report(TOUCHSTONE_BAD_INPUT, function, error.what());
  } catch (const std::bad_alloc&) {
    return report(TOUCHSTONE_OUT_OF_MEMORY, function, "out of memory");
  } catch (const std::exception& error) {
    return report(TOUCHSTONE_FAILED, function, error.what());
  } catch (...) {
    return report(TOUCHSTONE_FAILED, function, "an unknown exception");
  }
}

}  // namespace touchstone::c

const char* touchstone_message() { return touchstone::c::message; }
const char* touchstone_version() { return TOUCHSTONE_VERSION; }
int32_t touchstone_pixel_rules_version() { return touchstone::pixel_rules_version; }
