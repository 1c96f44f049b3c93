// The keys with which a scene stands in for the game: `queries`, `returns` and `guards`.
#pragma once

#include <spellvm/world.h>

#include "compiler/syntax/host.h"
#include "stdlib/arena/scene.h"
#include "tools/play/scene/formulas.h"
#include "tools/play/scene/value_reader.h"

namespace spellvm::tools {

void read_guards(const Json& guards, ValueReader& read, arena::Scene& scene);

// Reads `queries` and `returns`. An op or query may be declared by a host file, or only be used by the pack.
void read_answers(const Json& file, const compiler::Host& host, const spell_pack* pack, ValueReader& read,
                  SceneFormulas& formulas, arena::Scene& scene);

}  // namespace spellvm::tools
