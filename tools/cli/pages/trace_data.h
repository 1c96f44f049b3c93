// A trace, as the page of `run --html` takes it.
#pragma once

#include <string>

#include "tools/play/trace/trace.h"

namespace spellvm::tools {

// Gives a JSON object with the trace's first lines, and with the text of the files that they point into.
std::string trace_data_of(const Trace& trace);

}  // namespace spellvm::tools
