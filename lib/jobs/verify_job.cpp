#include "jobs/verify_job.hpp"

#include "core/opaque.hpp"
#include "core/triangles.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/report.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

// A newcomer's first shot is often our own picture, whose corners are coarser than a GPU's.
bool fails_as_our_own(const Frame& frame, const Image& shot, const VerifyOptions& options,
                      const Verdict& verdict) {
  if (verdict.outside == 0 || options.profile.subpixel_bits == reference_subpixel_bits)
    return false;
  Image own = make_software_device({.threads = options.threads})->render(frame).image;
  return diff(made_opaque(std::move(own)), made_opaque(shot)).differing == 0;
}

}  // namespace

void VerifyJob::declare(Arguments& arguments) {
  input.declare(arguments);
  arguments.add(
      {"SHOT", "", "The GPU's picture. Without it, a trace is replayed on this machine's driver"},
      shot);
  bounds.declare(arguments);
  ignore.declare(arguments);
  arguments.add({"--report", "FILE.html", "Write a page that shows the shot and its bounds"},
                report);
  declare_threads(arguments, input.options.threads);
}

VerifyJob::Result VerifyJob::run(const Warn& warn) {
  input.spare_from(report);
  report.must_spare(shot, "the shot");
  Result result;
  if (held_shot == nullptr && shot.empty()) {
    if (!is_trace_file(input.file)) {
      throw Error("SHOT is required, unless INPUT is a trace; see `touchstone verify --help`");
    }
    result.driver = system_driver();
  }
  const std::string source = result.driver.value_or(shot.empty() ? "shot" : shot.string());
  const VerifyOptions given =
      bounds.over({.threads = input.options.threads, .ignore = ignore.load(report)});
  const Input loaded = input.load_plain();
  const VerifyOptions options = options_for(loaded, given);
  warn(loaded.warnings);
  Image fetched;
  if (held_shot == nullptr) {
    fetched = shot.empty() ? replay_on_system(input.file, loaded.moment.value()) : load_image(shot);
  }
  const Image& picture = held_shot != nullptr ? *held_shot : fetched;
  if (const Size size = loaded.frame.size(); picture.size() != size) {
    throw Error(fmt::format("{}: expected {}x{} pixels, which {} draws, found {}x{}", source,
                            size.width, size.height, input.file.string(), picture.width(),
                            picture.height()));
  }
  const ShotOrigin origin{result.driver.value_or(""), loaded.moment ? input.file : ""};
  const std::string name = result.driver ? input.file.string() : source;
  result.verdict = report.path.empty() ? verify(loaded.frame, picture, options)
                                       : write_bounds_report(report.path, name, picture,
                                                             loaded.frame, options, origin);
  if (fails_as_our_own(loaded.frame, picture, options, result.verdict)) {
    warn(std::array{fmt::format(
        "{}: this is Touchstone's own picture, whose corners have {} sub-pixel bits, and not the "
        "profile's {}; to judge it, add --subpixel-bits {}",
        source, reference_subpixel_bits, options.profile.subpixel_bits, reference_subpixel_bits)});
  }
  return result;
}

}  // namespace touchstone
