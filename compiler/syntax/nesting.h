// Reads a file with as much stack as its nesting needs.
#pragma once

#include <functional>

#include "compiler/syntax/json.h"

namespace spellvm::compiler {

// Reads the file, and calls `use` with its JSON. The result says whether trees that are built from that JSON may be
// deep. It may be a needless yes, but it is no only if the JSON and every formula in it nest a few levels at most.
bool read_with_enough_stack(const Source& source, Diagnostics& diagnostics, const std::function<void(JsonFile&)>& use);

}  // namespace spellvm::compiler
