// From the value of a field to a formula's tree.
#pragma once

#include "compiler/syntax/expr.h"
#include "compiler/syntax/json.h"

namespace spellvm::compiler {

constexpr uint32_t kMaxFormulaNesting = 256;

// What a JSON string is, alone or in an array.
enum class Strings : uint8_t { AreFormulas, AreText };

// `expected` decides whether an array is a vec3, and may be Nothing. A syntax error gives an Invalid node.
Expr parse_value(const Json& json, Type expected, Strings strings, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
