#include "bounds/verify/causes.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "bounds/trail.hpp"
#include "core/portable_math.hpp"

namespace touchstone::bounds {
namespace {

// Some mistakes that a renderer may have made together.
struct Theory {
  std::vector<Cause> causes;
  Deviation deviation;
  TextureDeviation textures;
  Misreading misreading;

  // How many of the stray pixels it may leave outside. Other mips widen the bounds, which would
  // excuse most of any faint fault, so they must account for more.
  [[nodiscard]] std::uint64_t most_unexplained(std::uint64_t outside) const {
    return outside / (textures.mips == MipReduction::none ? 10 : 50);
  }
};

// One form of a mistake.
struct Mistake {
  Cause cause;
  std::function<void(Theory&)> apply;
};

// Flat shapes on whole pixels can fit several of these, so the commonest come first.
std::vector<Mistake> all_mistakes(const Profile& profile) {
  static const Curve encode(portable::srgb_encode);
  static const Curve decode(portable::srgb_decode);
  std::vector<Mistake> list{
      {Cause::flipped_rows, [](Theory& t) { t.misreading.flips_rows = true; }},
      {Cause::swapped_red_blue, [](Theory& t) { t.misreading.swaps_red_and_blue = true; }},
      {Cause::swapped_vertex_colors,
       [](Theory& t) { t.deviation.swaps_vertex_red_and_blue = true; }}};
  const auto add_fill_rule = [&](bool left_and_right, bool top_and_bottom) {
    if (top_and_bottom && profile.fill_rule == FillRule::either) return;
    list.push_back({Cause::fill_rule, [=](Theory& t) {
                      t.deviation.swaps_left_and_right_edges = left_and_right;
                      t.deviation.swaps_top_and_bottom_edges = top_and_bottom;
                    }});
  };
  add_fill_rule(false, true);
  for (const Pixel way :
       {Pixel{-1, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
    list.push_back({Cause::half_pixel_shift, [=](Theory& t) {
                      t.deviation.shift_x = way.x * half_pixel;
                      t.deviation.shift_y = way.y * half_pixel;
                    }});
  }
  add_fill_rule(true, false);
  add_fill_rule(true, true);
  const auto add_srgb = [&](const Curve* of_textures, const Curve* of_picture) {
    list.push_back({Cause::srgb_conversion, [=](Theory& t) {
                      t.textures.curve = of_textures;
                      t.deviation.curve = of_picture;
                    }});
  };
  add_srgb(nullptr, &encode);
  add_srgb(nullptr, &decode);
  add_srgb(&decode, nullptr);
  add_srgb(&decode, &encode);
  for (const MipReduction filter : {MipReduction::bilinear, MipReduction::other}) {
    list.push_back({Cause::driver_mips, [=](Theory& t) { t.textures.mips = filter; }});
  }
  return list;
}

// Each of `theories` with one more mistake. Causes are added in the order of Cause if `in_order`,
// so that no combination is made twice.
std::vector<Theory> extended(std::span<const Theory> theories, std::span<const Mistake> mistakes,
                             bool in_order) {
  std::vector<Theory> result;
  for (const Theory& theory : theories) {
    for (const Mistake& mistake : mistakes) {
      const auto excludes = [&](Cause own) {
        return in_order ? own >= mistake.cause : own == mistake.cause;
      };
      if (std::ranges::any_of(theory.causes, excludes)) continue;
      result.push_back(theory);
      result.back().causes.push_back(mistake.cause);
      mistake.apply(result.back());
    }
  }
  return result;
}

// Keeps the theory that fits the shot best.
class Trial {
 public:
  Trial(const Plan& plan, const Shot& shot, const Survey& failed, TileWorkers& workers)
      : plan_(plan.with_slack(half_pixel, workers.pool())),
        shot_(shot),
        workers_(workers),
        survey_(failed) {}

  [[nodiscard]] const Theory& best() const { return best_; }
  [[nodiscard]] bool explains_all() const { return survey_.outside == 0; }

  // Whether any of the theories accounts for nearly all that the best one leaves outside.
  bool improve(std::span<const Theory> theories) {
    std::vector<Plan> plans;
    for (const Theory& theory : theories) plans.push_back(plan_for(theory));
    const auto outside = [&](std::size_t index) { return survey_.tiles[index].outside; };
    const std::vector<Pixel> sample = sample_pixels(plan_, outside, 16).pixels;
    std::vector<std::uint8_t> plausible(theories.size());
    workers_.for_each(theories.size(), [&](std::size_t i, Tile& tile) {
      plausible[i] = fits_most(plans[i], shot_for(theories[i]), sample, tile) ? 1 : 0;
    });
    bool improved = false;
    for (std::size_t i = 0; i < theories.size() && !explains_all(); ++i) {
      if (plausible[i] == 0) continue;
      const std::uint64_t limit =
          improved ? survey_.outside - 1 : theories[i].most_unexplained(survey_.outside);
      Survey tried = survey(plans[i], shot_for(theories[i]), workers_, limit);
      if (tried.outside > limit) continue;
      survey_ = std::move(tried);
      best_ = theories[i];
      improved = true;
    }
    return improved;
  }

  Diagnosis diagnosis() {
    return {best_.causes,
            find_strays(plan_for(best_), shot_for(best_), survey_, Blaming::by_fault, workers_)};
  }

 private:
  Plan plan_for(const Theory& theory) {
    std::shared_ptr<const Textures>& textures = textures_[theory.textures];
    if (!textures)
      textures = std::make_shared<Textures>(plan_.frame(), plan_.profile(), theory.textures);
    return plan_.deviating(theory.deviation, textures);
  }

  [[nodiscard]] Shot shot_for(const Theory& theory) const {
    return {shot_.image, shot_.ignored, theory.misreading};
  }

  // A few pixels rule out most theories, at a small part of the cost of a survey.
  static bool fits_most(const Plan& plan, const Shot& shot, std::span<const Pixel> sample,
                        Tile& tile) {
    const auto fits = [&](Pixel pixel) {
      if (shot.ignores(pixel.x, pixel.y)) return true;
      place_at(tile, shown_pixel(plan, pixel));
      for (const FillRule rule : plan.fill_rules()) {
        plan.work_out(tile, rule);
        if (compare_pixel(plan, tile, shot, pixel).excess == 0) return true;
        if (!tile.depends_on_fill_rule) break;
      }
      return false;
    };
    std::size_t misfits = 0;
    return std::ranges::all_of(
        sample, [&](Pixel pixel) { return fits(pixel) || ++misfits <= sample.size() * 3 / 8; });
  }

  Plan plan_;
  const Shot& shot_;
  TileWorkers& workers_;
  std::map<TextureDeviation, std::shared_ptr<const Textures>> textures_;
  Theory best_{};
  Survey survey_;  // By the best theory.
};

}  // namespace

Diagnosis find_causes(const Plan& plan, const Shot& shot, const Survey& failed,
                      TileWorkers& workers) {
  const std::vector<Mistake> mistakes = all_mistakes(plan.profile());
  Trial trial(plan, shot, failed, workers);
  // Of two mistakes that each spoil the whole picture, neither explains anything alone.
  const std::vector<Theory> singles = extended({&trial.best(), 1}, mistakes, true);
  if (!trial.improve(singles) && !trial.improve(extended(singles, mistakes, true))) return {};
  while (!trial.explains_all() && trial.improve(extended({&trial.best(), 1}, mistakes, false))) {
  }
  return trial.diagnosis();
}

}  // namespace touchstone::bounds
