// The side tables that the checker fills in for an editor: what each name means, the type of each part of a formula,
// and what is in scope where. A spell's tables cover its own file only, since an inherited step is in the base's
// tables.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/syntax/host.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

struct CheckedVariable;

// Anything that has a name.
struct Symbol {
  enum class Kind : uint8_t {
    Param,
    Var,
    Value,
    Local,      // It is made by `let`, `as` or a comprehension.
    Parameter,  // It belongs to a function.
    Function,
    Spell,
    Op,
    Query,
    Event,
    HostParam,  // It is a parameter of an op or query, or a field of an event.
    BuiltinName,
    BuiltinFunction,
  };

  Kind kind = Kind::Local;
  std::string_view name;
  Type type = Type::Nothing;  // For a function, op or query, this is the type of its result.
  Place place = {};           // It is the declaration that is in effect, and has no source for a built-in.
  std::string_view description = {};

  // Each of these is null unless it applies.
  const Declaration* declaration = nullptr;
  const FunctionDeclaration* function = nullptr;
  const HostEntry* entry = nullptr;  // For a Local, this is the event that it stands for.
  const HostParam* host_param = nullptr;
  std::span<const Declaration> params = {};  // Those of a function, even if it takes them from one that it overrides.
};

struct Reference {
  enum class Role : uint8_t { Declares, Reads, Writes };

  Place place;  // It is just the name, without any quotes.
  Role role = Role::Reads;
  Symbol symbol;
};

struct TypedPart {
  Place place;
  Type type = Type::Nothing;
};

// How a JSON string was read.
struct StringReading {
  const ValueNode* string = nullptr;
  bool is_formula = false;
  Type expected = Type::Nothing;
  const HostParam* host_param = nullptr;  // What it is given to, if that is a parameter or field of the host.
};

// The variables that are in scope in a range are `latest`, its `previous`, and so on. Ranges nest.
struct ScopeRange {
  Place range;
  const CheckedVariable* latest = nullptr;
};

// A name that is looked up as the game runs, in whichever spell has it with that type: by `peek`, by `set_param`, or in
// the `with` of a computed spell.
struct LateName {
  Place place;  // It is just the name, without any quotes.
  std::string_view name;
  Type type = Type::Nothing;
  bool only_params = false;
};

struct Annotations {
  std::vector<Reference> references;
  std::vector<TypedPart> types;
  std::vector<StringReading> strings;
  std::vector<ScopeRange> scopes;
  std::vector<LateName> late_names;

  // Pairs of declarations in the spell's lineage that are one symbol, because one overrides the other.
  std::vector<std::pair<Place, Place>> overrides;
};

}  // namespace spellvm::compiler
