// Tuning tables, NAME.tuning.csv: rows of `spell,param,value` that replace params' defaults.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/inputs/csv.h"
#include "compiler/source/diagnostics.h"
#include "compiler/workspace/workspace.h"

namespace spellvm::compiler {

struct TuningRow {
  Cell spell;
  Cell param;
  std::vector<Cell> values;  // At least one, and no empty one after the first ends the row.
  std::vector<Cell> others;  // The rest of the row, such as notes, but for empty cells.
};

// Its cells point into the source.
struct TuningTable {
  std::vector<TuningRow> rows;
  char separator = ',';
};

TuningTable read_tuning_table(const Source& source, Diagnostics& diagnostics);

// Why the workspace lacks a spell that a row names. The first is no mistake.
enum class AbsentSpell : uint8_t { IsElsewhere, IsInAPack, IsUnknown };

// Replaces the defaults in a workspace that has been checked, and must then be checked again. A mistake is reported at
// its cell.
void apply_tuning_table(const TuningTable& table, const std::function<AbsentSpell(const std::string&)>& explain_absence,
                        Workspace& workspace, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
