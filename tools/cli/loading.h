// Loading for the commands that stop at an error in their input.
#pragma once

#include <string>
#include <vector>

#include "tools/files/project.h"

namespace spellvm::tools {

// Prints the project's diagnostics on standard error, and throws if there is an error among them.
void report(const Project& project);

// Loads the spells that `build` would pack, reports on them, and throws if there are none.
Project load_spells(Files& files, const std::vector<std::string>& paths);

// Loads the scene that `run` would play, and reports on it.
Project load_playable(Files& files, const std::vector<std::string>& paths);

}  // namespace spellvm::tools
