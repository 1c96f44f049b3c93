// What all the parts of one spell's check share.
#pragma once

#include <string_view>

#include "compiler/check/annotator.h"
#include "compiler/check/copies.h"
#include "compiler/check/effects.h"
#include "compiler/check/scope.h"
#include "compiler/check/tree.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {

struct Context {
  Context(const SpellSet& spells, CheckedSpell& spell, CopyBudget& copies)
      : spells(spells),
        spell(spell),
        diagnostics(spell.diagnostics),
        copies(copies),
        notes(spell.annotations),
        scope(spell, notes),
        effects(spell, diagnostics) {}

  // Says which file of the lineage holds the text that is checked next.
  void enter(const SpellFile& next);

  // The spell that a file of the lineage is by itself. It has been checked before this one, or is this one.
  const CheckedSpell& spell_of(const SpellFile& ancestor) const;

  // Whether a name that version 1.1 added has its built-in meaning here, given the host's entries of that kind.
  bool means_builtin(std::string_view name, const Host::Entries& rivals) const;

  // Whether the present file or one of its ancestors has a param, var or value with the name.
  bool file_declares(std::string_view name) const;

  // The function that the name means in a formula here, or null. An heir's does not hide a built-in of version 1.1.
  const CheckedFunction* find_called(std::string_view name) const;

  // The value that the name means here, or null. A variable hides it, but a param or var only in files that know of it.
  const CheckedFunction* find_value(std::string_view name) const;

  // Adds the names of all the spell's functions to a search for a hint.
  void suggest_functions(Closest& closest) const;

  // The spell that a cast or a cooldown names. Gives null after an error, or if that spell has one that hides its
  // params.
  const CheckedSpell* castable_spell(const Expr& name);

  // Notes for an editor that a constant tag is also the name of a spell.
  void note_tag(const Expr& tag);

  // Each says whether an unknown name is the result of an error that has been reported, and then marks the gap.
  bool is_lost_in_spell(std::string_view name);
  bool is_lost_in_host(std::string_view name);

  // Counts copies of defaults. It gives false, and marks the gap, once there have been too many.
  bool may_copy(size_t size, const Place& place);

  // Reports more arguments or fields than an instruction can carry. `what` names their holder.
  void check_field_count(size_t count, std::string_view what, const Place& place);

  const SpellSet& spells;
  CheckedSpell& spell;
  Diagnostics& diagnostics;
  CopyBudget& copies;
  const SpellFile* file = nullptr;
  absl::flat_hash_map<const FunctionDeclaration*, const CheckedFunction*> older_versions;  // `super` has added these.
  bool plans_casts = false;  // The spell has a handler of cast_planned or cast_incoming.
  Annotator notes;
  Scope scope;
  Effects effects;
};

}  // namespace spellvm::compiler
