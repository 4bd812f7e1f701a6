// This layer on Windows, which has no OpenGL driver.
#include "launch/process.hpp"
#include "touchstone/error.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {
namespace {

[[noreturn]] void refuse(const std::string& subject = "") {
  throw Error(subject + (subject.empty() ? "" : ": ") +
              "OpenGL programs and traces run only on Linux. A frame file that was captured there "
              "can be drawn here");
}

}  // namespace

void launch::Process::become() const { refuse(); }

Environment driver_environment(const SoftwareOptions& /*options*/) { refuse(); }

Recording record_program(const std::vector<std::string>& /*command*/,
                         const RecordingOptions& /*options*/) {
  refuse();
}

Recording record_trace(const std::filesystem::path& trace, const RecordingOptions& /*options*/) {
  refuse(trace.string());
}

std::string system_driver() {
  throw DeviceUnavailable("the machine's OpenGL driver is used only on Linux");
}

Image replay_on_system(const std::filesystem::path& trace, TraceMoment /*moment*/) {
  refuse(trace.string());
}

PixelCalls find_calls(const std::filesystem::path& trace, const Explanation& /*explanation*/,
                      const std::string& /*subject_name*/) {
  refuse(trace.string());
}

}  // namespace touchstone
