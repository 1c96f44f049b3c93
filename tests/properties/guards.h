// A scene cannot set most guards, so the linker sends the arena's calls of spell_world_create() through guards.cpp.
#pragma once

#include <string_view>

namespace spellvm::tests {

// Picks, by name, the guards of every world that is created from now on.
void use_guards(std::string_view name);

}  // namespace spellvm::tests
