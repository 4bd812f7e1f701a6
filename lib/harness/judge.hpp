// Judges one picture, without writing anything.
#pragma once

#include "harness/results/record.hpp"

namespace touchstone {

/// `frame` is what the picture was drawn from, perhaps supersampled; or null if that is unknown.
/// If the frame is of a `trace`, a failure has the worst pixel's calls too.
Judgment judge_by_golden(const GoldenCase& golden_case, const Image& actual,
                         const Tolerance& tolerance, const Frame* frame,
                         const IgnoredRegions& ignore, const std::filesystem::path& trace = {});

/// What a judgment holds besides its verdict.
struct Evidence {
  bool even_if_passed = false;
  std::filesystem::path trace{};  ///< If the frame is of one, the worst pixel's calls.
};

/// `reference` is the software device's picture of `frame`.
Judgment judge_by_bounds(const GoldenCase& golden_case, const Image& given, const Frame& frame,
                         const Image& reference, const VerifyOptions& options,
                         const Evidence& evidence = {});

/// `what` is the golden or the shot, and `drawn` is the size that the scene gives.
std::string describe_wrong_size(std::string_view what, Size size, Size drawn);

/// Why the golden must not be replaced: it stands for a picture that has not been fetched, so no
/// run has compared with it. Empty for any other file.
std::string describe_placeholder(const std::filesystem::path& golden);

}  // namespace touchstone
