// The options of `verify`, and what it does with them.
#pragma once

#include "jobs/ignore_options.hpp"
#include "jobs/options.hpp"

namespace touchstone {

struct VerifyJob {
  struct Result {
    Verdict verdict{};
    std::optional<std::string> driver{};  ///< This machine's, if that drew the shot.
  };

  InputArguments input{};
  std::filesystem::path shot{};
  const Image* held_shot = nullptr;  ///< In place of `shot`.
  BoundsArguments bounds{};
  IgnoreArguments ignore{};
  OutputFile report{};

  void declare(Arguments& arguments);
  Result run(const Warn& warn);
};

}  // namespace touchstone
