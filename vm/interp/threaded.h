// The private form of a spell's code. It has one Op for each stored instruction, in the same order, and every Op leaves
// in the frame just what its instruction would. So the choice of handlers never shows in a result, a pause or a save.
#pragma once

#include <cstdint>
#include <span>

#include "vm/format/code.h"
#include "vm/interp/frame.h"
#include "vm/support/arena.h"
#include "vm/support/heap.h"

namespace spellvm {

struct Binding;
struct Routine;
struct Run;
struct Step;

// Where a handler is in the dispatch loop: its address or, for a switch, its number.
union Entry {
  const void* address;
  uint64_t number;
};

// What the dispatch loop reads. Which fields mean what is between a handler and the threader.
struct Op {
  Entry handler;
  uint16_t a;
  uint16_t b;
  union {
    struct {
      uint16_t c;
      uint16_t d;
    } more;
    int32_t jump;  // In bytes, from this Op.
  };
  union {
    Slot constant;
    const Slot* constants;
    const Step* step;
    const Op* entry;  // Of the function that it calls.
    Entry top;        // Of a loop's turn: the handler to go on with.
  };
};

// The budget is kept in bytes of Ops: see Run::limit.
constexpr int64_t kOpSize = sizeof(Op);

inline const Op* op_after(const Op* first, uint32_t bytes) {
  return reinterpret_cast<const Op*>(reinterpret_cast<const char*>(first) + bytes);
}

inline uint32_t bytes_between(const Op* first, const Op* op) {
  return static_cast<uint32_t>(reinterpret_cast<const char*>(op) - reinterpret_cast<const char*>(first));
}

// A function, ready to run.
struct Routine {
  const Function* function;
  const Op* entry;

  uint32_t frame_class;  // The Heap's, for one of its frames.
  uint32_t slots;        // Plain slots and lists together.
  uint32_t memory;       // What a frame counts toward the memory guard, in words.
  uint32_t work;         // What making a frame counts toward the budget.
  bool has_exits;
};

// Any frame has room for this many slots, so that a call can zero them without a loop.
constexpr uint32_t kSmallestFrame = 8;
constexpr uint32_t kSmallestFrameClass = Heap::class_of(sizeof(Frame) + kSmallestFrame * sizeof(Slot));

// The slots that the accumulator has a copy of: none, a number or a vec3.
struct Held {
  uint16_t slot = 0;
  uint8_t width = 0;

  bool operator==(const Held&) const = default;
};

// Returns false if the run must stop.
using StepFunction = bool (*)(Run& run, const Step& step);

// An instruction as the general path reads it. Its list operands are numbered after the plain slots of their frames.
struct Step : Instruction {
  const Routine* routine = nullptr;
  // The arguments, slot by slot: each vec3 as three numbers. For a call, the lists come after all the rest.
  std::span<const Argument> words;
  const Routine* callee = nullptr;
  StepFunction function = nullptr;  // What runs it, unless it may jump.
  Entry handler = {};  // The one that does its work. At the top of a loop, its Op may have another in front.
  uint32_t index = 0;
  Held held;  // What that handler may expect.
  bool starts_loop = false;
};

// The flags of the frame that a Call or Evaluate makes.
inline uint16_t called_frame_flags(const Step& call, bool atomic) {
  const bool wants_result = call.callee->function->returns != Type::Nothing;
  const bool is_far = wants_result && (call.type == Type::Nothing || space_of(call.operands[0]) != Space::Frame);
  return Frame::kCalled | (atomic ? Frame::kAtomic : 0) | (is_far ? Frame::kFarResult : 0);
}

// One of a spell's imports, joined to what one world has bound.
struct Link {
  // Runs a Host that reaches no outer frame, and whose cost is counted. False if the run must stop.
  using Function = bool (*)(Run& run, const Step& step, const Link& link);
  static constexpr uint32_t kUseDefault = UINT32_MAX;

  Function function = nullptr;
  int64_t cost = 0;  // As fuel.
  const Binding* binding = nullptr;
  // For each of the binding's parameters, its first word among the spell's arguments. Null if both have the same order.
  uint32_t* sources = nullptr;
  uint8_t flags = 0;  // Signature::Flags
};

struct Threaded {
  const Code* code = nullptr;
  Slot* constants = nullptr;
  std::span<const Op> ops;
  std::span<const Step> steps;
  std::span<const Routine> routines;
  Link* links = nullptr;  // Only in a world's own copy.

  const Step& step_of(const Op* op) const { return steps[static_cast<size_t>(op - ops.data())]; }

  const Op* call_of(const Frame& called) const { return op_at(called.called_at); }
  const Op* op_at(uint32_t offset) const { return op_after(ops.data(), offset); }
  uint32_t offset_of(const Op* op) const { return bytes_between(ops.data(), op); }
};

// The code has been verified. False if the arena ran out of memory.
bool thread_code(const Code& code, Arena& arena, Threaded& threaded);

}  // namespace spellvm
