// A scene file's settings, units and actions, as the arena takes them. Its spells and hosts are the project's to load.
#pragma once

#include <spellvm/world.h>

#include "compiler/syntax/host.h"
#include "compiler/syntax/json.h"
#include "stdlib/arena/scene.h"
#include "tools/play/scene/formulas.h"

namespace spellvm::tools {

struct SceneFile {
  arena::Scene scene;
  std::vector<Expectation> expectations;
};

// `scene` is an object. `pack` is null if the spells have errors, and then whatever depends on them goes unchecked.
SceneFile read_scene(const compiler::Json& scene, const spell_pack* pack, const compiler::Host& host,
                     const AddHosts& add_hosts, compiler::Diagnostics& diagnostics);

// The hero casts the pack's first spell, if it has one, at the first of three dummies.
arena::Scene default_scene(const spell_pack* pack);

}  // namespace spellvm::tools
