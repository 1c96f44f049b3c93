// Which file has which spell, so that only the part of a project that an input needs is compiled.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/syntax/json.h"

namespace spellvm::compiler {

using Names = std::set<std::string, std::less<>>;

// What a file says of spells, as far as can be told without checking it.
struct SpellNames {
  Names spells;     // Those that it defines.
  Names tags;       // Those that they have.
  Names mentioned;  // Any text in it that may be the name of a spell or a tag, such as a `spell` that is computed.
  Names bases;
  Names params;
  Names peekable;    // Their params, vars and values.
  Names peeked;      // What they give `peek` as a name.
  Names set_params;  // What they name in `set_param`, or in the `with` of a computed spell.

  void add(const SpellNames& more);
};

// A spell file may be half written, and a pack may be damaged: that is reported only if they are needed.
SpellNames names_in_file(const std::string& path, const std::string& contents);

// Adds what a spell inside a scene defines and mentions.
void note_spell(const Json& spell, const std::string& default_name, SpellNames& names);

// Adds what any JSON value mentions.
void note_mentions(const Json& json, SpellNames& names);

class SpellIndex {
 public:
  // Of two files with one spell, the first counts.
  void add(const std::string& path, SpellNames names);
  void add(const SpellIndex& later);

  // The files with the spells that `names` mentions and lacks, and with those that these need in turn. One spell is
  // enough for a tag, and for a name that is looked up at run time. Afterwards `names` has what those files say too.
  std::vector<std::string> files_needed_by(SpellNames& names) const;

  // What the files that `names` does not cover do with its spells.
  UsesElsewhere uses_beyond(const SpellNames& names) const;

  // Whether this is the file that counts for the spell.
  bool is_home_of(const std::string& spell, const std::string& path) const;

 private:
  // One spell for each name that `names` looks up at run time, and that none of its own spells has.
  std::vector<std::string> holders_for(const SpellNames& names) const;

  std::vector<std::pair<std::string, SpellNames>> files_;
  std::map<std::string, size_t> by_spell_;
  std::map<std::string, size_t> by_tag_;
  std::map<std::string, size_t> by_param_;
  std::map<std::string, size_t> by_peekable_;
  std::multimap<std::string, size_t> by_base_;
  std::multimap<std::string, size_t> by_looked_up_;
};

}  // namespace spellvm::compiler
