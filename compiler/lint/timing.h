// wait-zero and race-tie. A tie with a tied cast needs two spells, so each leaves a note of its timing.
#pragma once

#include <optional>
#include <vector>

#include "compiler/lint/behaviour.h"
#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

// The timetable of an `every`, in flicks from the start of its strand.
struct Pulses {
  int64_t first = 0;
  int64_t period = 0;
  std::optional<double> times;
};

// A tied cast with its default params, and when its parent cancels it.
struct Tie {
  const CheckedStep* step = nullptr;
  Site site;
  int64_t flicks = 0;
};

struct Timing {
  std::optional<Pulses> pulses;  // Those of the spell's own steps, if they would be missed.
  std::vector<Tie> ties;
};

Timing lint_timing(const LintedSpell& linted, const Behaviours& behaviours);

void check_tie(const Tie& tie, const Pulses& pulses, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
