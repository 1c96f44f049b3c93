// The bodies of the dispatch loop's handlers; handlers.def lists their variants. Each does the usual case of an
// instruction and leaves the rest, errors included, to the general path, which is the definition of what it must do.
#pragma once

#include <cmath>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "vm/interp/flicks.h"
#include "vm/interp/general.h"
#include "vm/interp/machine.h"
#include "vm/interp/random.h"
#include "vm/maths/portable.h"

namespace spellvm::handlers {

SPELLVM_INLINE Next general(Machine& /*unused*/) { return Next::General; }

// Loads what the instruction expects in the accumulator, and goes on with the handler that does its work.
SPELLVM_INLINE Next enter(Machine& m) {
  const Decoded& decoded = m.run.threaded().decoded_at(m.ip);
  const Slot* held = m.slots + decoded.held.slot;
  m.accumulator = decoded.held.width == 3 ? load_vec3(held) : maths::Vec3{held->number, 0, 0};
  m.next = decoded.handler;
  return Next::Chosen;
}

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

// One comparison rules out what is negative, infinite or NaN.
SPELLVM_INLINE bool is_plain_count(double number) { return bits_of(number) < bits_of(0x1p52); }

// Rounds halves away from zero. Adding 0.5 would round up the largest number below 0.5, so it adds that number instead.
SPELLVM_INLINE double round(double number) {
  return std::copysign(std::floor(std::fabs(number) + 0x1.fffffffffffffp-2), number);
}

template <From kDivisor>
SPELLVM_INLINE Next modulo(Machine& m, double left, double right) {
  const double whole = std::floor(left / right);
  if constexpr (kDivisor == From::Constant) {
    // Guesses by a reciprocal that errs upward. The division only confirms the guess, so nothing has to wait for it.
    const double guess = std::floor(left * (0x1.0000000000002p0 / right));
    if (!SPELLVM_RARELY(guess != whole)) return m.give(left - guess * right);
  }
  return SPELLVM_RARELY(bits_of(right) << 1 == 0) ? Next::General : m.give(left - whole * right);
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
      return left > 0 ? m.give_after_call(maths::pow(left, right)) : Next::General;
    case Opcode::Min: return m.give(maths::min(left, right));
    case Opcode::Max: return m.give(maths::max(left, right));
    default: return m.give_after_call(maths::atan2(left, right));
  }
}

template <Opcode kOpcode, From kFrom>
SPELLVM_INLINE Next unary(Machine& m) {
  const double x = m.number<kFrom>(m.ip->b);
  switch (kOpcode) {
    case Opcode::Negate: return m.give(-x);
    case Opcode::Abs: return m.give(std::fabs(x));
    case Opcode::Sign: return m.give(maths::sign(x));
    case Opcode::Floor: return m.give(std::floor(x));
    case Opcode::Ceil: return m.give(std::ceil(x));
    case Opcode::Round: return m.give(round(x));
    case Opcode::Sqrt: return SPELLVM_RARELY(x < 0) ? Next::General : m.give(std::sqrt(x));
    case Opcode::Exp: return m.give_after_call(maths::exp(x));
    case Opcode::Logarithm: return x <= 0 ? Next::General : m.give_after_call(maths::log(x));
    case Opcode::Sin: return m.give_after_call(maths::sin(x));
    case Opcode::Cos: return m.give_after_call(maths::cos(x));
    case Opcode::Tan: return m.give_after_call(maths::tan(x));
    case Opcode::Asin: return std::fabs(x) > 1 ? Next::General : m.give_after_call(maths::asin(x));
    case Opcode::Acos: return std::fabs(x) > 1 ? Next::General : m.give_after_call(maths::acos(x));
    default: return is_plain_count(x) ? m.give(std::floor(x)) : Next::General;  // Count
  }
}

SPELLVM_INLINE Next random(Machine& m) {
  uint64_t& state = m.run.root_slots()[m.ip->b].bits;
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

template <Opcode kOpcode, From kFrom>
SPELLVM_INLINE Next one_vector(Machine& m) {
  const maths::Vec3 vector = m.vector<kFrom>(m.ip->b);
  return kOpcode == Opcode::Length ? m.give(maths::length(vector)) : m.give(maths::normalize(vector));
}

SPELLVM_INLINE Next rotate(Machine& m) {
  m.run.set_frame(m.frame());
  const auto& [a, b, c, d] = m.ip->decoded->operands;
  return m.give(maths::rotate(load_vec3(m.run.at(b)), m.run.at(c)->number, load_vec3(m.run.at(d))));
}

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

SPELLVM_INLINE Next loop(Machine& m) { return SPELLVM_RARELY(m.is_out_of_fuel()) ? Next::General : m.turn(); }

// Unless the counter is in the accumulator, what is there stays for the next turn.
template <Opcode, From kCounter>
SPELLVM_INLINE Next loop_count(Machine& m) {
  if (SPELLVM_RARELY(m.is_out_of_fuel())) return Next::General;
  Slot* state = m.slots + m.ip->a;
  const double counter = state[0].number = m.number<kCounter>(m.ip->a) + 1;
  if constexpr (kCounter == From::Accumulator) m.accumulator.x = counter;
  return SPELLVM_RARELY(!(counter < state[1].number)) ? Next::Fall : m.turn();
}

// Copies an item of a list to a slot and, unless it is a bool, to the accumulator.
template <Type kItem>
SPELLVM_INLINE void take_item(Machine& m, Slot* to, const List* list, uint64_t index) {
  const uint8_t* item = list->bytes() + index * item_size(kItem);
  if constexpr (kItem == Type::Bool) to->bits = *item;
  if constexpr (kItem == Type::Number) to->number = m.accumulator.x = reinterpret_cast<const Slot*>(item)->number;
  if constexpr (kItem == Type::Vec3) store_vec3(to, m.accumulator = load_vec3(reinterpret_cast<const Slot*>(item)));
}

template <Type kItem>
SPELLVM_INLINE bool has_item(const List* list, uint64_t index) {
  return !SPELLVM_RARELY(list == nullptr) && !SPELLVM_RARELY(index >= list->size / item_size(kItem));
}

template <Type kItem>
SPELLVM_INLINE Next loop_each(Machine& m) {
  if (SPELLVM_RARELY(m.is_out_of_fuel())) return Next::General;
  Slot* state = m.slots + m.ip->a;
  const List* list = m.slots[m.ip->b].list;
  const uint64_t index = state[0].bits;
  if (!has_item<kItem>(list, index)) return Next::Fall;
  state[0].bits = index + 1;
  take_item<kItem>(m, state + 1, list, index);
  return m.turn();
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
  if (!has_item<kItem>(list, index)) return false;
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
  take_item<kItem>(m, m.slots + m.ip->a, list, index);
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
  m.limit -= moved * kCellSize;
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
  m.limit -= length * kCellSize;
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
  m.limit -= length * kCellSize;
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

// Gives the callee's new frame, or null if the general path must make it.
SPELLVM_INLINE Frame* open_frame(Machine& m, size_t frame_class, uint16_t flags) {
  Environment& environment = m.environment();
  Frame* caller = m.frame();
  if (SPELLVM_RARELY(m.is_out_of_fuel() || caller->depth >= environment.call_depth_limit)) return nullptr;
  void* block = environment.heap.reuse(frame_class, frame_class * sizeof(Slot));
  if (SPELLVM_RARELY(block == nullptr)) return nullptr;

  return new (block) Frame{{caller}, {m.run.offset_of(m.ip)}, static_cast<uint16_t>(caller->depth + 1), flags};
}

// The arguments are the first kWords of the slots b, c and d, and the callee's frame is of the smallest size.
template <uint32_t kWords, From kFirst>
SPELLVM_INLINE Next evaluate_small(Machine& m) {
  Frame* frame = open_frame(m, kSmallestFrameClass, Frame::kCalled | Frame::kAtomic);
  if (SPELLVM_RARELY(frame == nullptr)) return Next::General;
  Slot* slots = frame->slots();
  std::memset(slots, 0, kSmallestFrame * sizeof(Slot));
  slots[0].number = m.accumulator.x = m.number<kFirst>(m.ip->b);
  if constexpr (kWords > 1) slots[1] = m.slots[m.ip->more.c];
  if constexpr (kWords > 2) slots[2] = m.slots[m.ip->more.d];
  m.slots = slots;
  return m.go_to(m.ip->entry);
}

template <Opcode kOpcode>
SPELLVM_INLINE Next call(Machine& m) {
  Environment& environment = m.environment();
  const Routine& callee = *m.ip->decoded->callee;
  const bool counted = kOpcode == Opcode::Call && !m.frame()->has(Frame::kAtomic);
  if (counted && SPELLVM_RARELY(!environment.has_room(*m.run.account(), callee.memory))) return Next::General;
  Frame* frame = counted ? open_frame(m, callee.counted_class, Frame::kCalled)
                         : open_frame(m, callee.atomic_class, Frame::kCalled | Frame::kAtomic);
  if (SPELLVM_RARELY(frame == nullptr)) return Next::General;
  if (counted) environment.count(*m.run.account(), callee.memory);
  zero_slots(frame->slots(), callee.slots);
  m.run.set_frame(m.frame());
  pass_arguments(m.run, *m.ip->decoded, frame);
  m.limit -= callee.work * kCellSize;
  m.slots = frame->slots();
  m.accumulator = {m.slots[0].number, 0, 0};
  return m.go_to(callee.entry);
}

// Returns from a frame that holds no lists. The cell's `b` is the frame's Heap class if it is atomic. If it is not, `c`
// is its class and `d` is what it counts toward the memory guard.
template <Type kType, From kFrom>
SPELLVM_INLINE Next return_to_caller(Machine& m) {
  Frame* frame = m.frame();
  size_t frame_class = m.ip->b;
  if (SPELLVM_RARELY(frame->flags != (Frame::kCalled | Frame::kAtomic))) {
    if (frame->has(Frame::kFarResult)) return Next::General;
    m.environment().refund(m.run.account(), m.ip->more.d);
    frame_class = m.ip->more.c;
  }
  const Cell* call = m.run.call_of(*frame);
  Slot* caller = frame->link->slots();
  if constexpr (kType == Type::Vec3) store_vec3(caller + call->a, m.vector<kFrom>(m.ip->a));
  if constexpr (kType == Type::Number) caller[call->a].number = m.accumulator.x = m.number<kFrom>(m.ip->a);
  m.environment().heap.recycle(frame, frame_class, frame_class * sizeof(Slot));
  m.slots = caller;
  return m.go_to(call + 1);
}

// The same for a frame that holds lists. kType is any list's if it returns one.
template <Type kType, From kFrom>
SPELLVM_INLINE Next drop_and_return(Machine& m) {
  Frame* frame = m.frame();
  if (SPELLVM_RARELY(frame->has(Frame::kFarResult))) return Next::General;
  Environment& environment = m.environment();
  if constexpr (is_list(kType)) {
    Slot& result = frame->link->slots()[m.run.call_of(*frame)->a];
    environment.replace(m.run.account(), result, std::exchange(m.slots[m.ip->a].list, nullptr));
  }
  environment.drop_lists(*m.run.account(), *m.run.threaded().decoded_at(m.ip).routine, frame);
  m.forget();
  return return_to_caller<kType, kFrom>(m);
}

// The constant is the depth of the inlined call.
SPELLVM_INLINE Next inlined_call(Machine& m) {
  const bool is_too_deep = m.frame()->depth + m.ip->constant.bits > m.environment().call_depth_limit;
  return SPELLVM_RARELY(is_too_deep || m.is_out_of_fuel()) ? Next::General : Next::Fall;
}

// ---- Leaving the loop ----

// Takes up the loop again after a handler has called an InstructionFunction or the game. The cell's `a` is the slot of
// the result, if there is one.
SPELLVM_INLINE Next come_back(Machine& m, bool goes_on) {
  m.limit = m.run.limit;
  m.accumulator = {m.slots[m.ip->a].number, 0, 0};
  return SPELLVM_RARELY(!goes_on) ? Next::Leave : Next::Fall;
}

// Calling the instruction's function directly spares the general path's search for it.
SPELLVM_INLINE Next call_out(Machine& m) {
  m.save();
  return come_back(m, m.ip->decoded->function(m.run, *m.ip->decoded));
}

// The cell's `jump` is the number of its call site, and the constant is what the call costs, as fuel.
SPELLVM_INLINE Next host(Machine& m) {
  HostCall& site = *m.run.sites[m.ip->jump];
  m.limit -= static_cast<int64_t>(m.ip->constant.bits);
  m.save();
  return come_back(m, site.perform(m.run, site));
}

SPELLVM_INLINE Next stop_with(Machine& m, Stop stop) {
  m.save();
  m.run.stop = stop;
  return Next::Leave;
}

SPELLVM_INLINE Next end(Machine& m) { return stop_with(m, Stop::Returned); }

// Ends a `where`, a `requires` or a `cooldown` with its value.
template <Type kType, From kFrom>
SPELLVM_INLINE Next answer(Machine& m) {
  m.run.result = *m.value<kType, kFrom>(m.ip->a);
  return stop_with(m, Stop::Returned);
}

template <Stop kStop>
SPELLVM_INLINE Next wait(Machine& m) {
  return SPELLVM_RARELY(m.frame()->has(Frame::kAtomic)) ? Next::General : stop_with(m, kStop);
}

// The constant is the length of the wait in flicks, which is more than 0.
SPELLVM_INLINE Next sleep(Machine& m) {
  m.run.result = m.ip->constant;
  return wait<Stop::Sleep>(m);
}

SPELLVM_INLINE Next sleep_for_slot(Machine& m) {
  const double seconds = m.slots[m.ip->a].number;
  const bool is_usual = seconds >= 1 / kFlicksPerSecond && seconds <= kLongestSeconds;
  if (SPELLVM_RARELY(!is_usual)) return Next::General;
  m.run.result.bits = static_cast<uint64_t>(to_flicks(seconds));
  return wait<Stop::Sleep>(m);
}

SPELLVM_INLINE bool waits_by_world_clock(Machine& m) {
  return !m.frame()->has(Frame::kAtomic) && !m.run.instance().root.has(Frame::kOwnClock);
}

// Begins an `every` whose first pass is one period away. The constant is the period in flicks.
SPELLVM_INLINE Next schedule(Machine& m) {
  if (SPELLVM_RARELY(!waits_by_world_clock(m))) return Next::General;
  m.slots[m.ip->a].bits = static_cast<uint64_t>(*m.environment().now) + m.ip->constant.bits;
  m.slots[m.ip->a + 1] = m.ip->constant;
  return Next::Fall;
}

// The two slots hold the instant of the next pass, and the period.
SPELLVM_INLINE Next wait_scheduled(Machine& m) {
  Slot* schedule = m.slots + m.ip->a;
  const uint64_t length = schedule[0].bits - static_cast<uint64_t>(*m.environment().now);
  const bool is_usual = length > 0 && length <= kLongestWait && waits_by_world_clock(m);
  if (SPELLVM_RARELY(!is_usual)) return Next::General;
  schedule[0].bits += schedule[1].bits;
  m.run.result.bits = length;
  return stop_with(m, Stop::Sleep);
}

}  // namespace spellvm::handlers
