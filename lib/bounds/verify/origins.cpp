// A shot shows only the end of a pixel's trail, so no one pixel can say which command on it went
// wrong. But a faulty command is on the trails of most stray pixels, and of few others.
#include "bounds/verify/origins.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

#include "bounds/trail.hpp"

namespace touchstone::bounds {
namespace {

constexpr std::size_t most_followed = 128;  // Stray pixels, and as many others.
constexpr int most_places = 16;             // On one pixel's trail.

// How a command comes to show in a pixel. Where commands fit the strays alike, the least is blamed.
struct Standing {
  bool is_not_draw;
  bool is_aside;  // It was read as a texture, and not passed on as a whole picture.
  int distance;   // In passes. Less for a deeper one that is passed on: that is the scene itself.

  friend auto operator<=>(const Standing&, const Standing&) = default;
};

using Suspects = std::map<std::size_t, Standing>;

void note(Suspects& suspects, std::size_t command, Standing standing) {
  Standing& known = suspects.try_emplace(command, standing).first->second;
  known = std::min(known, standing);
}

// Of the reads of each target, the middle one.
std::vector<TargetRead> typical_reads(std::span<const TargetRead> reads) {
  std::vector<TargetRead> typical;
  for (const TargetRead& read : reads) {
    if (std::ranges::count(typical, read.target, &TargetRead::target) > 0) continue;
    std::vector<TargetRead> same;
    std::ranges::copy_if(reads, std::back_inserter(same),
                         [&](const TargetRead& other) { return other.target == read.target; });
    typical.push_back(same[same.size() / 2]);
  }
  return typical;
}

// The commands on a pixel's trail. With `first`, only those behind that one.
Suspects suspects_at(const Plan& plan, FillRule rule, Pixel pixel, std::optional<std::size_t> first,
                     Tile& tile) {
  struct Lead {
    TargetPixel place;
    bool is_aside;
    int depth;
  };
  Suspects suspects;
  if (first)
    note(suspects, *first,
         {kind_of(plan.frame().commands()[*first]) != CommandKind::draw, false, 0});
  std::deque<Lead> leads{{shown_pixel(plan, pixel), false, 0}};
  for (int places = 0; !leads.empty() && places < most_places; ++places) {
    const auto [place, is_aside, depth] = leads.front();
    leads.pop_front();
    for (const Contribution& each : contributions_to(plan, rule, place, tile)) {
      if (depth == 0 && first && each.command != first) continue;
      const bool is_draw = kind_of(plan.frame().commands()[each.command]) == CommandKind::draw;
      note(suspects, each.command, {!is_draw, is_aside, is_aside ? depth : -depth});
      const std::optional<TargetPixel> whole = passed_on(each, plan, place);
      for (const TargetRead& read : typical_reads(each.report.reads)) {
        if (whole && whole->target == read.target) continue;
        leads.push_back({middle_of(read, each.command), true, depth + 1});
      }
      if (whole)
        leads.insert(is_aside ? leads.end() : leads.begin(), {*whole, is_aside, depth + 1});
    }
  }
  return suspects;
}

// Pixels that are within their bounds, each standing for a most_followed part of the picture.
std::vector<Pixel> sound_pixels(const Plan& plan, const Shot& shot, const Survey& survey) {
  std::vector<Pixel> pixels;
  const Size size = plan.frame().size();
  for (std::uint64_t i = 0; i < most_followed; ++i) {
    // Steps of the golden ratio across, and even ones down, fall into no pattern.
    const std::uint64_t across = static_cast<std::uint32_t>((i + 1) * 0x9E3779B9U);
    const Pixel pixel{static_cast<int>(across * size.width >> 32),
                      static_cast<int>((2 * i + 1) * size.height / (2 * most_followed))};
    const PixelSet& outside = survey.tiles[plan.tile_at(pixel.x, pixel.y)].outside;
    if (!outside.contains(slot_of(pixel.x, pixel.y)) && !shot.ignores(pixel.x, pixel.y)) {
      pixels.push_back(pixel);
    }
  }
  return pixels;
}

struct Followed {
  BlamedPixel stray;
  Suspects suspects{};
  std::optional<std::size_t> origin{};
};

// Blames the command that fits best for all that it shows in, and goes on with the rest. `sound`
// has the pixels within their bounds that each command shows in, and `each` is how many strays one
// that was followed stands for.
void choose_origins(std::span<Followed> followed, const std::map<std::size_t, double>& sound,
                    double unseen, double each) {
  while (true) {
    Suspects standings;
    std::map<std::size_t, double> counts;
    for (const Followed& pixel : followed) {
      for (const auto& [command, standing] : pixel.suspects) {
        if (pixel.origin) break;
        note(standings, command, standing);
        ++counts[command];
      }
    }
    if (counts.empty()) return;
    const auto left = static_cast<double>(
        std::ranges::count_if(followed, [](const Followed& pixel) { return !pixel.origin; }));
    const auto misfit = [&](const Suspects::value_type& suspect) {
      const double count = counts[suspect.first];
      const double others = unseen + (sound.contains(suspect.first) ? sound.at(suspect.first) : 0);
      const double share = count * each / (count * each + others);
      // What is read aside is seen in few of the sound pixels, and may fit a few strays by chance.
      const double trust = !suspect.second.is_aside ? 1 : count >= 0.6 * left ? 0.5 : 0;
      return std::pair(-share * share * count * trust, suspect.second);
    };
    const std::size_t best = std::ranges::min_element(standings, {}, misfit)->first;
    for (Followed& pixel : followed) {
      if (!pixel.origin && pixel.suspects.contains(best)) pixel.origin = best;
    }
  }
}

// That of the nearest pixel that was followed from the same command.
std::size_t origin_near(const BlamedPixel& stray, std::span<const Followed> followed) {
  const auto distance = [&](const Followed& other) {
    return std::pair(other.stray.command != stray.command,
                     std::abs(other.stray.pixel.x - stray.pixel.x) +
                         std::abs(other.stray.pixel.y - stray.pixel.y));
  };
  const Followed& nearest = *std::ranges::min_element(followed, {}, distance);
  return nearest.stray.command == stray.command ? *nearest.origin : stray.command;
}

}  // namespace

void find_origins(const Plan& plan, const Shot& shot, const Survey& survey,
                  std::span<BlamedPixel> strays, TileWorkers& workers) {
  if (strays.empty()) return;
  const std::size_t count = std::min(strays.size(), most_followed);
  std::vector<Followed> followed;
  for (std::size_t i = 0; i < count; ++i) followed.push_back({strays[i * strays.size() / count]});
  const std::vector<Pixel> others = sound_pixels(plan, shot, survey);
  std::vector<Suspects> in_others(others.size());
  workers.for_each(count + others.size(), [&](std::size_t i, Tile& tile) {
    if (i < others.size()) {
      in_others[i] = suspects_at(plan, survey.rule, others[i], {}, tile);
    } else {
      Followed& own = followed[i - others.size()];
      own.suspects = suspects_at(plan, survey.rule, own.stray.pixel, own.stray.command, tile);
    }
  });
  const double part = static_cast<double>(plan.frame().size().area()) / most_followed;
  std::map<std::size_t, double> sound;
  for (const Suspects& suspects : in_others) {
    for (const auto& [command, standing] : suspects) sound[command] += part;
  }
  choose_origins(followed, sound, part / 2,
                 static_cast<double>(strays.size()) / static_cast<double>(count));
  // Strays come a block at a time, and those of one block share their answer.
  const auto block_of = [](const BlamedPixel& stray) {
    return std::tuple(stray.pixel.x / block_side, stray.pixel.y / block_side, stray.command);
  };
  BlamedPixel last{};
  std::size_t origin = 0;
  for (std::size_t i = 0; i < strays.size(); ++i) {
    if (i < 2 || strays.size() < 64 * most_followed || block_of(strays[i]) != block_of(last)) {
      origin = origin_near(strays[i], followed);
    }
    last = strays[i];
    strays[i].command = origin;
  }
}

}  // namespace touchstone::bounds
