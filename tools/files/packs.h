// Opening packs, and joining several into one.
#pragma once

#include <spellvm/world.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"

namespace spellvm::tools {

struct ClosePack {
  void operator()(spell_pack* pack) const { spell_pack_close(pack); }
};

using PackPointer = std::unique_ptr<spell_pack, ClosePack>;

// Null if the bytes are no sound pack, and then `error`, if given, says why.
PackPointer open_pack(const std::string& bytes, spell_message* error = nullptr);

// A pack that was given, or the one that the spell files compile to.
struct PackPart {
  std::string name;
  std::string bytes;
  bool is_compiled = false;
  bool yields = false;  // Whether its spells give way to earlier ones with their names, which is otherwise an error.
  std::set<std::string, std::less<>> left_out = {};
};

// The spells keep their order.
std::string join_packs(const std::vector<PackPart>& parts, std::vector<compiler::Diagnostic>& errors);

// Gives a sound pack without its debugging data.
std::string stripped(const std::string& pack);

// An error in a binary file, which has no lines to point at.
compiler::Diagnostic error_in_file(const std::string& path, const char* code, std::string message);

}  // namespace spellvm::tools
