// A formula as one spell means it. An inherited formula can mean something else in each heir, so the checker makes one
// of these from the syntax tree for each spell, and then resolves its names and types.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"
#include "compiler/syntax/builtins.h"
#include "compiler/syntax/formula.h"
#include "vm/format/type.h"

namespace spellvm::compiler {

struct CheckedFunction;
struct HostEntry;
struct CheckedVariable;

// A run such as `a + b - c + ...` or `a and b and ...` is one node, so a tree is only as deep as its formula's nesting.
enum class ExprKind : uint8_t {
  Invalid,  // its error has been reported

  // The checker replaces these.
  None,
  Name,    // text
  Member,  // operands[0].text
  Call,    // text(operands)

  Constant,       // `text` for a string; else `number`, which is 1 for true and 0 for none. Never a vec3 or a list.
  Variable,       // variable
  Builtin,        // builtin(operands); the built-in names too
  Query,          // query(operands); constant defaults at the end are left out, see all_operands()
  Function,       // function(operands), likewise
  Component,      // of the vec3 operands[0]; `number` is 0, 1 or 2
  Index,          // operands[0][operands[1]]
  List,           // [operands]
  Comprehension,  // [operands[1] for variable in operands[0] if operands[2]]; the last may be absent
  Negate,
  Not,
  Arithmetic,   // operands[0] links[0] operands[1] links[1] ..., from left to right
  Comparison,   // operands[0] links[0] operands[1]
  And,          // of all operands
  Or,           // of all operands
  Conditional,  // operands[0] ? operands[1] : operands[2] ? operands[3] : ... : operands.back()
};

// The operator between two operands.
struct Link {
  Operator op;
  Type type = Type::Nothing;  // of the result up to the operand that follows
  Place place;
};

struct Expr {
  ExprKind kind = ExprKind::Invalid;
  Type type = Type::Nothing;  // stays Nothing after an error
  Builtin builtin = Builtin::Pi;
  bool is_plain_text = false;  // a JSON string that was taken as text, not as a formula
  bool is_default = false;     // the file left it out, so its place is that of the step or call
  bool must_fail = false;      // its operands are constants that give a run-time error
  bool is_last_use = false;    // nothing reads this list variable afterwards; see lower/liveness.h
  Place place;
  Place name_place;  // of `text`, where that is a name
  double number = 0;
  std::string_view text;  // It points into the syntax tree.
  std::vector<Expr> operands;
  std::vector<Link> links;
  const CheckedVariable* variable = nullptr;
  const CheckedFunction* function = nullptr;
  const HostEntry* query = nullptr;

  bool is_call_of(Builtin id) const { return kind == ExprKind::Builtin && builtin == id; }
};

// The tag that a call of running, casts or cooling searches by, or null.
inline const Expr* tag_of_call(const Expr& expr) {
  const bool searches =
      expr.is_call_of(Builtin::Running) || expr.is_call_of(Builtin::Casts) || expr.is_call_of(Builtin::Cooling);
  return searches && expr.operands.size() == 2 ? &expr.operands[1] : nullptr;
}

inline Expr make_expr(ExprKind kind, const Place& place, Type type = Type::Nothing) {
  Expr expr;
  expr.kind = kind;
  expr.type = type;
  expr.place = place;
  return expr;
}

inline Expr make_constant(Type type, double number, const Place& place) {
  Expr expr = make_expr(ExprKind::Constant, place, type);
  expr.number = number;
  return expr;
}

inline Expr make_text(std::string_view text, const Place& place) {
  Expr expr = make_expr(ExprKind::Constant, place, Type::String);
  expr.text = text;
  return expr;
}

inline Expr make_builtin(Builtin id, Type type, const Place& place) {
  Expr expr = make_expr(ExprKind::Builtin, place, type);
  expr.builtin = id;
  return expr;
}

}  // namespace spellvm::compiler
