// The Debug Adapter Protocol's requests and events.
#pragma once

#include <cstdio>

namespace spellvm::tools::dap {

// Serves one editor until it disconnects, or until the input ends.
void serve(std::FILE* input, std::FILE* output);

}  // namespace spellvm::tools::dap
