// The linter's entry: warnings about spells that compile, but do not do what they seem to.
#pragma once

#include <filesystem>
#include <optional>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Call it after check_spells(). A spell with an error in one of its files is passed over, since its tree has gaps.
void lint_program(const Program& program, const std::optional<std::filesystem::path>& assets, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
