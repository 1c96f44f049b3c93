// A formula as a tree. The parser builds it, and the checker resolves its names and types in place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/source/source.h"
#include "compiler/syntax/builtins.h"
#include "vm/format/type.h"

namespace spellvm::compiler {

struct Function;
struct HostEntry;
struct Variable;

// clang-format off
enum class Operator : uint8_t {
  Add, Subtract, Multiply, Divide, Modulo, Power,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, In, NotIn,
};
// clang-format on

const char* spelling_of(Operator op);

// A run such as `a + b - c + ...` or `a and b and ...` is one node, so a tree is only as deep as its formula's nesting.
enum class ExprKind : uint8_t {
  Invalid,  // its error has been reported

  // The checker replaces these.
  None,
  Name,    // text
  Member,  // operands[0].text
  Call,    // text(operands)

  Constant,       // `text` for a string; else `number`, which is 1 for true and 0 for none. Never a vec3 or a list.
  Variable,       // variable; `number` counts its uses so far, or is 0 in a loop that the variable outlives
  Builtin,        // builtin(operands); the built-in names too
  Query,          // query(operands), with one operand for each parameter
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
  Place place;
  Place name_place;  // of `text`, where that is a name
  double number = 0;
  std::string text;
  std::vector<Expr> operands;
  std::vector<Link> links;
  const Variable* variable = nullptr;
  const Function* function = nullptr;
  const HostEntry* query = nullptr;

  bool is_call_of(Builtin id) const { return kind == ExprKind::Builtin && builtin == id; }
};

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

inline Expr make_text(std::string text, const Place& place) {
  Expr expr = make_expr(ExprKind::Constant, place, Type::String);
  expr.text = std::move(text);
  return expr;
}

inline Expr make_builtin(Builtin id, Type type, const Place& place) {
  Expr expr = make_expr(ExprKind::Builtin, place, type);
  expr.builtin = id;
  return expr;
}

}  // namespace spellvm::compiler
