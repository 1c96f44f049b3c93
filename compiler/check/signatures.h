// Works out which version of each function and value is in effect, and its parameters and result.
#pragma once

#include "compiler/check/context.h"

namespace spellvm::compiler {

// Fills in the spell's functions, without their steps. Its ancestors must be checked, since a formula of theirs may
// decide the type of a result.
void declare_functions(Context& context);

// Gives the version that the ancestors of the current file give the function, or null after an error. That version may
// be added to the spell's functions.
const CheckedFunction* find_super(Context& context, const NameNode& name);

}  // namespace spellvm::compiler
