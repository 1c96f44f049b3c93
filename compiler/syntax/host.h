// What host files declare: all of a game that spells can reach.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/syntax/json.h"
#include "vm/format/type.h"

namespace spellvm::compiler {

// A parameter of an op or query, or a field of an event.
struct HostParam {
  std::string name;
  Place place;
  Type type = Type::Nothing;
  const Json* default_value = nullptr;
  std::vector<std::string> one_of;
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
  bool standard = false;  // from standard.host.json, and not replaced
};

struct Host {
  using Entries = std::map<std::string, HostEntry, std::less<>>;

  Entries ops;
  Entries queries;
  Entries events;
};

// Adds a file's entries to `host`, where they replace standard ones of the same name. They point into `file`.
void parse_host(const Json& file, bool standard, Host& host, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
