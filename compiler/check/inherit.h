// Spells' names, and `extends`.
#pragma once

#include <span>

#include "compiler/check/copies.h"
#include "compiler/check/tree.h"

namespace spellvm::compiler {

// A spell that stands in for one in a pack is compiled as if from a file whose name starts with this.
constexpr const char* kStandInPrefix = "#stand-in ";

constexpr uint32_t kMaxExtendsDepth = 64;

// Finds the lineage of each of the given spells. All other spells of the set must be linked already.
void link_spells(const SpellSet& spells, std::span<CheckedSpell* const> unlinked, CopyBudget& copies);

// Reports a name that no spell has.
void report_unknown_spell(const SpellSet& spells, std::string_view name, const Place& place, Diagnostics& diagnostics);

// Whether a syntax error in one of the spell's files may have hidden the declaration of the name.
bool may_lack_name(const CheckedSpell& spell, std::string_view name);

}  // namespace spellvm::compiler
