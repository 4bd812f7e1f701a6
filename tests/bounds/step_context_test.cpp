// Explanations of any pass's target, and the places that they give their steps.
#include <gtest/gtest.h>

#include <string>

#include "support/pixels.hpp"
#include "support/random_frames.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::step_context_test {

void expect_placed(const ExplainedStep& explained, const Frame& frame) {
  const PixelStep& step = explained.step;
  const FramePass& own = frame.passes()[explained.pass];
  EXPECT_LT(step.command - own.first, own.commands.size());
  EXPECT_TRUE(explained.uses_stencil || step.stencil_before == step.stencil_after);
  const auto* copy = std::get_if<Copy>(&frame.commands()[step.command]);
  ASSERT_EQ(explained.copied_from.has_value(), copy != nullptr);
  if (copy != nullptr && !copy->source->is_target()) {
    const auto [x, y] = *explained.copied_from;
    EXPECT_EQ(step.after, copy->source->levels()[0].at(x, y));
  }
}

TEST(StepContext, EveryPassOfARandomFrameIsFollowedToWhatItsTargetHolds) {
  const auto device = make_software_device({.threads = 1});
  int copies = 0;
  for (int seed = 0; seed < 60; ++seed) {
    const Frame frame = random_frame(seed);
    device->go_on(frame);
    for (std::size_t pass = 0; pass < frame.passes().size(); ++pass) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", pass " << pass);
      const TextureRef target = target_of_pass(frame, std::to_string(pass));
      const int x = target->size().width / 2;
      const int y = target->size().height / 3;
      const Explanation explanation = explain(frame, x, y, {}, target);
      const TargetContents held = device->read(target);
      if (explanation.has_color) {
        EXPECT_EQ(explanation.color, held.color.at(x, y));
      } else {
        const std::string ending = "with stencil " + std::to_string(held.stencil.at(x, y)) + "\n";
        EXPECT_EQ(explanation.depth, held.depth.at(x, y));
        EXPECT_TRUE(describe(explanation).ends_with(ending));
      }
      for (const ExplainedStep& explained : explanation.steps) {
        expect_placed(explained, frame);
        copies += explained.copied_from ? 1 : 0;
      }
    }
  }
  EXPECT_GT(copies, 20);
}

}  // namespace touchstone::step_context_test
