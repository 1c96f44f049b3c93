// The part of FormulaChecker that deals with calls, and with the host's parameters.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/check/formulas.h"
#include "compiler/check/inherit.h"
#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {
namespace {

// A default may call a query that has defaults, but no further, so they cannot go round in a circle.
constexpr uint32_t kMaxDefaultDepth = 2;

bool takes_count(const Signature& signature, size_t count) {
  return signature.repeats_last ? count >= signature.params.size() : count == signature.params.size();
}

Type param_type(const Signature& signature, size_t i) {
  return signature.params[std::min(i, signature.params.size() - 1)];
}

// `params` are a function's Declarations or a query's HostParams.
template <typename Params>
size_t required_count(const Params& params) {
  size_t count = params.size();
  while (count > 0 && params[count - 1].default_value != nullptr) --count;
  return count;
}

template <typename Params>
std::string usage_of(const std::string& name, const Params& params) {
  std::string usage;
  for (const auto& param : params) {
    absl::StrAppend(&usage, usage.empty() ? "" : ", ", param.name, param.default_value != nullptr ? "?" : "");
  }
  return name + "(" + usage + ")";
}

void move_to(Expr& expr, const Place& place) {
  expr.place = expr.name_place = place;
  expr.is_default = true;
  for (Link& link : expr.links) link.place = place;
  for (Expr& operand : expr.operands) move_to(operand, place);
}

}  // namespace

const Function* Context::find_function(std::string_view name) const {
  const auto found = std::partition_point(spell.functions.begin(), spell.functions.end(),
                                          [&](const Function& function) { return function.declaration->name < name; });
  return found != spell.functions.end() && found->declaration->name == name ? &*found : nullptr;
}

const Spell* Context::castable_spell(const Expr& name) const {
  const Spell* found = program.find_spell(name.text);
  if (found == nullptr) {
    report_unknown_spell(program, name.text, name.place, diagnostics);
  } else if (found->file->abstract) {
    diagnostics.error(name.place, "abstract", in_quotes(name.text) + " is abstract, so it is never cast",
                      "name a spell that extends it");
  } else if (!found->lineage.empty()) {
    return found;
  }
  return nullptr;
}

// A spell's function hides a query or a built-in, so that a new one of those breaks no spell.
void FormulaChecker::check_call(Expr& expr, Type hint) {
  if (const Function* function = default_depth_ == 0 ? context_.find_function(expr.text) : nullptr) {
    return check_function_call(expr, *function);
  }
  if (const BuiltinFunction* builtin = find_builtin_function(expr.text)) {
    return check_builtin_call(expr, *builtin, hint);
  }
  const Host::Entries& queries = context_.program.host.queries;
  if (const auto query = queries.find(expr.text); query != queries.end()) {
    return check_query_call(expr, query->second, 0);
  }
  report_unknown_function(expr);
  for (Expr& operand : expr.operands) infer(operand, Type::Nothing);
}

void FormulaChecker::report_unknown_function(const Expr& expr) {
  const Host& host = context_.program.host;
  if (host.ops.contains(expr.text)) {
    return diagnostics_.error(expr.name_place, "effect",
                              in_quotes(expr.text) + " is an op, so a formula cannot call it",
                              R"(make it a step, and name its result with "as")");
  }
  Closest closest(expr.text);
  if (diagnostics_.worth_a_search(expr.place)) {
    for (const BuiltinFunction& builtin : builtin_functions()) closest.consider(builtin.name);
    for (const auto& [name, query] : host.queries) closest.consider(name);
    for (const Function& function : context_.spell.functions) closest.consider(function.declaration->name);
  }
  diagnostics_.error(expr.name_place, "unknown-function", "there is no function " + in_quotes(expr.text),
                     expr.text == "pow" ? "write a power with ^"
                                        : closest.hint("a formula can call built-ins, the host's queries and the "
                                                       "spell's own functions"));
}

bool FormulaChecker::check_count(const Expr& expr, size_t least, size_t most, std::string_view usage) {
  const size_t count = expr.operands.size();
  if (count >= least && count <= most) return true;
  diagnostics_.error(expr.name_place, "argument-count",
                     absl::StrCat(expr.text, " cannot take ", count, count == 1 ? " argument" : " arguments"),
                     "write " + std::string(usage));
  return false;
}

void FormulaChecker::check_builtin_call(Expr& expr, const BuiltinFunction& builtin, Type hint) {
  std::vector<Expr>& arguments = expr.operands;
  const auto fits_count = [&](const Signature& signature) { return takes_count(signature, arguments.size()); };
  auto signature = std::find_if(builtin.signatures.begin(), builtin.signatures.end(), fits_count);
  if (signature == builtin.signatures.end()) {
    check_count(expr, 1, 0, builtin.usage);
    return;
  }

  const std::string what = "this argument of " + std::string(builtin.name);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (param_type(*signature, i) == kAnyList) {
      if (needs_type(arguments[i])) {
        infer(arguments[i], signature->result == kAnyList ? hint : Type::Nothing);
        if (!is_list(arguments[i].type)) require(arguments[i], list_of(Type::Entity), what);
      } else if (expect_list(arguments[i], what) == Type::Nothing) {
        arguments[i].type = Type::Nothing;
      }
      continue;
    }
    infer(arguments[i], param_type(*signature, i));
    // The first argument chooses among signatures of one length.
    for (auto other = signature; i == 0 && other != builtin.signatures.end(); ++other) {
      if (fits_count(*other) && other->params[0] == arguments[0].type) signature = other;
    }
    if (arguments[0].type != Type::Nothing) require(arguments[i], param_type(*signature, i), what);
  }

  expr.kind = ExprKind::Builtin;
  expr.builtin = builtin.id;
  expr.type = signature->result == kAnyList ? arguments[0].type : signature->result;
  if (builtin.id == Builtin::CooldownLeft && arguments[0].kind == ExprKind::Constant) {
    context_.castable_spell(arguments[0]);
  }
}

void FormulaChecker::check_function_call(Expr& expr, const Function& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  if (declaration.broken) return;
  if (!declaration.returns) {
    return diagnostics_.error(expr.name_place, "type", "the function " + in_quotes(expr.text) + " returns nothing",
                              R"(give it "returns", or run it with a call step)");
  }
  const size_t count = function.params.size();
  if (expr.operands.size() != count &&
      !check_count(expr, required_count(declaration.params), count, usage_of(expr.text, declaration.params))) {
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    const Variable& param = *function.params[i];
    if (i < expr.operands.size()) {
      expect(expr.operands[i], param.type, in_quotes(param.name));
    } else {
      expr.operands.push_back(as_default(param.initial.value_or(Expr()), expr.place));
    }
  }
  expr.kind = ExprKind::Function;
  expr.function = &function;
  expr.type = *declaration.returns;
  context_.effects.note_call(function, expr.name_place, true);
}

void FormulaChecker::check_query_call(Expr& expr, const HostEntry& query, size_t checked_operands) {
  const size_t count = query.params.size();
  if (expr.operands.size() != count &&
      !check_count(expr, required_count(query.params), count, usage_of(query.name, query.params))) {
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    const HostParam& param = query.params[i];
    if (i >= expr.operands.size()) {
      expr.operands.push_back(host_default(param, expr.place));
      continue;
    }
    if (i >= checked_operands) infer(expr.operands[i], param.type);
    require(expr.operands[i], param.type, "the " + in_quotes(param.name) + " of " + query.name);
    check_allowed_text(expr.operands[i], param);
  }
  expr.kind = ExprKind::Query;
  expr.query = &query;
  expr.type = query.returns;
}

Expr FormulaChecker::host_argument(const Json& json, const HostParam& param) {
  Expr value = declared(json, param.type, in_quotes(param.name));
  check_allowed_text(value, param);
  return value;
}

Expr FormulaChecker::host_default(const HostParam& param, const Place& place) {
  if (default_depth_ == kMaxDefaultDepth) {
    diagnostics_.error(place, "formula", "this default needs a default that needs another",
                       "give every argument of the query here");
    return make_expr(ExprKind::Invalid, place);
  }
  ++default_depth_;
  Expr value = host_argument(*param.default_value, param);
  --default_depth_;
  return as_default(std::move(value), place);
}

Expr FormulaChecker::as_default(Expr value, const Place& place) {
  move_to(value, place);
  return value;
}

void FormulaChecker::check_allowed_text(const Expr& value, const HostParam& param) {
  if (value.kind == ExprKind::List || value.kind == ExprKind::Conditional) {
    for (const Expr& part : value.operands) check_allowed_text(part, param);
  }
  if (value.kind != ExprKind::Constant || value.type != Type::String) return;

  if (param.asset && value.text.find_first_of("\b\f\n\r\t") != std::string::npos) {
    diagnostics_.error(value.place, "bad-value", "a backslash in this path is an escape for a control character",
                       "write paths with /, or double the backslash");
  }
  if (param.one_of.empty() || std::count(param.one_of.begin(), param.one_of.end(), value.text) > 0) return;
  const std::vector<std::string_view> allowed(param.one_of.begin(), param.one_of.end());
  Closest closest(value.text);
  for (const std::string_view text : allowed) closest.consider(text);
  diagnostics_.error(value.place, "bad-value", in_quotes(param.name) + " cannot be " + in_quotes(value.text),
                     closest.hint("use " + alternatives(allowed)));
}

}  // namespace spellvm::compiler
