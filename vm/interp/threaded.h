// The private form of a spell's code. It has one cell for each stored instruction, in the same order, and every cell
// leaves in the frame just what its instruction would. So the choice of handlers never shows in a result, a pause or a
// save.
#pragma once

#include <cstdint>
#include <span>

#include "vm/format/code.h"
#include "vm/interp/frame.h"
#include "vm/support/heap.h"
#include "vm/support/region.h"

namespace spellvm {

struct Routine;
struct Run;
struct Decoded;

// Where a handler is in the dispatch loop: its address or, for a switch, its number.
union Entry {
  const void* address;
  uint64_t number;
};

// One instruction, as the dispatch loop reads it. Each handler has its own use for the fields, and selector.cpp fills
// them in to suit.
struct Cell {
  Entry handler;
  uint16_t a;
  uint16_t b;
  union {
    struct {
      uint16_t c;
      uint16_t d;
    } more;
    int32_t jump;  // In bytes, from this cell.
  };
  union {
    Slot constant;
    const Slot* constants;
    const Decoded* decoded;
    const Cell* entry;  // A call has here the first cell of its function.
    Entry top;          // A loop's turn has here the handler to go on with.
  };
};

// The budget is kept in bytes of cells: see Run::limit.
constexpr int64_t kCellSize = sizeof(Cell);

inline const Cell* cell_after(const Cell* first, uint32_t bytes) {
  return reinterpret_cast<const Cell*>(reinterpret_cast<const char*>(first) + bytes);
}

inline uint32_t bytes_between(const Cell* first, const Cell* cell) {
  return static_cast<uint32_t>(reinterpret_cast<const char*>(cell) - reinterpret_cast<const char*>(first));
}

// A function, ready to run.
struct Routine {
  const Function* function;
  const Cell* entry;

  uint32_t plain_slots;
  uint32_t slots;          // Plain slots and lists together.
  uint32_t counted_class;  // The Heap class of a frame that the memory guard counts.
  uint32_t atomic_class;   // That of an atomic frame.
  uint32_t memory;         // What a frame counts toward the memory guard, in words.
  uint32_t work;           // What making a frame counts toward the budget.
  bool has_exits;
  bool is_small;  // It has no lists and few slots, so as a block it can have its frame on the C stack.
  bool is_large;  // Its frames are not of an exact Heap class, and only the general path makes and frees them.
};

// An atomic frame has room for at least this many slots, so that a call can zero them without a loop.
constexpr uint32_t kSmallestFrame = 8;
constexpr uint32_t kSmallestFrameClass = Heap::class_of(sizeof(Frame) + kSmallestFrame * sizeof(Slot));

constexpr uint32_t kMostSlotsOnStack = 16;

// Some instructions go through something whose length a spell controls, such as their fields or an entity's spells.
// This much of that work is part of the instruction. Each unit beyond it counts as one more instruction.
constexpr uint64_t kWorkAllowance = 64;

constexpr uint64_t work_past_allowance(uint64_t work) { return work > kWorkAllowance ? work - kWorkAllowance : 0; }

// The slots that the accumulator has a copy of: none, a number or a vec3.
struct HeldSlots {
  uint16_t slot = 0;
  uint8_t width = 0;

  bool operator==(const HeldSlots&) const = default;
};

// Returns false if the run must stop.
using InstructionFunction = bool (*)(Run& run, const Decoded& decoded);

constexpr size_t kFewFields = 6;

// An instruction as the general path reads it. Its list operands are numbered after the plain slots of their frames.
struct Decoded : Instruction {
  const Routine* routine = nullptr;
  // The arguments, slot by slot: each vec3 as three numbers. For a call, the lists come after all the rest.
  std::span<const Argument> words;
  const Routine* callee = nullptr;
  const Signature* signature = nullptr;
  InstructionFunction function = nullptr;  // What runs it, unless it may jump.
  Entry handler = {};  // The one that does its work. At the top of a loop, its cell may have another in front.
  uint32_t index = 0;
  uint32_t site = 0;        // A Host instruction's number among the spell's.
  uint32_t extra_work = 0;  // Instructions that it counts beyond its own.
  HeldSlots held;           // What that handler may expect.
  bool starts_loop = false;
  bool has_simple_fields = false;  // Its signature has at most kFewFields, and each is one plain slot.
};

// The flags of the frame that a Call or Evaluate makes.
inline uint16_t called_frame_flags(const Decoded& call, bool atomic) {
  const bool wants_result = call.callee->function->returns != Type::Nothing;
  const bool is_far = wants_result && (call.type == Type::Nothing || space_of(call.operands[0]) != Space::Frame);
  return Frame::kCalled | (atomic ? Frame::kAtomic : 0) | (is_far ? Frame::kFarResult : 0);
}

// What the interpreter knows of a call site: a Host instruction, joined to what one world has bound.
struct HostCall {
  // Calls the game and stores its answer. The call's cost is already counted. Returns false if the run must stop.
  using Perform = bool (*)(Run& run, HostCall& site);

  Perform perform;
};

// A whole spell's code, in threaded form.
struct Threaded {
  Slot* constants = nullptr;
  const Cell* cells = nullptr;
  HostCall** sites = nullptr;  // Only a world's own copy has these.
  const Code* code = nullptr;
  std::span<const Decoded> instructions;
  std::span<const Routine> routines;
  uint32_t site_count = 0;
  // Most spells never read their point, and then the root frame leaves out its three slots.
  bool reads_point = true;

  // Where a slot of the stored root frame lies in a running one. It is not part of a point that is left out.
  uint32_t root_slot(uint32_t stored) const {
    return reads_point || stored < kPointSlot ? stored : stored - (kFixedRootSlots - kPointSlot);
  }

  // A spell that draws random numbers keeps their state just after its root frame's slots. It is 0 until the first
  // draw.
  uint32_t random_slot() const { return routines[0].slots; }

  const Decoded& decoded_at(const Cell* cell) const { return instructions[static_cast<size_t>(cell - cells)]; }
  const Cell* cell_of(const Decoded& decoded) const { return cells + decoded.index; }
  const Cell* call_of(const Frame& called) const { return cell_at(called.called_at); }
  const Cell* cell_at(uint32_t offset) const { return cell_after(cells, offset); }
  uint32_t offset_of(const Cell* cell) const { return bytes_between(cells, cell); }
};

// The code has been verified. Returns false if the region ran out of memory.
bool thread_code(const Code& code, Region& region, Threaded& threaded);

}  // namespace spellvm
