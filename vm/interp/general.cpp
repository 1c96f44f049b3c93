#include "vm/interp/general.h"

#include <algorithm>
#include <cmath>

#include "vm/interp/flicks.h"
#include "vm/interp/random.h"

namespace spellvm {
namespace {

bool go_to(Run& run, const Op* target) {
  const int64_t fuel = run.fuel() - kOpSize;
  run.ip = target;
  run.set_fuel(fuel);
  return true;
}

bool run_number_step(Run& run, const Step& step) {
  const auto& [a, b, c, d] = step.operands;
  const double right = step.opcode <= Opcode::Atan2 ? run.at(c)->number : 0;
  const char* error = maths::apply(step.opcode, run.at(b)->number, right, run.at(a)->number);
  return error == nullptr || run.fail(error);
}

bool run_vector_step(Run& run, const Step& step) {
  const auto& [a, b, c, d] = step.operands;
  const auto vector = [&](Operand operand) { return load_vec3(run.at(operand)); };
  const auto number = [&](Operand operand) { return run.at(operand)->number; };
  Slot* result = run.at(a);
  switch (step.opcode) {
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

bool jump_if(Run& run, const Step& step, bool condition, Operand target) {
  return go_to(run, condition ? step.routine->entry + target : run.ip + 1);
}

bool run_jump(Run& run, const Step& step) {
  const auto& [a, b, c, d] = step.operands;
  if (step.opcode == Opcode::Jump) return jump_if(run, step, true, a);
  const Slot* left = run.at(a);
  if (step.opcode == Opcode::JumpIf) return jump_if(run, step, left->bits != 0, b);
  if (step.opcode == Opcode::JumpIfNot) return jump_if(run, step, left->bits == 0, b);
  const Slot* right = run.at(b);
  switch (step.opcode) {
    case Opcode::JumpIfLess: return jump_if(run, step, left->number < right->number, c);
    case Opcode::JumpIfNotLess: return jump_if(run, step, !(left->number < right->number), c);
    case Opcode::JumpIfAtMost: return jump_if(run, step, left->number <= right->number, c);
    case Opcode::JumpIfNotAtMost: return jump_if(run, step, !(left->number <= right->number), c);
    default:
      if (is_list(step.type) && !spend(run, length_of(left->list, item_of(step.type)))) return false;
      return jump_if(run, step, are_equal(left, right, step.type) == (step.opcode == Opcode::JumpIfEqual), c);
  }
}

bool turn(Run& run, const Step& step, Operand target, Operand may_pause) {
  if (run.fuel() <= 0) {
    if (may_pause != 0 && !run.frame()->has(Frame::kAtomic)) return run.halt(Stop::Paused);
    if (!check_hard_limit(run)) return false;
  }
  return go_to(run, step.routine->entry + target);
}

bool run_loop(Run& run, const Step& step) {
  const auto& [a, b, c, d] = step.operands;
  if (step.opcode == Opcode::Loop) return turn(run, step, a, b);
  Slot* state = run.at(a);
  if (step.opcode == Opcode::LoopCount) {
    state[0].number += 1;
    return state[0].number < state[1].number ? turn(run, step, b, c) : go_to(run, run.ip + 1);
  }
  const List* list = run.at(b)->list;
  if (state[0].bits >= length_of(list, step.type)) return go_to(run, run.ip + 1);
  load_item(state + 1, list->bytes() + state[0].bits++ * item_size(step.type), step.type);
  return turn(run, step, c, d);
}

bool run_chance_step(Run& run, const Step& step) {
  const auto& [a, b, c, d] = step.operands;
  if (step.opcode == Opcode::Random) {
    run.at(a)->number = draw(run);
    return true;
  }
  const double first = run.at(b)->number;
  const double second = run.at(c)->number;
  if (!std::isfinite(first) || !std::isfinite(second)) return run.fail("a count is infinite or not a number");
  if (step.opcode == Opcode::RandomInt) {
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

bool run_inlined_call(Run& run, const Step& step) {
  const bool may_pause = step.operands[1] != 0 && !run.frame()->has(Frame::kAtomic);
  return may_pause && run.fuel() <= 0 ? run.halt(Stop::Paused) : check_depth(run, step.operands[0]);
}

bool run_call(Run& run, const Step& step) {
  const bool atomic = step.opcode == Opcode::Evaluate || run.frame()->has(Frame::kAtomic);
  if (run.fuel() <= 0) {
    if (!atomic) return run.halt(Stop::Paused);
    if (!check_hard_limit(run)) return false;
  }
  if (!check_depth(run, 1)) return false;
  const Frame header{run.frame(), run.offset_of(run.ip), static_cast<uint16_t>(run.frame()->depth + 1),
                     called_frame_flags(step, atomic)};
  Frame* frame = run.environment->create_frame(*run.account(), *step.callee, header);
  if (frame == nullptr) return run.halt(Stop::Failed);
  pass_arguments(run, step, frame);
  run.set_frame(frame);
  run.limit -= step.callee->work * kOpSize;
  return go_to(run, step.callee->entry);
}

bool run_return(Run& run, const Step& step) {
  Frame* frame = run.frame();
  const Slot* value = run.at(step.operands[0]);
  if (!frame->has(Frame::kCalled)) {
    if (step.type != Type::Nothing) run.result = *value;
    return run.halt(Stop::Returned);
  }

  Slot result[3] = {};
  List* list = is_list(step.type) ? share(value->list) : nullptr;
  if (!is_list(step.type)) copy_plain(result, value, step.type);
  if (step.routine->has_exits && !leave_frame(run)) {
    run.environment->drop(run.account(), list);
    return false;
  }
  const Op* call = run.call_of(*frame);
  run.set_frame(frame->link);
  run.environment->free_frame(*run.account(), *step.routine, frame);

  const Step& caller = run.threaded().step_of(call);
  if (is_list(caller.type)) {
    run.environment->replace(run.account(), *run.at(caller.operands[0]), list);
  } else {
    run.environment->drop(run.account(), list);
    copy_plain(run.at(caller.operands[0]), result, caller.type);
  }
  return go_to(run, call + 1);
}

bool run_wait(Run& run, const Step& step) {
  if (!check_may_wait(run)) return false;
  if (step.opcode == Opcode::WaitForever) return run.halt(Stop::Forever);
  const double amount = run.at(step.operands[0])->number;
  if (!std::isfinite(amount)) return run.fail("a wait is infinite or not a number");
  const int64_t length = step.opcode == Opcode::Wait ? to_flicks(amount) : to_frames(amount);
  if (length <= 0) return true;
  run.result.bits = static_cast<uint64_t>(length);
  if (step.opcode == Opcode::Wait) return run.halt(Stop::Sleep);
  return run.halt(length == 1 ? Stop::NextFrame : Stop::Frames);
}

bool run_move(Run& run, const Step& step) {
  copy_plain(run.at(step.operands[0]), run.at(step.operands[1]), step.type);
  return true;
}

}  // namespace

StepFunction function_for(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Move && !is_list(instruction.type)) return run_move;
  if (opcode <= Opcode::Drop) return list_function_for(opcode);
  if (opcode <= Opcode::Count) return run_number_step;
  if (opcode <= Opcode::Rotate) return run_vector_step;
  if (opcode <= Opcode::LoopEach) return nullptr;
  if (opcode <= Opcode::Largest) return list_function_for(opcode);
  if (opcode <= Opcode::Roll) return run_chance_step;
  if (opcode <= Opcode::CooldownLeft) return ask_world;
  if (opcode <= Opcode::Return) return nullptr;
  if (opcode == Opcode::InlinedCall) return run_inlined_call;
  if (opcode == Opcode::Host) return call_host;
  return opcode >= Opcode::Wait && opcode <= Opcode::WaitForever ? run_wait : run_world_step;
}

bool run_general(Run& run) {
  const Step& step = run.step();
  if (step.function != nullptr) {
    if (!step.function(run, step)) return false;
    ++run.ip;
    return true;
  }
  if (step.opcode <= Opcode::JumpIfNotEqual) return run_jump(run, step);
  if (step.opcode <= Opcode::LoopEach) return run_loop(run, step);
  return step.opcode == Opcode::Return ? run_return(run, step) : run_call(run, step);
}

bool spend(Run& run, uint64_t instructions) {
  run.limit -= static_cast<int64_t>(instructions) * kOpSize;
  return run.fuel() > 0 || check_hard_limit(run);
}

bool check_may_wait(Run& run) {
  return !run.frame()->has(Frame::kAtomic) || run.fail("a formula, an on or a defer cannot wait");
}

double draw(Run& run) {
  if (run.instance->random == 0) seed_random(run);
  return next_random(run.instance->random);
}

}  // namespace spellvm
