// What host files declare: all of a game that spells can reach.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

struct Json;

// A parameter of an op or query, or a field of an event.
struct HostParam {
  std::string name;
  Place place;
  Type type = Type::Nothing;
  std::shared_ptr<const ValueNode> default_value;
  std::string default_json;  // The default as a file would give it, or "".
  std::vector<std::string> one_of;
  Words one_of_set;  // It has the same strings.
  bool asset = false;
  bool changeable = false;
  std::string description;
};

// An op, a query or an event.
struct HostEntry {
  std::string name;
  Place place;
  std::vector<HostParam> params;
  Type returns = Type::Nothing;
  bool owned = false;
  bool cosmetic = false;
  uint32_t cost = 20;
  std::string description;
  bool standard = false;                // It comes from standard.host.json.
  std::optional<CastEvent> cast_event;  // Only those built-in events have it.

  // Call index_params() once `params` is complete. find_param() then gives null only for an unknown name.
  void index_params();
  const HostParam* find_param(std::string_view name) const;

 private:
  std::vector<uint32_t> by_name_;
};

// The syntax tree of one host file. Of an entry with an error, only the name is kept.
struct HostFile {
  std::vector<HostEntry> ops;
  std::vector<HostEntry> queries;
  std::vector<HostEntry> events;

  std::vector<std::string> faulty_entries;

  // Each key is a parameter's name, perhaps after an entry's name and a dot, with the strings that it may be.
  std::vector<std::pair<NameNode, std::vector<std::string>>> names;

  // If the file has errors, it may have been meant to declare any word in it, or anything at all if it is unreadable.
  Words doubtful_words;
  bool is_unreadable = false;

  bool is_deep = false;  // As for a SpellFile.
};

// The entries of all host files together.
struct Host {
  using Entries = std::map<std::string, HostEntry, std::less<>>;

  Entries ops;
  Entries queries;
  Entries events;

  Words doubtful_words;
  bool has_unreadable_file = false;

  // Whether an error in a host file may be the reason why the name is unknown.
  bool may_lack(std::string_view name) const {
    return has_unreadable_file || doubtful_words.contains(std::string(name));
  }
};

HostFile parse_host_file(const Source& source, Diagnostics& diagnostics);

// Does the same for a host inside another file, such as a scene.
HostFile parse_host_file(const Json& json, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
