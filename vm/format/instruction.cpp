#include "vm/format/instruction.h"

#include <algorithm>
#include <iterator>

namespace spellvm {
namespace {

constexpr OpcodeInfo kOpcodes[] = {
#define OPCODE(name, group, types, a, b, c, d, meaning) \
  {#name, OpcodeGroup::group, TypeRule::types, {OperandKind::a, OperandKind::b, OperandKind::c, OperandKind::d}},
#include "vm/format/opcodes.def"
#undef OPCODE
};

}  // namespace

bool OpcodeInfo::has_arguments() const {
  return std::find(operands.begin(), operands.end(), OperandKind::Arguments) != operands.end();
}

const OpcodeInfo* find_opcode(uint8_t number) { return number < std::size(kOpcodes) ? &kOpcodes[number] : nullptr; }

const OpcodeInfo& info_of(Opcode opcode) { return kOpcodes[static_cast<uint8_t>(opcode)]; }

const Operand* target_of(const Instruction& instruction, OperandKind kind) {
  const OpcodeInfo& info = info_of(instruction.opcode);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    if (info.operands[i] == kind) return &instruction.operands[i];
  }
  return nullptr;
}

Extent extent_of(OperandKind kind, Type type) {
  switch (kind) {
    case OperandKind::Number:
    case OperandKind::SetNumber:
    case OperandKind::Word:
    case OperandKind::SetWord: return {false, 1};
    case OperandKind::Pair: return {false, 2};
    case OperandKind::Vec3:
    case OperandKind::SetVec3:
    case OperandKind::Triple: return {false, 3};
    case OperandKind::Value:
    case OperandKind::SetValue: return {is_list(type), width_of(type)};
    case OperandKind::List:
    case OperandKind::SetList: return {true, 1};
    case OperandKind::Cursor: return {false, 1 + width_of(type)};
    default: return {};
  }
}

}  // namespace spellvm
