// The one table of built-in functions and names. The checker, the hints and the schema all read it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/format/type.h"

namespace spellvm::compiler {

// clang-format off
enum class Builtin : uint8_t {
  Caster, Target, Point, Owner, Elapsed, Dt, Cancelled, Pi, This,
  Abs, Sign, Floor, Ceil, Round, Sqrt, Exp, Log, Min, Max, Clamp, Lerp,
  Sin, Cos, Tan, Asin, Acos, Atan2, Radians, Degrees,
  Vec3, Length, Distance, Dot, Cross, Normalize, Rotate,
  Len, Sum, Range, Take, SortBy,
  Random, RandomInt, Chance, Roll, Shuffle,
  Running, CooldownLeft, ChargesSpent, Cooling, Casts, Peek,
  PeekAttempt,  // It is peek(e, ...), and its operands are the name and the fallback.
  ReadCast,     // It is a member of a cast, and `number` is the CastMember.
};
// clang-format on

// As a parameter, a list of any type; as a result, the type of the first argument.
constexpr Type kAnyList = list_of(Type::Nothing);

struct Overload {
  std::vector<Type> params;
  Type result;
  bool repeats_last = false;
};

struct BuiltinFunction {
  Builtin id;
  std::string_view name;
  std::string_view usage;
  std::vector<Overload> overloads;
  std::string_view description;
  bool gives_way = false;  // Version 1.1 added it, so a host's query of that name wins.
};

struct BuiltinName {
  Builtin id;
  std::string_view name;
  Type type;
  std::string_view description;
};

std::span<const BuiltinFunction> builtin_functions();
std::span<const BuiltinName> builtin_names();

// Whether a variable or value may have the name, and hide it. Files could use it before it was built in.
constexpr bool may_be_hidden(const BuiltinName& name) { return name.id == Builtin::This; }

bool is_random(Builtin builtin);

// Gives null if there is none.
const BuiltinFunction* find_builtin_function(std::string_view name);
const BuiltinName* find_builtin_name(std::string_view name);

}  // namespace spellvm::compiler
