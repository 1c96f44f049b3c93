// The bodies of the dispatch loop's handlers; handlers.def lists their variants. Each does the usual case of an
// instruction and leaves the rest, errors included, to the general path, which is the definition of what it must do.
#pragma once

#include <cmath>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "vm/interp/general.h"
#include "vm/interp/machine.h"
#include "vm/interp/random.h"
#include "vm/maths/portable.h"

namespace spellvm::handlers {

SPELLVM_INLINE Next general(Machine& /*unused*/) { return Next::General; }

// ---- Moving values. A slot of any type goes through the accumulator, which keeps every bit. ----

template <Type kType, From kFrom>
SPELLVM_INLINE Next move(Machine& m) {
  if constexpr (kType == Type::Vec3) return m.give(m.vector<kFrom>(m.ip->b));
  return m.give(m.number<kFrom>(m.ip->b));
}

template <Type kType>
SPELLVM_INLINE Next load_far(Machine& m) {
  const Slot* source = m.reach<Reach::Far>(m.ip->b);
  return kType == Type::Vec3 ? m.give(load_vec3(source)) : m.give(source->number);
}

template <Type kType, From kFrom>
SPELLVM_INLINE Next store_far(Machine& m) {
  Slot* target = m.reach<Reach::Far>(m.ip->a);
  if constexpr (kType == Type::Vec3) {
    store_vec3(target, m.vector<kFrom>(m.ip->b));
  } else {
    target->number = m.number<kFrom>(m.ip->b);
  }
  return Next::Fall;
}

// ---- Numbers ----

SPELLVM_INLINE uint64_t bits_of(double number) {
  uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits;
}

// From +0 up to 2^52, where converting to an integer is the quickest floor. One comparison also rules out NaN.
SPELLVM_INLINE bool is_small_positive(double number) { return bits_of(number) < bits_of(0x1p52); }
SPELLVM_INLINE double truncated(double number) { return static_cast<double>(static_cast<int64_t>(number)); }

SPELLVM_INLINE double floor(double number) {
  return SPELLVM_RARELY(!is_small_positive(number)) ? std::floor(number) : truncated(number);
}

// Half away from zero. Adding a half would be wrong just below one, so this adds the number before a half.
SPELLVM_INLINE double round(double number) {
  const double size = std::fabs(number);
  return SPELLVM_RARELY(!is_small_positive(size)) ? number
                                                  : std::copysign(truncated(size + 0x1.fffffffffffffp-2), number);
}

template <From kDivisor>
SPELLVM_INLINE Next modulo(Machine& m, double left, double right) {
  const double quotient = left / right;
  if constexpr (kDivisor == From::Constant) {
    // Guesses by a reciprocal that errs upward. The division only confirms the guess, so nothing has to wait for it.
    const double guess = left * (0x1.0000000000002p0 / right);
    if (!SPELLVM_RARELY(!is_small_positive(guess))) {
      const double whole = truncated(guess);
      if (!SPELLVM_RARELY(!(whole <= quotient && quotient < whole + 1))) return m.give(left - whole * right);
    }
  } else if (is_small_positive(quotient)) {
    return m.give(left - truncated(quotient) * right);
  }
  return right == 0 ? Next::General : m.give(left - std::floor(quotient) * right);
}

template <Opcode kOpcode, From kLeft, From kRight>
SPELLVM_INLINE Next binary(Machine& m) {
  const double left = m.number<kLeft>(m.ip->b);
  const double right = m.number<kRight>(m.ip->more.c);
  switch (kOpcode) {
    case Opcode::Add: return m.give(left + right);
    case Opcode::Subtract: return m.give(left - right);
    case Opcode::Multiply: return m.give(left * right);
    case Opcode::Divide:  // The threader leaves a constant zero to the general path.
      return kRight != From::Constant && SPELLVM_RARELY(bits_of(right) << 1 == 0) ? Next::General
                                                                                  : m.give(left / right);
    case Opcode::Modulo: return modulo<kRight>(m, left, right);
    case Opcode::Power:
      if (right == 2) return m.give(left * left);
      return left > 0 ? m.give(maths::pow(left, right)) : Next::General;
    case Opcode::Min: return m.give(maths::min(left, right));
    case Opcode::Max: return m.give(maths::max(left, right));
    default: return m.give(maths::atan2(left, right));
  }
}

template <Opcode kOpcode, From kFrom>
SPELLVM_INLINE Next unary(Machine& m) {
  const double x = m.number<kFrom>(m.ip->b);
  switch (kOpcode) {
    case Opcode::Negate: return m.give(-x);
    case Opcode::Abs: return m.give(std::fabs(x));
    case Opcode::Sign: return m.give(maths::sign(x));
    case Opcode::Floor: return m.give(floor(x));
    case Opcode::Ceil: return m.give(std::ceil(x));
    case Opcode::Round: return m.give(round(x));
    case Opcode::Sqrt: return SPELLVM_RARELY(x < 0) ? Next::General : m.give(std::sqrt(x));
    case Opcode::Exp: return m.give(maths::exp(x));
    case Opcode::Logarithm: return x <= 0 ? Next::General : m.give(maths::log(x));
    case Opcode::Sin: return m.give(maths::sin(x));
    case Opcode::Cos: return m.give(maths::cos(x));
    case Opcode::Tan: return m.give(maths::tan(x));
    case Opcode::Asin: return std::fabs(x) > 1 ? Next::General : m.give(maths::asin(x));
    case Opcode::Acos: return std::fabs(x) > 1 ? Next::General : m.give(maths::acos(x));
    default: return is_small_positive(x) ? m.give(truncated(x)) : Next::General;  // Count
  }
}

SPELLVM_INLINE Next random(Machine& m) {
  uint64_t& state = m.run.instance->random;
  return SPELLVM_RARELY(state == 0) ? Next::General : m.give(next_random(state));
}

// ---- Vectors ----

template <int kConstant>
SPELLVM_INLINE Next make_vec3(Machine& m) {
  const double x = m.number<(kConstant == 0 ? From::Constant : From::Slot)>(m.ip->b);
  const double y = m.number<(kConstant == 1 ? From::Constant : From::Slot)>(m.ip->more.c);
  const double z = m.number<(kConstant == 2 ? From::Constant : From::Slot)>(m.ip->more.d);
  return m.give(maths::Vec3{x, y, z});
}

template <Opcode kOpcode, From kLeft, From kRight>
SPELLVM_INLINE Next vectors(Machine& m) {
  const maths::Vec3 left = m.vector<kLeft>(m.ip->b);
  const maths::Vec3 right = m.vector<kRight>(m.ip->more.c);
  switch (kOpcode) {
    case Opcode::AddVec3: return m.give(left + right);
    case Opcode::SubtractVec3: return m.give(left - right);
    case Opcode::Dot: return m.give(maths::dot(left, right));
    case Opcode::Cross: return m.give(maths::cross(left, right));
    default: return m.give(maths::length(left - right));
  }
}

template <Opcode kOpcode, From kLeft, From kRight>
SPELLVM_INLINE Next scale(Machine& m) {
  const maths::Vec3 vector = m.vector<kLeft>(m.ip->b);
  const double number = m.number<kRight>(m.ip->more.c);
  if constexpr (kOpcode == Opcode::MultiplyVec3) return m.give(vector * number);
  return SPELLVM_RARELY(number == 0) ? Next::General : m.give(vector / number);
}

SPELLVM_INLINE Next length(Machine& m) { return m.give(maths::length(m.vector<From::Slot>(m.ip->b))); }
SPELLVM_INLINE Next normalize(Machine& m) { return m.give(maths::normalize(m.vector<From::Slot>(m.ip->b))); }

// ---- Jumps and loops ----

SPELLVM_INLINE Next jump(Machine& m) { return m.jump(); }

template <bool kWhen>
SPELLVM_INLINE Next jump_on_bool(Machine& m) {
  return (m.slots[m.ip->a].bits != 0) == kWhen ? m.jump() : Next::Fall;
}

template <Opcode kOpcode, From kLeft, From kRight>
SPELLVM_INLINE Next compare(Machine& m) {
  const double left = m.number<kLeft>(m.ip->a);
  const double right = m.number<kRight>(m.ip->b);
  switch (kOpcode) {
    case Opcode::JumpIfLess: return left < right ? m.jump() : Next::Fall;
    case Opcode::JumpIfNotLess: return left < right ? Next::Fall : m.jump();
    case Opcode::JumpIfAtMost: return left <= right ? m.jump() : Next::Fall;
    case Opcode::JumpIfNotAtMost: return left <= right ? Next::Fall : m.jump();
    case Opcode::JumpIfEqual: return left == right ? m.jump() : Next::Fall;
    default: return left == right ? Next::Fall : m.jump();
  }
}

template <bool kWhen, From kLeft, From kRight>
SPELLVM_INLINE Next compare_words(Machine& m) {
  const bool same = m.value<Type::Entity, kLeft>(m.ip->a)->bits == m.value<Type::Entity, kRight>(m.ip->b)->bits;
  return same == kWhen ? m.jump() : Next::Fall;
}

SPELLVM_INLINE Next loop(Machine& m) { return SPELLVM_RARELY(m.is_out_of_fuel()) ? Next::General : m.jump(); }

SPELLVM_INLINE Next loop_count(Machine& m) {
  if (SPELLVM_RARELY(m.is_out_of_fuel())) return Next::General;
  Slot* state = m.slots + m.ip->a;
  state[0].number = m.accumulator = state[0].number + 1;
  return SPELLVM_RARELY(!(m.accumulator < state[1].number)) ? Next::Fall : m.jump();
}

template <Type kItem>
SPELLVM_INLINE Next loop_each(Machine& m) {
  if (SPELLVM_RARELY(m.is_out_of_fuel())) return Next::General;
  Slot* state = m.slots + m.ip->a;
  const List* list = m.slots[m.ip->b].list;
  const uint64_t index = state[0].bits;
  if (SPELLVM_RARELY(list == nullptr || index >= list->size / item_size(kItem))) return Next::Fall;
  state[0].bits = index + 1;
  load_item(state + 1, list->bytes() + index * item_size(kItem), kItem);
  return m.jump();
}

// ---- Lists ----

// Whether the number is the index of an item. Both ways turn what is negative, huge or NaN into one that no list
// reaches.
template <Type kItem>
SPELLVM_INLINE bool find_index(const List* list, double number, uint64_t& index) {
#ifdef __x86_64__
  index = static_cast<uint64_t>(_mm_cvttsd_si64(_mm_set1_pd(number)));
#else
  index = bits_of(number + 0x1p52) - bits_of(0x1p52);
#endif
  if (SPELLVM_RARELY(list == nullptr)) return false;
  if (SPELLVM_RARELY(index >= list->size / item_size(kItem))) return false;
  return !SPELLVM_RARELY(std::islessgreater(static_cast<double>(static_cast<int64_t>(index)), number));
}

template <Type kItem, Reach kReach>
SPELLVM_INLINE Next list_size(Machine& m) {
  return m.give(static_cast<double>(length_of(m.reach<kReach>(m.ip->b)->list, kItem)));
}

template <Type kItem, Reach kReach, From kIndex>
SPELLVM_INLINE Next get_item(Machine& m) {
  const List* list = m.reach<kReach>(m.ip->b)->list;
  uint64_t index = 0;
  if (!find_index<kItem>(list, m.number<kIndex>(m.ip->more.c), index)) return Next::General;
  const uint8_t* item = list->bytes() + index * item_size(kItem);
  if constexpr (kItem == Type::Number) return m.give(reinterpret_cast<const Slot*>(item)->number);
  load_item(m.slots + m.ip->a, item, kItem);
  return Next::Fall;
}

template <Type kItem, Reach kReach, From kIndex, From kValue>
SPELLVM_INLINE Next set_item(Machine& m) {
  List* list = m.reach<kReach>(m.ip->a)->list;
  uint64_t index = 0;
  if (!find_index<kItem>(list, m.number<kIndex>(m.ip->b), index)) return Next::General;
  if (SPELLVM_RARELY(list->holders != 1)) return Next::General;
  store_item(list->bytes() + index * item_size(kItem), m.value<kItem, kValue>(m.ip->more.c), kItem);
  return Next::Fall;
}

template <Type kItem, Reach kReach, From kValue>
SPELLVM_INLINE Next push(Machine& m) {
  List* list = m.reach<kReach>(m.ip->a)->list;
  if (SPELLVM_RARELY(list == nullptr || list->holders != 1)) return Next::General;
  const uint32_t size = list->size;
  if (SPELLVM_RARELY(size + item_size(kItem) > list->capacity)) return Next::General;
  list->size = size + item_size(kItem);
  store_item(list->bytes() + size, m.value<kItem, kValue>(m.ip->b), kItem);
  return Next::Fall;
}

SPELLVM_INLINE Next remove_word(Machine& m) {
  List* list = m.slots[m.ip->a].list;
  uint64_t index = 0;
  if (!find_index<Type::Number>(list, m.slots[m.ip->b].number, index)) return Next::General;
  const auto moved = static_cast<int64_t>(list->size / sizeof(Slot) - index);
  if (list->holders != 1 || m.is_out_of_fuel(moved)) return Next::General;
  m.limit -= moved * kOpSize;
  list->size -= sizeof(Slot);
  uint8_t* gap = list->bytes() + index * sizeof(Slot);
  std::memmove(gap, gap + sizeof(Slot), list->size - index * sizeof(Slot));
  return m.forget();
}

template <bool kNumbers>
SPELLVM_INLINE Next contains_word(Machine& m) {
  const List* list = m.slots[m.ip->b].list;
  const uint32_t length = length_of(list, Type::Number);
  if (list == nullptr || m.is_out_of_fuel(length)) return Next::General;
  m.limit -= length * kOpSize;
  const Slot wanted = m.slots[m.ip->more.c];
  const Slot* item = reinterpret_cast<const Slot*>(list->bytes());
  const Slot* end = item + length;
  while (item != end && !(kNumbers ? item->number == wanted.number : item->bits == wanted.bits)) ++item;
  m.slots[m.ip->a].bits = item != end ? 1 : 0;
  return Next::Fall;
}

SPELLVM_INLINE Next sum(Machine& m) {
  const List* list = m.slots[m.ip->b].list;
  const uint32_t length = length_of(list, Type::Number);
  if (list == nullptr || m.is_out_of_fuel(length)) return Next::General;
  m.limit -= length * kOpSize;
  double total = 0;
  for (const Slot& item : std::span(reinterpret_cast<const Slot*>(list->bytes()), length)) total += item.number;
  return m.give(total);
}

SPELLVM_INLINE Next give_list(Machine& m, List* list) {
  m.environment().replace(m.run.account(), m.slots[m.ip->a], list);
  return m.forget();
}

template <Reach kReach>
SPELLVM_INLINE Next share_list(Machine& m) {
  return give_list(m, share(m.reach<kReach>(m.ip->b)->list));
}

SPELLVM_INLINE Next move_list(Machine& m) { return give_list(m, std::exchange(m.slots[m.ip->b].list, nullptr)); }
SPELLVM_INLINE Next drop(Machine& m) { return give_list(m, nullptr); }

// ---- Calls ----

// With kOneWord, the only argument is the slot b, and the callee's frame is of the smallest size.
template <Opcode kOpcode, bool kOneWord>
SPELLVM_INLINE Next call(Machine& m) {
  Environment& environment = m.environment();
  Frame* caller = m.frame();
  const Routine& callee = kOneWord ? *m.ip->routine : *m.ip->step->callee;
  const bool counted = kOpcode == Opcode::Call && !caller->has(Frame::kAtomic);
  if (SPELLVM_RARELY(m.is_out_of_fuel() || caller->depth >= environment.call_depth_limit)) return Next::General;
  if (counted && SPELLVM_RARELY(!environment.has_room(*m.run.account(), callee.memory))) return Next::General;
  void* block = environment.heap.reuse(kOneWord ? kSmallestFrameClass : callee.frame_class);
  if (SPELLVM_RARELY(block == nullptr)) return Next::General;

  const auto flags = static_cast<uint16_t>(counted ? Frame::kCalled : Frame::kCalled | Frame::kAtomic);
  auto* frame =
      new (block) Frame{caller, static_cast<uint32_t>(m.ip->jump), static_cast<uint16_t>(caller->depth + 1), flags};
  std::memset(frame->slots(), 0, kSmallestFrame * sizeof(Slot));
  if constexpr (kOneWord) {
    frame->slots()[0].number = m.accumulator = m.slots[m.ip->b].number;
  } else {
    if (counted) environment.charge(m.run.account(), callee.memory);
    if (callee.slots > kSmallestFrame) std::memset(frame->slots(), 0, callee.slots * sizeof(Slot));
    m.run.frame = caller;
    pass_arguments(m.run, *m.ip->step, frame);
    m.limit -= callee.work * kOpSize;
    m.accumulator = frame->slots()[0].number;
  }
  m.slots = frame->slots();
  return m.go_to(callee.entry);
}

// The Op's `jump` is the frame's Heap class if it holds no lists, and otherwise 0.
template <Type kType, From kFrom>
SPELLVM_INLINE Next return_to_caller(Machine& m) {
  Frame* frame = m.frame();
  if (SPELLVM_RARELY(frame->has(Frame::kFarResult))) return Next::General;
  const Op* call = m.run.threaded().call_of(*frame);
  Slot* result = frame->link->slots() + call->a;
  if constexpr (kType == Type::Vec3) store_vec3(result, m.vector<kFrom>(m.ip->a));
  if constexpr (kType == Type::Number) result->number = m.accumulator = m.number<kFrom>(m.ip->a);
  m.slots = frame->link->slots();
  if (SPELLVM_RARELY(m.ip->jump == 0 || !frame->has(Frame::kAtomic))) {
    m.environment().free_frame(*m.run.account(), *m.run.threaded().step_of(m.ip).routine, frame);
    m.accumulator = kType == Type::Number ? result->number : 0;
  } else {
    m.environment().heap.recycle(frame, static_cast<size_t>(m.ip->jump));
  }
  return m.go_to(call + 1);
}

SPELLVM_INLINE Next check_depth(Machine& m) {
  const bool fits = m.frame()->depth + m.ip->constant.bits <= m.environment().call_depth_limit;
  return SPELLVM_RARELY(!fits) ? Next::General : Next::Fall;
}

// ---- Leaving the loop ----

// Calls a step's own function, without the general path's search for it. `a` is the slot of its result, if any.
SPELLVM_INLINE Next call_out(Machine& m, StepFunction function) {
  m.save();
  const bool goes_on = function(m.run, *m.ip->step);
  m.limit = m.run.limit;
  m.accumulator = m.slots[m.ip->a].number;
  return SPELLVM_RARELY(!goes_on) ? Next::Leave : Next::Fall;
}

SPELLVM_INLINE Next list_step(Machine& m) { return call_out(m, run_list_step); }

// The Op's `jump` is the import.
SPELLVM_INLINE Next host(Machine& m) { return call_out(m, m.run.threaded().imports[m.ip->jump]); }

SPELLVM_INLINE Next end(Machine& m) {
  m.save();
  m.run.stop = Stop::Returned;
  return Next::Leave;
}

// The constant is the length of the wait, which is more than 0.
template <Stop kStop>
SPELLVM_INLINE Next wait(Machine& m) {
  if (SPELLVM_RARELY(m.frame()->has(Frame::kAtomic))) return Next::General;
  m.save();
  m.run.result = m.ip->constant;
  m.run.stop = kStop;
  return Next::Leave;
}

}  // namespace spellvm::handlers
