#include "compiler/check/values.h"

namespace spellvm::compiler {
namespace {

ExprKind kind_of(FormulaPart::Kind kind) {
  using enum FormulaPart::Kind;
  switch (kind) {
    case Error: return ExprKind::Invalid;
    case None: return ExprKind::None;
    case Bool:
    case Number:
    case Text: return ExprKind::Constant;
    case Name: return ExprKind::Name;
    case Member: return ExprKind::Member;
    case Call: return ExprKind::Call;
    case Index: return ExprKind::Index;
    case List: return ExprKind::List;
    case Comprehension: return ExprKind::Comprehension;
    case Negate: return ExprKind::Negate;
    case Not: return ExprKind::Not;
    case Arithmetic: return ExprKind::Arithmetic;
    case Comparison: return ExprKind::Comparison;
    case And: return ExprKind::And;
    case Or: return ExprKind::Or;
    case Conditional: return ExprKind::Conditional;
  }
  return ExprKind::Invalid;
}

void copy_part(const FormulaTree& formula, const FormulaPart& part, Expr& expr) {
  expr.kind = kind_of(part.kind);
  if (part.kind == FormulaPart::Kind::Bool) expr.type = Type::Bool;
  if (part.kind == FormulaPart::Kind::Number) expr.type = Type::Number;
  if (part.kind == FormulaPart::Kind::Text) expr.type = Type::String;
  expr.place = formula.place_of(part.range);
  expr.name_place = formula.place_of(part.word_range);
  expr.number = part.number;
  expr.text = formula.word_of(part);

  const std::span<const FormulaPart> operands = formula.operands_of(part);
  expr.operands.resize(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) copy_part(formula, operands[i], expr.operands[i]);
  if (expr.kind != ExprKind::Arithmetic && expr.kind != ExprKind::Comparison) return;
  expr.links.reserve(operands.size() - 1);
  for (const FormulaPart& operand : operands.subspan(1)) {
    expr.links.push_back({.op = operand.op, .place = formula.place_of(operand.op_range)});
  }
}

Expr string_to_expr(const ValueNode& value, Reading reading, Context& context) {
  // A lone string can never be a list, so where one is expected it can only be a formula.
  const bool is_formula = reading.strings == Strings::AreFormulas || is_list(reading.expected);
  context.notes.note_string({&value, is_formula, reading.expected, reading.host_param});
  Expr expr;
  const FormulaTree& formula = *value.formula;
  if (!is_formula) {
    expr = make_text(value.text, value.place);
    expr.is_plain_text = true;
  } else if (const FormulaTree::Error* error = formula.error.get()) {
    context.diagnostics.error(error->place, error->code, error->message, error->hint);
    expr.place = without_quotes(value.place);
    if (context.notes.is_on()) copy_part(formula, formula.whole(), expr.operands.emplace_back());
  } else {
    copy_part(formula, formula.whole(), expr);
  }
  return expr;
}

Expr list_to_expr(const ValueNode& value, Reading reading, Context& context) {
  const bool is_vec3 = reading.expected == Type::Vec3;
  if (is_vec3 && value.items.size() != 3) {
    context.diagnostics.error(value.place, "type", "a vec3 has 3 numbers, not " + std::to_string(value.items.size()),
                              "write [x, y, z]");
    return make_expr(ExprKind::Invalid, value.place);
  }
  Expr expr = is_vec3 ? make_builtin(Builtin::Vec3, Type::Vec3, value.place) : make_expr(ExprKind::List, value.place);
  reading.expected = is_list(reading.expected) ? item_of(reading.expected) : Type::Nothing;
  expr.operands.reserve(value.items.size());
  for (const ValueNode& item : value.items) expr.operands.push_back(to_expr(item, reading, context));
  return expr;
}

void report_unwanted(const ValueNode& value, const std::string& wanted, std::string hint, Diagnostics& diagnostics) {
  constexpr std::array kNames = {"", "null", "a bool", "a number", "a string", "a list", "an object", "an object"};
  if (value.kind == ValueNode::Kind::Error) return;
  diagnostics.error(value.place, "bad-value", "expected " + wanted + ", not " + kNames[static_cast<size_t>(value.kind)],
                    std::move(hint));
}

}  // namespace

Expr to_expr(const ValueNode& value, Reading reading, Context& context) {
  switch (value.kind) {
    case ValueNode::Kind::Null: return make_expr(ExprKind::None, value.place);
    case ValueNode::Kind::Bool: return make_constant(Type::Bool, value.number, value.place);
    case ValueNode::Kind::Number: return make_constant(Type::Number, value.number, value.place);
    case ValueNode::Kind::String: return string_to_expr(value, reading, context);
    case ValueNode::Kind::List: return list_to_expr(value, reading, context);
    case ValueNode::Kind::Formula:
      reading.strings = Strings::AreFormulas;
      return to_expr(value.items[0], reading, context);
    case ValueNode::Kind::Object:
      report_unwanted(value, "a value",
                      reading.expected == Type::Vec3 ? "write [x, y, z]" : R"(a formula is {"expr": "..."})",
                      context.diagnostics);
      break;
    case ValueNode::Kind::Error: break;
  }
  return make_expr(ExprKind::Invalid, value.place);
}

void check_list_of_texts(const ValueNode& value, Diagnostics& diagnostics) {
  if (value.kind != ValueNode::Kind::List) {
    return report_unwanted(value, "a list", "put it in [ ], even if there is only one", diagnostics);
  }
  for (const ValueNode& item : value.items) {
    if (item.kind == ValueNode::Kind::String) continue;
    report_unwanted(item, "a string", "write it in double quotes; this field takes no formula", diagnostics);
  }
}

}  // namespace spellvm::compiler
