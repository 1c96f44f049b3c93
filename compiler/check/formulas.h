// Resolves the names in formulas and checks their types.
//
// A node whose type is Nothing has had its error reported. Whatever uses it stays silent, so mistakes do not cascade.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/check/context.h"
#include "compiler/check/values.h"

namespace spellvm::compiler {

// Names a type for a message, as in "a number" or "an entity".
std::string with_article(Type type);

// Whether it is `none`, `[]` or made only of those, so that its type must come from around it.
bool needs_type(const Expr& expr);

// Reports a value that depends on itself, or a function whose result would have to give its own type.
// `user` is the one whose formula closes the circle.
void report_circle(const CheckedFunction& function, const CheckedFunction& user, Diagnostics& diagnostics);

class FormulaChecker {
 public:
  explicit FormulaChecker(Context& context) : context_(context), diagnostics_(context.diagnostics) {}

  // Checks a field with a declared type, where a JSON string is text if that type is string. `what` names it in
  // messages.
  Expr declared(const ValueNode& value, Type type, std::string_view what);

  // Checks a field where a JSON string is always a formula. `type` may be Nothing, for any.
  Expr undeclared(const ValueNode& value, Type type, std::string_view what);

  // Checks the default of a param, var or function parameter. `type` may be Nothing, for any.
  Expr constant(const ValueNode& value, Type type, Strings strings, std::string_view what);

  // The same for a declaration that gives a type. It gives nothing if that has no default.
  std::optional<Expr> default_of(const Declaration& declaration);

  Expr host_argument(const ValueNode& value, const HostParam& param);

  // Checks the default of a host's parameter, in which no spell's names can be seen.
  Expr check_host_default(const HostParam& param);

  // The checked default of the entry's parameter with that position, or its empty value.
  const Expr& host_default(const HostEntry& entry, size_t position) const;

  // Checks a parsed formula. `hint` gives `none` and `[]` their types, and may be Nothing.
  void infer(Expr& expr, Type hint);

  // The same, and reports any other type than `type`, unless that is Nothing.
  void expect(Expr& expr, Type type, std::string_view what);

  // The same where nothing says which type is meant, so that a bare `none` or `[]` is an error.
  void infer_alone(Expr& expr, std::string_view what);

  // Checks a formula that must be a list, and gives the type of its items.
  Type expect_list(Expr& expr, std::string_view what);

 private:
  // Neither a constant nor the default of a host can use the functions and values of a spell.
  bool sees_functions() const { return default_depth_ == 0 && !is_in_constant_; }

  // formulas.cpp
  void resolve(Expr& expr, Type hint);
  bool is_misread_default(const Expr& expr) const;
  void require(Expr& expr, Type type, std::string_view what);
  Type unify(std::span<Expr* const> exprs, Type hint, std::string_view what);
  void annotate_broken_formula(Expr& expr);
  void check_name(Expr& expr);
  void report_unknown_name(const Expr& expr);
  void use_variable(Expr& expr, CheckedVariable& variable);
  void report_unknown_member(const Expr& expr);
  void check_member(Expr& expr);
  void check_list(Expr& expr, Type hint);
  void check_comprehension(Expr& expr, Type hint);
  void make_list_of(Expr& expr, Type item);
  void check_negation(Expr& expr);
  void check_arithmetic(Expr& expr, Type hint);
  void check_comparison(Expr& expr);
  void check_membership(Expr& expr);
  void check_conditional(Expr& expr, Type hint);

  // cast_formulas.cpp
  bool check_cast_member(Expr& expr);
  void check_peek(Expr& expr, const BuiltinFunction& peek);
  bool check_peek_at_attempt(const Expr& subject);

  // calls.cpp
  void check_call(Expr& expr, Type hint);
  void report_unknown_function(const Expr& expr);
  bool check_count(Expr& expr, size_t least, size_t most, std::string_view usage);
  void check_builtin_call(Expr& expr, const BuiltinFunction& builtin, Type hint);
  void check_function_call(Expr& expr, const CheckedFunction& function);
  void check_query_call(Expr& expr, const HostEntry& query, size_t checked_operands);
  void add_query_defaults(Expr& expr, const HostEntry& query);
  void check_allowed_text(const Expr& value, const HostParam& param);

  Context& context_;
  Diagnostics& diagnostics_;
  bool is_in_constant_ = false;
  uint32_t default_depth_ = 0;  // inside a host's default, the spell's own names are hidden
};

}  // namespace spellvm::compiler
