#include "vm/format/purity.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace spellvm {
namespace {

bool stays_in_frames(OpcodeGroup group) {
  switch (group) {
    case OpcodeGroup::Move:
    case OpcodeGroup::Binary:
    case OpcodeGroup::Unary:
    case OpcodeGroup::Vector:
    case OpcodeGroup::Jump:
    case OpcodeGroup::Loop:
    case OpcodeGroup::List:
    case OpcodeGroup::Call: return true;
    case OpcodeGroup::Chance:
    case OpcodeGroup::Host:
    case OpcodeGroup::Wait:
    case OpcodeGroup::World: break;
  }
  return false;
}

bool has_no_effect(const Instruction& instruction, const Code& code) {
  switch (instruction.opcode) {
    case Opcode::Shuffle: return false;
    case Opcode::Host: return code.imports[instruction.operands[1]].has(Signature::kQuery);
    case Opcode::Elapsed:
    case Opcode::TickLength:
    case Opcode::Running:
    case Opcode::CooldownLeft:
    case Opcode::This:
    case Opcode::Casts:
    case Opcode::ReadCast:
    case Opcode::Peek:
    case Opcode::PeekAttempt:
    case Opcode::SetParam:
    case Opcode::CooldownLeftOf:
    case Opcode::ChargesSpent:
    case Opcode::Cooling: return true;
    default: return stays_in_frames(group_of(instruction.opcode));
  }
}

bool writes_only_its_frame(const Instruction& instruction) {
  const OpcodeInfo& info = info_of(instruction.opcode);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    if (is_written(info.operands[i]) && space_of(instruction.operands[i]) != Space::Frame) return false;
  }
  return true;
}

bool touches_an_attempt(const Instruction& instruction) {
  return instruction.opcode == Opcode::PeekAttempt || instruction.opcode == Opcode::SetParam;
}

// Most spells have nothing to prove, and need no working space.
bool has_something_to_prove(const Code& code) {
  for (const Signature& signature : code.signatures) {
    if (plans_a_cast(signature)) return true;
  }
  for (const Function& function : code.functions) {
    if (std::any_of(function.instructions.begin(), function.instructions.end(), touches_an_attempt)) return true;
  }
  return !code.values.empty();
}

class PurityChecker {
 public:
  PurityChecker(const Code& code, Region& region) : code_(code), notes_(region.array<Note>(code.functions.size())) {}

  const char* check() {
    if (notes_.empty()) return "there is no memory to verify it";
    note_attempts();
    if (!check_handlers()) return "a handler reads or changes an attempt that its event does not offer";
    for (const ValueFormula& value : code_.values) require_pure(value.function);
    while (pending_ != 0) {
      const uint32_t index = std::exchange(pending_, notes_[pending_].next_pending);
      if (!only_computes(code_.functions[index])) return "a value, or a handler of an attempt, does more than compute";
    }
    return nullptr;
  }

 private:
  struct Note {
    uint32_t next_pending = 0;
    bool must_be_pure = false;
    bool peeks = false;
    bool sets_params = false;
  };

  void note_attempts() {
    for (size_t i = 0; i < notes_.size(); ++i) {
      for (const Instruction& instruction : code_.functions[i].instructions) {
        notes_[i].peeks |= instruction.opcode == Opcode::PeekAttempt;
        notes_[i].sets_params |= instruction.opcode == Opcode::SetParam;
      }
    }
  }

  bool check_handlers() {
    for (const Function& function : code_.functions) {
      for (const Instruction& instruction : function.instructions) {
        if (instruction.opcode != Opcode::On) continue;
        const Note& handler = notes_[instruction.operands[0]];
        const Signature& event = code_.signatures[instruction.operands[1]];
        if (plans_a_cast(event)) {
          require_pure(instruction.operands[0]);
        } else if (handler.sets_params || (handler.peeks && event.name.view() != "casting")) {
          return false;
        }
      }
    }
    return true;
  }

  // Nothing can name the main function, so 0 ends the chain of those that are yet to be checked.
  void require_pure(uint32_t index) {
    Note& note = notes_[index];
    if (!std::exchange(note.must_be_pure, true)) note.next_pending = std::exchange(pending_, index);
  }

  bool only_computes(const Function& function) {
    for (const Instruction& instruction : function.instructions) {
      if (!has_no_effect(instruction, code_) || !writes_only_its_frame(instruction)) return false;
      const bool calls = instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Evaluate;
      if (calls) require_pure(instruction.operands[1]);
    }
    return true;
  }

  const Code& code_;
  std::span<Note> notes_;  // There is one for each function.
  uint32_t pending_ = 0;
};

}  // namespace

std::optional<CastEvent> cast_event_of(const Signature& signature) {
  if (!signature.has(Signature::kBuiltIn)) return std::nullopt;
  for (size_t i = 0; i < std::size(kCastEventNames); ++i) {
    if (signature.name.view() == kCastEventNames[i]) return static_cast<CastEvent>(i);
  }
  return std::nullopt;
}

bool plans_a_cast(const Signature& signature) {
  const std::optional<CastEvent> event = cast_event_of(signature);
  return event == CastEvent::Planned || event == CastEvent::Incoming;
}

const char* check_purity(const Code& code, Region& region) {
  return has_something_to_prove(code) ? PurityChecker(code, region).check() : nullptr;
}

}  // namespace spellvm
