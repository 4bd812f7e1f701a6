// The program `judge_shots TRACE FRAME CORRECT.png SHOT.png...`: for each picture, a line of JSON
// with what `verify` finds and how far it is from the first. The frame's earlier passes are worked
// out once for all of them.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "bounds/verify/shot.hpp"
#include "bounds/verify/verdict.hpp"
#include "core/float_environment.hpp"
#include "formats/json/json.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"

namespace touchstone {
namespace {

// For each number of levels, how many pixels differ by more.
std::vector<std::uint64_t> count_over(const Image& a, const Image& b) {
  std::vector<std::uint64_t> over(256);
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const int gap =
        bounds::most_of(bounds::excess_of(a.pixels()[i], {b.pixels()[i], b.pixels()[i]}));
    if (gap > 0) ++over[gap - 1];
  }
  for (std::size_t gap = over.size() - 1; gap-- > 0;) over[gap] += over[gap + 1];
  return over;
}

void judge_shots(const char* trace, int frame, std::span<char*> files) {
  const FloatEnvironment environment;
  const Input input = load_input(trace, {.threads = 1, .frame = frame});
  bounds::TileWorkers workers(1);
  const VerifyOptions options = options_for(input);
  const bounds::Plan plan(input.frame, options.profile, workers.pool());
  const Image correct = load_image(files[0]);
  for (const char* file : files) {
    const Image image = load_image(file);
    bounds::check_shot_size(input.frame, image);
    const Verdict verdict = verdict_on(plan, image, options, workers);
    const Json line = Json::object({{"outside", verdict.outside},
                                    {"blamed", verdict.blame.empty() ? "" : verdict.blame[0].name},
                                    {"over", count_over(correct, image)}});
    fmt::print("{}\n", line.text());
  }
}

}  // namespace
}  // namespace touchstone

int main(int argc, char** argv) try {
  if (argc < 4) throw touchstone::Error("usage: judge_shots TRACE FRAME CORRECT.png SHOT.png...");
  touchstone::judge_shots(argv[1], std::stoi(argv[2]), std::span(argv, argc).subspan(3));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
