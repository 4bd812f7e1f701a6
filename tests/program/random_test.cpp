// Random programs, with branches, loops, calls and texture reads.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "program/support/random_program.hpp"
#include "program/support/run.hpp"

namespace touchstone::program {
namespace {

constexpr unsigned programs = 40;

struct Trial {
  std::vector<Fragment> fragments{48};
  Job job;

  explicit Trial(unsigned seed) {
    std::mt19937 random(seed);
    const auto number = [&] { return static_cast<float>(random() % 4001) / 1000 - 2; };
    const std::array uniforms{number(), number(), number(), number()};
    for (Fragment& fragment : fragments) {
      for (float& f : fragment.f) f = number();
      for (int& n : fragment.n) n = static_cast<int>(random() % 6) - 1;
      fragment.uniforms = uniforms;
    }
    job = {fragments.size(), [start = fragments](const Port& port, std::size_t lane) {
             return port.location == 0 ? bits(start[lane].f[port.component])
                                       : static_cast<Word>(start[lane].n[port.component]);
           }};
    for (const float value : uniforms) job.uniforms.push_back(bits(value));
  }
};

void expect_as_modeled(const std::vector<Lanes>& outputs, const std::vector<Fragment>& model) {
  for (std::size_t lane = 0; lane < model.size(); ++lane) {
    const Fragment& expected = model[lane];
    ASSERT_EQ(outputs[8][lane] != 0, expected.discarded) << "lane " << lane;
    for (std::size_t i = 0; i < 4 && !expected.discarded; ++i) {
      ASSERT_EQ(outputs[i][lane], std::isnan(expected.f[i]) ? 0x7fc00000 : bits(expected.f[i]))
          << "lane " << lane;
      ASSERT_EQ(outputs[4 + i][lane], static_cast<Word>(expected.n[i])) << "lane " << lane;
    }
  }
}

// With --gtest_shuffle and --gtest_repeat, each round tries new programs.
unsigned first_seed() {
  return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * programs : 0;
}

TEST(RandomPrograms, DoWhatTheirSourceSays) {
  for (unsigned seed = first_seed(); seed < first_seed() + programs && !HasFailure(); ++seed) {
    const RandomProgram program = random_program(seed, false);
    SCOPED_TRACE(testing::Message() << "seed " << seed << program.source);
    Trial trial(seed);
    for (Fragment& fragment : trial.fragments) program.model(fragment);
    const Spirv spirv = compile(program.source);
    ASSERT_NO_THROW(expect_as_modeled(run_every_way(spirv, trial.job), trial.fragments));
    if (seed % 2 == 0) continue;
    SCOPED_TRACE("with phis");
    ASSERT_NO_THROW(expect_as_modeled(run_every_way(with_phis(spirv), trial.job), trial.fragments));
  }
}

TEST(RandomPrograms, GiveTheSameBitsEveryWayWithDerivativesAndPolynomials) {
  for (unsigned seed = first_seed(); seed < first_seed() + programs; ++seed) {
    const RandomProgram program = random_program(seed, true);
    const Spirv spirv = compile(program.source);
    ASSERT_NO_THROW(run_every_way(seed % 4 == 0 ? with_phis(spirv) : spirv, Trial(seed).job))
        << "seed " << seed << program.source;
  }
}

}  // namespace
}  // namespace touchstone::program
