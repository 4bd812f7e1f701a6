// The program `write_frames FOLDER`: saves seeded frames of every state, of wild vertices and of
// programs, so that each build of `digest` reads the same ones.
#include <filesystem>
#include <string>

#include "support/programs/random.hpp"
#include "support/random_frames.hpp"
#include "support/random_program_frames.hpp"
#include "touchstone/frame_file.hpp"

int main(int argc, char** argv) {
  using namespace touchstone;
  if (argc != 2) return 2;
  constexpr Size size{150, 90};
  const auto save = [folder = std::filesystem::path(argv[1])](const Frame& frame,
                                                              const std::string& kind, int seed) {
    save_frame(frame, folder / (kind + std::to_string(seed) + ".frame.json"));
  };
  for (int seed = 0; seed < 100; ++seed) {
    RandomDraws random(seed, size);
    save(random_frame(seed, {size, 16}), "states-", seed);
    FrameBuilder wild(size);
    for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
      wild.draw(
          {.primitive = primitive, .state = random.state(), .vertices = random.wild_triangles(40)});
    }
    save(wild.finish(), "wild-", seed);
    if (seed >= 50) continue;
    save(random_program_frame(seed, {50, 30}), "formats-", seed);
    save(trial::random_program(seed, {32, 24}).frame(true), "program-", seed);
  }
}
