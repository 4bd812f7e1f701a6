// What `touchstone run` asks of the driver, and what it hears back.
#pragma once

#include <string_view>

namespace touchstone::gl {

/// Names `what` on standard error, the first time, and in the report. It needs no lock.
void report_unsupported(std::string_view what);

}  // namespace touchstone::gl
