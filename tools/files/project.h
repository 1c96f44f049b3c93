// From files to what the arena plays: one pack, and a scene.
#pragma once

#include <spellvm/world.h>

#include <memory>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "stdlib/arena/scene.h"
#include "tools/files/files.h"
#include "tools/play/scene/formulas.h"

namespace spellvm::tools {

struct Sources {
  // Spells, packs and hosts. Those that were only found beside a scene yield to that scene's own list.
  std::vector<Input> inputs;
  std::string scene;   // without one, the default scene
  std::string assets;  // the folder in which to check asset paths, if any
};

struct Project {
  struct ClosePack {
    void operator()(spell_pack* pack) const { spell_pack_close(pack); }
  };

  // Throws a Failure that quotes the errors, if there are any.
  void require_no_errors() const;

  std::vector<compiler::Diagnostic> diagnostics;
  size_t error_count = 0;  // with those past a file's limit
  Exit status = Exit::Success;

  // These count only if there is no error.
  std::string pack_bytes;
  std::unique_ptr<spell_pack, ClosePack> pack;
  arena::Scene scene;
  std::vector<Expectation> expectations;
};

// Mistakes in the files are the result's diagnostics. An input that cannot be read is thrown as a Failure.
Project load_project(Files& files, const Sources& sources);

// For commands that take spells and not scenes: a scene stands for its spells, but one in a folder is skipped.
Sources sources_to_compile(Files& files, const std::vector<std::string>& paths);

// For commands that take many scenes: each once.
std::vector<std::string> scenes_among(const std::vector<Input>& inputs);

// For commands that play one scene, which is the default scene unless the paths hold another.
Sources sources_to_play(Files& files, const std::vector<std::string>& paths);

}  // namespace spellvm::tools
