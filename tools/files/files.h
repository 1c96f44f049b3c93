// Finding and reading input files. What cannot be done is thrown as a Failure.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/inputs/folders.h"
#include "tools/files/failure.h"

namespace spellvm::tools {

using compiler::has_suffix;
using compiler::identity_of;
using compiler::kHostSuffix;
using compiler::kind_of;
using compiler::kJsonSuffix;
using compiler::kProjectFileName;
using compiler::kSceneSuffix;
using compiler::kTuningSuffix;

// Whether a file that starts so is a pack or a recording.
bool is_binary(std::string_view start);

struct Input {
  using Kind = compiler::InputKind;

  std::string path;
  Kind kind = Kind::Spell;
  bool in_folder = false;     // found by a search, not named
  bool beside_scene = false;  // and that search found a scene too
};

// Remembers what it was asked for, so that it can tell when that changes.
class Files {
 public:
  // A file stands for itself, and a folder for the *.json and *.tuning.csv in and below it, sorted. Links are followed,
  // and hidden files and folders are skipped.
  std::vector<Input> find(const std::string& path);

  // Finds a path as a scene or a project file lists it. In a list of hosts, any file that is named is one.
  std::vector<Input> find_listed(const std::string& lister, const std::string& written, bool hosts);

  // A JSON file is cut off just past the compiler's limit, which is enough for it to be refused.
  std::string read(const std::string& path);

  // From now on, reading the file gives this text, such as what an editor has not saved yet.
  void substitute(const std::string& path, std::string text);

  bool any_changed() const;

  // The identities of the files that it was asked to read.
  std::set<std::string> used() const;

  // Refuses, before any work is spent, an output that would replace an input or that cannot be written.
  void check_output(const std::string& path) const;

 private:
  std::set<std::string> read_;
  std::map<std::string, std::string> stamps_;
  std::map<std::string, std::string> substitutes_;  // By identity.
};

// It is "." for a bare name.
std::string folder_of(const std::string& file);

// Leaves out "." and "..", unless a link makes that another file.
std::string joined_path(const std::string& folder, const std::string& written);

// What to say of a listed path that cannot be read. `lister` is such as "scene".
std::string hint_for_listed(const std::string& written, const std::string& lister);

// With no limit on its size.
std::string read_whole_file(const std::string& path);

}  // namespace spellvm::tools
