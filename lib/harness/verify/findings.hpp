// The pixels of a shot that lie outside their bounds.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>

#include "bounds/plan.hpp"
#include "touchstone/verify.hpp"

namespace touchstone::bounds {

/// How far each channel of `found` lies outside `bounds`.
Rgba8 excess_of(Rgba8 found, const PixelBounds& bounds);

/// The greatest channel.
int most_of(Rgba8 levels);

/// Collects stray pixels from any thread. Their order does not affect the verdict.
class Findings {
 public:
  explicit Findings(const Plan& plan) : plan_(plan) {}

  /// A pixel that is already known is left out.
  void add(std::span<const StrayPixel> strays);

  [[nodiscard]] std::uint64_t outside() const { return verdict_.outside; }
  /// With `outside`, `worst`, `blame` and `excess` set.
  Verdict finish();

 private:
  const Plan& plan_;
  std::mutex mutex_;
  Verdict verdict_;
  std::map<std::size_t, std::uint64_t> blamed_;
};

/// Adds the pixels of `shot` that are outside their bounds, and returns the widths of all bounds.
WidthCounts find_strays(const Plan& plan, const Image& shot, TileWorkers& workers,
                        Findings& findings);

/// Adds the points and lines that `shot` lacks. Where a GPU may choose which pixel of a few to
/// light, each pixel's own bounds allow it to be dark, but not all of them can be.
void find_absences(const Plan& plan, const Image& shot, TileWorkers& workers, Findings& findings);

/// The common mistake, if any, under which nearly all of the `outside` pixels would be inside.
std::optional<Cause> find_cause(const Plan& plan, const Image& shot, TileWorkers& workers,
                                std::uint64_t outside);

}  // namespace touchstone::bounds
