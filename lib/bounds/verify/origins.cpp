// A shot shows only the end of a pixel's trail, so no one pixel can say which command went wrong.
// But a faulty command is linked to nearly all the strays, and to few other pixels. Each suspect is
// scored by how much likelier the strays are if it is at fault: a log-likelihood, in nats.
#include "bounds/verify/origins.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <numbers>
#include <tuple>

#include "bounds/verify/bystanders.hpp"
#include "bounds/verify/lost_draws.hpp"
#include "bounds/verify/suspects.hpp"
#include "core/portable_math.hpp"

namespace touchstone::bounds {
namespace {

constexpr std::size_t most_followed = 128;

// What each stray costs a suspect. They were tuned with `scripts/conformance faults`.
constexpr std::array<double, link_count> link_costs{0, 0.1, 2, 1, 0.5, 0.5};
constexpr double second_guess_cost = 0.3;  // It shows there, but another was the first guess.
constexpr double moved_cost = 1;           // It lies where a draw that is gone may have gone to.
constexpr double unlinked_cost = 12;       // It needs a second fault.

// Suspects that trail the best by less than this for each stray are tried out, a few at most.
constexpr double close_call = 0.4;
constexpr std::size_t most_tried = 4;

// Of telling which `strays` pixels are outside, among those and `sound` others.
double entropy(double strays, double sound) {
  const double all = strays + sound;
  return std::numbers::ln2 *
         (strays * portable::log2(all / strays) + sound * portable::log2(all / sound));
}

struct Followed {
  BlamedPixel stray;
  Suspects suspects{};
  std::optional<std::size_t> origin{};
};

using ByLink = std::array<double, link_count>;

// What speaks against one command, in pixels.
struct Evidence {
  std::size_t command = 0;
  bool is_draw = false;
  ByLink strays{};
  ByLink sound{};
  double second_guesses = 0;
  int distance = 0;

  double score = 0;
  std::bitset<link_count> claims{};  // The links whose strays it accounts for.
  double claimed = 0;
  bool may_have_moved = false;

  [[nodiscard]] double at(Link link) const { return strays[static_cast<std::size_t>(link)]; }
  [[nodiscard]] bool is_mostly_wrong(Link link) const {
    return at(link) > sound[static_cast<std::size_t>(link)];
  }
  [[nodiscard]] bool is_compelling() const {
    return is_mostly_wrong(Link::shown) || is_mostly_wrong(Link::aside) ||
           is_mostly_wrong(Link::hidden);
  }

  // `open` strays have no origin yet, and each costs `chance` if they fall anywhere.
  void weigh(double open, double chance) {
    // A mistake in every draw is not the fault of the background that lies behind them all.
    const bool may_reach_through = at(Link::shown) > open / 10 && !is_mostly_wrong(Link::overdrawn);
    for (std::size_t link = 0; link < link_count; ++link) {
      if (strays[link] == 0 || (static_cast<Link>(link) == Link::overdrawn && !may_reach_through)) {
        continue;
      }
      const double gain = strays[link] * (chance + unlinked_cost - link_costs[link]) -
                          entropy(strays[link], sound[link] + 1);
      if (gain <= 0) continue;
      score += gain;
      claims.set(link);
      claimed += strays[link];
    }
    score -= second_guesses * second_guess_cost;
    if (!is_draw || !is_mostly_wrong(Link::shown)) return;
    const double left = open - claimed;
    const double room = 1.5 * at(Link::shown);
    score += std::min(left, room) * (unlinked_cost - moved_cost);
    may_have_moved = left > at(Link::shown) / 4 && left <= room;
  }
};

class Inquest {
 public:
  Inquest(const Plan& plan, const Shot& shot, std::span<Followed> followed, std::size_t strays,
          int threads)
      : plan_(plan),
        shot_(shot),
        followed_(followed),
        each_(static_cast<double>(strays) / static_cast<double>(followed.size())),
        threads_(threads) {
    const auto count = static_cast<double>(strays);
    chance_ = entropy(count, static_cast<double>(plan.frame().size().area()) - count + 1) / count;
  }

  void add_bystander(const Suspects& suspects, double weight) {
    for (const auto& [command, suspicion] : suspects) {
      sound_[command][static_cast<std::size_t>(suspicion.link)] += weight;
    }
  }

  // Blames the suspect that fits best for all that it accounts for, and goes on with the rest.
  void choose_origins() {
    std::optional<std::size_t> moved;
    for (bool is_first = true;; is_first = false) {
      const std::vector<Evidence> ranked = rank();
      if (ranked.empty() || (moved && !ranked.front().is_compelling())) break;
      const Evidence& best = is_first ? tried_out(ranked) : ranked.front();
      for (Followed& pixel : followed_) {
        if (!pixel.origin && accounts_for(best, pixel)) pixel.origin = best.command;
      }
      if (is_first && best.may_have_moved) moved = best.command;
    }
    for (Followed& pixel : followed_) {
      if (!pixel.origin) pixel.origin = moved.value_or(pixel.stray.command);
    }
  }

 private:
  static bool accounts_for(const Evidence& evidence, const Followed& pixel) {
    const auto found = pixel.suspects.find(evidence.command);
    return found != pixel.suspects.end() &&
           evidence.claims[static_cast<std::size_t>(found->second.link)];
  }

  // The best first. Of those that fit alike, that is the one that the others only pass on.
  std::vector<Evidence> rank() {
    std::map<std::size_t, Evidence> all;
    double open = 0;
    for (const Followed& pixel : followed_) {
      if (pixel.origin) continue;
      open += each_;
      for (const auto& [command, suspicion] : pixel.suspects) {
        Evidence& evidence = all[command];
        evidence.strays[static_cast<std::size_t>(suspicion.link)] += each_;
        if (suspicion.link != Link::shown) continue;
        evidence.distance = std::max(evidence.distance, suspicion.distance);
        if (suspicion.distance == 0 && command != pixel.stray.command) {
          evidence.second_guesses += each_;
        }
      }
    }
    std::vector<Evidence> ranked;
    for (auto& [command, evidence] : all) {
      evidence.command = command;
      evidence.is_draw = kind_of(plan_.frame().commands()[command]) == CommandKind::draw;
      evidence.sound = sound_[command];
      evidence.weigh(open, chance_);
      if (evidence.claims.any()) ranked.push_back(evidence);
    }
    std::ranges::sort(ranked, std::greater(), [&](const Evidence& evidence) {
      const bool is_copy = kind_of(plan_.frame().commands()[evidence.command]) == CommandKind::copy;
      return std::tuple(evidence.score, !is_copy, evidence.distance, evidence.command);
    });
    return ranked;
  }

  // Of draws that fit about as well, one whose absence gives the shot's very colors; else the best.
  [[nodiscard]] const Evidence& tried_out(std::span<const Evidence> ranked) const {
    const double least =
        ranked.front().score - close_call * each_ * static_cast<double>(followed_.size());
    if (ranked.size() == 1 || ranked[1].score < least) return ranked.front();
    std::vector<Pixel> pixels;
    for (const Followed& pixel : followed_) pixels.push_back(pixel.stray.pixel);
    for (const Evidence& evidence : ranked.first(std::min(ranked.size(), most_tried))) {
      if (evidence.is_draw && evidence.score >= least &&
          looks_lost(plan_.frame(), evidence.command, shot_, pixels, threads_)) {
        return evidence;
      }
    }
    return ranked.front();
  }

  const Plan& plan_;
  const Shot& shot_;
  std::span<Followed> followed_;
  double each_;  // How many strays one that is followed stands for.
  int threads_;
  double chance_ = 0;
  std::map<std::size_t, ByLink> sound_;
};

// That of the nearest pixel that was followed from the same command.
std::size_t origin_near(const BlamedPixel& stray, std::span<const Followed> followed) {
  const auto distance = [&](const Followed& other) {
    return std::pair(other.stray.command != stray.command,
                     std::abs(other.stray.pixel.x - stray.pixel.x) +
                         std::abs(other.stray.pixel.y - stray.pixel.y));
  };
  const Followed& nearest = *std::ranges::min_element(followed, {}, distance);
  return nearest.stray.command == stray.command ? nearest.origin.value() : stray.command;
}

void spread_origins(std::span<const Followed> followed, std::span<BlamedPixel> strays) {
  // Strays come a block at a time, and where there are many, those of one block share their answer.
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

}  // namespace

void find_origins(const Plan& plan, const Shot& shot, const Survey& survey,
                  std::span<BlamedPixel> strays, TileWorkers& workers) {
  if (strays.empty()) return;
  const std::size_t count = std::min(strays.size(), most_followed);
  std::vector<Followed> followed;
  std::int32_t channels = 0;
  for (std::size_t i = 0; i < count; ++i) {
    followed.push_back({strays[i * strays.size() / count]});
    channels |= followed.back().stray.channels;
  }
  const std::vector<Bystander> others = choose_bystanders(plan, shot, survey);
  std::vector<Suspects> in_others(others.size());
  workers.for_each(count + others.size(), [&](std::size_t i, Tile& tile) {
    if (i < others.size()) {
      in_others[i] = suspects_at(plan, survey.rule, others[i].pixel, channels, tile);
    } else {
      Followed& own = followed[i - others.size()];
      own.suspects = suspects_at(plan, survey.rule, own.stray.pixel, own.stray.channels, tile);
    }
  });
  Inquest inquest(plan, shot, followed, strays.size(), workers.pool().threads());
  for (std::size_t i = 0; i < others.size(); ++i)
    inquest.add_bystander(in_others[i], others[i].weight);
  inquest.choose_origins();
  spread_origins(followed, strays);
}

}  // namespace touchstone::bounds
