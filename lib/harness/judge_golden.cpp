// Compares a picture with its golden.
#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "formats/content_hash.hpp"
#include "harness/comparison.hpp"
#include "harness/judge.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {
namespace {

std::string describe_maker(const Frame& frame, const Explanation& pixel) {
  const auto last = std::find_if(pixel.steps.rbegin(), pixel.steps.rend(), [](const auto& step) {
    return step.step.outcome == Outcome::written || step.step.outcome == Outcome::cleared;
  });
  if (last == pixel.steps.rend()) return "no draw writes that pixel";
  const std::size_t command = last->step.command;
  if (std::holds_alternative<Clear>(frame.commands()[command])) {
    return fmt::format("that pixel was last written by command {}, a clear", command);
  }
  return "that pixel was last written by " + draw_label(command, last->name);
}

void add_blame(const Origin& origin, Size size, const PixelPair& worst, Record& record) {
  const int scale = origin.supersample;
  if (origin.frame == nullptr ||
      origin.frame->size() != Size{size.width * scale, size.height * scale}) {
    return;
  }
  const Explanation pixel =
      explain(*origin.frame, worst.x * scale + scale / 2, worst.y * scale + scale / 2);
  record.summary += '\n' + describe_maker(*origin.frame, pixel);
  record.history = describe(pixel);
}

void add_rules_version(const Picture& golden, Record& record) {
  const auto version = golden.text.find(pixel_rules_keyword);
  if (version != golden.text.end() && version->second != std::to_string(pixel_rules_version)) {
    record.summary +=
        fmt::format("\nthe golden was made under version {} of the pixel rules, and this is {}",
                    version->second, pixel_rules_version);
  }
}

void compare(const Picture& golden, const Image& actual, const Tolerance& tolerance,
             const Origin& origin, Judgment& judgment) {
  const Difference difference = at_common_depth(golden, actual, [&](const auto& a, const auto& b) {
    const Difference found = diff(a, b, tolerance);
    if (!found.passed()) judgment.diff = diff_picture(a, b, tolerance.threshold);
    return found;
  });
  judgment.difference = difference;
  Record& record = judgment.record;
  if (difference.worst || !difference.passed()) record.summary = describe(difference);
  if (difference.passed()) return;

  record.status = difference.worst ? CaseStatus::differs : CaseStatus::wrong_size;
  record.pictures["expected"] = to_planes(to_8_bits(golden));
  if (difference.worst) {
    record.worst = {difference.worst->x, difference.worst->y};
    add_blame(origin, actual.size(), *difference.worst, record);
  } else {
    record.summary = describe_wrong_size("golden", golden.size(), actual.size());
  }
  add_rules_version(golden, record);
}

bool is_absent(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::status(file, ignored).type() == std::filesystem::file_type::not_found;
}

}  // namespace

std::string describe_wrong_size(std::string_view what, Size size, Size drawn) {
  return fmt::format("the {} has the wrong size: it is {}x{}, and the picture drawn is {}x{}", what,
                     size.width, size.height, drawn.width, drawn.height);
}

std::string file_state(const std::filesystem::path& file) {
  if (is_absent(file)) return "";
  try {
    return content_hash(read_file(file).span());
  } catch (const Error&) {
    return "unreadable";
  }
}

Judgment judge_by_golden(const GoldenCase& golden_case, const Image& actual,
                         const Tolerance& tolerance, const Origin& origin) {
  const std::filesystem::path file = CaseFiles(golden_case).golden;
  if (actual.empty()) throw Error(golden_case.name + ": expected a picture, found an empty image");
  Judgment judgment{{golden_case}};
  Record& record = judgment.record;
  std::optional<Picture> golden;
  try {
    const Buffer<std::uint8_t> bytes = read_file(file);
    record.golden_hash = content_hash(bytes.span());
    golden = decode_picture(bytes.span(), file.string());
  } catch (const Error& error) {
    record.golden_hash = file_state(file);
    const bool absent = record.golden_hash.empty();
    record.status = absent ? CaseStatus::missing : CaseStatus::unreadable;
    record.summary = absent ? fmt::format("the golden is missing: {}", file.string())
                            : fmt::format("the golden is unreadable: {}", error.what());
  }
  if (golden) compare(*golden, actual, tolerance, origin, judgment);
  if (record.failed()) judgment.actual = actual;
  return judgment;
}

CaseResult check_golden(const GoldenCase& golden_case, const Image& actual,
                        const Tolerance& tolerance, const Frame* frame) {
  const FloatEnvironment environment;
  return save_judgment(judge_by_golden(golden_case, actual, tolerance, {frame}));
}

}  // namespace touchstone
