#include "compiler/check/context.h"

#include <algorithm>

#include "compiler/check/inherit.h"
#include "vm/format/verifier.h"

namespace spellvm::compiler {

void Context::enter(const SpellFile& next) {
  file = &next;
  notes.cover(spells.is_annotated && file == spell.file ? file->place.source : nullptr);
  scope.set_is_inherited(file != spell.file);
}

const CheckedSpell& Context::spell_of(const SpellFile& ancestor) const {
  return &ancestor == spell.file ? spell : *spells.find_spell(ancestor.name);
}

bool Context::means_builtin(std::string_view name, const Host::Entries& rivals) const {
  return (file != nullptr && file->has_language_key) || !rivals.contains(name);
}

bool Context::file_declares(std::string_view name) const {
  const CheckedSpell& here = spell_of(*file);
  return find_by_name(here.params, name) != nullptr || find_by_name(here.vars, name) != nullptr ||
         here.find_value(name) != nullptr;
}

const CheckedFunction* Context::find_called(std::string_view name) const {
  const CheckedFunction* function = spell.find_function(name);
  if (function == nullptr || file == spell.file) return function;
  const BuiltinFunction* builtin = find_builtin_function(name);
  const bool is_builtin_here = builtin != nullptr && builtin->gives_way && means_builtin(name, spells.host.queries) &&
                               spell_of(*file).find_function(name) == nullptr;
  return is_builtin_here ? nullptr : function;
}

const CheckedFunction* Context::find_value(std::string_view name) const {
  const CheckedFunction* value = spell.find_value(name);
  const CheckedVariable* variable = value != nullptr ? scope.find(name) : nullptr;
  if (variable == nullptr) return value;
  if (!variable->is_global()) return nullptr;
  const CheckedSpell& here = spell_of(*file);
  return find_by_name(here.params, name) == nullptr && find_by_name(here.vars, name) == nullptr ? value : nullptr;
}

void Context::suggest_functions(Closest& closest) const {
  for (const SpellFile* ancestor : spell.lineage) {
    for (const FunctionDeclaration& function : ancestor->functions) closest.consider(function.name);
  }
}

const CheckedSpell* Context::castable_spell(const Expr& name) {
  spell.named_spells.emplace_back(name.text);
  const CheckedSpell* found = spells.find_spell(name.text);
  if (found == nullptr) {
    report_unknown_spell(spells, name.text, name.place, diagnostics);
    spell.has_gaps = true;
    return nullptr;
  }
  notes.refer(name.place, *found->file);
  if (found->file->abstract) {
    diagnostics.error(name.place, "abstract", in_quotes(name.text) + " is abstract, so it is never cast",
                      "name a spell that extends it");
    return nullptr;
  }
  return found->lineage.empty() ? nullptr : found;
}

void Context::note_tag(const Expr& tag) {
  if (!notes.is_on() || tag.kind != ExprKind::Constant || tag.type != Type::String) return;
  spell.named_spells.emplace_back(tag.text);
  if (const CheckedSpell* found = spells.find_spell(tag.text)) notes.refer(tag.place, *found->file);
}

bool Context::is_lost_in_spell(std::string_view name) {
  const bool is_lost = may_lack_name(spell, name);
  spell.has_gaps |= is_lost;
  return is_lost;
}

bool Context::is_lost_in_host(std::string_view name) {
  const bool is_lost = spells.host.may_lack(name);
  spell.has_gaps |= is_lost;
  return is_lost;
}

bool Context::may_copy(size_t size, const Place& place) {
  const bool has_room = copies.spend(size, place, diagnostics);
  spell.has_gaps |= !has_room;
  return has_room;
}

void Context::check_field_count(size_t count, std::string_view what, const Place& place) {
  if (count <= kMaxFields) return;
  diagnostics.error(
      place, "limit",
      in_quotes(what) + " passes " + std::to_string(count) + " values, and the limit is " + std::to_string(kMaxFields),
      "pass related values in a list");
}

}  // namespace spellvm::compiler
