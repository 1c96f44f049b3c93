#include "vm/interp/accumulator.h"

#include <algorithm>

namespace spellvm {
namespace {

constexpr Held kUnreached = {0, UINT8_MAX};

// How far into a loop to look for a use of what it carries.
constexpr size_t kStepsSearched = 8;

void merge(Held& into, Held held) { into = into == kUnreached || into == held ? held : Held{}; }

Held slots_at(Operand operand, uint32_t width, uint32_t skipped = 0) {
  return {static_cast<uint16_t>(index_of(operand) + skipped), static_cast<uint8_t>(width)};
}

Held unless_overwritten(Held held, Operand first, uint32_t width) {
  const bool overlaps = index_of(first) < uint32_t{held.slot} + held.width && held.slot < index_of(first) + width;
  return overlaps && space_of(first) == Space::Frame ? Held{} : held;
}

// A number or vec3 that an instruction writes to its own frame stays in the accumulator too.
Held result_of(const Step& step) {
  const Operand first = step.operands[0];
  const OperandKind kind = info_of(step.opcode).operands[0];
  const Type type = kind == OperandKind::SetValue ? step.type : Type::Nothing;
  // A strand that has waited for a race starts with an empty accumulator.
  if (space_of(first) != Space::Frame || step.opcode == Opcode::Race) return {};
  if (kind == OperandKind::SetNumber || type == Type::Number) return slots_at(first, 1);
  const bool is_copy = step.opcode == Opcode::Move || step.opcode == Opcode::GetItem;
  return kind == OperandKind::SetVec3 || (type == Type::Vec3 && is_copy) ? slots_at(first, 3) : Held{};
}

// On a loop's turn, this is what goes back to the top.
Held held_after(const Step& step, Held before) {
  const Operand first = step.operands[0];
  if (step.opcode >= Opcode::Jump && step.opcode <= Opcode::Loop) return before;
  switch (step.opcode) {
    case Opcode::SetItem:
    case Opcode::Push: return before;
    case Opcode::LoopCount: return before == slots_at(first, 1) ? before : unless_overwritten(before, first, 1);
    case Opcode::LoopEach:
      return step.type == Type::Number || step.type == Type::Vec3 ? slots_at(first, width_of(step.type), 1) : Held{};
    case Opcode::GetItem: return step.type == Type::Bool ? unless_overwritten(before, first, 1) : result_of(step);
    case Opcode::Move: return space_of(first) != Space::Frame && !is_list(step.type) ? before : result_of(step);
    default: return result_of(step);
  }
}

bool reads(const Step& step, Held held) {
  const OpcodeInfo& info = info_of(step.opcode);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    const OperandKind kind = info.operands[i];
    const bool is_read = kind == OperandKind::Pair || (is_place(kind) && !is_written(kind));
    if (is_read && step.operands[i] == place(Space::Frame, held.slot)) return true;
  }
  return false;
}

bool is_used(std::span<const Step> body, Held held) {
  for (const Step& step : body.first(std::min(body.size(), kStepsSearched))) {
    if (reads(step, held)) return true;
    if (held_after(step, held) != held) return false;
  }
  return false;
}

// `after` starts with a guess for the top of each loop, and kUnreached elsewhere.
void follow(std::span<Step> steps, std::span<Held> after) {
  const Function& function = *steps[0].routine->function;
  for (Step& step : steps) step.held = kUnreached;
  steps[0].held = function.kind == FunctionKind::Called && function.parameter_slots > 0 ? Held{0, 1} : Held{};
  for (size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    step.starts_loop = after[i] != kUnreached;
    if (step.starts_loop) step.held = after[i];
    if (step.held == kUnreached) step.held = {};
    after[i] = held_after(step, step.held);
    if (const Operand* target = target_of(step, OperandKind::Forward)) merge(steps[*target].held, after[i]);
    const bool goes_on = step.opcode != Opcode::Jump && step.opcode != Opcode::Loop && step.opcode != Opcode::Return;
    if (goes_on && i + 1 < steps.size()) merge(steps[i + 1].held, step.opcode == Opcode::LoopEach ? Held{} : after[i]);
  }
}

}  // namespace

// It guesses that each loop carries its counter, sees what the turns then bring back, and settles on that.
void trace_accumulator(std::span<Step> steps, std::span<Held> after) {
  std::fill(after.begin(), after.end(), kUnreached);
  for (const Step& step : steps) {
    const Operand* top = target_of(step, OperandKind::Back);
    if (top != nullptr) after[*top] = step.opcode == Opcode::LoopCount ? slots_at(step.operands[0], 1) : Held{};
  }
  follow(steps, after);

  std::fill(after.begin(), after.end(), kUnreached);
  for (const Step& step : steps) {
    const Operand* top = target_of(step, OperandKind::Back);
    if (top == nullptr) continue;
    const Held brought = held_after(step, step.held);
    merge(after[*top], brought.width > 0 && is_used(steps.subspan(*top), brought) ? brought : Held{});
  }
  follow(steps, after);
}

const Operand* target_of(const Step& step, OperandKind kind) {
  const OpcodeInfo& info = info_of(step.opcode);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    if (info.operands[i] == kind) return &step.operands[i];
  }
  return nullptr;
}

}  // namespace spellvm
