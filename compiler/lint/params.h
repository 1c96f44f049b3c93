// unused-param, which needs all the heirs of a spell.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <vector>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

class ParamLint {
 public:
  explicit ParamLint(const Program& program) : program_(program) {}

  void add(const LintedSpell& linted);

  // For a spell with errors, which may read any param of its bases.
  void excuse_bases_of(const Spell& spell);

  void report() const;

 private:
  struct Candidate {
    const Spell* spell;
    const Declaration* param;
    Site site;
  };

  const Program& program_;
  std::vector<Candidate> candidates_;
  absl::flat_hash_set<const Declaration*> used_;
};

}  // namespace spellvm::compiler
