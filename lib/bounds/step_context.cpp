#include "bounds/step_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "bounds/plan.hpp"
#include "core/commands.hpp"
#include "core/invariant.hpp"

namespace touchstone {
namespace {

// The last of `passes` that has commands for `texture`.
std::optional<std::size_t> last_to_draw(std::span<const FramePass> passes,
                                        const TextureRef& texture) {
  if (!texture || !texture->is_target()) return std::nullopt;
  for (std::size_t index = passes.size(); index-- > 0;) {
    const auto& [pass, size, first, commands] = passes[index];
    if (!commands.empty() && bounds::draws_to(pass, *texture)) return index;
  }
  return std::nullopt;
}

void place(ExplainedStep& explained, const Frame& frame, PixelPosition pixel) {
  const std::span<const FramePass> passes = frame.passes();
  const std::size_t command = explained.step.command;
  explained.pass = bounds::pass_index_of(frame, command);
  explained.samples = first_target(passes[explained.pass].pass)->samples();
  const std::span<const FramePass> earlier = passes.first(explained.pass);
  visit(
      frame.commands()[command],
      [&](const Draw& draw) {
        const State& state = draw.state;
        explained.uses_stencil = state.stencil || state.stencil_back;
        explained.source_pass = last_to_draw(earlier, state.texture);
        if (state.stage2)
          explained.stage2_source_pass = last_to_draw(earlier, state.stage2->texture);
      },
      [&](const Clear& clear) { explained.uses_stencil = clear.stencil.has_value(); },
      [&](const Copy& copy) {
        const CopiedPixels copied = copied_pixels(copy, passes[explained.pass].size);
        explained.uses_stencil = copied_planes(copy).stencil;
        explained.copied_from = {pixel.x + copied.dx, pixel.y + copied.dy};
        explained.source_pass = last_to_draw(earlier, copy.source);
      },
      [](const OverlayMark&) { unreachable(); }, [](const RenderPass&) { unreachable(); });
}

// Null if no pass has that name.
TextureRef target_by_name(std::span<const FramePass> passes, std::string_view name) {
  const FramePass* found = nullptr;
  for (const FramePass& each : passes) {
    if (name.empty() || each.pass.name != name) continue;
    if (found != nullptr && first_target(found->pass) != first_target(each.pass)) {
      throw Error(fmt::format(
          "pass: {} and {} are both called \"{}\", and have different targets; give the number",
          found - passes.data(), &each - passes.data(), name));
    }
    found = &each;
  }
  return found != nullptr ? first_target(found->pass) : nullptr;
}

// Each is quoted, and followed by a comma.
std::string first_names(std::span<const FramePass> passes) {
  constexpr std::size_t most = 8;
  std::vector<std::string_view> names{"main"};
  for (const FramePass& each : passes) {
    const std::string& name = each.pass.name;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    if (names.size() > most) break;
  }
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += i < most ? fmt::format("\"{}\", ", names[i]) : "another name, ";
  }
  return text;
}

}  // namespace

CommandKind kind_of(const Command& command) {
  return visit(
      command, [](const Draw&) { return CommandKind::draw; },
      [](const Clear&) { return CommandKind::clear; },
      [](const Copy&) { return CommandKind::copy; },
      [](const OverlayMark&) { return CommandKind::overlay; },
      [](const RenderPass&) { return CommandKind::pass; });
}

TextureRef target_of_pass(const Frame& frame, std::string_view pass) {
  const std::span<const FramePass> passes = frame.passes();
  if (TextureRef named = target_by_name(passes, pass)) return named;
  if (pass == "main") return frame.main_pass().color;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(pass.begin(), pass.end(), index);
  if (error != std::errc() || end != pass.end() || index >= passes.size()) {
    throw Error(fmt::format("pass: expected {}or a number from 0 to {}, found \"{}\"",
                            first_names(passes), passes.size() - 1, pass));
  }
  return first_target(passes[index].pass);
}

void bounds::add_context(Explanation& explanation, const Frame& frame, const Texture& target) {
  explanation.has_color = target.kind() == TextureKind::color_target;
  for (const FramePass& each : frame.passes()) explanation.pass_names.push_back(each.pass.name);
  for (ExplainedStep& step : explanation.steps) place(step, frame, {explanation.x, explanation.y});
}

}  // namespace touchstone
