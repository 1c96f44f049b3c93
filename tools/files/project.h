// From files to what the arena plays: one pack, and a scene.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "stdlib/arena/scene.h"
#include "tools/files/files.h"
#include "tools/files/packs.h"
#include "tools/files/project_file.h"
#include "tools/play/scene/formulas.h"

namespace spellvm::tools {

// Replaces a param's default, as a row of a tuning table does.
struct NewDefault {
  std::string spell;
  std::string param;
  std::string json;

  bool operator==(const NewDefault&) const = default;
};

// What a command was given. A project file above any of it supplies whatever else that needs.
struct Sources {
  // Spells, packs, hosts and tables. Spells and hosts that were only found beside a scene yield to its own lists.
  std::vector<Input> inputs = {};
  std::string scene = {};   // Without one, the default scene is played.
  std::string assets = {};  // The folder in which to check asset paths, if any.

  bool checks_project_assets = false;       // Whether the project file's folder counts if `assets` is empty.
  bool packs_only_inputs = false;           // Whether to leave out of the pack what the project file supplied.
  std::vector<std::string> mentioned = {};  // Texts from the command line that may name spells.
  std::vector<NewDefault> defaults = {};
  std::shared_ptr<ProjectFiles> project_files = std::make_shared<ProjectFiles>();
  std::shared_ptr<const ProjectFile> references = nullptr;  // Those of the command line, after the project files'.
};

// A param's default. A string is plain, and any other item is written as JSON. Only a list has other than one item.
struct ParamDefault {
  std::string spell;
  std::string param;
  Type type = Type::Nothing;
  std::vector<std::string> items;
};

struct Project {
  // Throws a Failure that quotes the errors, if there are any.
  void require_no_errors() const;

  std::vector<compiler::Diagnostic> diagnostics;
  size_t error_count = 0;  // It counts those past a file's limit too.
  Exit status = Exit::Success;

  // The rest counts only if there is no error.
  std::string pack_bytes;
  PackPointer pack;
  bool inputs_have_a_spell = false;  // One that is not abstract. It is then the pack's first.
  arena::Scene scene;
  std::vector<Expectation> expectations;
  std::vector<std::string> event_names;  // For a trace: those of the hosts' events and of their fields.

  // The params of each spell that was compiled from source, abstract or not.
  std::map<std::string, std::map<std::string, spell_type>> tunable_params;
  // Those of the inputs' abstract spells, which the pack lacks.
  std::vector<ParamDefault> abstract_params;
};

// Mistakes in the files are the result's diagnostics. An input that cannot be read is thrown as a Failure.
Project load_project(Files& files, const Sources& sources);

// The files that the paths hold. A project file that is named stands for its own spells and hosts.
Sources sources_of(Files& files, const std::vector<std::string>& paths,
                   const std::vector<std::string>& references = {});

// For commands that take spells and not scenes: a scene stands for its spells, but one in a folder is skipped.
Sources sources_to_compile(Files& files, const std::vector<std::string>& paths,
                           const std::vector<std::string>& references = {});

// For commands that play one scene, which is the default scene unless the paths hold another.
Sources sources_to_play(Files& files, const std::vector<std::string>& paths,
                        const std::vector<std::string>& references = {});

// For commands that take many scenes: each once.
std::vector<std::string> scenes_among(const std::vector<Input>& inputs);

}  // namespace spellvm::tools
