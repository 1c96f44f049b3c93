#include "compiler/check/formulas.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/check/constants.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"

namespace spellvm::compiler {
namespace {

std::string conversion_hint(Type wanted, Type given) {
  if (wanted == Type::Bool && given == Type::Number) return "compare it, as in x > 0";
  if (wanted == Type::Bool && (given == Type::Entity || given == Type::Handle)) return "compare it, as in x != none";
  if (wanted == Type::Bool && given == Type::Cast) return "write c.live, or c != none";
  if (wanted == Type::Entity && given == Type::Cast) return "write c.caster, c.target or c.owner";
  if (wanted == Type::Cast && given == Type::Bool)
    return R"(a cast step's "as" is a bool, and its "named" is the cast)";
  if (wanted == Type::Bool && is_list(given)) return "compare its length, as in len(xs) > 0";
  if (wanted == Type::Number && given == Type::Bool) return "give a number, or choose one with cond ? 1 : 0";
  if (wanted == Type::Number && given == Type::Vec3) return "use length(v), or one of v.x, v.y and v.z";
  if (wanted == Type::Vec3 && given == Type::Entity) return "add .position";
  if (wanted == Type::Vec3) return "write vec3(x, y, z)";
  if (is_list(wanted) && item_of(wanted) == given) return "put it in [ ]";
  if (is_list(given) && item_of(given) == wanted) return "pick one item, as in xs[0], or loop with for_each";
  return "no type is converted to another; give " + with_article(wanted);
}

// Gives Nothing if the operator does not take these.
Type result_of(Operator op, Type left, Type right) {
  if (left == Type::Number && right == Type::Number) return Type::Number;
  const bool scales = left == Type::Vec3 && right == Type::Number;
  switch (op) {
    case Operator::Add: return left == right && (left == Type::Vec3 || is_list(left)) ? left : Type::Nothing;
    case Operator::Subtract: return left == right && left == Type::Vec3 ? left : Type::Nothing;
    case Operator::Multiply:
      return scales || (left == Type::Number && right == Type::Vec3) ? Type::Vec3 : Type::Nothing;
    case Operator::Divide: return scales ? Type::Vec3 : Type::Nothing;
    default: return Type::Nothing;
  }
}

const char* arithmetic_hint(Type left, Type right) {
  if (left == Type::String || right == Type::String) return "strings can be compared and passed on, but not built";
  if (is_list(left) || is_list(right)) return "+ joins two lists of one type; write a vector as vec3(x, y, z)";
  if (left == Type::Entity || right == Type::Entity) return "use a query, such as .position or .health";
  if (left == Type::Bool || right == Type::Bool) return "turn a bool into a number with cond ? 1 : 0";
  return "vectors add to vectors, and multiply or divide by a number; see also dot and cross";
}

bool declares_name(const CheckedSpell& spell, std::string_view name) {
  const auto has_name = [&](const auto& declaration) { return declaration.name == name; };
  return absl::c_any_of(spell.lineage, [&](const SpellFile* file) {
    return absl::c_any_of(file->params, has_name) || absl::c_any_of(file->vars, has_name) ||
           absl::c_any_of(file->values, has_name);
  });
}

constexpr const char* kDefaultHint = R"(a default is a constant, so that one is text; name a formula under "values")";

// Whether it is a param or var with a default such as "power * 2", which was taken as text.
bool has_formula_for_default(const CheckedSpell& spell, const Expr& expr) {
  if (expr.kind != ExprKind::Variable || expr.type != Type::String || !expr.variable->is_global()) return false;
  const Declaration& declaration = *expr.variable->declaration;
  if (!declaration.is_bare_constant || declaration.default_value->formula == nullptr) return false;
  const FormulaTree& formula = *declaration.default_value->formula;
  return !formula.error && absl::c_any_of(formula.parts, [&](const FormulaPart& part) {
    const std::string_view word = formula.word_of(part);
    if (part.kind == FormulaPart::Kind::Call) return find_builtin_function(word) != nullptr;
    return part.kind == FormulaPart::Kind::Name && (find_builtin_name(word) != nullptr || declares_name(spell, word));
  });
}

// Whether it reads the name or the tags of a spell from a cast or a built-in event.
bool names_spells(const Expr& expr) { return reads_builtin_field(expr, "spell") || reads_builtin_field(expr, "tags"); }

bool is_choice_of(const Expr& conditional, size_t i) { return i % 2 == 1 || i + 1 == conditional.operands.size(); }

}  // namespace

std::string with_article(Type type) { return std::string(type == Type::Entity ? "an " : "a ") + type_name(type); }

bool needs_type(const Expr& expr) {
  if (expr.kind == ExprKind::None) return true;
  if (expr.kind != ExprKind::List && expr.kind != ExprKind::Arithmetic && expr.kind != ExprKind::Conditional) {
    return false;
  }
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    const bool gives_type = expr.kind != ExprKind::Conditional || is_choice_of(expr, i);
    if (gives_type && !needs_type(expr.operands[i])) return false;
  }
  return true;
}

Expr FormulaChecker::declared(const ValueNode& value, Type type, std::string_view what) {
  // With a type that had an error, nobody can tell text from a formula, and text gives no further error.
  const bool is_text = item_of(type) == Type::String || type == Type::Nothing;
  Expr expr = to_expr(value, {type, is_text ? Strings::AreText : Strings::AreFormulas}, context_);
  expect(expr, type, what);
  return expr;
}

Expr FormulaChecker::undeclared(const ValueNode& value, Type type, std::string_view what) {
  Expr expr = to_expr(value, {type}, context_);
  expect(expr, type, what);
  return expr;
}

Expr FormulaChecker::constant(const ValueNode& value, Type type, Strings strings, std::string_view what) {
  Expr expr = to_expr(value, {type, strings}, context_);
  if (type == Type::Nothing && needs_type(expr)) {
    diagnostics_.error(
        value.place, "type", "the type of " + std::string(what) + " cannot be told from this value",
        value.kind == ValueNode::Kind::Null ? R"(write {"type": "entity"})" : R"(write {"type": "list<number>"})");
    return make_expr(ExprKind::Invalid, value.place);
  }
  is_in_constant_ = true;
  expect(expr, type, what);
  is_in_constant_ = false;
  fold_all(expr);
  if (expr.type != Type::Nothing && !is_constant(expr)) {
    diagnostics_.error(value.place, "not-constant", "the default of " + std::string(what) + " must be a constant",
                       "give a plain value here, and compute the rest in a step");
  }
  return expr;
}

std::optional<Expr> FormulaChecker::default_of(const Declaration& declaration) {
  if (declaration.default_value == nullptr) return std::nullopt;
  if (declaration.type == Type::Nothing) return Expr();
  const Strings strings = item_of(declaration.type) == Type::String ? Strings::AreText : Strings::AreFormulas;
  return constant(*declaration.default_value, declaration.type, strings, in_quotes(declaration.name));
}

void FormulaChecker::expect(Expr& expr, Type type, std::string_view what) {
  infer(expr, type);
  require(expr, type, what);
}

bool FormulaChecker::is_misread_default(const Expr& expr) const {
  return diagnostics_.worth_a_search(expr.place) && has_formula_for_default(context_.spell, expr);
}

void FormulaChecker::require(Expr& expr, Type type, std::string_view what) {
  if (type == Type::Nothing || expr.type == Type::Nothing || expr.type == type) return;
  diagnostics_.error(expr.place, "type",
                     std::string(what) + " must be " + with_article(type) + ", not " + with_article(expr.type),
                     is_misread_default(expr) ? kDefaultHint : conversion_hint(type, expr.type));
  expr = make_expr(ExprKind::Invalid, expr.place);
}

void FormulaChecker::infer_alone(Expr& expr, std::string_view what) {
  if (!needs_type(expr)) return infer(expr, Type::Nothing);
  diagnostics_.error(expr.place, "type", "the type of " + std::string(what) + " cannot be told from this value",
                     R"(declare a variable with let and a "type", and give that)");
  expr = make_expr(ExprKind::Invalid, expr.place);
}

Type FormulaChecker::expect_list(Expr& expr, std::string_view what) {
  infer(expr, Type::Nothing);
  if (is_list(expr.type) || expr.type == Type::Nothing) return item_of(expr.type);
  diagnostics_.error(expr.place, "type", std::string(what) + " must be a list, not " + with_article(expr.type),
                     expr.type == Type::Vec3     ? "read a vector's parts as v.x, v.y and v.z"
                     : expr.type == Type::Number ? "range(n) is the list of numbers below n"
                                                 : "write a list as [a, b]");
  return Type::Nothing;
}

void FormulaChecker::infer(Expr& expr, Type hint) {
  resolve(expr, hint);
  const auto has_error = [](const Expr& part) { return part.type == Type::Nothing; };
  if (has_error(expr) || std::any_of(expr.operands.begin(), expr.operands.end(), has_error)) {
    expr = make_expr(ExprKind::Invalid, expr.place);
  }
  context_.notes.note_type(expr);
}

void FormulaChecker::resolve(Expr& expr, Type hint) {
  switch (expr.kind) {
    case ExprKind::None:
      expr = make_constant(hint == Type::Handle || hint == Type::Cast ? hint : Type::Entity, 0, expr.place);
      return;
    case ExprKind::Name: return check_name(expr);
    case ExprKind::Member: return check_member(expr);
    case ExprKind::Call: return check_call(expr, hint);
    case ExprKind::Builtin:  // A JSON array as a vec3.
      for (Expr& component : expr.operands) expect(component, Type::Number, "a vector's component");
      return;
    case ExprKind::Index:
      expr.type = expect_list(expr.operands[0], "what is indexed");
      return expect(expr.operands[1], Type::Number, "an index");
    case ExprKind::List: return check_list(expr, hint);
    case ExprKind::Comprehension: return check_comprehension(expr, hint);
    case ExprKind::Negate: return check_negation(expr);
    case ExprKind::Not:
    case ExprKind::And:
    case ExprKind::Or:
      expr.type = Type::Bool;
      for (Expr& operand : expr.operands) expect(operand, Type::Bool, "a condition");
      return;
    case ExprKind::Arithmetic: return check_arithmetic(expr, hint);
    case ExprKind::Comparison: return check_comparison(expr);
    case ExprKind::Conditional: return check_conditional(expr, hint);
    case ExprKind::Invalid: return annotate_broken_formula(expr);
    default: return;
  }
}

// The names before a syntax error still mean something to an editor, but errors among them would only mislead.
void FormulaChecker::annotate_broken_formula(Expr& expr) {
  if (expr.operands.empty()) return;
  Diagnostics reported = std::exchange(diagnostics_, {});
  infer(expr.operands[0], Type::Nothing);
  diagnostics_ = std::move(reported);
}

// The first that has a type of its own gives it to the others.
Type FormulaChecker::unify(std::span<Expr* const> exprs, Type hint, std::string_view what) {
  const auto typed = std::find_if(exprs.begin(), exprs.end(), [](const Expr* expr) { return !needs_type(*expr); });
  Expr& leader = typed == exprs.end() ? *exprs.front() : **typed;
  infer(leader, hint);
  for (Expr* expr : exprs) {
    if (expr != &leader) expect(*expr, leader.type, what);
  }
  return leader.type;
}

void FormulaChecker::check_name(Expr& expr) {
  const CheckedFunction* value = sees_functions() ? context_.find_value(expr.text) : nullptr;
  CheckedVariable* variable = default_depth_ == 0 ? context_.scope.find(expr.text) : nullptr;
  const BuiltinName* builtin = find_builtin_name(expr.text);
  // An heir's name does not hide a built-in one from its ancestors.
  if (builtin != nullptr && may_be_hidden(*builtin) && default_depth_ == 0 && !context_.file_declares(expr.text)) {
    value = nullptr;
    if (variable != nullptr && variable->is_global()) variable = nullptr;
  }
  if (value != nullptr) return check_function_call(expr, *value);
  if (variable != nullptr && variable->kind == CheckedVariable::Kind::Event) {
    diagnostics_.error(expr.place, "type", in_quotes(expr.text) + " is an event, not a value",
                       "read one of its fields, as in " + std::string(expr.text) + ".from");
    context_.notes.refer(expr.place, *variable);
  } else if (variable != nullptr) {
    use_variable(expr, *variable);
  } else if (builtin != nullptr && builtin->id != Builtin::Cancelled) {
    context_.notes.refer(expr.place, *builtin);
    expr = make_builtin(builtin->id, builtin->type, expr.place);
  } else if (!context_.is_lost_in_spell(expr.text)) {
    report_unknown_name(expr);
  }
}

void FormulaChecker::report_unknown_name(const Expr& expr) {
  const std::string name(expr.text);
  if (is_in_constant_ && diagnostics_.worth_a_search(expr.place) && declares_name(context_.spell, name)) {
    return diagnostics_.error(expr.place, "not-constant",
                              "a default is a constant, so it cannot read " + in_quotes(name),
                              R"(name the formula under "values" instead)");
  }
  std::string hint = dice_hint("1", name).value_or("declare it with let or in params; text goes in 'quotes'");
  const auto has_name = [&](const NamedExpr& entry) { return entry.name == name; };
  if (diagnostics_.worth_a_search(expr.place) && absl::c_any_of(context_.spell.meta, has_name)) {
    hint = R"(only the game reads "meta"; move it to "params" or "values")";
  }
  if (context_.spells.host.queries.contains(name)) hint = "say whose, as in target." + name;
  if (find_builtin_function(name) != nullptr || context_.spell.find_function(name) != nullptr) {
    hint = "call the function, as in " + name + "(...)";
  }
  context_.scope.report_unknown(name, expr.place, std::move(hint));
}

void FormulaChecker::use_variable(Expr& expr, CheckedVariable& variable) {
  context_.scope.note_read(variable);
  context_.notes.refer(expr.name_place, variable);
  expr = make_expr(ExprKind::Variable, expr.place, variable.type);
  expr.variable = &variable;
}

void FormulaChecker::check_member(Expr& expr) {
  Expr& object = expr.operands[0];
  CheckedVariable* event =
      object.kind == ExprKind::Name && default_depth_ == 0 ? context_.scope.find(object.text) : nullptr;
  if (event != nullptr && event->kind == CheckedVariable::Kind::Event) {
    context_.notes.refer(object.place, *event);
    if (CheckedVariable* field = context_.scope.field_of(*event, expr.text, expr.name_place))
      use_variable(expr, *field);
    return;
  }
  infer(object, Type::Nothing);
  if (object.type == Type::Nothing) return;
  if (object.type == Type::Vec3 && (expr.text == "x" || expr.text == "y" || expr.text == "z")) {
    expr.kind = ExprKind::Component;
    expr.type = Type::Number;
    expr.number = expr.text[0] - 'x';
    return;
  }
  if (object.type == Type::Cast && check_cast_member(expr)) return;
  const Host::Entries& queries = context_.spells.host.queries;
  if (const auto query = queries.find(expr.text); query != queries.end()) {
    return check_query_call(expr, query->second, 1);
  }
  if (!context_.is_lost_in_host(expr.text)) report_unknown_member(expr);
}

void FormulaChecker::report_unknown_member(const Expr& expr) {
  const Expr& object = expr.operands[0];
  const std::string member(expr.text);
  Closest closest(expr.text);
  if (object.type == Type::Cast) {
    for (const HostParam& known : cast_members().params) closest.consider(known.name);
  } else if (diagnostics_.worth_a_search(expr.place)) {
    for (const auto& [name, query] : context_.spells.host.queries) closest.consider(name);
  }
  std::string hint = "x.name is the host's query name(x)";
  if (object.type == Type::Entity) hint = "for a stat, write stat(x, '" + member + "')";
  if (object.type == Type::Vec3) hint = "a vector has x, y and z";
  if (find_builtin_function(expr.text) != nullptr) hint = "write " + member + "(x)";
  if (object.type == Type::Cast) hint = "read its param, var or value with peek(c, '" + member + "', 0)";
  if (is_list(object.type)) hint = "len(xs) is a list's length";
  diagnostics_.error(expr.name_place, "unknown-field", with_article(object.type) + " has no " + in_quotes(expr.text),
                     closest.hint(hint));
}

void FormulaChecker::check_list(Expr& expr, Type hint) {
  if (expr.operands.empty()) {
    expr.type = is_list(hint) && hint != kAnyList ? hint : list_of(Type::Number);
    return;
  }
  std::vector<Expr*> items;
  for (Expr& item : expr.operands) items.push_back(&item);
  make_list_of(expr, unify(items, item_of(hint), "like the other items, this"));
}

void FormulaChecker::check_comprehension(Expr& expr, Type hint) {
  const Type item = expect_list(expr.operands[0], "what follows \"in\"");
  Scope& scope = context_.scope;
  const size_t mark = scope.open();
  ++scope.nesting().loops;
  if (default_depth_ == 0) {
    expr.variable = &scope.declare(expr.text, expr.name_place, CheckedVariable::Kind::Bound, item);
    context_.notes.note_scope(expr.place, expr.variable);
    if (expr.operands.size() > 2) expect(expr.operands[2], Type::Bool, "a condition");
    infer(expr.operands[1], item_of(hint));
    make_list_of(expr, expr.operands[1].type);
  } else {
    diagnostics_.error(expr.place, "formula", "a host's default cannot hold a comprehension", "use a query instead");
  }
  --scope.nesting().loops;
  scope.close(mark);
}

void FormulaChecker::make_list_of(Expr& expr, Type item) {
  if (is_list(item)) {
    diagnostics_.error(expr.place, "type", "a list cannot hold lists",
                       R"(for vectors, write vec3(x, y, z) or give the type "list<vec3>")");
  } else if (item != Type::Nothing) {
    expr.type = list_of(item);
  }
}

void FormulaChecker::check_negation(Expr& expr) {
  Expr& operand = expr.operands[0];
  infer(operand, Type::Nothing);
  if (operand.type != Type::Vec3) require(operand, Type::Number, "what is negated");
  expr.type = operand.type;
}

void FormulaChecker::check_arithmetic(Expr& expr, Type hint) {
  std::vector<Expr*> untyped;
  for (Expr& operand : expr.operands) {
    if (needs_type(operand)) {
      untyped.push_back(&operand);
    } else {
      infer(operand, Type::Nothing);
      if (is_list(operand.type) || operand.type == Type::Nothing) hint = operand.type;
    }
  }
  for (Expr* operand : untyped) infer(*operand, hint);

  Type left = expr.operands[0].type;
  for (size_t i = 0; i < expr.links.size(); ++i) {
    Link& link = expr.links[i];
    const Type right = expr.operands[i + 1].type;
    if (left == Type::Nothing || right == Type::Nothing) return;
    link.type = result_of(link.op, left, right);
    if (link.type == Type::Nothing) {
      diagnostics_.error(
          link.place, "type",
          absl::StrCat(spelling_of(link.op), " cannot take ", with_article(left), " and ", with_article(right)),
          is_misread_default(expr.operands[i]) || is_misread_default(expr.operands[i + 1])
              ? kDefaultHint
              : arithmetic_hint(left, right));
    }
    left = link.type;
  }
  expr.type = left;
}

void FormulaChecker::check_comparison(Expr& expr) {
  expr.type = Type::Bool;
  const Operator op = expr.links[0].op;
  if (op == Operator::In || op == Operator::NotIn) {
    check_membership(expr);
  } else if (op == Operator::Equal || op == Operator::NotEqual) {
    unify(std::array{expr.operands.data(), &expr.operands[1]}, Type::Nothing, "like the other side, this");
  } else {
    const std::string what = absl::StrCat("each side of ", spelling_of(op));
    expect(expr.operands[0], Type::Number, what);
    expect(expr.operands[1], expr.operands[0].type, what);
  }
  if (names_spells(expr.operands[0])) context_.note_tag(expr.operands[1]);
  if (names_spells(expr.operands[1])) context_.note_tag(expr.operands[0]);
}

void FormulaChecker::check_membership(Expr& expr) {
  Expr& item = expr.operands[0];
  Expr& list = expr.operands[1];
  if (needs_type(list) && !needs_type(item)) {
    infer(item, Type::Nothing);
    infer(list, list_of(item.type));
    if (is_list(item.type)) return make_list_of(expr, item.type);
    if (item.type != Type::Nothing) require(list, list_of(item.type), "what follows \"in\"");
  } else {
    const Type item_type = expect_list(list, "what follows \"in\"");
    expect(item, item_type, "like the list's items, this");
    if (item_type == Type::Nothing) expr.type = Type::Nothing;
  }
}

void FormulaChecker::check_conditional(Expr& expr, Type hint) {
  std::vector<Expr*> choices;
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    if (is_choice_of(expr, i)) {
      choices.push_back(&expr.operands[i]);
    } else {
      expect(expr.operands[i], Type::Bool, "a condition");
    }
  }
  expr.type = unify(choices, hint, "like the other choice, this");
}

}  // namespace spellvm::compiler
