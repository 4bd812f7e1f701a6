// Times one frame on the software device and on llvmpipe, in turn.
#pragma once

#include <cstdint>
#include <optional>

#include "support/programs/trial.hpp"
#include "touchstone/bench.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::bench {

struct Rules {
  SoftwareOptions device{};  ///< llvmpipe gets the same thread count, which must not be 0.
  int rounds = 5;
  bool cpu_time = false;  ///< The time that all threads ran, in place of the wall clock.
  bool with_peer = true;
};

struct Peer {
  Timing timing;
  double mismatch;  ///< The share of pixels where the two pictures are not close.
  bool matches;     ///< Whether so few are that both did the same work.
};

struct Result {
  std::uint64_t primitives = 0;
  std::uint64_t fragments = 0;  ///< Before any test, and at most 255 to a pixel.
  Timing ours{};
  std::optional<Peer> peer{};
};

/// Each side draws once untimed, then three times in each round.
Result contest(const Frame& frame, const Rules& rules);
/// The same, and on both sides the time includes the vertex programs.
Result contest(const trial::Commands& commands, const Rules& rules);

}  // namespace touchstone::bench
