// The compiler walks trees by recursion, and the deepest file that is allowed needs megabytes of stack for that. A game
// may call it from a fiber with far less, so work on a deep file moves to a thread of its own, as it does in Clang.
#pragma once

#include <functional>

namespace spellvm::compiler {

// Returns when the work is done, and passes on what it throws. Work that is not deep runs on the caller's own stack.
void run_with_stack_for(bool is_deep, const std::function<void()>& work);

}  // namespace spellvm::compiler
