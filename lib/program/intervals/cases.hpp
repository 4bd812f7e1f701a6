// Narrows wide outputs by running each way of a lane's decisions by itself.
//
// A comparison or a floor that could go either way gives both results, and what follows then mixes
// parts of one case with parts of the other. Run apart, the cases often end close together.
#pragma once

#include "program/intervals/registers.hpp"

namespace touchstone::intervals {

/// `block` has just run `count` lanes with no decision made. `spare` is overwritten.
void narrow_by_cases(Registers& block, std::size_t count, Registers& spare);

}  // namespace touchstone::intervals
