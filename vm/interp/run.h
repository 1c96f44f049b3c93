// The interpreter runs one strand until it must stop, and says why. This is all that it knows of the world.
#pragma once

#include <cstdint>

#include "vm/interp/flicks.h"
#include "vm/interp/frame.h"
#include "vm/interp/memory.h"
#include "vm/interp/threaded.h"

namespace spellvm {

// The interpreter's part of a world.
struct Environment : Memory {
  using Memory::Memory;

  const Flicks* now = nullptr;
  uint32_t call_depth_limit = 0;
};

// The interpreter's part of a cast. The root frame's slots follow it.
struct Instance {
  Account account;
  uint32_t ops_performed = 0;
  Frame root = {};
};

// Why a run has stopped. From Sleep on, these say what its strand must wait for.
enum class Stop : uint8_t {
  Returned,  // From the frame that the run began in; a formula's value is in `result`.
  Failed,    // Environment::error says why.
  Ended,     // The cast has ended.
  Paused,    // By the budget.
  Sleep,     // For `result` flicks.
  Frames,    // For `result` frames: more than one.
  NextFrame,
  Forever,
  Listening,  // In a wait_for, which the world has set up.
  Branching,  // At a Parallel or Race.
};

// The interpreter's state during one stretch of running. The dispatch loop keeps the busiest fields in a Machine, and
// writes them back here before any other code looks.
struct Run {
  Environment* environment;
  const Cell* ip;   // When the run stops, this is the instruction that stopped it.
  Slot* spaces[3];  // By Space: the running frame's slots, the constants, and the root frame's slots.
  // The address that `ip` would reach, going straight on, as the budget runs out. A jump moves it along with `ip`, so
  // the count is exact and instructions that do not jump pay nothing for it.
  int64_t limit;
  // Copies from threaded(), which is two loads further away. Every call and return needs one of them.
  const Cell* cells;
  HostCall* const* sites;
  Stop stop;
  Slot result;

  Frame* frame() const { return Frame::of(spaces[0]); }
  void set_frame(Frame* frame) { spaces[0] = frame->slots(); }
  Slot* root_slots() const { return spaces[static_cast<size_t>(Space::Root)]; }

  int64_t fuel() const { return limit - static_cast<int64_t>(reinterpret_cast<uintptr_t>(ip)); }
  void set_fuel(int64_t fuel) { limit = fuel + static_cast<int64_t>(reinterpret_cast<uintptr_t>(ip)); }

  Instance& instance() const { return reinterpret_cast<Instance*>(root_slots())[-1]; }
  const Threaded& threaded() const { return *instance().root.threaded; }
  uint32_t offset_of(const Cell* cell) const { return bytes_between(cells, cell); }
  const Cell* call_of(const Frame& called) const { return cell_after(cells, called.called_at); }
  const Decoded& decoded() const { return threaded().decoded_at(ip); }
  Account* account() const { return &instance().account; }

  // The first slot of one of a Decoded's operands. The verifier has seen to it that nothing writes to a constant.
  SPELLVM_INLINE Slot* at(Operand operand) const {
    return SPELLVM_RARELY(hops_of(operand) > 0) ? in_outer_frame(operand) : within_reach(operand);
  }

  // The same, for one that is not in an outer frame.
  SPELLVM_INLINE Slot* within_reach(Operand operand) const { return spaces[operand & 0xFF] + index_of(operand); }

  SPELLVM_NOINLINE Slot* in_outer_frame(Operand operand) const {
    return frame()->outer(hops_of(operand))->slots() + index_of(operand);
  }

  // These return false, which is what an InstructionFunction returns to stop the run.
  bool halt(Stop reason) {
    stop = reason;
    return false;
  }

  template <class... Parts>
  SPELLVM_COLD bool fail(Parts... parts) {
    environment->error.set(parts...);
    return halt(Stop::Failed);
  }

  SPELLVM_COLD bool run_out() {
    environment->run_out();
    return halt(Stop::Failed);
  }
};

void interpret(Run& run);

// The compiler refuses a wait in an atomic frame, but a pack may come from elsewhere.
bool check_may_wait(Run& run);

// Writes the arguments of a Call, Evaluate or Fork to the new frame.
SPELLVM_INLINE void pass_arguments(const Run& run, const Decoded& decoded, Frame* frame) {
  const Function& callee = *decoded.callee->function;
  const Argument* word = decoded.words.data();
  for (uint32_t i = 0; i < callee.parameter_slots; ++i) frame->slots()[i] = *run.at((word++)->operand);
  for (uint32_t i = 0; i < callee.parameter_lists; ++i) {
    frame->slots()[callee.slots + i].list = share(run.at((word++)->operand)->list);
  }
}

// ---- What the world provides. Those that return a bool return false if the run must stop. ----

// Gives what runs an instruction that is about more than the strand's own frames.
InstructionFunction world_function_for(Opcode opcode);
// Calls the game the slow way, which suits any call site, whatever its arguments and whoever is watching.
bool perform_with_care(Run& run, HostCall& site);
// Undoes the exits of the running frame, which is about to return.
bool leave_frame(Run& run);
// The fuel is gone, at a place where the strand cannot pause.
bool check_hard_limit(Run& run);
uint64_t first_random_state(Run& run);

// Counts work that cannot pause, and fails the run if that takes it past the hard limit.
SPELLVM_INLINE bool spend(Run& run, uint64_t instructions) {
  run.limit -= static_cast<int64_t>(instructions) * kCellSize;
  return !SPELLVM_RARELY(run.fuel() <= 0) || check_hard_limit(run);
}

}  // namespace spellvm
