// Spells from files or from memory, through the compiler's public API.
#pragma once

#include <spellvm/spellvm.h>

#include <memory>
#include <string>
#include <vector>

namespace spellvm::bench {

struct SourceFile {
  std::string name;
  std::string text;
};

using Pack = std::shared_ptr<spell_pack>;

// NAME.json of workloads/.
SourceFile workload_file(const std::string& name);

// The spells and host files in a folder of the project, at any depth.
std::vector<SourceFile> files_in(const std::string& folder);

// These throw the compiler's errors.
std::string compile(const std::vector<SourceFile>& files);
Pack open_pack(const std::vector<SourceFile>& files);

}  // namespace spellvm::bench
