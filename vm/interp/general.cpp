#include "vm/interp/general.h"

#include <algorithm>
#include <cmath>

#include "vm/interp/flicks.h"
#include "vm/interp/random.h"

namespace spellvm {
namespace {

bool go_to(Run& run, const Cell* target) {
  const int64_t fuel = run.fuel() - kCellSize;
  run.ip = target;
  run.set_fuel(fuel);
  return true;
}

bool run_arithmetic(Run& run, const Decoded& decoded, double right) {
  const auto& [a, b, c, d] = decoded.operands;
  const char* error = maths::apply(decoded.opcode, run.at(b)->number, right, run.at(a)->number);
  return error == nullptr || run.fail(error);
}

bool run_binary(Run& run, const Decoded& decoded) {
  return run_arithmetic(run, decoded, run.at(decoded.operands[2])->number);
}
bool run_unary(Run& run, const Decoded& decoded) { return run_arithmetic(run, decoded, 0); }

bool run_vector_step(Run& run, const Decoded& decoded) {
  const auto& [a, b, c, d] = decoded.operands;
  const auto vector = [&](Operand operand) { return load_vec3(run.at(operand)); };
  const auto number = [&](Operand operand) { return run.at(operand)->number; };
  Slot* result = run.at(a);
  switch (decoded.opcode) {
    case Opcode::MakeVec3: store_vec3(result, {number(b), number(c), number(d)}); break;
    case Opcode::AddVec3: store_vec3(result, vector(b) + vector(c)); break;
    case Opcode::SubtractVec3: store_vec3(result, vector(b) - vector(c)); break;
    case Opcode::MultiplyVec3: store_vec3(result, vector(b) * number(c)); break;
    case Opcode::DivideVec3:
      if (number(c) == 0) return run.fail("division by zero");
      store_vec3(result, vector(b) / number(c));
      break;
    case Opcode::Dot: result->number = maths::dot(vector(b), vector(c)); break;
    case Opcode::Cross: store_vec3(result, maths::cross(vector(b), vector(c))); break;
    case Opcode::Length: result->number = maths::length(vector(b)); break;
    case Opcode::Distance: result->number = maths::length(vector(b) - vector(c)); break;
    case Opcode::Normalize: store_vec3(result, maths::normalize(vector(b))); break;
    default: store_vec3(result, maths::rotate(vector(b), number(c), vector(d))); break;
  }
  return true;
}

bool jump_if(Run& run, const Decoded& decoded, bool condition, Operand target) {
  return go_to(run, condition ? decoded.routine->entry + target : run.ip + 1);
}

bool run_jump(Run& run, const Decoded& decoded) {
  const auto& [a, b, c, d] = decoded.operands;
  if (decoded.opcode == Opcode::Jump) return jump_if(run, decoded, true, a);
  const Slot* left = run.at(a);
  if (decoded.opcode <= Opcode::JumpIfNot)
    return jump_if(run, decoded, is_jump_taken(decoded.opcode, {}, left, left), b);
  if (is_list(decoded.type) && !spend(run, length_of(left->list, item_of(decoded.type)))) return false;
  return jump_if(run, decoded, is_jump_taken(decoded.opcode, decoded.type, left, run.at(b)), c);
}

bool turn(Run& run, const Decoded& decoded, Operand target, Operand may_pause) {
  if (run.fuel() <= 0) {
    if (may_pause != 0 && !run.frame()->has(Frame::kAtomic)) return run.halt(Stop::Paused);
    if (!check_hard_limit(run)) return false;
  }
  return go_to(run, decoded.routine->entry + target);
}

bool run_loop(Run& run, const Decoded& decoded) {
  const auto& [a, b, c, d] = decoded.operands;
  if (decoded.opcode == Opcode::Loop) return turn(run, decoded, a, b);
  Slot* state = run.at(a);
  if (decoded.opcode == Opcode::LoopCount) {
    state[0].number += 1;
    return state[0].number < state[1].number ? turn(run, decoded, b, c) : go_to(run, run.ip + 1);
  }
  const List* list = run.at(b)->list;
  if (state[0].bits >= length_of(list, decoded.type)) return go_to(run, run.ip + 1);
  load_item(state + 1, list->bytes() + state[0].bits++ * item_size(decoded.type), decoded.type);
  return turn(run, decoded, c, d);
}

bool run_chance_step(Run& run, const Decoded& decoded) {
  const auto& [a, b, c, d] = decoded.operands;
  if (decoded.opcode == Opcode::Random) {
    run.at(a)->number = draw(run);
    return true;
  }
  const double first = run.at(b)->number;
  const double second = run.at(c)->number;
  if (!std::isfinite(first) || !std::isfinite(second)) return run.fail("a count is infinite or not a number");
  if (decoded.opcode == Opcode::RandomInt) {
    const double high = std::floor(maths::max(first, second));
    const double low = maths::min(std::ceil(maths::min(first, second)), high);
    run.at(a)->number = maths::min(low + std::floor(draw(run) * (high - low + 1)), high);
    return true;
  }
  const double sides = std::floor(second);
  const auto dice = static_cast<uint64_t>(std::clamp(first, 0.0, 1e15));
  if (!spend(run, dice)) return false;
  double total = 0;
  for (uint64_t i = 0; i < dice && sides >= 1; ++i) total += 1 + std::floor(draw(run) * sides);
  run.at(a)->number = total;
  return true;
}

bool check_depth(Run& run, uint64_t calls) {
  const uint32_t limit = run.environment->call_depth_limit;
  return run.frame()->depth + calls <= limit || run.fail("calls are nested deeper than the limit of ", limit);
}

bool run_inlined_call(Run& run, const Decoded& decoded) {
  const bool may_pause = decoded.operands[1] != 0 && !run.frame()->has(Frame::kAtomic);
  return may_pause && run.fuel() <= 0 ? run.halt(Stop::Paused) : check_depth(run, decoded.operands[0]);
}

bool run_call(Run& run, const Decoded& decoded) {
  const bool atomic = decoded.opcode == Opcode::Evaluate || run.frame()->has(Frame::kAtomic);
  if (run.fuel() <= 0) {
    if (!atomic) return run.halt(Stop::Paused);
    if (!check_hard_limit(run)) return false;
  }
  if (!check_depth(run, 1)) return false;
  const Frame header{{run.frame()},
                     {run.offset_of(run.ip)},
                     static_cast<uint16_t>(run.frame()->depth + 1),
                     called_frame_flags(decoded, atomic)};
  Frame* frame = run.environment->create_frame(*run.account(), *decoded.callee, header);
  if (frame == nullptr) return run.halt(Stop::Failed);
  pass_arguments(run, decoded, frame);
  run.set_frame(frame);
  run.limit -= decoded.callee->work * kCellSize;
  return go_to(run, decoded.callee->entry);
}

bool run_return(Run& run, const Decoded& decoded) {
  Frame* frame = run.frame();
  const Slot* value = run.at(decoded.operands[0]);
  if (!frame->has(Frame::kCalled)) {
    if (decoded.type != Type::Nothing) run.result = *value;
    return run.halt(Stop::Returned);
  }

  Slot result[3] = {};
  List* list = is_list(decoded.type) ? share(value->list) : nullptr;
  if (!is_list(decoded.type)) copy_plain(result, value, decoded.type);
  if (decoded.routine->has_exits && !leave_frame(run)) {
    run.environment->drop(run.account(), list);
    return false;
  }
  const Cell* call = run.call_of(*frame);
  run.set_frame(frame->link);
  run.environment->free_frame(*run.account(), *decoded.routine, frame);

  const Decoded& caller = run.threaded().decoded_at(call);
  if (is_list(caller.type)) {
    run.environment->replace(run.account(), *run.at(caller.operands[0]), list);
  } else {
    run.environment->drop(run.account(), list);
    copy_plain(run.at(caller.operands[0]), result, caller.type);
  }
  return go_to(run, call + 1);
}

bool run_wait(Run& run, const Decoded& decoded) {
  if (!check_may_wait(run)) return false;
  if (decoded.opcode == Opcode::WaitForever) return run.halt(Stop::Forever);
  const double amount = run.at(decoded.operands[0])->number;
  if (!std::isfinite(amount)) return run.fail("a wait is infinite or not a number");
  const int64_t length = decoded.opcode == Opcode::Wait ? to_flicks(amount) : to_frames(amount);
  if (length <= 0) return true;
  run.result.bits = static_cast<uint64_t>(length);
  if (decoded.opcode == Opcode::Wait) return run.halt(Stop::Sleep);
  return run.halt(length == 1 ? Stop::NextFrame : Stop::Frames);
}

bool run_move(Run& run, const Decoded& decoded) {
  copy_plain(run.at(decoded.operands[0]), run.at(decoded.operands[1]), decoded.type);
  return true;
}

bool call_host(Run& run, const Decoded& decoded) {
  HostCall& site = *run.sites[decoded.site];
  run.limit -= decoded.signature->cost * kCellSize;
  return site.perform(run, site);
}

}  // namespace

InstructionFunction function_for(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  switch (group_of(opcode)) {
    case OpcodeGroup::Move:
      return opcode == Opcode::Move && !is_list(instruction.type) ? run_move : list_function_for(opcode);
    case OpcodeGroup::Binary: return run_binary;
    case OpcodeGroup::Unary: return run_unary;
    case OpcodeGroup::Vector: return run_vector_step;
    case OpcodeGroup::List: return list_function_for(opcode);
    case OpcodeGroup::Chance: return run_chance_step;
    case OpcodeGroup::Call: return opcode == Opcode::InlinedCall ? run_inlined_call : nullptr;
    case OpcodeGroup::Host: return call_host;
    case OpcodeGroup::Wait: return run_wait;
    case OpcodeGroup::World: return world_function_for(opcode);
    case OpcodeGroup::Jump:
    case OpcodeGroup::Loop: break;
  }
  return nullptr;
}

bool run_general(Run& run) {
  const Decoded& decoded = run.decoded();
  if (run.environment->counts_all_work) run.limit -= decoded.extra_work * kCellSize;
  if (decoded.function != nullptr) {
    if (!decoded.function(run, decoded)) return false;
    ++run.ip;
    return true;
  }
  if (decoded.opcode == Opcode::Return) return run_return(run, decoded);
  const OpcodeGroup group = group_of(decoded.opcode);
  if (group == OpcodeGroup::Call) return run_call(run, decoded);
  return group == OpcodeGroup::Jump ? run_jump(run, decoded) : run_loop(run, decoded);
}

bool is_jump_taken(Opcode opcode, Type type, const Slot* left, const Slot* right) {
  switch (opcode) {
    case Opcode::JumpIf: return left->bits != 0;
    case Opcode::JumpIfNot: return left->bits == 0;
    case Opcode::JumpIfLess: return left->number < right->number;
    case Opcode::JumpIfNotLess: return !(left->number < right->number);
    case Opcode::JumpIfAtMost: return left->number <= right->number;
    case Opcode::JumpIfNotAtMost: return !(left->number <= right->number);
    default: return are_equal(left, right, type) == (opcode == Opcode::JumpIfEqual);
  }
}

bool check_may_wait(Run& run) {
  return !run.frame()->has(Frame::kAtomic) || run.fail("a formula, an on or a defer cannot wait");
}

double draw(Run& run) {
  uint64_t& state = run.root_slots()[run.threaded().random_slot()].bits;
  if (state == 0) state = first_random_state(run);
  return next_random(state);
}

}  // namespace spellvm
