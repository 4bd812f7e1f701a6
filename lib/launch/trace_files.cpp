// Knows a trace by its name, also where none can be replayed.
#include "core/files.hpp"
#include "touchstone/opengl.hpp"

namespace touchstone {

bool is_trace_file(const std::filesystem::path& file) {
  return lowercase_extension(file) == ".trace";
}

}  // namespace touchstone
