#include "bounds/verify/absences.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <utility>

#include "bounds/verify/survey.hpp"
#include "bounds/verify/witnesses.hpp"

namespace touchstone::bounds {
namespace {

// A tile tries one witness at each pixel, so the witnesses of a pixel take turns. A group is left
// out if it would need more, which keeps the cost down where many lines pile up.
constexpr int most_turns = 6;

// Asks whether a pixel fits the bounds that it has if a primitive is sure to cover it.
struct Question {
  std::uint32_t group;
  std::uint32_t step;
  std::uint32_t command;
  std::uint16_t slot;
  std::uint8_t turn;
  bool is_likeliest;
};

// The likeliest pixel of a group, which is not lit.
struct UnlitPixel {
  std::uint32_t group;
  StrayPixel pixel;
};

class Hearing {
 public:
  Hearing(const Plan& plan, FillRule rule, const Shot& shot)
      : plan_(plan), rule_(rule), shot_(shot), questions_(plan.tile_count()) {
    for_each_witness_group(plan, rule, [&](std::span<const Witness> group) { add(group); });
    lit_ = std::vector<std::atomic<bool>>(groups_);
  }

  std::vector<StrayPixel> absences(TileWorkers& workers) {
    if (groups_ == 0) return {};
    std::vector<std::vector<UnlitPixel>> unlit(questions_.size());
    workers.for_each(questions_.size(), [&](std::size_t index, Tile& tile) {
      for (int turn = 0; turn < most_turns; ++turn) ask(index, turn, tile, unlit[index]);
    });
    std::vector<StrayPixel> absent;
    for (const std::vector<UnlitPixel>& of_tile : unlit) {
      for (const UnlitPixel& each : of_tile) {
        if (!lit_[each.group]) absent.push_back(each.pixel);
      }
    }
    return absent;
  }

 private:
  std::uint8_t& turns_at(Pixel pixel) {
    const Size size = plan_.frame().size();
    if (turns_.empty()) turns_.resize(size.area());
    return turns_[Size{size.width, pixel.y}.area() + pixel.x];
  }

  void add(std::span<const Witness> group) {
    for (const Witness& witness : group) {
      const auto shares_pixel = [&](const Witness& other) { return other.pixel == witness.pixel; };
      if (shot_.ignores(witness.pixel.x, witness.pixel.y) ||
          turns_at(witness.pixel) + std::ranges::count_if(group, shares_pixel) > most_turns) {
        return;
      }
    }
    for (const Witness& witness : group) {
      const auto [x, y] = witness.pixel;
      questions_[plan_.tile_at(x, y)].push_back(
          {groups_, witness.step, witness.command, static_cast<std::uint16_t>(slot_of(x, y)),
           turns_at(witness.pixel)++, &witness == &group.front()});
    }
    ++groups_;
  }

  void ask(std::size_t index, int turn, Tile& tile, std::vector<UnlitPixel>& unlit) {
    std::vector<Question> asked;
    std::ranges::copy_if(
        questions_[index], std::back_inserter(asked),
        [&](const Question& question) { return question.turn == turn && !lit_[question.group]; });
    if (asked.empty()) return;
    tile.place(plan_.tile_box(index));
    tile.has_witnesses = true;
    tile.witness.fill(std::numeric_limits<std::uint32_t>::max());
    PixelSet pixels;
    for (const Question& question : asked) {
      pixels.add(question.slot);
      tile.witness[question.slot] = question.step;
    }
    tile.want_only(pixels);
    plan_.work_out(tile, rule_);
    for (const Question& question : asked) {
      StrayPixel pixel = compare_pixel(plan_, tile, shot_, pixel_at(tile.box, question.slot));
      pixel.command = question.command;
      if (pixel.excess == 0) {
        lit_[question.group].store(true, std::memory_order_relaxed);
      } else if (question.is_likeliest) {
        unlit.push_back({question.group, pixel});
      }
    }
  }

  const Plan& plan_;
  FillRule rule_;
  const Shot& shot_;
  std::vector<std::vector<Question>> questions_;  // By tile.
  std::vector<std::uint8_t> turns_;               // How many each pixel of the target needs.
  std::uint32_t groups_ = 0;
  std::vector<std::atomic<bool>> lit_;  // By group. Its pixels may lie in several tiles.
};

}  // namespace

std::vector<StrayPixel> find_absences(const Plan& plan, FillRule rule, const Shot& shot,
                                      TileWorkers& workers) {
  return Hearing(plan, rule, shot).absences(workers);
}

}  // namespace touchstone::bounds
