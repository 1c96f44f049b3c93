// Chooses a handler for one instruction, and lays out its operands as that handler reads them.
#include <algorithm>
#include <cmath>

#include "vm/interp/flicks.h"
#include "vm/interp/handler.h"

namespace spellvm {
namespace {

bool is_near(Operand operand) { return space_of(operand) == Space::Frame; }
bool is_constant(Operand operand) { return space_of(operand) == Space::Constant; }

struct ByItem {
  Handler word;
  Handler boolean;
  Handler vec3;
};

// The plain handlers of a list instruction, for a list in the frame and for one further out.
struct ListHandlers {
  ByItem in_frame;
  ByItem further_out;
};

#define BY_ITEM(name, letters) \
  { Handler::name##Word##letters, Handler::name##Bool##letters, Handler::name##Vec3##letters }
constexpr ListHandlers kSize = {BY_ITEM(SizeNear, ), BY_ITEM(SizeFar, )};
constexpr ListHandlers kGet = {BY_ITEM(GetNear, S), BY_ITEM(GetFar, S)};
constexpr ListHandlers kSet = {BY_ITEM(SetNear, SS), BY_ITEM(SetFar, SS)};
constexpr ListHandlers kPush = {BY_ITEM(PushNear, S), BY_ITEM(PushFar, S)};
constexpr ByItem kLoopEach = BY_ITEM(LoopEach, );
#undef BY_ITEM

// The methods that lay out an operand note in `fits_` when no handler could read it.
class Selector {
 public:
  Selector(const Threaded& threaded, const Decoded& decoded, Cell& cell)
      : threaded_(threaded), decoded_(decoded), cell_(cell) {}

  Handler select() {
    const Handler handler = choose();
    if (handler != Handler::General && fits_ && constants_ <= 1 && decoded_.extra_work == 0) return handler;
    // A return writes to the caller's slot `a`, whichever path made the call.
    cell_.a = static_cast<uint16_t>(index_of(decoded_.operands[0]));
    return Handler::General;
  }

 private:
  Operand operand(size_t which) const { return decoded_.operands[which]; }
  double constant_number(size_t which) const { return threaded_.constants[index_of(operand(which))].number; }

  uint16_t near_slot(size_t which) {
    fits_ = fits_ && is_near(operand(which));
    return static_cast<uint16_t>(index_of(operand(which)));
  }

  Reach reach(size_t which, uint16_t& field) {
    field = static_cast<uint16_t>(index_of(operand(which)));
    cell_.more.d = static_cast<uint16_t>(hops_of(operand(which)));
    return is_near(operand(which)) ? Reach::Near : Reach::Far;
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

  // Lays out an instruction that computes `a` from `b` and `c`.
  Handler binary(Handler plain, Type left = Type::Number, Type right = Type::Number) {
    cell_.a = near_slot(0);
    return best_form(plain, source(1, left, cell_.b), source(2, right, cell_.more.c));
  }

  // The same, but it puts the accumulator first and a constant last, so that fewer forms and pairs are needed.
  Handler commuting(Handler plain, Type type) {
    cell_.a = near_slot(0);
    const From left = source(1, type, cell_.b);
    const From right = source(2, type, cell_.more.c);
    const bool is_mirrored = left == From::Constant || right == From::Accumulator;
    if (is_mirrored) std::swap(cell_.b, cell_.more.c);
    return is_mirrored ? best_form(plain, right, left) : best_form(plain, left, right);
  }

  // The handlers take it that a constant divisor is not zero.
  Handler dividing(Handler plain) {
    return is_constant(operand(2)) && constant_number(2) == 0 ? Handler::General : binary(plain);
  }

  // Lays out one that computes `a` from `b`.
  Handler unary(Handler handler) {
    cell_.a = near_slot(0);
    cell_.b = near_slot(1);
    return handler;
  }

  // The same, for a handler that has forms.
  Handler unary(Handler plain, Type type) { return best_form(unary(plain), source(1, type, cell_.b)); }

  void aim(size_t which) {
    const Cell* target = decoded_.routine->entry + operand(which);
    cell_.jump = static_cast<int32_t>((target - &cell_) * kCellSize);
  }

  Handler move() {
    if (is_list(decoded_.type)) {
      cell_.a = near_slot(0);
      return reach(1, cell_.b) == Reach::Near ? Handler::ShareNearList : Handler::ShareFarList;
    }
    const bool is_vector = decoded_.type == Type::Vec3;
    const Type type = is_vector ? Type::Vec3 : Type::Number;
    if (reach(0, cell_.a) == Reach::Far) {
      return best_form(is_vector ? Handler::StoreVec3S : Handler::StoreWordS, source(1, type, cell_.b));
    }
    if (!is_constant(operand(1)) && reach(1, cell_.b) == Reach::Far) {
      return is_vector ? Handler::LoadVec3 : Handler::LoadWord;
    }
    return best_form(is_vector ? Handler::MoveVec3S : Handler::MoveWordS, source(1, type, cell_.b));
  }

  Handler make_vec3() {
    cell_.a = near_slot(0);
    const From x = source(1, Type::Number, cell_.b);
    const From y = source(2, Type::Number, cell_.more.c);
    const From z = source(3, Type::Number, cell_.more.d);
    if (x == From::Constant) return Handler::MakeVec3KSS;
    if (y == From::Constant) return Handler::MakeVec3SKS;
    return z == From::Constant ? Handler::MakeVec3SSK : Handler::MakeVec3SSS;
  }

  Handler compare(Handler plain, Type type = Type::Number) {
    aim(2);
    return best_form(plain, source(0, type, cell_.a), source(1, type, cell_.b));
  }

  Handler equality(Handler of_numbers, Handler of_words) {
    if (is_list(decoded_.type) || decoded_.type == Type::Vec3) return Handler::General;
    return compare(decoded_.type == Type::Number ? of_numbers : of_words, decoded_.type);
  }

  Handler jump_on_bool(Handler handler) {
    cell_.a = near_slot(0);
    aim(1);
    return handler;
  }

  Handler loop_count() {
    aim(1);
    const bool is_held = source(0, Type::Number, cell_.a) == From::Accumulator && decoded_.held.width == 1;
    return is_held ? Handler::LoopCountA : Handler::LoopCountS;
  }

  Handler for_item(const ByItem& handlers) const {
    if (decoded_.type == Type::Bool) return handlers.boolean;
    return decoded_.type == Type::Vec3 ? handlers.vec3 : handlers.word;
  }

  Handler for_list(const ListHandlers& handlers, size_t which, uint16_t& field) {
    return for_item(reach(which, field) == Reach::Near ? handlers.in_frame : handlers.further_out);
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
    if ((called_frame_flags(decoded_, false) & Frame::kFarResult) != 0 || decoded_.callee->is_large)
      return Handler::General;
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
      constexpr Handler kByWords[] = {Handler::Evaluate1S, Handler::Evaluate2S, Handler::Evaluate3S};
      return best_form(kByWords[words.size() - 1], is_held ? From::Accumulator : From::Slot);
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
    const Handler plain = decoded_.type == Type::Vec3 ? Handler::DropAndReturnVec3S : Handler::DropAndReturnWordS;
    return best_form(plain, source(0, decoded_.type, cell_.a));
  }

  Handler return_step() {
    const Routine& routine = *decoded_.routine;
    if (routine.function->kind != FunctionKind::Called) {
      if (decoded_.type == Type::Nothing) return Handler::End;
      return best_form(Handler::AnswerS, source(0, decoded_.type, cell_.a));
    }
    if (routine.has_exits || routine.is_large) return Handler::General;

    cell_.b = static_cast<uint16_t>(routine.atomic_class);
    cell_.more = {static_cast<uint16_t>(routine.counted_class), static_cast<uint16_t>(routine.memory)};
    if (routine.function->lists > 0 || is_list(decoded_.type)) return drop_and_return();
    if (decoded_.type == Type::Nothing) return Handler::ReturnNothing;
    if (decoded_.type == Type::Vec3) return best_form(Handler::ReturnVec3S, source(0, Type::Vec3, cell_.a));
    return best_form(Handler::ReturnWordS, source(0, Type::Number, cell_.a));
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

  // The instructions that go through a list have handlers only for items of one slot, with everything in the frame.
  Handler walk_list(Handler handler) {
    const bool has_words = decoded_.type != Type::Bool && decoded_.type != Type::Vec3;
    if (!has_words || !std::all_of(decoded_.operands.begin(), decoded_.operands.end(), is_near)) {
      return call_out(Handler::CallOut);
    }
    cell_.more.c = near_slot(2);
    return unary(handler);
  }

  Handler get_item() {
    cell_.a = near_slot(0);
    const Handler plain = for_list(kGet, 1, cell_.b);
    return best_form(plain, source(2, Type::Number, cell_.more.c));
  }

  Handler set_item() {
    const Handler plain = for_list(kSet, 0, cell_.a);
    return best_form(plain, source(1, Type::Number, cell_.b), source(2, decoded_.type, cell_.more.c));
  }

  Handler choose() {
    switch (decoded_.opcode) {
      case Opcode::Move: return move();
      case Opcode::MoveList: return unary(Handler::MoveList);
      case Opcode::Drop: cell_.a = near_slot(0); return Handler::Drop;

      case Opcode::Add: return commuting(Handler::AddSS, Type::Number);
      case Opcode::Multiply: return commuting(Handler::MultiplySS, Type::Number);
      case Opcode::Divide: return dividing(Handler::DivideSS);
      case Opcode::Modulo: return dividing(Handler::ModuloSS);
      case Opcode::Subtract: return binary(Handler::SubtractSS);
      case Opcode::Power: return binary(Handler::PowerSS);
      case Opcode::Min: return binary(Handler::MinSS);
      case Opcode::Max: return binary(Handler::MaxSS);
      case Opcode::Atan2: return binary(Handler::Atan2SS);
      case Opcode::Negate: return unary(Handler::NegateS, Type::Number);
      case Opcode::Abs: return unary(Handler::AbsS, Type::Number);
      case Opcode::Sign: return unary(Handler::SignS, Type::Number);
      case Opcode::Floor: return unary(Handler::FloorS, Type::Number);
      case Opcode::Ceil: return unary(Handler::CeilS, Type::Number);
      case Opcode::Round: return unary(Handler::RoundS, Type::Number);
      case Opcode::Sqrt: return unary(Handler::SqrtS, Type::Number);
      case Opcode::Exp: return unary(Handler::ExpS, Type::Number);
      case Opcode::Logarithm: return unary(Handler::LogarithmS, Type::Number);
      case Opcode::Sin: return unary(Handler::SinS, Type::Number);
      case Opcode::Cos: return unary(Handler::CosS, Type::Number);
      case Opcode::Tan: return unary(Handler::TanS, Type::Number);
      case Opcode::Asin: return unary(Handler::AsinS, Type::Number);
      case Opcode::Acos: return unary(Handler::AcosS, Type::Number);
      case Opcode::Count: return unary(Handler::CountS, Type::Number);

      case Opcode::Jump: aim(0); return Handler::Jump;
      case Opcode::JumpIf: return jump_on_bool(Handler::JumpIf);
      case Opcode::JumpIfNot: return jump_on_bool(Handler::JumpIfNot);
      case Opcode::JumpIfLess: return compare(Handler::JumpIfLessSS);
      case Opcode::JumpIfNotLess: return compare(Handler::JumpIfNotLessSS);
      case Opcode::JumpIfAtMost: return compare(Handler::JumpIfAtMostSS);
      case Opcode::JumpIfNotAtMost: return compare(Handler::JumpIfNotAtMostSS);
      case Opcode::JumpIfEqual: return equality(Handler::JumpIfEqualSS, Handler::JumpIfSameSS);
      case Opcode::JumpIfNotEqual: return equality(Handler::JumpIfNotEqualSS, Handler::JumpIfNotSameSS);
      case Opcode::Loop: aim(0); return Handler::Loop;
      case Opcode::LoopCount: return loop_count();
      case Opcode::LoopEach: aim(2); return unary(for_item(kLoopEach));

      case Opcode::Size: cell_.a = near_slot(0); return for_list(kSize, 1, cell_.b);
      case Opcode::GetItem: return get_item();
      case Opcode::SetItem: return set_item();
      case Opcode::Push: return best_form(for_list(kPush, 0, cell_.a), source(1, decoded_.type, cell_.b));
      case Opcode::Remove: return walk_list(Handler::RemoveWord);
      case Opcode::Sum: return walk_list(Handler::Sum);
      case Opcode::Contains:
        return walk_list(decoded_.type == Type::Number ? Handler::ContainsNumber : Handler::ContainsWord);

      case Opcode::MakeVec3: return make_vec3();
      case Opcode::AddVec3: return commuting(Handler::AddVec3SS, Type::Vec3);
      case Opcode::SubtractVec3: return binary(Handler::SubtractVec3SS, Type::Vec3, Type::Vec3);
      case Opcode::MultiplyVec3: return binary(Handler::MultiplyVec3SS, Type::Vec3, Type::Number);
      case Opcode::DivideVec3: return binary(Handler::DivideVec3SS, Type::Vec3, Type::Number);
      case Opcode::Dot: return binary(Handler::DotSS, Type::Vec3, Type::Vec3);
      case Opcode::Cross: return binary(Handler::CrossSS, Type::Vec3, Type::Vec3);
      case Opcode::Distance: return binary(Handler::DistanceSS, Type::Vec3, Type::Vec3);
      case Opcode::Length: return unary(Handler::LengthS, Type::Vec3);
      case Opcode::Normalize: return unary(Handler::NormalizeS, Type::Vec3);
      case Opcode::Rotate: return is_near(operand(0)) ? call_out(Handler::Rotate) : Handler::General;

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
      // Whatever has no handler of its own goes on to the next instruction, so its InstructionFunction can run it.
      default: SPELLVM_ASSERT(decoded_.function != nullptr); return call_out(Handler::CallOut);
    }
  }

  const Threaded& threaded_;
  const Decoded& decoded_;

  Cell& cell_;
  bool fits_ = true;
  int constants_ = 0;  // A cell has room for one.
};

}  // namespace

Handler select_handler(const Threaded& threaded, const Decoded& decoded, Cell& cell) {
  return Selector(threaded, decoded, cell).select();
}

}  // namespace spellvm
