#include "jobs/explain_job.hpp"

namespace touchstone {

void ExplainJob::declare(Arguments& arguments) {
  input.declare(arguments);
  arguments.add({"X", "", "The pixel's column", true}, pixel.x);
  arguments.add({"Y", "", "The pixel's row", true}, pixel.y);
  arguments.add({"--pass", "NAME", "Follow the target of the pass with this name or number"}, pass);
  bounds.declare_profile(arguments);
}

Explanation ExplainJob::run(const Warn& warn) const {
  const VerifyOptions given = bounds.over({});
  const Input loaded = input.load_plain();
  const Profile profile = options_for(loaded, given).profile;
  warn(loaded.warnings);
  const TextureRef target = pass ? target_of_pass(loaded.frame, *pass) : nullptr;
  Explanation explanation = explain(loaded.frame, pixel.x, pixel.y, profile, target);
  if (loaded.moment) explanation.calls = find_calls(input.file, explanation);
  return explanation;
}

}  // namespace touchstone
