// A GPU that takes, at random, the liberties that the ranges allow. It works in doubles and libm.
#pragma once

#include <random>

#include "support/plain_evaluation.hpp"
#include "touchstone/profile.hpp"

namespace touchstone::program {

/// The outputs of one quad, given a Quad for each input. Textures are read by the exact sampler,
/// a little off their place and level.
std::vector<Quad> run_waywardly(const BoundProgram& bound, const std::vector<Quad>& inputs,
                                const Profile& profile, std::mt19937& random);

}  // namespace touchstone::program
