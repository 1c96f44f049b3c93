// A compiled spell: what the compiler emits, a pack stores and the runtime loads. Each spell stands alone, with its
// bases merged in, so that a save can carry just those that are running. The spans point into a Region.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/format/instruction.h"
#include "vm/format/text.h"
#include "vm/format/type.h"

namespace spellvm {

// The root frame starts with these slots, which no instruction may write. Params and vars follow.
constexpr uint32_t kCasterSlot = 0;
constexpr uint32_t kTargetSlot = 1;
constexpr uint32_t kPointSlot = 2;
constexpr uint32_t kFixedRootSlots = 5;

// Plain slots and lists of one frame together.
constexpr uint32_t kMaxFrameSlots = 65535;

// Every list of steps that runs apart from the steps around it is a function with a frame of its own. A frame starts
// zeroed but for its parameters, and its lists are dropped when it ends. Saves hold whole frames.
//
// Branch, Handler, Defer and Formula are *blocks*: they reach the frame of their parent, the one function that names
// them, as Space::Outer. Return undoes a frame's remaining exits as one list, after reading its result, so a function's
// own list of steps needs no Leave; an inner list needs one on each way out. The main function's exits wait for the
// cast's end.
enum class FunctionKind : uint8_t {
  Main,     // Function 0, and no other.
  Called,   // One of the spell's `functions`.
  Fork,     // Its parameters are the copies of the variables around it.
  Branch,   // Of a Parallel or Race; no parameters.
  Handler,  // Its parameters are the event's subject, then its signature's fields. Changeable ones are read back after.
  Defer,    // Its one parameter is `cancelled`.
  Formula,  // A `where`, or with parent 0, a `requires`, `cooldown`, `charges` or value. No parameters; has a result.
};

constexpr bool is_block(FunctionKind kind) { return kind >= FunctionKind::Branch; }

// The stored code of one function or block.
struct Function {
  FunctionKind kind = FunctionKind::Main;
  Text name;            // For call stacks.
  uint32_t parent = 0;  // A block's parent has a lower index than its own. Any other has 0.
  Type returns = Type::Nothing;
  uint32_t slots = 0;
  uint32_t lists = 0;
  // Arguments fill the first plain slots and the first lists, each in order. Both are 0 for the main function.
  uint32_t parameter_slots = 0;
  uint32_t parameter_lists = 0;
  std::span<const Instruction> instructions;  // The last cannot fall through: Return, Loop or Finish.
};

// One of `params` or `vars`, in the root frame.
struct Variable {
  Text name;
  Type type = Type::Nothing;
  uint32_t index = 0;                 // Its first slot, or its list.
  std::span<const uint64_t> initial;  // A list's items follow one another, each width_of() words.
};

// One named value of a Signature.
struct Field {
  Text name;
  Type type = Type::Nothing;
  bool changeable = false;
  std::span<const uint64_t> initial = {};  // For a listener, if the sender leaves it out: as a Variable's, or none.
};

// A listener's field of this name and of type cast is `e.cause`. No host file can declare the name.
constexpr std::string_view kCauseField = "(cause)";

// The events whose listeners have the flag Signature::kBuiltIn.
enum class CastEvent : uint8_t { Planned, Incoming, Gained, Started, Received, Lost, Ended };

// In the order of CastEvent.
constexpr char kCastEventNames[][14] = {"cast_planned",  "cast_incoming", "cast_gained", "cast_started",
                                        "cast_received", "cast_lost",     "cast_ended"};

// The names and types of the values that pass between a spell and the game, or another spell. They are matched by name
// with the other side, which may have been built earlier or later.
//   Host:         an op or query, with every parameter, in the host file's order.
//   On, WaitFor:  an event, with the fields that are used. `recast` comes from the cast itself, whatever the subject.
//   Emit:         an event, with the fields that are sent.
//   Ask:          likewise; those that are changeable are also read back.
//   Cast:         the params that `with` gives. The name is unused. StartCast's is the same, with flags.
struct Signature {
  enum Flags : uint8_t {
    kQuery = 1,
    kOwned = 2,
    kCosmetic = 4,
    kAnySubject = 8,  // "from": "any"
    kTimed = 16,      // A WaitFor with a timeout.
    kLenient = 16,    // A StartCast that ignores the fields which match no param, and is not refused for them.
    kBuiltIn = 32,    // The event is a CastEvent, and not a host's event of the same name.
    kTied = 64,
    kIgnoresCooldown = 128,
  };

  Text name;
  std::span<const Field> fields;
  Type returns = Type::Nothing;
  uint8_t flags = 0;
  uint32_t cost = 0;

  bool has(Flags flag) const { return (flags & flag) != 0; }
};

// A call that the compiler replaced by the function's steps. It is only kept for call stacks.
struct InlinedCall {
  Text function;
  SourcePosition position;  // If that is inlined too, it is in an earlier call.
};

// One entry of a spell's `requires`.
struct Requirement {
  uint32_t function = 0;  // A Formula that returns a bool.
  Text reason;
  SourcePosition position;
};

// One of a spell's `values`, for `peek` and for the game. The spell's own formulas do not go through it.
struct ValueFormula {
  Text name;
  Type type = Type::Nothing;
  uint32_t function = 0;  // A Formula that returns the type. The verifier proves that it only computes.
};

// One entry of a spell's `meta`.
struct MetaEntry {
  Text name;
  Type type = Type::Nothing;
  std::span<const uint64_t> words;  // As a Variable's initial value, but a string is an index into Code::meta_texts.
};

enum class Owner : uint8_t { Caster, Target, None };
enum class Recast : uint8_t { Stack, Ignore, Restart, Signal, Refresh };

struct Code {
  Text name;
  std::span<const Text> tags;  // With the spell's own name, first.
  Owner owner = Owner::Caster;
  Recast recast = Recast::Stack;
  bool outlives_owner = false;
  bool per_caster = false;
  uint32_t requirement = 0;  // A Formula that returns a bool, or 0 for none.
  uint32_t cooldown = 0;     // A Formula that returns a number, or 0 for none.
  uint32_t charges = 0;      // Likewise.
  // These take the place of `requirement` if any `requires` is a list or has a reason. The ancestors' come first.
  std::span<const Requirement> requirements;
  std::span<const ValueFormula> values;

  std::span<const Variable> params;
  std::span<const Variable> vars;
  std::span<const Function> functions;
  std::span<const Signature> imports;     // Only the ops and queries that it uses.
  std::span<const Signature> signatures;  // Events, and the params of its cast steps.
  std::span<const uint64_t> constants;    // A number's bits, a string's hash, 0 or 1, or three numbers for a vec3.
  std::span<const Text> texts;            // The text of each string in constants and initial values.
  std::span<const Text> files;
  std::span<const InlinedCall> inlined_calls;

  // Only the game reads these, and they are outside the digest.
  Text description;
  std::span<const Text> param_descriptions;  // One for each param, or none at all.
  std::span<const MetaEntry> meta;
  std::span<const Text> meta_texts;

  // Only a tracer reads this: see debug_data.h. It is outside the digest too, and saves leave it out.
  std::span<const uint8_t> debug;
};

}  // namespace spellvm
