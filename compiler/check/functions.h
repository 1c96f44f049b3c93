// Checks the steps and formulas of a spell's functions and values.
#pragma once

#include "compiler/check/context.h"

namespace spellvm::compiler {

// Checks those whose formulas give their types, which must come before anything that uses them.
void check_functions_without_types(Context& context);

// Checks the rest. It comes after the spell's own steps, which may add to them with `super`.
void check_other_functions(Context& context);

// The game may run values and the handlers of an attempt at any time, so this reports random numbers in them. It also
// reports values that depend on themselves.
void check_repeatable_code(Context& context);

}  // namespace spellvm::compiler
