// Twenty programs of the kinds that people write, each in a small scene.
#pragma once

#include <span>
#include <string_view>

#include "support/programs/trial.hpp"

namespace touchstone::trial {

struct WrittenProgram {
  std::string_view name;
  std::string_view constant;  ///< A uniform that shows in much of the picture.
  void (*add)(Commands& commands, float factor);

  /// With `constant` multiplied by `factor`.
  [[nodiscard]] Commands commands(Size size, float factor = 1) const;
};

std::span<const WrittenProgram> written_programs();

/// Throws Error, listing the names, if there is none of that name.
const WrittenProgram& written_program(std::string_view name);

/// The factor of a change that the bounds must find.
inline constexpr float visible_change = 0.96F;

}  // namespace touchstone::trial
