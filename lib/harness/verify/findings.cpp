#include "harness/verify/findings.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace touchstone::bounds {

Rgba8 excess_of(Rgba8 found, const PixelBounds& bounds) {
  const auto channel = [&](std::uint8_t Rgba8::*c) {
    return static_cast<std::uint8_t>(
        std::max({0, bounds.low.*c - found.*c, found.*c - bounds.high.*c}));
  };
  return {channel(&Rgba8::r), channel(&Rgba8::g), channel(&Rgba8::b), channel(&Rgba8::a)};
}

int most_of(Rgba8 levels) { return std::max({levels.r, levels.g, levels.b, levels.a}); }

void Findings::add(std::span<const StrayPixel> strays) {
  if (strays.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (verdict_.excess.empty()) verdict_.excess = Image(plan_.frame().size());
  const auto rank = [](const StrayPixel& pixel) {
    return std::tuple(-pixel.excess, pixel.y, pixel.x);
  };
  for (const StrayPixel& stray : strays) {
    Rgba8& excess = verdict_.excess.at(stray.x, stray.y);
    if (excess != Rgba8{}) continue;
    excess = excess_of(stray.found, stray.bounds);
    ++verdict_.outside;
    if (stray.command) ++blamed_[*stray.command];
    if (!verdict_.worst || rank(stray) < rank(*verdict_.worst)) verdict_.worst = stray;
  }
}

Verdict Findings::finish() {
  for (const auto& [command, pixels] : blamed_) {
    verdict_.blame.push_back({command, plan_.name_of(command), pixels});
  }
  std::ranges::stable_sort(verdict_.blame, std::greater(), &Blame::pixels);
  return std::move(verdict_);
}

}  // namespace touchstone::bounds
