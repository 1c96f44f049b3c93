// One instruction of the stored form, decoded. opcodes.def says what each one does.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "vm/format/type.h"

namespace spellvm {

enum class Opcode : uint8_t {
#define OPCODE(name, ...) name,
#include "vm/format/opcodes.def"
#undef OPCODE
};

// Where an operand lives. Plain slots and lists are numbered separately, each from 0, so that no bit pattern in a plain
// slot can ever be taken for a list; the operand's kind and type say which is meant. There are no constant lists.
//
// Every space is allowed for every operand, but the interpreter is fast only for these, so load others first:
//   - numbers and words in the frame, with at most one constant in an instruction; vec3 in the frame or constant;
//   - lists in the frame or the root; a Move to or from the root or an outer frame; any space in an argument list.
// In the main function, name the root's slots as Frame.
enum class Space : uint8_t {
  Frame,     // The running function's.
  Constant,  // Code::constants.
  Root,      // The main function's frame: the cast's caster, target, point, params and vars.
  Outer,     // The frame of a block's parent; Outer + 1 is that of the parent's parent, and so on.
};

// A place, as `index << 8 | space`, or a plain number for the kinds that are not places.
using Operand = uint32_t;

constexpr uint32_t kMaxOperandIndex = (1U << 24) - 1;

constexpr Operand place(Space space, uint32_t index) { return index << 8 | static_cast<uint8_t>(space); }
constexpr Operand outer_place(uint32_t hops, uint32_t index) { return place(Space::Outer, index) + hops - 1; }
constexpr uint32_t index_of(Operand operand) { return operand >> 8; }

// How many parents away an Outer place is, and 0 for any other.
constexpr uint32_t hops_of(Operand operand) {
  const uint32_t space = operand & 0xFF;
  return space < static_cast<uint8_t>(Space::Outer) ? 0 : space - static_cast<uint8_t>(Space::Outer) + 1;
}

constexpr Space space_of(Operand operand) {
  return hops_of(operand) > 0 ? Space::Outer : static_cast<Space>(operand & 0xFF);
}

struct Argument {
  Type type = Type::Nothing;
  Operand operand = 0;
};

struct SourcePosition {
  uint32_t file = 0;  // An index into Code::files.
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t inlined = 0;  // 1 + an index into Code::inlined_calls, or 0.
};

struct Instruction {
  Opcode opcode = Opcode::Return;
  Type type = Type::Nothing;
  std::array<Operand, 4> operands{};  // a, b, c, d. Unused ones are 0, as is a Value whose type is Nothing.
  SourcePosition position;
  std::span<const Argument> arguments;
};

// What ReadCast reads. Packs hold these numbers.
enum class CastMember : uint8_t { Live, Spell, Tags, Caster, Target, Point, Owner, Elapsed, Rate, Outcome };

struct CastMemberInfo {
  char name[8];
  Type type;
};

// In the order of CastMember.
constexpr CastMemberInfo kCastMembers[] = {
    {"live", Type::Bool},     {"spell", Type::String},  {"tags", list_of(Type::String)}, {"caster", Type::Entity},
    {"target", Type::Entity}, {"point", Type::Vec3},    {"owner", Type::Entity},         {"elapsed", Type::Number},
    {"rate", Type::Number},   {"outcome", Type::String}};

enum class OpcodeGroup : uint8_t {
  Move,
  Binary,  // Arithmetic on two numbers,
  Unary,   // and on one.
  Vector,
  Jump,  // These only go forward,
  Loop,  // and these only go back.
  List,
  Chance,
  Call,  // Calls of the spell's own functions, and returns from them.
  Host,
  Wait,
  World,  // These are about more than one strand's frames, so the interpreter leaves them to the world.
};

enum class TypeRule : uint8_t { Untyped, Any, Maybe, Item, Thing };

// clang-format off
enum class OperandKind : uint8_t {
  None, Arguments,
  Number, Word, Vec3, Value, List,
  SetNumber, SetWord, SetVec3, SetValue, SetList,
  Pair, Triple, Cursor,
  Forward, Back, Function, Import, Signature, Literal,
};
// clang-format on

struct OpcodeInfo {
  char name[16];
  OpcodeGroup group;
  TypeRule types;
  std::array<OperandKind, 4> operands;

  bool has_arguments() const;
};

// Gives null if the number is no opcode.
const OpcodeInfo* find_opcode(uint8_t number);
const OpcodeInfo& info_of(Opcode opcode);
inline OpcodeGroup group_of(Opcode opcode) { return info_of(opcode).group; }

// Whether a strand that the budget pauses there has yet to run the instruction. A loop's turn has only to jump.
constexpr bool pauses_before(Opcode opcode) { return opcode == Opcode::Call || opcode == Opcode::InlinedCall; }

constexpr bool is_place(OperandKind kind) { return kind >= OperandKind::Number && kind <= OperandKind::Cursor; }
constexpr bool is_written(OperandKind kind) { return kind >= OperandKind::SetNumber && kind <= OperandKind::Cursor; }
constexpr bool is_target(OperandKind kind) { return kind == OperandKind::Forward || kind == OperandKind::Back; }

// Gives the instruction's Forward or Back operand, or null if it has none of that kind.
const Operand* target_of(const Instruction& instruction, OperandKind kind);

// What a place operand covers, in an instruction of the given type.
struct Extent {
  bool list = false;
  uint32_t slots = 0;
};

Extent extent_of(OperandKind kind, Type type);

}  // namespace spellvm
