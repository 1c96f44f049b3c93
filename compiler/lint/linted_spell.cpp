#include "compiler/lint/linted_spell.h"

#include <absl/algorithm/container.h>

#include <tuple>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

void check_allowed_codes(const std::vector<NameNode>& codes, const Site& site) {
  for (const NameNode& code : codes) {
    if (find_lint_rule(code.text) != nullptr) continue;
    Closest closest(code.text);
    for (const RuleInfo& rule : lint_rules()) closest.consider(rule.code);
    site.warn(Rule::UnknownWarning, code.place, "no warning has the code " + in_quotes(code.text),
              closest.hint("allow takes the code that a warning shows in [ ]; an error cannot be allowed"));
  }
}

const std::vector<NameNode>& allowed_by(const CheckedStep& step) {
  static const std::vector<NameNode> none;
  if (step.is_when) return allowed_by(step.blocks[0][0]);
  const bool is_parameter = step.kind == StepKind::HostOp && step.host->find_param("allow") != nullptr;
  return is_parameter ? none : step.node->allow;
}

}  // namespace

Site::Site(const CheckedSpell& spell, const SpellFile& file, Diagnostics& diagnostics)
    : diagnostics_(&diagnostics), heir_(&file == spell.file ? nullptr : &spell) {
  allow(file.allow);
  allow(spell.file->allow);
}

void Site::allow(const std::vector<NameNode>& codes) {
  for (const NameNode& code : codes) {
    if (const RuleInfo* info = find_lint_rule(code.text)) allowed_ |= 1U << static_cast<uint32_t>(info->rule);
  }
}

Site Site::allowing(const std::vector<NameNode>& codes) const {
  Site inner = *this;
  inner.allow(codes);
  return inner;
}

Site Site::reporting_to(Diagnostics& diagnostics) const {
  Site later = *this;
  later.diagnostics_ = &diagnostics;
  return later;
}

void Site::warn(Rule rule, const Place& place, std::string message, std::string hint) const {
  const RuleInfo& info = lint_rules()[static_cast<size_t>(rule)];
  if (allows(rule) || (is_inherited() && !info.in_heirs)) return;
  if (is_inherited()) message += " (as inherited by " + in_quotes(heir_->name()) + ")";
  diagnostics_->warning(place, info.code, std::move(message), std::move(hint));
}

LintedSpell::LintedSpell(const SpellSet& spells, const CheckedSpell& spell, Diagnostics& diagnostics)
    : spells_(spells), spell_(spell), diagnostics_(diagnostics) {
  check_allowed_codes(spell.file->allow, site_of(*spell.file));
  add_settings();
  add_functions();
  lists_.push_back(&spell.steps);
  for (const CheckedFunction& function : spell.functions) lists_.push_back(&function.steps);
  for (const CheckedStep* step : steps_) {
    for (const Block& block : step->blocks) lists_.push_back(&block);
  }
}

void LintedSpell::add_settings() {
  const MergedParts& parts = spell_.merged;
  for (size_t i = 0; i < spell_.requirements.size(); ++i) {
    formulas_.push_back({&spell_.requirements[i], nullptr, "requires", site_of(*parts.requirements[i].file)});
  }
  if (spell_.cooldown) formulas_.push_back({&*spell_.cooldown, nullptr, "cooldown", site_of(*parts.cooldown.file)});
  if (spell_.charges) formulas_.push_back({&*spell_.charges, nullptr, "charges", site_of(*parts.charges.file)});
  const std::span<const CheckedStep> steps = spell_.steps;
  for (size_t i = 0; i < parts.handlers.size(); ++i) add_block(steps.subspan(i, 1), site_of(*parts.handlers[i].file));
  if (parts.steps.node != nullptr) add_block(steps.subspan(parts.handlers.size()), site_of(*parts.steps.file));
}

void LintedSpell::add_functions() {
  for (const CheckedFunction& function : spell_.functions) add_block(function.steps, site_of(*function.file));
}

void LintedSpell::add_block(std::span<const CheckedStep> block, const Site& outer) {
  for (const CheckedStep& step : block) {
    const Site site = outer.allowing(allowed_by(step));
    check_allowed_codes(allowed_by(step), site);
    steps_.push_back(&step);
    sites_.emplace(&step, site);
    for (const NamedExpr& field : step.fields) formulas_.push_back({&field.value, &step, field.name, site});
    for (const NamedExpr& argument : step.arguments) formulas_.push_back({&argument.value, &step, argument.name, site});
    for (const Block& inner : step.blocks) add_block(inner, site);
  }
}

const std::string& op_of(const CheckedStep& step) { return step.node->op.text; }

const Expr* argument_of(const CheckedStep& step, std::string_view name) {
  for (const NamedExpr& argument : step.arguments) {
    if (argument.name == name) return &argument.value;
  }
  return nullptr;
}

bool is_standard_op(const CheckedStep& step, std::string_view name) {
  return step.kind == StepKind::HostOp && step.host->standard && step.host->name == name;
}

bool is_standard_query(const Expr& expr, std::string_view name) {
  return expr.kind == ExprKind::Query && expr.query->standard && expr.query->name == name;
}

bool is_owner(const CheckedSpell& spell, const Expr& entity) {
  if (entity.is_call_of(Builtin::Owner)) return true;
  return spell.owner != Owner::None &&
         entity.is_call_of(spell.owner == Owner::Caster ? Builtin::Caster : Builtin::Target);
}

bool same_formula(const Expr& a, const Expr& b) {
  const auto parts_of = [](const Expr& expr) {
    return std::tuple(expr.kind, expr.type, expr.builtin, expr.number, expr.variable, expr.function, expr.query);
  };
  return parts_of(a) == parts_of(b) && (a.kind != ExprKind::Constant || a.text == b.text) &&
         absl::c_equal(a.links, b.links, [](const Link& x, const Link& y) { return x.op == y.op; }) &&
         absl::c_equal(a.operands, b.operands, same_formula);
}

std::vector<const Expr*> texts_compared_with(const Expr& comparison, size_t side) {
  const Expr& other = comparison.operands[1 - side];
  const Operator op = comparison.links[0].op;
  std::span<const Expr> candidates;
  if (op == Operator::Equal || op == Operator::NotEqual) candidates = {&other, 1};
  if ((op == Operator::In || op == Operator::NotIn) && side == 0 && other.kind == ExprKind::List)
    candidates = other.operands;
  std::vector<const Expr*> texts;
  for (const Expr& candidate : candidates) {
    if (candidate.kind == ExprKind::Constant && candidate.type == Type::String) texts.push_back(&candidate);
  }
  return texts;
}

std::optional<double> constant_number(const Expr* expr) {
  if (expr == nullptr || expr->kind != ExprKind::Constant || expr->type != Type::Number) return std::nullopt;
  return expr->number;
}

}  // namespace spellvm::compiler
