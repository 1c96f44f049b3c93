#include "compiler/syntax/builtins.h"

#include <algorithm>
#include <array>

namespace spellvm::compiler {
namespace {

constexpr std::array<BuiltinName, 9> kNames = {{
    {Builtin::Caster, "caster", Type::Entity, "Who cast the spell, or none."},
    {Builtin::Target, "target", Type::Entity, "Whom the spell was cast at, or none."},
    {Builtin::Point, "point", Type::Vec3, "Where the spell was cast at, or the zero vector."},
    {Builtin::Owner, "owner", Type::Entity, "The caster, the target or none, as the spell's owner says."},
    {Builtin::Elapsed, "elapsed", Type::Number, "Seconds since the cast started."},
    {Builtin::Dt, "dt", Type::Number, "The length of the latest tick, in seconds."},
    {Builtin::Cancelled, "cancelled", Type::Bool, "Inside defer only: whether the block was cut short."},
    {Builtin::Pi, "pi", Type::Number, "Half a turn, in radians."},
    {Builtin::This, "this", Type::Cast, "The cast that is running; none before it has started."},
}};

std::vector<BuiltinFunction> make_functions() {
  using enum Builtin;
  constexpr Type kNumber = Type::Number;
  constexpr Type kVec3 = Type::Vec3;
  constexpr Type kNumbers = list_of(Type::Number);
  const Overload of_one{{kNumber}, kNumber};
  const Overload of_two{{kNumber, kNumber}, kNumber};
  const Overload of_three{{kNumber, kNumber, kNumber}, kNumber};
  const Overload of_many{{kNumber, kNumber}, kNumber, true};
  const Overload of_list{{kNumbers}, kNumber};
  const std::vector<Overload> of_spell = {{{Type::String}, kNumber}, {{Type::String, Type::Entity}, kNumber}};
  const auto of_entity = [](Type item) {
    return std::vector<Overload>{{{Type::Entity}, list_of(item)}, {{Type::Entity, Type::String}, list_of(item)}};
  };
  constexpr bool kGivesWay = true;
  // clang-format off
  return {
      {Abs, "abs", "abs(x)", {of_one}, "The number without its sign."},
      {Sign, "sign", "sign(x)", {of_one}, "-1, 0 or 1."},
      {Floor, "floor", "floor(x)", {of_one}, "Rounds down."},
      {Ceil, "ceil", "ceil(x)", {of_one}, "Rounds up."},
      {Round, "round", "round(x)", {of_one}, "Rounds to the nearest whole number; a half goes away from zero."},
      {Sqrt, "sqrt", "sqrt(x)", {of_one}, "The square root."},
      {Exp, "exp", "exp(x)", {of_one}, "e to the power x."},
      {Log, "log", "log(x)", {of_one}, "The natural logarithm."},
      {Min, "min", "min(a, b, ...) or min(list)", {of_many, of_list}, "The smallest number."},
      {Max, "max", "max(a, b, ...) or max(list)", {of_many, of_list}, "The largest number."},
      {Clamp, "clamp", "clamp(x, lo, hi)", {of_three}, "x, kept between lo and hi."},
      {Lerp, "lerp", "lerp(a, b, t)", {of_three, {{kVec3, kVec3, kNumber}, kVec3}},
       "a * (1 - t) + b * t, for numbers or vectors."},

      {Sin, "sin", "sin(angle)", {of_one}, "The sine of an angle in radians."},
      {Cos, "cos", "cos(angle)", {of_one}, "The cosine of an angle in radians."},
      {Tan, "tan", "tan(angle)", {of_one}, "The tangent of an angle in radians."},
      {Asin, "asin", "asin(x)", {of_one}, "The angle whose sine is x."},
      {Acos, "acos", "acos(x)", {of_one}, "The angle whose cosine is x."},
      {Atan2, "atan2", "atan2(y, x)", {of_two}, "The angle from the X axis to the point (x, y)."},
      {Radians, "radians", "radians(degrees)", {of_one}, "Turns degrees into radians."},
      {Degrees, "degrees", "degrees(radians)", {of_one}, "Turns radians into degrees."},

      {Vec3, "vec3", "vec3(x, y, z)", {{{kNumber, kNumber, kNumber}, kVec3}}, "A vector. Z is up."},
      {Length, "length", "length(v)", {{{kVec3}, kNumber}}, "The length of a vector."},
      {Distance, "distance", "distance(a, b)", {{{kVec3, kVec3}, kNumber}}, "How far apart two points are."},
      {Dot, "dot", "dot(a, b)", {{{kVec3, kVec3}, kNumber}}, "The dot product."},
      {Cross, "cross", "cross(a, b)", {{{kVec3, kVec3}, kVec3}}, "The cross product."},
      {Normalize, "normalize", "normalize(v)", {{{kVec3}, kVec3}}, "The same direction, 1 long; zero gives zero."},
      {Rotate, "rotate", "rotate(v, angle) or rotate(v, angle, axis)",
       {{{kVec3, kNumber}, kVec3}, {{kVec3, kNumber, kVec3}, kVec3}},
       "Turns a vector, right-handed, about Z or the axis."},

      {Len, "len", "len(list)", {{{kAnyList}, kNumber}}, "How many items a list has."},
      {Sum, "sum", "sum(list)", {of_list}, "Adds the numbers from left to right."},
      {Range, "range", "range(n)", {{{kNumber}, kNumbers}}, "The whole numbers from 0 to just below n."},
      {Take, "take", "take(list, n)", {{{kAnyList, kNumber}, kAnyList}}, "At most the first n items."},
      {SortBy, "sort_by", "sort_by(list, keys)", {{{kAnyList, kNumbers}, kAnyList}},
       "The items by ascending key; those with equal keys keep their order."},

      {Random, "random", "random() or random(lo, hi)", {{{}, kNumber}, of_two},
       "A random number from 0 or lo, to just below 1 or hi."},
      {RandomInt, "random_int", "random_int(lo, hi)", {of_two}, "A random whole number, both ends included."},
      {Chance, "chance", "chance(p)", {{{kNumber}, Type::Bool}}, "True with the probability p, from 0 to 1."},
      {Roll, "roll", "roll(count, sides)", {of_two}, "The sum of some dice."},
      {Shuffle, "shuffle", "shuffle(list)", {{{kAnyList}, kAnyList}}, "The items in a random order."},

      {Running, "running", "running(entity, tag)", {{{Type::Entity, Type::String}, kNumber}},
       "How many casts with the tag the entity owns."},
      {CooldownLeft, "cooldown_left", "cooldown_left(spell) or cooldown_left(spell, entity)", of_spell,
       "Seconds until the next charge of the spell is back, for the caster or the entity."},
      {ChargesSpent, "charges_spent", "charges_spent(spell) or charges_spent(spell, entity)", of_spell,
       "How many charges of the spell the caster or the entity has spent.", kGivesWay},
      {Cooling, "cooling", "cooling(entity) or cooling(entity, tag)", of_entity(Type::String),
       "The names of the spells of which the entity has a charge spent.", kGivesWay},
      {Casts, "casts", "casts(entity) or casts(entity, tag)", of_entity(Type::Cast),
       "The live casts that the entity owns, the oldest first.", kGivesWay},
      {Peek, "peek", "peek(cast, name, fallback)", {{{Type::Cast, Type::String, Type::Nothing}, Type::Nothing}},
       "The cast's param, var or value with that name and the fallback's type; else the fallback.", kGivesWay},
  };
  // clang-format on
}

template <typename Entry>
const Entry* find_in(std::span<const Entry> table, std::string_view name) {
  const auto found = std::find_if(table.begin(), table.end(), [&](const Entry& entry) { return entry.name == name; });
  return found == table.end() ? nullptr : &*found;
}

}  // namespace

std::span<const BuiltinFunction> builtin_functions() {
  static const std::vector<BuiltinFunction> functions = make_functions();
  return functions;
}

std::span<const BuiltinName> builtin_names() { return kNames; }

bool is_random(Builtin builtin) {
  using enum Builtin;
  return builtin == Random || builtin == RandomInt || builtin == Chance || builtin == Roll || builtin == Shuffle;
}

const BuiltinFunction* find_builtin_function(std::string_view name) { return find_in(builtin_functions(), name); }

const BuiltinName* find_builtin_name(std::string_view name) { return find_in(builtin_names(), name); }

}  // namespace spellvm::compiler
