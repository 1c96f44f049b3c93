#include "compiler/lint/linted_spell.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

void check_allowed_codes(const Json& holder, const Site& site) {
  for (const Json& code : *holder.find("allow")->array()) {
    if (code.string() == nullptr || find_lint_rule(*code.string()) != nullptr) continue;
    Closest closest(*code.string());
    for (const RuleInfo& rule : lint_rules()) closest.consider(rule.code);
    site.warn(Rule::UnknownWarning, code.place, "no warning has the code " + in_quotes(*code.string()),
              closest.hint("allow takes the code that a warning shows in [ ]; an error cannot be allowed"));
  }
}

}  // namespace

Site::Site(const Spell& spell, const SpellFile& file, Diagnostics& diagnostics)
    : diagnostics_(&diagnostics), heir_(&file == spell.file ? nullptr : &spell) {
  allow(file.allow);
  allow(spell.file->allow);
}

void Site::allow(const std::vector<std::string>& codes) {
  for (const std::string& code : codes) {
    if (const RuleInfo* info = find_lint_rule(code)) allowed_ |= 1U << static_cast<uint32_t>(info->rule);
  }
}

Site Site::allowing(const std::vector<std::string>& codes) const {
  Site inner = *this;
  inner.allow(codes);
  return inner;
}

void Site::warn(Rule rule, const Place& place, std::string message, std::string hint) const {
  const RuleInfo& info = lint_rules()[static_cast<size_t>(rule)];
  if (allows(rule) || (is_inherited() && !info.in_heirs)) return;
  if (is_inherited()) message += " (as inherited by " + in_quotes(heir_->name()) + ")";
  diagnostics_->warning(place, info.code, std::move(message), std::move(hint));
}

LintedSpell::LintedSpell(const Spell& spell, Diagnostics& diagnostics) : spell_(spell), diagnostics_(diagnostics) {
  if (!spell.file->allow.empty()) check_allowed_codes(*spell.file->json, site_of(*spell.file));
  add_settings();
  add_functions();
}

void LintedSpell::add_settings() {
  const SpellFile* cooldown_file = spell_.file;
  const SpellFile* steps_file = spell_.file;
  const Expr* requirement = spell_.requirements.data();
  for (const SpellFile* file : spell_.lineage) {
    if (file->requirement != nullptr) formulas_.push_back({requirement++, nullptr, "requires", site_of(*file)});
    if (file->cooldown != nullptr) cooldown_file = file;
    if (file->steps != nullptr) steps_file = file;
  }
  if (spell_.cooldown) formulas_.push_back({&*spell_.cooldown, nullptr, "cooldown", site_of(*cooldown_file)});
  add_block(spell_.steps, site_of(*steps_file));
}

void LintedSpell::add_functions() {
  absl::flat_hash_map<const FunctionDeclaration*, const Function*> merged;
  for (const Function& function : spell_.functions) merged[function.declaration] = &function;
  for (const SpellFile* file : spell_.lineage) {
    const Site site = site_of(*file);
    for (const FunctionDeclaration& declaration : file->functions) {
      if (const auto found = merged.find(&declaration); found != merged.end()) add_block(found->second->steps, site);
    }
  }
}

void LintedSpell::add_block(const Block& block, const Site& outer) {
  for (const Step& step : block) {
    const Site site = outer.allowing(step.allow);
    if (!step.allow.empty()) check_allowed_codes(*step.json, site);
    steps_.push_back(&step);
    sites_.emplace(&step, site);
    for (const Argument& field : step.fields) formulas_.push_back({&field.value, &step, field.name, site});
    for (const Argument& argument : step.arguments) formulas_.push_back({&argument.value, &step, argument.name, site});
    for (const Block& inner : step.blocks) add_block(inner, site);
  }
}

const std::string& op_of(const Step& step) { return *step.json->find("op")->string(); }

const Expr* argument_of(const Step& step, std::string_view name) {
  for (const Argument& argument : step.arguments) {
    if (argument.name == name) return &argument.value;
  }
  return nullptr;
}

std::optional<double> constant_number(const Expr* expr) {
  if (expr == nullptr || expr->kind != ExprKind::Constant || expr->type != Type::Number) return std::nullopt;
  return expr->number;
}

bool is_loop(const Step& step) {
  using enum StepKind;
  return step.kind == Loop || step.kind == While || step.kind == Repeat || step.kind == ForEach || step.kind == Every;
}

}  // namespace spellvm::compiler
