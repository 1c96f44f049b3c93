// Computes formulas of constants, with the runtime's own arithmetic.
#pragma once

#include <optional>

#include "compiler/check/expr.h"
#include "vm/format/instruction.h"

namespace spellvm::compiler {

// Replaces a checked node, whose operands are folded already, by its value if that is known and finite.
void fold(Expr& expr);

// Does that for each part of a checked formula, and then for the whole.
void fold_all(Expr& expr);

// Says whether it is a Constant, a vec3 of them, or a list of either.
bool is_constant(const Expr& expr);

// Gives 0, false, "", the zero vector, none or [].
Expr empty_value(Type type, const Place& place);

// The opcode for arithmetic on numbers.
Opcode opcode_of(Operator op);

// The opcode of a built-in that is one operation on numbers.
std::optional<Opcode> number_opcode_of(Builtin builtin);

// What radians() or degrees() multiplies by.
double angle_factor(Builtin builtin);

}  // namespace spellvm::compiler
