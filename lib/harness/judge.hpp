// Judges one picture, without writing anything.
#pragma once

#include "harness/record.hpp"

namespace touchstone {

/// The frame that a picture was drawn from, if known, and how many times larger than it that is.
struct Origin {
  const Frame* frame = nullptr;
  int supersample = 1;
};

Judgment judge_by_golden(const GoldenCase& golden_case, const Image& actual,
                         const Tolerance& tolerance, const Origin& origin);

/// When a judgment holds pictures.
enum class Evidence : bool { on_failure, always };

/// `reference` is the software device's picture of `frame`.
Judgment judge_by_bounds(const GoldenCase& golden_case, const Image& shot, const Frame& frame,
                         const Image& reference, const VerifyOptions& options,
                         Evidence evidence = Evidence::on_failure);

/// `what` is the golden or the shot, and `drawn` is the size that the scene gives.
std::string describe_wrong_size(std::string_view what, Size size, Size drawn);

/// The hash of the file's bytes: empty if there is no file, and "unreadable" if it cannot be read.
std::string file_state(const std::filesystem::path& file);

}  // namespace touchstone
