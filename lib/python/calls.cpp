#include "python/calls.hpp"

#include <array>

#include "formats/json/json.hpp"
#include "harness/comparison.hpp"
#include "jobs/explain_job.hpp"
#include "jobs/verify_job.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/report.hpp"

namespace touchstone::python {
namespace {

namespace fs = std::filesystem;

template <typename... Jobs>
void read_into(const Keywords& keywords, Jobs&... jobs) {
  read_keywords(keywords, [&](Arguments& arguments) { (jobs.declare(arguments), ...); });
}

// `source` must outlive the result.
InputArguments arguments_of(const Source& source) {
  InputArguments input{source.file};
  if (const auto* document = std::get_if<Document>(&source.held)) {
    input.loader = [document](const fs::path& file, const InputOptions& options) {
      return load_input(*document, file, options);
    };
  } else if (const auto* loaded = std::get_if<Input>(&source.held)) {
    input.loader = [loaded](const fs::path&, const InputOptions&) { return *loaded; };
  }
  return input;
}

IgnoreArguments ignoring(const Masks& masks) {
  IgnoreArguments ignore;
  for (const Image* mask : masks) ignore.held_masks.push_back({*mask});
  return ignore;
}

Warn warning_into(Answer& answer) {
  return [&answer](std::span<const std::string> warnings) {
    answer.warnings.insert(answer.warnings.end(), warnings.begin(), warnings.end());
  };
}

// Calls `action(expected, actual)`, where one or both are in memory. A file keeps its depth.
template <typename Action>
Difference with_samples(const PictureSource& expected, const PictureSource& actual, Action action) {
  if (const auto* file = std::get_if<fs::path>(&expected)) {
    return at_common_depth(load_picture(*file), *std::get<const Image*>(actual), action);
  }
  const Image& image = *std::get<const Image*>(expected);
  if (const auto* file = std::get_if<fs::path>(&actual)) {
    return at_common_depth(load_picture(*file), image,
                           [&](const auto& b, const auto& a) { return action(a, b); });
  }
  return action(image, *std::get<const Image*>(actual));
}

}  // namespace

SharedDevice::SharedDevice(const Keywords& keywords, bool keep_depth) {
  read_into(keywords, arguments_);
  arguments_.software.keep_depth = keep_depth;
  device_ = arguments_.make();
}

Rendering SharedDevice::render(const Source& source, const Keywords& keywords) {
  InputArguments input = arguments_of(source);
  read_into(keywords, input);
  const Input loaded = input.load_for(arguments_);
  const std::lock_guard lock(mutex_);
  return touchstone::render(*device_, loaded);
}

Source load_source(const Source& source, const Keywords& keywords) {
  InputArguments input = arguments_of(source);
  read_into(keywords, input);
  return {source.file, input.load()};
}

std::vector<std::string> capture_source(const Source& source, const fs::path& output,
                                        const Keywords& keywords) {
  InputArguments input = arguments_of(source);
  read_into(keywords, input);
  input.spare_from({output});
  const Input loaded = input.load();
  capture(loaded, output);
  return loaded.warnings;
}

Answer diff_pictures(const PictureSource& expected, const PictureSource& actual, const Masks& masks,
                     const Keywords& keywords) {
  Tolerance tolerance;
  IgnoreArguments ignore = ignoring(masks);
  OutputFile output;
  read_keywords(keywords, [&](Arguments& arguments) {
    declare_tolerance(arguments, tolerance);
    ignore.declare(arguments);
    arguments.add({"--output"}, output);
  });
  const IgnoredRegions regions = ignore.load(output);
  const std::array files{std::get_if<fs::path>(&expected), std::get_if<fs::path>(&actual)};
  for (const fs::path* file : files) {
    if (file != nullptr) output.must_spare(*file, "one of the pictures");
  }
  const auto compare = [&](const auto& a, const auto& b) {
    Difference found = diff(a, b, tolerance, regions);
    if (!output.path.empty()) {
      save_image(output.path, diff_picture(a, b, tolerance.threshold, regions));
    }
    return found;
  };
  const Difference difference =
      files[0] != nullptr && files[1] != nullptr
          ? diff_files(*files[0], *files[1], tolerance, output.path, regions)
          : with_samples(expected, actual, compare);
  return {describe(difference), to_json(difference)};
}

Answer verify_shot(const Source& source, const Image* shot, const Masks& masks,
                   const Keywords& keywords) {
  VerifyJob job{.input = arguments_of(source), .held_shot = shot, .ignore = ignoring(masks)};
  read_into(keywords, job);
  Answer answer;
  const VerifyJob::Result result = job.run(warning_into(answer));
  answer.text = describe(result.verdict);
  answer.json = Json::raw(to_json(result.verdict)).add("driver", result.driver).text();
  return answer;
}

Answer explain_pixel(const Source& source, const Keywords& keywords) {
  ExplainJob job{arguments_of(source)};
  read_into(keywords, job);
  Answer answer;
  const Explanation explanation = job.run(warning_into(answer));
  answer.text = describe(explanation);
  answer.json = to_json(explanation);
  return answer;
}

Answer check_picture(const std::string& name, const Image& actual, const Source* drawn_from,
                     const std::vector<fs::path>& scripts, const Masks& masks,
                     const Keywords& keywords) {
  GoldenCase golden_case{.name = name, .program = scripts};
  Tolerance tolerance;
  IgnoreArguments ignore = ignoring(masks);
  read_keywords(keywords, [&](Arguments& arguments) {
    declare_folders(arguments, golden_case.folders);
    declare_tolerance(arguments, tolerance);
    ignore.declare(arguments);
  });
  IgnoredRegions regions = ignore.load();
  const Input* input = drawn_from != nullptr ? &std::get<Input>(drawn_from->held) : nullptr;
  if (input != nullptr) regions.add(input->ignore);
  const CaseResult result = check_golden(golden_case, actual, tolerance,
                                         input != nullptr ? &input->frame : nullptr, regions);
  return {result.message, to_json(result)};
}

fs::path report_results(const fs::path& out) {
  return merge_report(std::array{out}, {.golden = {}, .out = out}).html;
}

}  // namespace touchstone::python
