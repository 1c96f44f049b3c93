#include "compiler/emit/builder.h"

#include <algorithm>

#include "compiler/emit/jumps.h"

namespace spellvm::compiler {
namespace {

// The rest are moves, or spend so long in the world that their operands do not matter.
bool wants_fast_operands(Opcode opcode) {
  if (opcode == Opcode::Elapsed || opcode == Opcode::TickLength) return true;
  const OpcodeGroup group = group_of(opcode);
  return group != OpcodeGroup::Move && group != OpcodeGroup::World;
}

// Gives Nothing for an operand that is no plain value.
Type plain_type_of(OperandKind kind, Type type) {
  switch (kind) {
    case OperandKind::Number:
    case OperandKind::SetNumber: return Type::Number;
    case OperandKind::Word:
    case OperandKind::SetWord: return Type::Bool;
    case OperandKind::Vec3:
    case OperandKind::SetVec3: return Type::Vec3;
    case OperandKind::Value:
    case OperandKind::SetValue: return is_list(type) ? Type::Nothing : type;
    default: return Type::Nothing;
  }
}

}  // namespace

Operand Builder::allocate(Type type) {
  if (!is_list(type)) return allocate_slots(width_of(type));
  highest_.lists = std::max(highest_.lists, ++top_.lists);
  item_types_.resize(highest_.lists);
  item_types_[top_.lists - 1] = item_of(type);
  return spellvm::place(Space::Frame, top_.lists - 1);
}

Operand Builder::allocate_slots(uint32_t count) {
  top_.slots += count;
  highest_.slots = std::max(highest_.slots, top_.slots);
  return spellvm::place(Space::Frame, top_.slots - count);
}

void Builder::drop_lists(Mark mark) {
  for (uint32_t list = mark.lists; list < top_.lists; ++list) {
    if (item_types_[list] == Type::Nothing) continue;
    append(Opcode::Drop, {spellvm::place(Space::Frame, list)}, item_types_[list]);
  }
}

void Builder::drop_lists(Mark mark, uint32_t end) {
  for (uint32_t list = mark.lists; list < end; ++list) {
    append(Opcode::Drop, {spellvm::place(Space::Frame, list)}, std::max(item_types_[list], Type::Number));
  }
}

void Builder::release(Mark mark) {
  drop_lists(mark);
  top_ = mark;
}

Label Builder::label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::bind(Label label) {
  labels_[label] = static_cast<uint32_t>(instructions_.size());
  route_.bind(label);
}

Label Builder::alias_of(Label label) { return aliases_.emplace_back(this->label(), label).first; }

void Builder::note(RoutePoint point, const Place& place) {
  point.position = tables_.position(place, inlined_);
  route_.add(point);
}

void Builder::append(Opcode opcode, Operands operands, Type type, Arguments arguments) {
  const Instruction instruction{opcode, type, operands, tables_.position(place_, inlined_),
                                tables_.arguments(arguments)};
  instructions_.push_back({instruction, route_.add(instruction)});
}

Operand Builder::copy_to_frame(Operand operand, Type type) {
  const Operand copy = allocate(type);
  append(Opcode::Move, {copy, operand}, type);
  return copy;
}

Operand Builder::load(Operand operand, Type type) {
  return is_in_frame(operand) || is_constant(operand) || is_list(type) ? operand : copy_to_frame(operand, type);
}

void Builder::emit(Opcode opcode, Operands operands, Type type, Arguments arguments) {
  if (!wants_fast_operands(opcode)) return append(opcode, operands, type, arguments);
  const Mark before = top_;
  const Operand destination = operands[0];
  const auto& kinds = info_of(opcode).operands;
  bool has_constant = false;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const Type plain = plain_type_of(kinds[i], type);
    if (plain == Type::Nothing || is_in_frame(operands[i])) continue;
    if (is_written(kinds[i])) {
      operands[i] = allocate(plain);
    } else if (!is_constant(operands[i]) || std::exchange(has_constant, true)) {
      operands[i] = copy_to_frame(operands[i], plain);
    }
  }
  append(opcode, operands, type, arguments);
  if (is_written(kinds[0]) && operands[0] != destination) {
    append(Opcode::Move, {destination, operands[0]}, plain_type_of(kinds[0], type));
  }
  top_ = before;
}

Operand Builder::produce(Mark mark, Target target, Type result, Opcode opcode, std::array<Operand, 3> inputs, Type type,
                         Arguments arguments) {
  const Mark with_inputs = std::exchange(top_, mark);
  const Operand destination = target ? *target : allocate(result);
  const Mark with_result = top_;
  top_ = {std::max(with_inputs.slots, with_result.slots), std::max(with_inputs.lists, with_result.lists)};
  emit(opcode, {destination, inputs[0], inputs[1], inputs[2]}, type, arguments);
  release(with_result);
  return destination;
}

void Builder::move_temporary_list(Operand to, Operand from, Type type) {
  append(Opcode::MoveList, {to, from}, item_of(type));
  item_types_[index_of(from)] = Type::Nothing;
}

std::vector<uint8_t> Builder::finish(Function& function) {
  for (const auto& [alias, label] : aliases_) labels_[alias] = labels_[label];
  for (Instruction& instruction : instructions_) {
    if (Operand* target = target_of(instruction)) *target = labels_[*target];
  }
  tidy_jumps(instructions_);
  function.instructions = tables_.region().copy(std::vector<Instruction>(instructions_.begin(), instructions_.end()));
  function.slots = highest_.slots;
  function.lists = highest_.lists;
  return route_.write(instructions_);
}

}  // namespace spellvm::compiler
