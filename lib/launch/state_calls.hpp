// Follows the calls of a trace, and knows which of them set the state that is in force.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/explain.hpp"

namespace touchstone::launch {

class StateCalls {
 public:
  /// Takes each call in order, as `apitrace dump` prints it without the names of its arguments.
  void add(const TraceCall& call);

  /// The latest of each kind that bears on `command`, which comes next, in order.
  [[nodiscard]] std::vector<TraceCall> in_force(std::string_view command) const;

  struct Row;

 private:
  struct Setting {
    const Row* row;
    TraceCall call;
  };
  using Settings = std::map<std::string, Setting>;

  struct ContextCalls {
    Settings settings;
    std::string unit = "GL_TEXTURE0";
    std::string matrix_mode = "GL_MODELVIEW";
    std::string program = "0";
    std::map<std::string, std::string> textures;  ///< By unit and target.
    std::uint64_t last_pop = 0;                   ///< The number of the latest glPopAttrib.
  };

  void follow_selectors(std::string_view text);
  [[nodiscard]] static bool may_be_on(const ContextCalls& context, const std::string& flag);

  std::map<std::string, ContextCalls> contexts_{{"", {}}};
  std::string current_;
  std::map<std::string, Settings> programs_;
  std::map<std::string, Settings> textures_;
  bool is_compiling_ = false;
};

}  // namespace touchstone::launch
