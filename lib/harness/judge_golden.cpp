// Compares a picture with its golden.
#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/lfs_pointer.hpp"
#include "formats/content_hash.hpp"
#include "harness/comparison.hpp"
#include "harness/judge.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/looks.hpp"

namespace touchstone {
namespace {

std::string describe_maker(const Frame& frame, std::optional<std::size_t> command) {
  if (!command) return "no draw writes that pixel";
  const Command& maker = frame.commands()[*command];
  const Draw* draw = std::get_if<Draw>(&maker);
  return "that pixel was last written by " +
         (draw != nullptr ? command_label(CommandKind::draw, *command, draw->name)
                          : fmt::format("command {}, a {}", *command, name_of(kind_of(maker))));
}

// If the pixel was only passed on to the picture, as by a look: the draw that made it.
std::string describe_origin(const Explanation& explanation) {
  if (explanation.earlier.empty()) return "";
  const std::vector<ExplainedStep>& steps = explanation.earlier.back().steps;
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const ExplainedStep& each) {
    return each.step.outcome == Outcome::written;
  });
  if (last == steps.rend()) return "";
  return ", from " + command_label(CommandKind::draw, last->step.command, last->name,
                                   EarlierPass{last->pass, explanation.pass_names[last->pass]});
}

void add_blame(const Frame& given, const Image& expected, const Image& actual,
               const PixelPair& worst, const std::filesystem::path& trace, Record& record) {
  const Frame frame = plain_frame(given);
  const int scale = frame.size().width / actual.width();
  if (frame.size() != Size{actual.width() * scale, actual.height() * scale}) return;
  const BlamedSample sample = blame_difference(frame, expected, actual, worst.x, worst.y);
  record.supersample = scale;
  record.sample = {sample.x, sample.y};
  Explanation explanation = explain(frame, sample.x, sample.y);
  if (!trace.empty()) explanation.calls = find_calls(trace, explanation);
  record.summary += '\n' + describe_maker(frame, sample.command) + describe_origin(explanation);
  record.history = describe(explanation);
}

void add_rules_version(const Picture& golden, Record& record) {
  const auto version = golden.text.find(pixel_rules_keyword);
  if (version != golden.text.end() && version->second != std::to_string(pixel_rules_version)) {
    record.summary +=
        fmt::format("\nthe golden was made under version {} of the pixel rules, and this is {}",
                    version->second, pixel_rules_version);
  }
}

// The high bytes of each sample, or the low ones.
Image bytes_at(const Image16& image, int shift) {
  Image bytes(image.size());
  const auto byte = [shift](int sample) { return static_cast<std::uint8_t>(sample >> shift); };
  std::ranges::transform(image.pixels(), bytes.pixels().begin(), [&](Rgba16 pixel) {
    return Rgba8{byte(pixel.r), byte(pixel.g), byte(pixel.b), byte(pixel.a)};
  });
  return bytes;
}

void add_expected(const Picture& golden, Record& record) {
  const auto* deep = std::get_if<Image16>(&golden.samples);
  record.pictures["expected"] = to_planes(deep != nullptr ? bytes_at(*deep, 8) : to_8_bits(golden));
  if (deep != nullptr) record.pictures["expected_fine"] = to_planes(bytes_at(*deep, 0));
}

void describe_failure(const Picture& golden, const Image& actual, const Frame* frame,
                      const std::filesystem::path& trace, const Difference& difference,
                      Record& record) {
  record.status = difference.worst ? CaseStatus::differs : CaseStatus::wrong_size;
  add_expected(golden, record);
  if (difference.worst) {
    record.worst = {difference.worst->x, difference.worst->y};
    if (frame != nullptr) {
      add_blame(*frame, to_8_bits(golden), actual, *difference.worst, trace, record);
    }
  } else {
    record.summary = describe_wrong_size("golden", golden.size(), actual.size());
  }
  add_rules_version(golden, record);
}

// Returns nothing, having failed the record, if there is no picture to compare with.
std::optional<Picture> read_golden(const std::filesystem::path& file, Record& record) {
  try {
    const Buffer<std::uint8_t> bytes = read_file(file);
    record.golden_hash = content_hash(bytes.span());
    return decode_picture(bytes.span(), file.string());
  } catch (const Error& error) {
    record.golden_hash = file_state(file);
    record.refusal = describe_placeholder(file);
    const bool absent = record.golden_hash.empty() && record.refusal.empty();
    record.status = absent ? CaseStatus::missing : CaseStatus::unreadable;
    record.summary = absent ? fmt::format("the golden is missing: {}", file.string())
                            : fmt::format("the golden is unreadable: {}",
                                          record.refusal.empty() ? error.what() : record.refusal);
    return std::nullopt;
  }
}

}  // namespace

std::string describe_wrong_size(std::string_view what, Size size, Size drawn) {
  return fmt::format("the {} has the wrong size: it is {}x{}, and the picture drawn is {}x{}", what,
                     size.width, size.height, drawn.width, drawn.height);
}

std::string describe_placeholder(const std::filesystem::path& golden) {
  constexpr std::uintmax_t longest_pointer = 1024;
  std::error_code ignored;
  if (is_symlink(golden, ignored) && !exists(golden, ignored)) {
    return golden.string() + " is a broken link; restore what it leads to, or remove it";
  }
  if (file_size(golden, ignored) <= longest_pointer && file_state(golden) != "unreadable" &&
      is_lfs_pointer(as_text(read_file(golden).span()))) {
    return fmt::format("{} is {}", golden.string(), lfs_pointer_found);
  }
  return "";
}

Judgment judge_by_golden(const GoldenCase& golden_case, const Image& actual,
                         const Tolerance& tolerance, const Frame* frame,
                         const IgnoredRegions& ignore, const std::filesystem::path& trace) {
  const std::filesystem::path file = CaseFiles(golden_case).golden;
  if (actual.empty()) throw Error(golden_case.name + ": expected a picture, found an empty image");
  Judgment judgment{{golden_case}};
  Record& record = judgment.record;
  bool same = false;
  if (const std::optional<Picture> golden = read_golden(file, record)) {
    const Difference found = at_common_depth(*golden, actual, [&](const auto& a, const auto& b) {
      const Difference difference = diff(a, b, tolerance, ignore);
      if (!difference.passed()) judgment.diff = diff_picture(a, b, tolerance.threshold, ignore);
      same = difference.passed() && !difference.worst && (ignore.empty() || a == b);
      return difference;
    });
    judgment.difference = found;
    if (!same || found.ignored > 0) record.summary = describe(found);
    if (!found.passed()) describe_failure(*golden, actual, frame, trace, found, record);
  }
  if (!same) judgment.actual = actual;
  return judgment;
}

CaseResult check_golden(const GoldenCase& golden_case, const Image& actual,
                        const Tolerance& tolerance, const Frame* frame,
                        const IgnoredRegions& ignore) {
  const FloatEnvironment environment;
  return save_judgment(judge_by_golden(golden_case, actual, tolerance, frame, ignore));
}

}  // namespace touchstone
