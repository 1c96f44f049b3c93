#include "compiler/emit/jumps.h"

#include <optional>

namespace spellvm::compiler {
namespace {

using Instructions = std::vector<EmittedInstruction>;

bool is_forward_jump(Opcode opcode) { return group_of(opcode) == OpcodeGroup::Jump; }
bool is_loop_turn(Opcode opcode) { return group_of(opcode) == OpcodeGroup::Loop; }

bool falls_through(Opcode opcode) {
  return opcode != Opcode::Jump && opcode != Opcode::Loop && opcode != Opcode::Return && opcode != Opcode::Finish;
}

std::optional<Opcode> opposite_of(Opcode opcode) {
  constexpr std::array<std::array<Opcode, 2>, 4> kPairs = {{{Opcode::JumpIf, Opcode::JumpIfNot},
                                                            {Opcode::JumpIfLess, Opcode::JumpIfNotLess},
                                                            {Opcode::JumpIfAtMost, Opcode::JumpIfNotAtMost},
                                                            {Opcode::JumpIfEqual, Opcode::JumpIfNotEqual}}};
  for (const auto& [one, other] : kPairs) {
    if (opcode == one) return other;
    if (opcode == other) return one;
  }
  return std::nullopt;
}

// Makes a jump to a Jump go straight to that one's target. It works from the end, so that each target is done already.
// A test that skips just a Loop stays as it is, because the interpreter runs those two as one.
void thread(Instructions& code) {
  for (size_t at = code.size(); at-- > 0;) {
    if (!is_forward_jump(code[at].opcode)) continue;
    Operand& target = *target_of(code[at]);
    const bool skips_loop = code[at + 1].opcode == Opcode::Loop && target == at + 2 && code[at].opcode != Opcode::Jump;
    if (code[target].opcode == Opcode::Jump && !skips_loop) target = code[target].operands[0];
  }
}

struct Flow {
  std::vector<bool> reached;
  std::vector<bool> is_target;
};

Flow follow(Instructions& code) {
  Flow flow{std::vector<bool>(code.size()), std::vector<bool>(code.size())};
  std::vector<size_t> starts = {0};
  while (!starts.empty()) {
    size_t at = starts.back();
    starts.pop_back();
    for (; !flow.reached[at]; ++at) {
      flow.reached[at] = true;
      if (const Operand* target = target_of(code[at])) {
        flow.is_target[*target] = true;
        starts.push_back(*target);
      }
      if (!falls_through(code[at].opcode)) break;
    }
  }
  return flow;
}

// Says which instructions to keep. It drops those that cannot be reached, a jump to the next one, and a Jump that the
// test before it can take.
std::vector<bool> choose(Instructions& code) {
  auto [keep, is_target] = follow(code);
  std::vector<size_t> next_kept(code.size() + 1, code.size());
  for (size_t at = code.size(); at-- > 0;) {
    if (keep[at] && is_forward_jump(code[at].opcode)) {
      Operand& target = *target_of(code[at]);
      const std::optional<Opcode> opposite = opposite_of(code[at].opcode);
      const bool before_lone_jump = keep[at + 1] && !is_target[at + 1] && code[at + 1].opcode == Opcode::Jump;
      if (next_kept[target] == next_kept[at + 1]) {
        keep[at] = false;
      } else if (opposite && before_lone_jump && next_kept[target] == next_kept[at + 2]) {
        target = code[at + 1].operands[0];
        code[at].opcode = *opposite;
        keep[at + 1] = false;
      }
    }
    next_kept[at] = keep[at] ? at : next_kept[at + 1];
  }
  return keep;
}

// Builds new code by calling `rewrite(at, result)` for each instruction, and then corrects the targets.
template <typename Rewrite>
void rebuild(Instructions& code, const Rewrite& rewrite) {
  Instructions result;
  result.reserve(code.size());
  std::vector<Operand> moved(code.size());
  for (size_t at = 0; at < code.size(); ++at) {
    moved[at] = static_cast<Operand>(result.size());
    rewrite(at, result);
  }
  for (Instruction& instruction : result) {
    if (Operand* target = target_of(instruction)) *target = moved[*target];
  }
  code = std::move(result);
}

void remove_needless(Instructions& code) {
  thread(code);
  const std::vector<bool> keep = choose(code);
  rebuild(code, [&](size_t at, Instructions& result) {
    if (keep[at]) result.push_back(code[at]);
  });
}

// A Jump to a Return, or to the turn of a loop that it is in, becomes a copy of that.
void copy_tails(Instructions& code) {
  rebuild(code, [&](size_t at, Instructions& result) {
    EmittedInstruction instruction = code[at];
    if (instruction.opcode == Opcode::Jump) {
      EmittedInstruction& tail = code[instruction.operands[0]];
      if (tail.opcode == Opcode::Return || (is_loop_turn(tail.opcode) && *target_of(tail) <= at)) {
        result.push_back(tail);
        if (!falls_through(tail.opcode)) return;
        ++instruction.operands[0];
      }
    }
    result.push_back(instruction);
  });
}

}  // namespace

Operand* target_of(Instruction& instruction) {
  const auto& kinds = info_of(instruction.opcode).operands;
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (is_target(kinds[i])) return &instruction.operands[i];
  }
  return nullptr;
}

void tidy_jumps(std::vector<EmittedInstruction>& code) {
  remove_needless(code);
  copy_tails(code);
  remove_needless(code);
}

}  // namespace spellvm::compiler
