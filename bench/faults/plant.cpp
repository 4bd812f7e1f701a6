// A library to preload into `eglretrace --markers`, which makes a real driver get one call wrong.
// The player announces each call with a debug message, and this takes those in the driver's place.
//
// With FAULT=NAME it plants that fault in call number FAULT_CALL. Without FAULT it prints
// "applies NAME CALL" for each fault that could be planted in each call from FAULT_CALL on.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include "faults.hpp"

namespace touchstone::faults {
namespace {

std::string setting(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): none is set.
  return text != nullptr ? text : "";
}

std::optional<CallKind> kind_of(std::string_view call) {
  constexpr std::array draws{"glDrawArrays", "glDrawElements", "glDrawRangeElements",
                             "glMultiDraw",  "glBegin(",       "glCallList",
                             "glRect"};
  if (call.starts_with("glClear(")) return CallKind::clear;
  if (std::ranges::none_of(draws, [&](const char* name) { return call.starts_with(name); })) {
    return {};
  }
  return CallKind::draw;
}

class Planter {
 public:
  // `marker` is as in "12 glClear(GL_COLOR_BUFFER_BIT)".
  void before(const char* marker) {
    if (undo_) std::exchange(undo_, {})();
    char* rest = nullptr;
    const unsigned long number = std::strtoul(marker, &rest, 10);
    const std::string_view call = *rest == ' ' ? rest + 1 : rest;
    if (call.starts_with("glNewList")) in_list_ = true;
    if (call.starts_with("glEndList")) in_list_ = false;
    const std::optional<CallKind> kind = kind_of(call);
    if (in_list_ || !kind) return;
    if (kind == CallKind::draw) remember_state();
    for (const Fault& fault : all_faults()) {
      if (fault.kind != kind || number < call_) continue;
      if (name_.empty()) offer(fault, number);
      if (name_ == fault.name && number == call_) undo_ = fault.plant();
    }
  }

 private:
  static void offer(const Fault& fault, unsigned long number) {
    const Undo undo = fault.plant();
    if (!undo) return;
    undo();
    std::printf("applies %s %lu\n", std::string(fault.name).c_str(), number);
  }

  std::string name_ = setting("FAULT");
  unsigned long call_ = std::strtoul(setting("FAULT_CALL").c_str(), nullptr, 10);
  bool in_list_ = false;
  Undo undo_;
};

}  // namespace
}  // namespace touchstone::faults

// NOLINTBEGIN(readability-identifier-naming): these are OpenGL's names.
extern "C" [[gnu::visibility("default")]] void glDebugMessageInsert(unsigned /*source*/,
                                                                    unsigned /*type*/, unsigned id,
                                                                    unsigned /*severity*/,
                                                                    int /*length*/,
                                                                    const char* text) {
  constexpr unsigned call_marker = 0xA3ACE001;
  static touchstone::faults::Planter planter;
  if (id == call_marker) planter.before(text);
}

extern "C" [[gnu::visibility("default"), gnu::alias("glDebugMessageInsert")]] void
glDebugMessageInsertKHR(unsigned, unsigned, unsigned, unsigned, int, const char*);
// NOLINTEND(readability-identifier-naming)
