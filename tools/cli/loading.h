// Loading for the commands that stop at an error in their input.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "tools/cli/flags.h"
#include "tools/files/project.h"
#include "vm/format/pack.h"

namespace spellvm::tools {

// Prints the project's diagnostics on standard error, and throws if there is an error among them.
void report(const Project& project);

// Loads the spells that `build` would pack, reports on them, and throws if there are none.
Project load_spells(Files& files, const std::vector<std::string>& paths, const std::vector<std::string>& references);

// Checks the host files among the paths, with those of their project, and reports on them. Returns false on an error.
bool load_hosts(Files& files, const std::vector<std::string>& paths, compiler::Compiler& compiler);

// The spells of the project's pack, which last as long as `memory` and the project.
std::span<const Code> code_of(const Project& project, Region& memory);

// The scene that `run` or `balance` plays, as their flags change it.
class ChosenScene {
 public:
  // Reports on the inputs, and applies all the flags but --param and --stat. The arguments must outlive this.
  ChosenScene(Files& files, const std::vector<std::string>& paths, const SceneFlags& flags);

  // Compiles the spells again if that takes new defaults, so project() must be asked for afresh.
  void assign(const std::vector<Assignment>& assignments);

  // Throws if assign() would, and otherwise returns the type of the value.
  spell_type check(const Assignment& assignment);

  Project& project() { return project_; }

 private:
  Files& files_;
  const SceneFlags& flags_;
  Sources sources_;
  Project project_;
  std::vector<arena::Unit> units_;  // As the scene has them.
};

}  // namespace spellvm::tools
