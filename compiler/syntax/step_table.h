// The one table of built-in steps, and of a spell's own keys. The checker, the hints and the schema all read it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/format/type.h"

namespace spellvm::compiler {

// clang-format off
enum class StepKind : uint8_t {
  Let, Set, Push, Remove,
  If, Loop, While, Repeat, ForEach, Break, Continue, Call, Return, Finish, Log,
  Wait, WaitUntil, Every,
  Parallel, Race, Fork, Defer,
  On, WaitFor, Emit,
  Stop, Keep, Cast, Cancel, SetCooldown, SetParam, TimeRate,
  HostOp,  // Host files declare these, so they are not in the table.
  Error,   // What it does could not be read.
};

// The fields of steps. Each is spelt as its name here, in snake case.
enum class FieldId : uint8_t {
  Other,  // A spell's key, a host op's parameter or an entry of "with".
  Name, Value, Type, Index, List, Cond, Then, Else, Do, Times, As, In, Function, With, Cancelled, Text,
  Seconds, Frames, Forever, First, Branches, Event, From, Priority, Where, Timeout, Thing, Spell, Caster, Target,
  Point, Tag, On, Keep, When, Super, Named, Like, Tied, IgnoreCooldown, Cast, Rate,
};
// clang-format on

// What a field holds.
enum class FieldKind : uint8_t {
  Formula,    // of the field's type, or, if that is Nothing, of one that depends on the step
  Name,       // of a variable, function or event
  TypeName,   // "number", "list<entity>", ...
  Flag,       // true or false
  Constant,   // a plain number
  Steps,      // a list of steps
  Branches,   // a list of lists of steps
  Arguments,  // name to formula
  Text,
  Texts,
  Choice,        // one of the field's choices
  SpellNames,    // one, or a list
  Declarations,  // name to declaration
  Functions,     // name to function
  Requirements,  // a formula, or one with a reason, or a list of those
  Values,        // name to formula
  Handlers,      // name to an `on` step without its op, or to null
};

struct FieldInfo {
  std::string_view name;
  FieldKind kind;
  Type type = Type::Nothing;
  bool required = false;
  std::string_view default_json = {};  // as it would be written in a file; empty if there is none
  std::string_view description = {};
  std::span<const std::string_view> choices = {};
  FieldId id = FieldId::Other;
};

struct StepInfo {
  StepKind kind;
  std::string_view op;
  std::string_view description;
  std::vector<FieldInfo> fields;  // every step also takes "op", "allow" and "comment"
  bool gives_way = false;  // Version 1.1 added it, so a host's op of that name wins; see Context::means_builtin().
};

std::span<const StepInfo> builtin_steps();

// A step whose effect reaches the steps after it cannot be skipped, and neither can one where "when" would read as a
// condition for each event or pass.
bool takes_when(StepKind kind);

// The field "when", which host ops take too.
const FieldInfo& when_field();

// The kind must be that of a built-in step.
const StepInfo& step_info_of(StepKind kind);

// Gives null if there is none.
const StepInfo* find_builtin_step(std::string_view op);

// The keys of a spell file's object form.
std::span<const FieldInfo> spell_fields();

}  // namespace spellvm::compiler
