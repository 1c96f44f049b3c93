// Chooses a handler for one instruction, and lays out its operands as that handler reads them.
#include <algorithm>
#include <cmath>

#include "vm/interp/flicks.h"
#include "vm/interp/handler.h"

namespace spellvm {
namespace {

constexpr Handler operator+(Handler first, int offset) {
  return static_cast<Handler>(static_cast<int>(first) + offset);
}
constexpr int operator-(Opcode left, Opcode right) { return static_cast<int>(left) - static_cast<int>(right); }

bool is_near(Operand operand) { return space_of(operand) == Space::Frame; }
bool is_constant(Operand operand) { return space_of(operand) == Space::Constant; }

// Where the operands of the forms in handlers.def come from.
struct Form {
  From left;
  From right;
};
constexpr Form kForms[] = {{From::Slot, From::Slot},           {From::Slot, From::Constant},
                           {From::Constant, From::Slot},       {From::Slot, From::Accumulator},
                           {From::Accumulator, From::Slot},    {From::Accumulator, From::Constant},
                           {From::Constant, From::Accumulator}};

// The methods that lay out an operand note in `fits_` when no handler could read it.
class Selector {
 public:
  Selector(const Threaded& threaded, const Decoded& decoded, Cell& cell)
      : threaded_(threaded), decoded_(decoded), cell_(cell) {}

  Handler select() {
    const Handler handler = choose();
    if (fits_ && constants_ <= 1 && decoded_.extra_work == 0) return handler;
    // A return writes to the caller's slot `a`, whichever path made the call.
    cell_.a = static_cast<uint16_t>(index_of(decoded_.operands[0]));
    return Handler::General;
  }

 private:
  Operand operand(size_t which) const { return decoded_.operands[which]; }
  double constant_number(size_t which) const { return threaded_.constants[index_of(operand(which))].number; }

  Handler general() {
    fits_ = false;
    return Handler::General;
  }

  uint16_t near_slot(size_t which) {
    fits_ = fits_ && is_near(operand(which));
    return static_cast<uint16_t>(index_of(operand(which)));
  }

  // Returns 1 for a far operand, as the variants are ordered.
  int reach(size_t which, uint16_t& field) {
    field = static_cast<uint16_t>(index_of(operand(which)));
    cell_.more.d = static_cast<uint16_t>(hops_of(operand(which)));
    return is_near(operand(which)) ? 0 : 1;
  }

  From source(size_t which, Type type, uint16_t& field) {
    if (is_constant(operand(which))) {
      const Slot* constant = threaded_.constants + index_of(operand(which));
      if (type == Type::Vec3) {
        cell_.constants = constant;
      } else {
        cell_.constant = *constant;
      }
      ++constants_;
      return From::Constant;
    }
    field = near_slot(which);
    const bool is_held = (type == Type::Number || type == Type::Vec3) && decoded_.held.width >= width_of(type);
    return is_held && field == decoded_.held.slot ? From::Accumulator : From::Slot;
  }

  // For handlers that have no form A.
  From slot_or_constant(size_t which, Type type, uint16_t& field) {
    return source(which, type, field) == From::Constant ? From::Constant : From::Slot;
  }

  // The offset among the forms S, K and A.
  int one_source(size_t which, Type type, uint16_t& field) { return static_cast<int>(source(which, type, field)); }

  // The last of the first `count` forms that can read both operands. What is in the accumulator is in its slot too.
  Handler best_form(Handler first, int count, From left, From right) {
    const auto can_read = [](From form, From operand) {
      return form == operand || (form == From::Slot && operand == From::Accumulator);
    };
    for (int i = count - 1; i >= 0; --i) {
      if (can_read(kForms[i].left, left) && can_read(kForms[i].right, right)) return first + i;
    }
    return general();
  }

  // a = b ? c
  Handler binary(Handler first, int count, Type left, Type right) {
    cell_.a = near_slot(0);
    return best_form(first, count, source(1, left, cell_.b), source(2, right, cell_.more.c));
  }

  // a = ? b
  Handler unary(Handler handler) {
    cell_.a = near_slot(0);
    cell_.b = near_slot(1);
    return handler;
  }

  // The same, with the forms S and A.
  Handler unary(Handler first, Type type) {
    return unary(first) + (source(1, type, cell_.b) == From::Accumulator ? 1 : 0);
  }

  void aim(size_t which) {
    const Cell* target = decoded_.routine->entry + operand(which);
    cell_.jump = static_cast<int32_t>((target - &cell_) * kCellSize);
  }

  Handler move() {
    if (is_list(decoded_.type)) {
      cell_.a = near_slot(0);
      return Handler::ShareNearList + reach(1, cell_.b);
    }
    const bool is_vector = decoded_.type == Type::Vec3;
    const Type type = is_vector ? Type::Vec3 : Type::Number;
    if (reach(0, cell_.a) != 0)
      return (is_vector ? Handler::StoreVec3S : Handler::StoreWordS) + one_source(1, type, cell_.b);
    if (!is_constant(operand(1)) && reach(1, cell_.b) != 0) return is_vector ? Handler::LoadVec3 : Handler::LoadWord;
    return (is_vector ? Handler::MoveVec3S : Handler::MoveWordS) + one_source(1, type, cell_.b);
  }

  // Puts the accumulator first and a constant last, so that fewer forms need pairs.
  Handler commuted(Handler first, Handler handler) {
    constexpr int kMirrored[][2] = {{2, 1}, {3, 4}, {6, 5}};  // KS to SK, SA to AS, KA to AK
    for (const auto& [from, to] : kMirrored) {
      if (handler != first + from) continue;
      std::swap(cell_.b, cell_.more.c);
      return first + to;
    }
    return handler;
  }

  Handler number_step() {
    if (decoded_.opcode <= Opcode::Atan2) {
      const bool divides = decoded_.opcode == Opcode::Divide || decoded_.opcode == Opcode::Modulo;
      if (divides && is_constant(operand(2)) && constant_number(2) == 0) return general();
      const Handler first = Handler::AddSS + 7 * (decoded_.opcode - Opcode::Add);
      const Handler handler = binary(first, 7, Type::Number, Type::Number);
      if (handler == Handler::MultiplyAS && cell_.b == cell_.more.c) return Handler::MultiplyAA;
      return decoded_.opcode == Opcode::Add || decoded_.opcode == Opcode::Multiply ? commuted(first, handler) : handler;
    }
    return unary(Handler::NegateS + 2 * (decoded_.opcode - Opcode::Negate), Type::Number);
  }

  Handler make_vec3() {
    cell_.a = near_slot(0);
    uint16_t* fields[] = {&cell_.b, &cell_.more.c, &cell_.more.d};
    Handler handler = Handler::MakeVec3SSS;
    for (int i = 0; i < 3; ++i) {
      if (source(i + 1, Type::Number, *fields[i]) == From::Constant) handler = Handler::MakeVec3KSS + i;
    }
    return handler;
  }

  Handler compare() {
    const bool is_equality = decoded_.opcode >= Opcode::JumpIfEqual;
    const Type type = is_equality ? decoded_.type : Type::Number;
    if (is_list(type) || type == Type::Vec3) return general();
    aim(2);
    const From left = source(0, type, cell_.a);
    const From right = source(1, type, cell_.b);
    if (type == Type::Number)
      return best_form(Handler::JumpIfLessSS + 7 * (decoded_.opcode - Opcode::JumpIfLess), 7, left, right);
    return best_form(decoded_.opcode == Opcode::JumpIfEqual ? Handler::JumpIfSameSS : Handler::JumpIfNotSameSS, 3, left,
                     right);
  }

  // 0, 1 or 2, as the variants for each kind of item are ordered.
  int item_kind() const {
    if (decoded_.type == Type::Bool) return 1;
    return decoded_.type == Type::Vec3 ? 2 : 0;
  }

  Handler list_variant(Handler first, int forms, size_t which, uint16_t& field) {
    return first + (item_kind() * 2 + reach(which, field)) * forms;
  }

  Handler call_out(Handler handler) {
    const OperandKind kind = info_of(decoded_.opcode).operands[0];
    const bool has_result = is_written(kind) && is_near(operand(0)) && !extent_of(kind, decoded_.type).list;
    cell_.a = has_result ? near_slot(0) : 0;
    cell_.decoded = &decoded_;
    return handler;
  }

  Handler host() {
    call_out(Handler::Host);
    cell_.jump = static_cast<int32_t>(decoded_.site);
    cell_.constant.bits = uint64_t{decoded_.signature->cost} * kCellSize;
    return Handler::Host;
  }

  Handler call() {
    if ((called_frame_flags(decoded_, false) & Frame::kFarResult) != 0 || decoded_.callee->is_large) return general();
    cell_.a = near_slot(0);
    const std::span<const Argument> words = decoded_.words;
    const auto is_near_word = [](const Argument& word) { return !is_list(word.type) && is_near(word.operand); };
    const bool has_few_words =
        !words.empty() && words.size() <= 3 && std::all_of(words.begin(), words.end(), is_near_word);
    if (decoded_.opcode == Opcode::Evaluate && has_few_words && decoded_.callee->slots <= kSmallestFrame) {
      uint16_t* fields[] = {&cell_.b, &cell_.more.c, &cell_.more.d};
      for (size_t i = 0; i < words.size(); ++i) *fields[i] = static_cast<uint16_t>(index_of(words[i].operand));
      cell_.entry = decoded_.callee->entry;
      const bool is_held = decoded_.held.width > 0 && decoded_.held.slot == cell_.b;
      return Handler::Evaluate1S + static_cast<int>(words.size() - 1) * 2 + (is_held ? 1 : 0);
    }
    cell_.decoded = &decoded_;
    return decoded_.opcode == Opcode::Evaluate ? Handler::Evaluate : Handler::Call;
  }

  Handler drop_and_return() {
    if (decoded_.type == Type::Nothing) return Handler::DropAndReturnNothing;
    if (is_list(decoded_.type)) {
      cell_.a = near_slot(0);
      return Handler::DropAndReturnList;
    }
    const Handler first = decoded_.type == Type::Vec3 ? Handler::DropAndReturnVec3S : Handler::DropAndReturnWordS;
    return first + static_cast<int>(slot_or_constant(0, decoded_.type, cell_.a));
  }

  Handler return_step() {
    const Routine& routine = *decoded_.routine;
    if (routine.function->kind != FunctionKind::Called) {
      if (decoded_.type == Type::Nothing) return Handler::End;
      return slot_or_constant(0, decoded_.type, cell_.a) == From::Constant ? Handler::AnswerK : Handler::AnswerS;
    }
    if (routine.has_exits || routine.is_large) return general();

    cell_.b = static_cast<uint16_t>(routine.atomic_class);
    cell_.more = {static_cast<uint16_t>(routine.counted_class), static_cast<uint16_t>(routine.memory)};
    if (routine.function->lists > 0 || is_list(decoded_.type)) return drop_and_return();
    if (decoded_.type == Type::Nothing) return Handler::ReturnNothing;
    if (decoded_.type == Type::Vec3) return Handler::ReturnVec3S + one_source(0, Type::Vec3, cell_.a);
    return Handler::ReturnWordS + one_source(0, Type::Number, cell_.a);
  }

  Handler schedule() {
    const bool is_usual = is_constant(operand(1)) && operand(1) == operand(2) && std::isfinite(constant_number(1));
    if (!is_usual || to_flicks(constant_number(1)) <= 0) return call_out(Handler::CallOut);
    cell_.a = near_slot(0);
    cell_.constant.bits = static_cast<uint64_t>(to_flicks(constant_number(1)));
    return Handler::Schedule;
  }

  Handler wait() {
    if (decoded_.opcode == Opcode::Wait && is_near(operand(0))) {
      cell_.a = near_slot(0);
      return Handler::SleepForSlot;
    }
    if (!is_constant(operand(0)) || !std::isfinite(constant_number(0))) return call_out(Handler::CallOut);
    const bool in_seconds = decoded_.opcode == Opcode::Wait;
    const int64_t length = in_seconds ? to_flicks(constant_number(0)) : to_frames(constant_number(0));
    if (length <= 0 || (!in_seconds && length > 1)) return call_out(Handler::CallOut);
    cell_.constant.bits = static_cast<uint64_t>(length);
    return in_seconds ? Handler::Sleep : Handler::WaitFrame;
  }

  Handler control_step() {
    switch (decoded_.opcode) {
      case Opcode::Jump:
      case Opcode::Loop: aim(0); return decoded_.opcode == Opcode::Jump ? Handler::Jump : Handler::Loop;
      case Opcode::JumpIf:
      case Opcode::JumpIfNot:
        cell_.a = near_slot(0);
        aim(1);
        return decoded_.opcode == Opcode::JumpIf ? Handler::JumpIf : Handler::JumpIfNot;
      case Opcode::LoopCount:
        aim(1);
        return source(0, Type::Number, cell_.a) == From::Accumulator && decoded_.held.width == 1 ? Handler::LoopCountA
                                                                                                 : Handler::LoopCountS;
      case Opcode::LoopEach: aim(2); return unary(Handler::LoopEachWord + item_kind());
      default: return compare();
    }
  }

  // The instructions that go through a list have handlers only for items of one slot, with everything in the frame.
  Handler walk_list() {
    if (item_kind() != 0 || !std::all_of(decoded_.operands.begin(), decoded_.operands.end(), is_near))
      return call_out(Handler::CallOut);
    switch (decoded_.opcode) {
      case Opcode::Remove: return unary(Handler::RemoveWord);
      case Opcode::Sum: return unary(Handler::Sum);
      case Opcode::Contains:
        cell_.more.c = near_slot(2);
        return unary(decoded_.type == Type::Number ? Handler::ContainsNumber : Handler::ContainsWord);
      default: return call_out(Handler::CallOut);
    }
  }

  Handler set_item() {
    const Handler first = list_variant(Handler::SetNearWordSS, 5, 0, cell_.a);
    const From index = source(1, Type::Number, cell_.b);
    const From item = slot_or_constant(2, decoded_.type, cell_.more.c);
    if (index == From::Accumulator) return first + (item == From::Constant ? 4 : 3);
    return best_form(first, 3, index, item);
  }

  Handler list_step() {
    switch (decoded_.opcode) {
      case Opcode::Size: cell_.a = near_slot(0); return list_variant(Handler::SizeNearWord, 1, 1, cell_.b);
      case Opcode::GetItem:
        cell_.a = near_slot(0);
        return list_variant(Handler::GetNearWordS, 3, 1, cell_.b) + one_source(2, Type::Number, cell_.more.c);
      case Opcode::SetItem: return set_item();
      case Opcode::Push:
        return list_variant(Handler::PushNearWordS, 2, 0, cell_.a) +
               static_cast<int>(slot_or_constant(1, decoded_.type, cell_.b));
      default: return walk_list();
    }
  }

  Handler choose() {
    const Opcode opcode = decoded_.opcode;
    if (opcode >= Opcode::Add && opcode <= Opcode::Count) return number_step();
    if (opcode >= Opcode::Jump && opcode <= Opcode::LoopEach) return control_step();
    if (opcode >= Opcode::MakeList && opcode <= Opcode::Largest) return list_step();
    switch (opcode) {
      case Opcode::Move: return move();
      case Opcode::MoveList: return unary(Handler::MoveList);
      case Opcode::Drop: cell_.a = near_slot(0); return Handler::Drop;
      case Opcode::MakeVec3: return make_vec3();
      case Opcode::AddVec3: return commuted(Handler::AddVec3SS, binary(Handler::AddVec3SS, 7, Type::Vec3, Type::Vec3));
      case Opcode::SubtractVec3: return binary(Handler::SubtractVec3SS, 7, Type::Vec3, Type::Vec3);
      case Opcode::MultiplyVec3: return binary(Handler::MultiplyVec3SS, 7, Type::Vec3, Type::Number);
      case Opcode::DivideVec3: return binary(Handler::DivideVec3SS, 7, Type::Vec3, Type::Number);
      case Opcode::Dot: return binary(Handler::DotSS, 7, Type::Vec3, Type::Vec3);
      case Opcode::Cross: return binary(Handler::CrossSS, 3, Type::Vec3, Type::Vec3);
      case Opcode::Distance: return binary(Handler::DistanceSS, 7, Type::Vec3, Type::Vec3);
      case Opcode::Length: return unary(Handler::LengthS, Type::Vec3);
      case Opcode::Normalize: return unary(Handler::NormalizeS, Type::Vec3);
      case Opcode::Rotate: return is_near(operand(0)) ? call_out(Handler::Rotate) : general();
      case Opcode::Random:
        cell_.a = near_slot(0);
        cell_.b = static_cast<uint16_t>(threaded_.random_slot());
        return Handler::Random;
      case Opcode::Schedule: return schedule();
      case Opcode::WaitScheduled: cell_.a = near_slot(0); return Handler::WaitScheduled;
      case Opcode::WaitForever: return Handler::WaitForever;
      case Opcode::Call:
      case Opcode::Evaluate: return call();
      case Opcode::Return: return return_step();
      case Opcode::InlinedCall: cell_.constant.bits = operand(0); return Handler::InlinedCall;
      case Opcode::Host: return host();
      case Opcode::Wait:
      case Opcode::WaitFrames: return wait();
      default: return call_out(Handler::CallOut);
    }
  }

  const Threaded& threaded_;
  const Decoded& decoded_;

  Cell& cell_;
  bool fits_ = true;
  int constants_ = 0;  // An cell has room for one.
};

}  // namespace

Handler select_handler(const Threaded& threaded, const Decoded& decoded, Cell& cell) {
  return Selector(threaded, decoded, cell).select();
}

}  // namespace spellvm
