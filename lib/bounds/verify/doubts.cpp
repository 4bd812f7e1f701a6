#include "bounds/verify/doubts.hpp"

#include <algorithm>

#include "bounds/trail.hpp"
#include "program/program.hpp"

namespace touchstone::bounds {
namespace {

TargetPixel widest_texel(const Contribution& reader, const TargetRead& read) {
  TargetPixel widest = middle_of(read, reader.command);
  const auto found = reader.pass->sources.textures.find(read.target);
  if (found == reader.pass->sources.textures.end()) return widest;
  constexpr int reach = 16;
  const auto [middle_x, middle_y] = widest.pixel;
  const Box box = intersect(
      read.texels, {middle_x - reach, middle_y - reach, middle_x + reach, middle_y + reach});
  double width = 0;
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      const double own = found->second->at({x, y}).width();
      if (own > width) widest.pixel = {x, y};
      width = std::max(width, own);
    }
  }
  return widest;
}

// The clear that left the depths which `command` is tested against undefined, if one did.
std::optional<std::size_t> undefined_depths(const Frame& frame, std::size_t command) {
  const auto depth_of = [&](std::size_t index) {
    return frame.passes()[pass_index_of(frame, index)].pass.depth;
  };
  for (std::size_t index = command; index-- > 0;) {
    const auto* clear = std::get_if<Clear>(&frame.commands()[index]);
    if (clear == nullptr || !clear->depth || depth_of(index) != depth_of(command)) continue;
    return clear->undefined ? std::optional(index) : std::nullopt;
  }
  return {};
}

Doubt doubt_of(const intervals::BlowUp& blow_up) {
  if (blow_up.operation.starts_with("texture(")) return Doubt::fine_texture;
  return blow_up.operation.starts_with("the input ") ? Doubt::fine_geometry : Doubt::chaotic_shader;
}

bool may_discard(const Draw& draw) {
  return draw.program &&
         std::ranges::count(draw.program.program()->interface.outputs, program::BuiltIn::discarded,
                            &program::Port::built_in) > 0;
}

// Looks into the command that widened a pixel's bounds most.
class Examination {
 public:
  Examination(const Plan& plan, FillRule rule, const TargetPixel& place, const Contribution& widest,
              std::size_t layers)
      : plan_(plan), rule_(rule), place_(place), widest_(widest), layers_(layers) {}

  [[nodiscard]] UnprovenCause cause() const {
    const Command& command = plan_.frame().commands()[widest_.command];
    if (const auto& blow_up = widest_.report.blow_up) {
      UnprovenCause found = of(widest_.command, doubt_of(*blow_up));
      found.operation = blow_up->operation;
      found.line = blow_up->line;
      return found;
    }
    if (const auto* draw = std::get_if<Draw>(&command)) return of_draw(*draw);
    const auto* clear = std::get_if<Clear>(&command);
    return of(widest_.command, clear != nullptr && clear->undefined ? Doubt::undefined_contents
                                                                    : Doubt::fine_geometry);
  }

 private:
  [[nodiscard]] UnprovenCause of(std::size_t command, Doubt doubt) const {
    return {.command = command,
            .name = plan_.name_of(command),
            .kind = kind_of(plan_.frame().commands()[command]),
            .pass = plan_.earlier_pass_of(command),
            .doubt = doubt};
  }

  [[nodiscard]] bool surely_covers() const {
    return std::ranges::any_of(reaching(plan_, rule_, place_), [&](const Reach& reach) {
      return reach.command == widest_.command && reach.coverage == Coverage::sure;
    });
  }

  [[nodiscard]] UnprovenCause of_draw(const Draw& draw) const {
    const auto own = [&](Doubt doubt) { return of(widest_.command, doubt); };
    const State& state = draw.state;
    // No one layer accounts for half of what makes a pixel unproven.
    if (layers_ > 2 && widest_.growth < 0.5 * unproven_width / 255) return own(Doubt::many_layers);
    if (widest_.is_sure) {
      bool is_textured = false;
      for_each_texture(draw, [&](const TextureRef&) { is_textured = true; });
      return own(is_textured ? Doubt::fine_texture : Doubt::fine_geometry);
    }
    if (!surely_covers()) return own(Doubt::fine_geometry);
    if (state.alpha_test || state.alpha_to_coverage || may_discard(draw))
      return own(Doubt::cut_out);
    if (state.depth_test == Compare::always) return own(Doubt::stencil);
    const std::optional<std::size_t> clear = undefined_depths(plan_.frame(), widest_.command);
    return clear ? of(*clear, Doubt::undefined_contents) : own(Doubt::z_fighting);
  }

  const Plan& plan_;
  FillRule rule_;
  const TargetPixel& place_;
  const Contribution& widest_;
  std::size_t layers_;
};

}  // namespace

// Goes back by the command that widened the bounds most, for as long as it had them from a target.
std::optional<UnprovenCause> cause_at(const Plan& plan, FillRule rule, Pixel pixel, Tile& tile) {
  std::optional<UnprovenCause> cause;
  constexpr int most_targets = 64;
  TargetPixel place = shown_pixel(plan, pixel);
  for (int passes = 0; passes < most_targets; ++passes) {
    const std::vector<Contribution> all =
        contributions_to(plan, rule, place, Detail::fragments, tile);
    if (all.empty()) break;
    const Contribution& widest = *std::ranges::max_element(all, {}, &Contribution::growth);
    cause = Examination(plan, rule, place, widest, all.size()).cause();
    const auto& blow_up = widest.report.blow_up;
    if (!blow_up || !blow_up->wide_texels) break;
    place = widest_texel(widest, widest.report.reads[*blow_up->wide_texels]);
  }
  return cause;
}

}  // namespace touchstone::bounds
