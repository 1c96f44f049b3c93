// Decides what a value of the syntax tree means where it stands: text or a formula, a list or a vec3.
#pragma once

#include "compiler/check/context.h"

namespace spellvm::compiler {

// What a JSON string is, alone or in an array.
enum class Strings : uint8_t { AreFormulas, AreText };

struct Reading {
  Type expected = Type::Nothing;  // It decides whether an array is a vec3.
  Strings strings = Strings::AreFormulas;
  const HostParam* host_param = nullptr;
};

// The result's names and types are still to be resolved. A formula with a syntax error is reported, and gives an
// Invalid node. For an editor, that node's one operand is the part before the error.
Expr to_expr(const ValueNode& value, Reading reading, Context& context);

// Reports what is wrong with a value that should be a list of strings.
void check_list_of_texts(const ValueNode& value, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
