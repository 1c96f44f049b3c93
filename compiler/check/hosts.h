// Joins host files, and checks their defaults.
#pragma once

#include <span>

#include "compiler/check/copies.h"
#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Adds a file's entries to `host`, where they replace standard ones of the same name.
void add_host_file(const HostFile& file, bool is_standard, Host& host, Diagnostics& diagnostics);

// Gives string parameters the `one_of` that the files' "names" list for them. Call it once all files are added.
void apply_names(std::span<const HostFile* const> files, Host& host, Diagnostics& diagnostics);

// Fills in the set's host_defaults. Its spells must be linked, since a default may name one.
void check_host_defaults(SpellSet& spells, CopyBudget& copies, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
