// The dispatch loop's registers, and the ways in which a handler reads its operands.
#pragma once

#include <cstdint>

#include "vm/interp/handler.h"
#include "vm/interp/run.h"
#include "vm/support/hints.h"

namespace spellvm::handlers {

// What the loop does after a handler.
enum class Next : uint8_t {
  Fall,     // Goes on to the next cell.
  Jumped,   // Goes on at `ip`.
  Chosen,   // The same, with the handler in `next`.
  General,  // The handler has done nothing, and the general path must run this instruction.
  Leave,    // The run has stopped, and is saved.
};

// Every handler is inlined into one function, so each of these stays in a machine register.
struct Machine {
  const Cell* ip;
  Slot* slots;
  int64_t limit;
  // The latest vec3 that was written to the frame or, in x, the latest number. Reading it here spares the round trip
  // through memory. accumulator.cpp must know what each instruction does to it.
  maths::Vec3 accumulator;
  Entry next;
  Run& run;

  SPELLVM_INLINE void save() const {
    run.ip = ip;
    run.spaces[0] = slots;
    run.limit = limit;
  }

  SPELLVM_INLINE Frame* frame() const { return Frame::of(slots); }
  SPELLVM_INLINE Environment& environment() const { return *run.environment; }

  // Says whether the fuel would be gone after `work` more instructions.
  SPELLVM_INLINE bool is_out_of_fuel(int64_t work = 0) const {
    return static_cast<int64_t>(reinterpret_cast<uintptr_t>(ip)) + work * kCellSize >= limit;
  }

  template <From kFrom>
  SPELLVM_INLINE double number(uint16_t slot) const {
    if constexpr (kFrom == From::Accumulator) return accumulator.x;
    return kFrom == From::Constant ? ip->constant.number : slots[slot].number;
  }

  // A value's slots. A constant vec3 is too large for the cell, which points at it.
  template <Type kType, From kFrom>
  SPELLVM_INLINE const Slot* value(uint16_t slot) const {
    if constexpr (kFrom == From::Constant) return kType == Type::Vec3 ? ip->constants : &ip->constant;
    return slots + slot;
  }

  template <From kFrom>
  SPELLVM_INLINE maths::Vec3 vector(uint16_t slot) const {
    if constexpr (kFrom == From::Accumulator) return accumulator;
    return load_vec3(value<Type::Vec3, kFrom>(slot));
  }

  template <Reach kReach>
  SPELLVM_INLINE Slot* reach(uint16_t slot) const {
    if constexpr (kReach == Reach::Near) return slots + slot;
    return (SPELLVM_RARELY(ip->more.d != 0) ? frame()->outer(ip->more.d)->slots() : run.root_slots()) + slot;
  }

  // These two write a result to the cell's slot `a` and to the accumulator.
  SPELLVM_INLINE Next give(double result) {
    slots[ip->a].number = accumulator.x = result;
    return Next::Fall;
  }

  SPELLVM_INLINE Next give(maths::Vec3 result) {
    store_vec3(slots + ip->a, accumulator = result);
    return Next::Fall;
  }

  SPELLVM_INLINE Next jump() {
    const int64_t distance = ip->jump;
    limit += distance - kCellSize;
    ip = reinterpret_cast<const Cell*>(reinterpret_cast<const char*>(ip) + distance);
    return Next::Jumped;
  }

  // Jumps back to the top of a loop.
  SPELLVM_INLINE Next turn() {
    next = ip->top;
    jump();
    return Next::Chosen;
  }

  SPELLVM_INLINE Next go_to(const Cell* target) {
    limit += reinterpret_cast<const char*>(target) - reinterpret_cast<const char*>(ip + 1);
    ip = target;
    return Next::Jumped;
  }

  // A handler that calls a function must empty the accumulator with this. No floating-point register survives a call,
  // and if the accumulator had to, the compiler would keep it in memory throughout.
  SPELLVM_INLINE Next forget() {
    accumulator = {};
    return Next::Fall;
  }

  SPELLVM_INLINE Next give_after_call(double result) {
    forget();
    return give(result);
  }
};

}  // namespace spellvm::handlers
