// A scene file's settings, units and actions, as the arena takes them. Its spells and hosts are the project's to load.
#pragma once

#include <spellvm/world.h>

#include "compiler/syntax/host.h"
#include "compiler/syntax/json.h"
#include "stdlib/arena/scene.h"

namespace spellvm::tools {

// `scene` is an object. `pack` is null if the spells have errors, and then their names and params go unchecked.
arena::Scene read_scene(const compiler::Json& scene, const spell_pack* pack, const compiler::Host& host,
                        compiler::Diagnostics& diagnostics);

// The hero casts the pack's first spell, if it has one, at the first of three dummies.
arena::Scene default_scene(const spell_pack* pack);

}  // namespace spellvm::tools
