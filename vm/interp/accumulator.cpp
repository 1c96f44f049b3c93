#include "vm/interp/accumulator.h"

#include <algorithm>

namespace spellvm {
namespace {

constexpr HeldSlots kUnreached = {0, UINT8_MAX};

// How far into a loop to look for a use of what it carries.
constexpr size_t kInstructionsSearched = 8;

void merge(HeldSlots& into, HeldSlots held) { into = into == kUnreached || into == held ? held : HeldSlots{}; }

HeldSlots slots_at(Operand operand, uint32_t width, uint32_t skipped = 0) {
  return {static_cast<uint16_t>(index_of(operand) + skipped), static_cast<uint8_t>(width)};
}

HeldSlots unless_overwritten(HeldSlots held, Operand first, uint32_t width) {
  const bool overlaps = index_of(first) < uint32_t{held.slot} + held.width && held.slot < index_of(first) + width;
  return overlaps && space_of(first) == Space::Frame ? HeldSlots{} : held;
}

// A number or vec3 that an instruction writes to its own frame stays in the accumulator too.
HeldSlots result_of(const Decoded& decoded) {
  const Operand first = decoded.operands[0];
  const OperandKind kind = info_of(decoded.opcode).operands[0];
  const Type type = kind == OperandKind::SetValue ? decoded.type : Type::Nothing;
  // A strand that has waited for a race starts with an empty accumulator.
  if (space_of(first) != Space::Frame || decoded.opcode == Opcode::Race) return {};
  if (kind == OperandKind::SetNumber || type == Type::Number) return slots_at(first, 1);
  const bool is_copy = decoded.opcode == Opcode::Move || decoded.opcode == Opcode::GetItem;
  return kind == OperandKind::SetVec3 || (type == Type::Vec3 && is_copy) ? slots_at(first, 3) : HeldSlots{};
}

// On a loop's turn, this is what goes back to the top.
HeldSlots held_after(const Decoded& decoded, HeldSlots before) {
  const Operand first = decoded.operands[0];
  if (group_of(decoded.opcode) == OpcodeGroup::Jump || decoded.opcode == Opcode::Loop) return before;
  switch (decoded.opcode) {
    case Opcode::SetItem:
    case Opcode::Push: return before;
    case Opcode::LoopCount: return before == slots_at(first, 1) ? before : unless_overwritten(before, first, 1);
    case Opcode::LoopEach:
      return decoded.type == Type::Number || decoded.type == Type::Vec3 ? slots_at(first, width_of(decoded.type), 1)
                                                                        : HeldSlots{};
    case Opcode::GetItem: return decoded.type == Type::Bool ? unless_overwritten(before, first, 1) : result_of(decoded);
    case Opcode::Move: return space_of(first) != Space::Frame && !is_list(decoded.type) ? before : result_of(decoded);
    default: return result_of(decoded);
  }
}

bool reads(const Decoded& decoded, HeldSlots held) {
  const OpcodeInfo& info = info_of(decoded.opcode);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    const OperandKind kind = info.operands[i];
    const bool is_read = kind == OperandKind::Pair || (is_place(kind) && !is_written(kind));
    if (is_read && decoded.operands[i] == place(Space::Frame, held.slot)) return true;
  }
  return false;
}

bool is_used(std::span<const Decoded> body, HeldSlots held) {
  for (const Decoded& decoded : body.first(std::min(body.size(), kInstructionsSearched))) {
    if (reads(decoded, held)) return true;
    if (held_after(decoded, held) != held) return false;
  }
  return false;
}

// `after` starts with a guess for the top of each loop, and kUnreached elsewhere.
void follow(std::span<Decoded> instructions, std::span<HeldSlots> after) {
  const Function& function = *instructions[0].routine->function;
  for (Decoded& decoded : instructions) decoded.held = kUnreached;
  instructions[0].held =
      function.kind == FunctionKind::Called && function.parameter_slots > 0 ? HeldSlots{0, 1} : HeldSlots{};
  for (size_t i = 0; i < instructions.size(); ++i) {
    Decoded& decoded = instructions[i];
    decoded.starts_loop = after[i] != kUnreached;
    if (decoded.starts_loop) decoded.held = after[i];
    if (decoded.held == kUnreached) decoded.held = {};
    after[i] = held_after(decoded, decoded.held);
    if (const Operand* target = target_of(decoded, OperandKind::Forward)) merge(instructions[*target].held, after[i]);
    const bool goes_on =
        decoded.opcode != Opcode::Jump && decoded.opcode != Opcode::Loop && decoded.opcode != Opcode::Return;
    if (goes_on && i + 1 < instructions.size())
      merge(instructions[i + 1].held, decoded.opcode == Opcode::LoopEach ? HeldSlots{} : after[i]);
  }
}

}  // namespace

// It guesses that each loop carries its counter, sees what the turns then bring back, and settles on that.
void trace_accumulator(std::span<Decoded> instructions, std::span<HeldSlots> after) {
  std::fill(after.begin(), after.end(), kUnreached);
  for (const Decoded& decoded : instructions) {
    const Operand* top = target_of(decoded, OperandKind::Back);
    if (top != nullptr)
      after[*top] = decoded.opcode == Opcode::LoopCount ? slots_at(decoded.operands[0], 1) : HeldSlots{};
  }
  follow(instructions, after);

  std::fill(after.begin(), after.end(), kUnreached);
  for (const Decoded& decoded : instructions) {
    const Operand* top = target_of(decoded, OperandKind::Back);
    if (top == nullptr) continue;
    const HeldSlots brought = held_after(decoded, decoded.held);
    merge(after[*top], brought.width > 0 && is_used(instructions.subspan(*top), brought) ? brought : HeldSlots{});
  }
  follow(instructions, after);
}

}  // namespace spellvm
