// One spell as its file states it, before `extends` is merged. Steps and formulas stay JSON, because what a JSON
// string means there depends on types that only the checker knows.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/json.h"
#include "vm/format/code.h"

namespace spellvm::compiler {

// In the order of Owner and Recast.
constexpr std::array<std::string_view, 3> kOwnerNames = {"caster", "target", "none"};
constexpr std::array<std::string_view, 4> kRecastNames = {"stack", "ignore", "restart", "signal"};

// One of `params` or `vars`, or a function's parameter.
struct Declaration {
  std::string name;
  Place place;
  bool is_bare_constant = false;  // then the constant gives the type
  Type type = Type::Nothing;
  const Json* default_value = nullptr;
  std::string description;
};

struct FunctionDeclaration {
  std::string name;
  Place place;
  std::vector<Declaration> params;
  std::optional<Type> returns;
  const Json* steps = nullptr;
  bool broken = false;  // its signature has an error, so calls are not checked against it
};

struct SpellFile {
  struct Base {
    std::string name;
    Place place;
  };

  std::string name;
  Place place;          // of its name, or else its start
  bool broken = false;  // too little could be read to check its steps or those of its heirs
  bool abstract = false;
  std::string description;
  std::vector<std::string> allow;

  std::vector<Base> bases;
  std::vector<std::string> tags;
  std::vector<Declaration> params;
  std::vector<Declaration> vars;
  std::vector<FunctionDeclaration> functions;

  // Each is absent unless this file sets it.
  std::optional<Owner> owner;
  std::optional<Recast> recast;
  std::optional<bool> outlives_owner;
  std::optional<bool> per_caster;
  const Json* cooldown = nullptr;
  const Json* requirement = nullptr;
  const Json* steps = nullptr;

  const Json* json = nullptr;
};

// The result points into `json`.
SpellFile parse_spell_file(const Json& json, std::string default_name, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
