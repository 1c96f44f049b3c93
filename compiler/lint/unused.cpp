#include "compiler/lint/unused.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

std::span<const SpellFile* const> ancestors_of(const CheckedSpell& spell) {
  return std::span(spell.lineage).first(spell.lineage.size() - 1);
}

// A misspelt override declares a new param. Three numbers would have been read as a vec3 if they had overridden one.
std::string hint_for(const CheckedSpell& spell, const Declaration& param, Diagnostics& diagnostics) {
  Closest closest(param.name);
  const Type type = find_by_name(spell.params, param.name)->type;
  if (diagnostics.worth_a_search(param.place)) {
    for (const SpellFile* base : ancestors_of(spell)) {
      for (const Declaration& inherited : base->params) {
        const Type other = find_by_name(spell.params, inherited.name)->type;
        if (other == type || (other == Type::Vec3 && type == list_of(Type::Number))) closest.consider(inherited.name);
      }
    }
  }
  return closest.hint("use it in a formula, or remove it");
}

// A function is new if the spell has only this version of it.
void find_uncalled(const CheckedSpell& spell, NameUses& uses) {
  if (spell.lineage.size() == 1) return;
  for (const CheckedFunction* callee : spell.callees) uses.called.insert(callee->declaration->name);
  for (const CheckedFunction& function : spell.functions) {
    for (const CheckedFunction* callee : function.callees) {
      if (callee != &function) uses.called.insert(callee->declaration->name);
    }
  }
  for (const std::vector<Versions>* all : {&spell.merged.functions, &spell.merged.values}) {
    for (const Versions& versions : *all) {
      const FunctionDeclaration& first = *versions[0].node;
      if (versions[0].file == spell.file && first.steps && !uses.called.contains(first.name))
        uses.uncalled.push_back(&first);
    }
  }
}

// An abstract spell may offer functions to heirs that are not at hand, and a value does no harm by being there. So
// those are reported only if the name is close to an inherited one.
void report_uncalled(const CheckedSpell& spell, const FunctionDeclaration& function, Diagnostics& diagnostics) {
  const Site site(spell, *spell.file, diagnostics);
  if (site.allows(Rule::LostOverride)) return;
  Closest closest(function.name);
  if (diagnostics.worth_a_search(function.place)) {
    for (const SpellFile* base : ancestors_of(spell)) {
      for (const FunctionDeclaration& inherited : function.is_value ? base->values : base->functions) {
        const CheckedFunction* merged =
            function.is_value ? spell.find_value(inherited.name) : spell.find_function(inherited.name);
        if (merged == nullptr || merged->file != spell.file) closest.consider(inherited.name);
      }
    }
  }
  if (closest.best().empty() && (spell.file->abstract || function.is_value)) return;
  site.warn(Rule::LostOverride, function.place,
            (function.is_value ? "nothing reads the value " : "nothing calls the function ") +
                in_quotes(function.name) + ", and it overrides none",
            closest.hint("give it the name of a base's function, call it, or remove it"));
}

// A base may remove a handler that comes from another base of its heirs.
void check_removed_handlers(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  if (spell.file->abstract || spell.file->handlers.empty()) return;
  absl::flat_hash_set<std::string_view> inherited;
  for (const SpellFile* base : ancestors_of(spell)) {
    for (const HandlerDeclaration& handler : base->handlers) inherited.insert(handler.name.text);
  }
  const Site site = linted.site_of(*spell.file);
  for (const auto& [name, step] : spell.file->handlers) {
    if (step || inherited.contains(name.text)) continue;
    Closest closest(name.text);
    if (site.diagnostics().worth_a_search(name.place)) {
      for (const std::string_view known : inherited) closest.consider(known);
    }
    site.warn(Rule::LostOverride, name.place, "no base has a handler " + in_quotes(name.text) + " to remove",
              closest.hint("remove this entry"));
  }
}

}  // namespace

NameUses find_name_uses(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  check_removed_handlers(linted);
  NameUses uses;
  find_uncalled(spell, uses);
  for (const CheckedVariable& variable : spell.variables) {
    if (variable.kind == CheckedVariable::Kind::Param && variable.reads > 0) uses.read.insert(variable.name);
    if (variable.event != &spell.recast_event) continue;
    for (const CheckedVariable* field : variable.fields) uses.read.insert(field->name);
  }
  // The heirs of an abstract spell need not be among the files at hand.
  if (spell.file->abstract || linted.site_of(*spell.file).allows(Rule::UnusedParam)) return uses;
  for (const Declaration& param : spell.file->params) {
    if (!uses.read.contains(param.name)) uses.unread.push_back(&param);
  }
  return uses;
}

void UnusedLint::add_unused(const CheckedSpell& spell, const NameUses& uses) {
  for (const Declaration* param : uses.unread) params_.emplace_back(&spell, param);
  for (const FunctionDeclaration* function : uses.uncalled) functions_.emplace_back(&spell, function);
  if (!uses.unread.empty() || !uses.uncalled.empty()) their_files_.insert(spell.file);
}

void UnusedLint::add_heir(const CheckedSpell& heir, const NameUses* uses) {
  if (their_files_.empty()) return;
  for (const NameNode& name : heir.file->bases) {
    if (const CheckedSpell* base = spells_.find_spell(name.text)) note_uses_of(*base, uses);
  }
  // An heir that is not at hand may use anything.
  if (spells_.elsewhere.extended.contains(heir.name())) note_uses_of(heir, nullptr);
}

void UnusedLint::note_uses_of(const CheckedSpell& base, const NameUses* uses) {
  for (const SpellFile* file : base.lineage) {
    if (!their_files_.contains(file)) continue;
    for (const Declaration& param : file->params) {
      if (uses == nullptr || uses->read.contains(param.name)) used_.insert(&param);
    }
    for (const std::vector<FunctionDeclaration>* functions : {&file->functions, &file->values}) {
      for (const FunctionDeclaration& function : *functions) {
        if (uses == nullptr || uses->called.contains(function.name)) used_.insert(&function);
      }
    }
  }
}

void UnusedLint::report(const LateNameLint& late_names, Diagnostics& diagnostics) const {
  for (const auto& [spell, function] : functions_) {
    if (!used_.contains(function)) report_uncalled(*spell, *function, diagnostics);
  }
  for (const auto& [spell, param] : params_) {
    if (used_.contains(param) || late_names.is_looked_up(param->name)) continue;
    if (spells_.elsewhere.looked_up.contains(param->name)) continue;
    Site(*spell, *spell->file, diagnostics)
        .warn(Rule::UnusedParam, param->place, "the param " + in_quotes(param->name) + " is unused: nothing reads it",
              hint_for(*spell, *param, diagnostics));
  }
}

}  // namespace spellvm::compiler
