// Checks the steps and formulas of a spell's functions and values.
#pragma once

#include "compiler/check/context.h"

namespace spellvm::compiler {

// Checks those whose formulas give their types, which must come before anything that uses them.
void check_functions_without_types(Context& context);

// Checks the rest. It comes after the spell's own steps, which may add to them with `super`.
void check_other_functions(Context& context);

// Reports a value that draws random numbers or depends on itself, once every function is checked.
void check_values(Context& context);

}  // namespace spellvm::compiler
