// The part of FormulaChecker that deals with calls, and with the host's parameters.
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/check/formulas.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// A default may call a query that has defaults, but no further, so they cannot go round in a circle.
constexpr uint32_t kMaxDefaultDepth = 2;

bool takes_count(const Overload& overload, size_t count) {
  return overload.repeats_last ? count >= overload.params.size() : count == overload.params.size();
}

Type param_type(const Overload& overload, size_t i) { return overload.params[std::min(i, overload.params.size() - 1)]; }

// `params` are a function's Declarations or a query's HostParams.
template <typename Params>
size_t required_count(const Params& params) {
  size_t count = params.size();
  while (count > 0 && params[count - 1].default_value != nullptr) --count;
  return count;
}

template <typename Params>
std::string usage_of(std::string_view name, const Params& params) {
  std::string usage;
  for (const auto& param : params) {
    absl::StrAppend(&usage, usage.empty() ? "" : ", ", param.name, param.default_value != nullptr ? "?" : "");
  }
  return std::string(name) + "(" + usage + ")";
}

}  // namespace

void report_circle(const CheckedFunction& function, const CheckedFunction& user, Diagnostics& diagnostics) {
  const Place& place = function.declaration->place;
  const std::string through = &user == &function ? "" : " through " + in_quotes(user.declaration->name);
  const std::string name = in_quotes(function.declaration->name);
  if (function.declaration->is_value) {
    diagnostics.error(place, "formula", "the value " + name + " depends on itself" + through,
                      "work it out from params and vars");
  } else {
    diagnostics.error(place, "missing-key",
                      "the function " + name + " calls itself" + through + R"(, so it needs "returns")",
                      R"(add it, as in "returns": "number")");
  }
}

// A spell's function hides a query or a built-in, so that a new one of those breaks no spell.
void FormulaChecker::check_call(Expr& expr, Type hint) {
  if (const CheckedFunction* function = sees_functions() ? context_.find_called(expr.text) : nullptr) {
    return check_function_call(expr, *function);
  }
  const Host::Entries& queries = context_.spells.host.queries;
  const BuiltinFunction* builtin = find_builtin_function(expr.text);
  if (builtin != nullptr && context_.means_builtin(expr.text, queries)) return check_builtin_call(expr, *builtin, hint);
  if (const auto query = queries.find(expr.text); query != queries.end()) {
    return check_query_call(expr, query->second, 0);
  }
  if (!context_.is_lost_in_spell(expr.text) && !context_.is_lost_in_host(expr.text)) report_unknown_function(expr);
  for (Expr& operand : expr.operands) infer(operand, Type::Nothing);
}

void FormulaChecker::report_unknown_function(const Expr& expr) {
  const Host& host = context_.spells.host;
  if (sees_functions() && context_.find_value(expr.text) != nullptr) {
    return diagnostics_.error(expr.name_place, "unknown-function", in_quotes(expr.text) + " is a value, not a function",
                              "read it without brackets");
  }
  if (host.ops.contains(expr.text)) {
    return diagnostics_.error(expr.name_place, "effect",
                              in_quotes(expr.text) + " is an op, so a formula cannot call it",
                              R"(make it a step, and name its result with "as")");
  }
  Closest closest(expr.text);
  if (diagnostics_.worth_a_search(expr.place)) {
    for (const BuiltinFunction& builtin : builtin_functions()) closest.consider(builtin.name);
    for (const auto& [name, query] : host.queries) closest.consider(name);
    context_.suggest_functions(closest);
  }
  diagnostics_.error(expr.name_place, "unknown-function", "there is no function " + in_quotes(expr.text),
                     expr.text == "pow" ? "write a power with ^"
                                        : closest.hint("a formula can call built-ins, the host's queries and the "
                                                       "spell's own functions"));
}

bool FormulaChecker::check_count(Expr& expr, size_t least, size_t most, std::string_view usage) {
  const size_t count = expr.operands.size();
  if (count >= least && count <= most) return true;
  diagnostics_.error(
      expr.name_place, "argument-count",
      absl::StrCat(std::string(expr.text), " cannot take ", count, count == 1 ? " argument" : " arguments"),
      "write " + std::string(usage));
  for (Expr& operand : expr.operands) {
    Expr broken;
    if (context_.notes.is_on()) broken.operands.push_back(std::move(operand));
    annotate_broken_formula(broken);
  }
  return false;
}

void FormulaChecker::check_builtin_call(Expr& expr, const BuiltinFunction& builtin, Type hint) {
  context_.notes.refer(expr.name_place, builtin);
  if (builtin.id == Builtin::Peek) return check_peek(expr, builtin);
  std::vector<Expr>& arguments = expr.operands;
  const auto fits_count = [&](const Overload& overload) { return takes_count(overload, arguments.size()); };
  auto overload = std::find_if(builtin.overloads.begin(), builtin.overloads.end(), fits_count);
  if (overload == builtin.overloads.end()) {
    check_count(expr, 1, 0, builtin.usage);
    return;
  }

  const std::string what = "this argument of " + std::string(builtin.name);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (param_type(*overload, i) == kAnyList) {
      if (needs_type(arguments[i])) {
        infer(arguments[i], overload->result == kAnyList ? hint : Type::Nothing);
        if (!is_list(arguments[i].type)) require(arguments[i], list_of(Type::Entity), what);
      } else if (expect_list(arguments[i], what) == Type::Nothing) {
        arguments[i].type = Type::Nothing;
      }
      continue;
    }
    infer(arguments[i], param_type(*overload, i));
    // The first argument chooses among overloads of one length.
    for (auto other = overload; i == 0 && other != builtin.overloads.end(); ++other) {
      if (fits_count(*other) && other->params[0] == arguments[0].type) overload = other;
    }
    if (arguments[0].type != Type::Nothing) require(arguments[i], param_type(*overload, i), what);
  }

  expr.kind = ExprKind::Builtin;
  expr.builtin = builtin.id;
  expr.type = overload->result == kAnyList ? arguments[0].type : overload->result;
  const bool names_spell = builtin.id == Builtin::CooldownLeft || builtin.id == Builtin::ChargesSpent;
  if (names_spell && arguments[0].kind == ExprKind::Constant) context_.castable_spell(arguments[0]);
  if (const Expr* tag = tag_of_call(expr)) context_.note_tag(*tag);
}

void FormulaChecker::check_function_call(Expr& expr, const CheckedFunction& function) {
  context_.notes.refer(expr.name_place, function);
  if (function.awaits_type) return report_circle(function, *context_.effects.here().function, diagnostics_);
  if (function.broken) return;
  if (!function.returns) {
    return diagnostics_.error(expr.name_place, "type", "the function " + in_quotes(expr.text) + " returns nothing",
                              R"(give it "returns", or run it with a call step)");
  }
  const size_t count = function.params.size();
  if (expr.operands.size() < count && !context_.may_copy(function.size_of_defaults, expr.place)) return;
  if (expr.operands.size() != count && !check_count(expr, required_count(function.declared_params), count,
                                                    usage_of(expr.text, function.declared_params))) {
    return;
  }
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    expect(expr.operands[i], function.params[i]->type, in_quotes(function.params[i]->name));
  }
  expr.kind = ExprKind::Function;
  expr.function = &function;
  expr.type = *function.returns;
  context_.effects.note_call(function, expr.name_place, true);
}

void FormulaChecker::check_query_call(Expr& expr, const HostEntry& query, size_t checked_operands) {
  context_.notes.refer(expr.name_place, query, Symbol::Kind::Query);
  const size_t count = query.params.size();
  context_.check_field_count(count, query.name, expr.name_place);
  if (expr.operands.size() < count && !context_.may_copy(count, expr.place)) return;
  if (expr.operands.size() != count &&
      !check_count(expr, required_count(query.params), count, usage_of(query.name, query.params))) {
    return;
  }
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    const HostParam& param = query.params[i];
    if (i >= checked_operands) infer(expr.operands[i], param.type);
    require(expr.operands[i], param.type, "the " + in_quotes(param.name) + " of " + query.name);
    check_allowed_text(expr.operands[i], param);
  }
  add_query_defaults(expr, query);
  expr.kind = ExprKind::Query;
  expr.query = &query;
  expr.type = query.returns;
}

void FormulaChecker::add_query_defaults(Expr& expr, const HostEntry& query) {
  size_t needed = expr.operands.size();
  for (size_t i = needed; i < query.params.size(); ++i) {
    if (default_depth_ == kMaxDefaultDepth) {
      diagnostics_.error(expr.place, "formula", "this default needs a default that needs another",
                         "give every argument of the query here");
      expr.operands.emplace_back();
      return;
    }
    // While the host is checked, this query's own defaults may be still to come.
    Expr value = default_depth_ > 0 ? check_host_default(query.params[i]) : host_default(query, i);
    if (!context_.may_copy(size_of(value), expr.place)) value = Expr();
    if (!is_constant(value)) needed = i + 1;
    context_.spell.has_gaps |= value.type == Type::Nothing;
    expr.operands.push_back(as_default(std::move(value), expr.place));
  }
  if (needed == expr.operands.size()) return;
  expr.operands.resize(needed);
  expr.operands.shrink_to_fit();
}

Expr FormulaChecker::host_argument(const ValueNode& value, const HostParam& param) {
  const Strings strings = item_of(param.type) == Type::String ? Strings::AreText : Strings::AreFormulas;
  Expr expr = to_expr(value, {param.type, strings, &param}, context_);
  expect(expr, param.type, in_quotes(param.name));
  check_allowed_text(expr, param);
  return expr;
}

Expr FormulaChecker::check_host_default(const HostParam& param) {
  ++default_depth_;
  Expr value = host_argument(*param.default_value, param);
  --default_depth_;
  fold_all(value);
  return value;
}

const Expr& FormulaChecker::host_default(const HostEntry& entry, size_t position) const {
  return context_.spells.host_defaults.at(&entry)[position];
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
  if (param.asset && value.text.find('\0') != std::string::npos) {
    diagnostics_.error(value.place, "bad-value", "a path cannot hold a NUL", "remove the \\u0000");
  }
  // A host file that has errors may have been meant to allow the text.
  if (param.one_of.empty() || param.one_of_set.contains(std::string(value.text)) ||
      context_.is_lost_in_host(value.text))
    return;
  std::vector<std::string_view> allowed;
  if (param.one_of.size() < 100 || diagnostics_.worth_a_search(value.place))
    allowed.assign(param.one_of.begin(), param.one_of.end());
  Closest closest(value.text);
  for (const std::string_view text : allowed) closest.consider(text);
  diagnostics_.error(
      value.place, "bad-value", in_quotes(param.name) + " cannot be " + in_quotes(value.text),
      closest.hint(allowed.empty() ? "use one that the host file lists" : "use " + alternatives(allowed)));
}

}  // namespace spellvm::compiler
