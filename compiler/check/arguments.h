// The checked tree leaves out a default that is a constant, since a call may leave thousands of them out. These give
// the whole list of arguments. A default among them has is_default set, and a constant one keeps its declaration's
// place.
#pragma once

#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// For a host op, `call` or `emit`, there is one for each parameter or field. Any other step has just those in `with`.
std::vector<const Expr*> all_arguments(const SpellSet& spells, const CheckedStep& step);

// For a call of a function or query, there is one for each parameter. Any other formula has just its operands.
std::vector<const Expr*> all_operands(const SpellSet& spells, const Expr& expr);

// Gives the value as if it had been written at `place`, and marks it as a default.
Expr as_default(Expr value, const Place& place);

}  // namespace spellvm::compiler
