#include "vm/format/verifier.h"

#include <algorithm>
#include <iterator>

#include "vm/format/purity.h"

namespace spellvm {
namespace {

// The slots and lists that a row of parameters fills.
struct Footprint {
  uint64_t slots = 0;
  uint64_t lists = 0;

  template <class Typed>
  void add(std::span<const Typed> values) {
    for (const Typed& value : values) (is_list(value.type) ? lists : slots) += width_of(value.type);
  }

  bool fills(const Function& function) const {
    return slots == function.parameter_slots && lists == function.parameter_lists;
  }
};

bool allows(TypeRule rule, Type type) {
  switch (rule) {
    case TypeRule::Untyped: return type == Type::Nothing;
    case TypeRule::Any: return type != Type::Nothing;
    case TypeRule::Maybe: return true;
    case TypeRule::Item: return type != Type::Nothing && !is_list(type);
    case TypeRule::Thing: return type == Type::Entity || type == Type::Handle || type == Type::Cast;
  }
  return false;
}

bool matches(std::span<const Argument> arguments, const Signature& signature) {
  return std::equal(arguments.begin(), arguments.end(), signature.fields.begin(), signature.fields.end(),
                    [](const Argument& argument, const Field& field) { return argument.type == field.type; });
}

bool is_value_of(Type type, std::span<const uint64_t> words) {
  if (type == Type::Nothing) return false;
  return is_list(type) ? words.size() % width_of(item_of(type)) == 0 : words.size() == width_of(type);
}

bool is_sound_field(const Field& field) {
  return field.initial.empty() ? field.type != Type::Nothing : is_value_of(field.type, field.initial);
}

bool is_sound(const Signature& signature) {
  const bool makes_thing = signature.returns == Type::Entity || signature.returns == Type::Handle;
  const bool makes_no_difference = signature.returns == Type::Nothing || signature.returns == Type::Handle;
  if (signature.has(Signature::kOwned) && (!makes_thing || signature.has(Signature::kQuery))) return false;
  if (signature.has(Signature::kCosmetic) && (!makes_no_difference || signature.has(Signature::kQuery))) return false;
  if (signature.has(Signature::kBuiltIn) && !cast_event_of(signature)) return false;
  return signature.fields.size() <= kMaxFields &&
         std::all_of(signature.fields.begin(), signature.fields.end(), is_sound_field);
}

bool is_known(const SourcePosition& position, const Code& code, size_t inlined_calls) {
  return position.file < code.files.size() && position.inlined <= inlined_calls;
}

// Checks the instructions of one function, once the spell's tables are known to be sound.
class FunctionVerifier {
 public:
  FunctionVerifier(const Code& code, uint32_t index) : code_(code), index_(index), function_(code.functions[index]) {}

  // Gives null, or what is wrong.
  const char* check(uint32_t at) const {
    const Instruction& instruction = function_.instructions[at];
    const OpcodeInfo& info = info_of(instruction.opcode);
    if (!allows(info.types, instruction.type)) return "its type is not allowed";
    if (!is_known(instruction.position, code_, code_.inlined_calls.size())) return "its place in the source is unknown";
    for (size_t i = 0; i < info.operands.size(); ++i) {
      if (!operand_fits(info.operands[i], instruction.operands[i], instruction.type, at)) {
        return "an operand is out of range";
      }
    }
    const bool writes_arguments = instruction.opcode == Opcode::WaitFor || instruction.opcode == Opcode::Ask;
    const OperandKind kind = writes_arguments ? OperandKind::SetValue : OperandKind::Value;
    for (const Argument& argument : instruction.arguments) {
      if (argument.type == Type::Nothing || !place_fits(kind, argument.operand, argument.type)) {
        return "an argument is out of range";
      }
    }
    return agrees_with_what_it_names(instruction) ? nullptr : "it does not agree with what it names";
  }

 private:
  bool operand_fits(OperandKind kind, Operand operand, Type type, uint32_t at) const {
    switch (kind) {
      case OperandKind::Forward: return operand > at && operand < function_.instructions.size();
      case OperandKind::Back: return operand <= at;
      case OperandKind::Function: return operand < code_.functions.size();
      case OperandKind::Import: return operand < code_.imports.size();
      case OperandKind::Signature: return operand < code_.signatures.size();
      default: return !is_place(kind) || place_fits(kind, operand, type);
    }
  }

  bool place_fits(OperandKind kind, Operand operand, Type type) const {
    const Extent extent = extent_of(kind, type);
    const Space space = space_of(operand);
    const uint32_t end = index_of(operand) + extent.slots;
    if (extent.slots == 0) return operand == 0;
    if (kind >= OperandKind::Pair && space != Space::Frame) return false;
    if (space == Space::Constant) return !extent.list && !is_written(kind) && end <= code_.constants.size();

    uint32_t holder = space == Space::Root ? 0 : index_;
    for (uint32_t hops = hops_of(operand); hops > 0; --hops) {
      if (!is_block(code_.functions[holder].kind)) return false;
      holder = code_.functions[holder].parent;
    }
    if (extent.list) return end <= code_.functions[holder].lists;
    if (holder == 0 && is_written(kind) && index_of(operand) < kFixedRootSlots) return false;
    return end <= code_.functions[holder].slots;
  }

  bool is_own_block(uint64_t index, FunctionKind kind) const {
    return index < code_.functions.size() && code_.functions[index].kind == kind &&
           code_.functions[index].parent == index_;
  }

  bool are_own_branches(uint32_t first, uint32_t count) const {
    for (uint64_t i = 0; i < count; ++i) {
      if (!is_own_block(first + i, FunctionKind::Branch)) return false;
    }
    return true;
  }

  bool calls(const Instruction& instruction, Operand index, FunctionKind kind) const {
    const Function& callee = code_.functions[index];
    Footprint given;
    given.add(instruction.arguments);
    return callee.kind == kind && given.fills(callee) && yields(instruction, callee.returns);
  }

  // An instruction may ignore a result by having no type.
  static bool yields(const Instruction& instruction, Type result) {
    return instruction.type == Type::Nothing || instruction.type == result;
  }

  bool handles(Operand handler, const Signature& event) const {
    Footprint given{1, 0};
    given.add(event.fields);
    return is_own_block(handler, FunctionKind::Handler) && given.fills(code_.functions[handler]);
  }

  bool is_condition(uint32_t index) const {
    return is_own_block(index, FunctionKind::Formula) && code_.functions[index].returns == Type::Bool;
  }

  // The params follow the first `count` of: the caster, the target, the point, and the cast to copy.
  static bool casts(std::span<const Argument> arguments, size_t count, const Signature& params) {
    constexpr Type kLeading[] = {Type::Entity, Type::Entity, Type::Vec3, Type::Cast};
    if (arguments.size() < count) return false;
    for (size_t i = 0; i < count; ++i) {
      if (arguments[i].type != kLeading[i]) return false;
    }
    return matches(arguments.subspan(count), params);
  }

  static bool sends(std::span<const Argument> arguments, const Signature& event) {
    return !event.has(Signature::kBuiltIn) && matches(arguments, event);
  }

  static bool are_in_frame(std::span<const Argument> arguments) {
    return std::all_of(arguments.begin(), arguments.end(),
                       [](const Argument& argument) { return space_of(argument.operand) == Space::Frame; });
  }

  bool agrees_with_what_it_names(const Instruction& instruction) const {
    const auto& [a, b, c, d] = instruction.operands;
    const std::span<const Argument> arguments = instruction.arguments;
    switch (instruction.opcode) {
      case Opcode::MakeList:
        return std::all_of(arguments.begin(), arguments.end(),
                           [&](const Argument& item) { return item.type == instruction.type; });
      case Opcode::Call:
      case Opcode::Evaluate: return calls(instruction, b, FunctionKind::Called);
      case Opcode::Fork: return calls(instruction, a, FunctionKind::Fork);
      case Opcode::Return: return instruction.type == function_.returns;
      case Opcode::Host: return matches(arguments, code_.imports[b]) && yields(instruction, code_.imports[b].returns);
      case Opcode::Parallel: return b > 0 && are_own_branches(a, b);
      case Opcode::Race: return c > 0 && are_own_branches(b, c);
      case Opcode::Defer: return is_own_block(a, FunctionKind::Defer);
      case Opcode::On: return handles(a, code_.signatures[b]) && space_of(d) == Space::Constant;
      case Opcode::WaitFor:
        return matches(arguments, code_.signatures[b]) && !plans_a_cast(code_.signatures[b]) &&
               (c == 0 || is_condition(c - 1));
      case Opcode::Emit: return sends(arguments, code_.signatures[a]);
      case Opcode::Ask: return sends(arguments, code_.signatures[a]) && are_in_frame(arguments);
      case Opcode::Cast: return casts(arguments, 3, code_.signatures[c]);
      case Opcode::StartCast: return casts(arguments, 4, code_.signatures[c]);
      case Opcode::ReadCast: return c < std::size(kCastMembers) && kCastMembers[c].type == instruction.type;
      case Opcode::PeekAttempt:
      case Opcode::SetParam: return function_.kind == FunctionKind::Handler;
      default: return true;
    }
  }

  const Code& code_;
  uint32_t index_;
  const Function& function_;
};

bool has_sound_shape(const Function& function, uint32_t index) {
  if ((function.kind == FunctionKind::Main) != (index == 0)) return false;
  if (is_block(function.kind) ? function.parent >= index : function.parent != 0) return false;
  if (uint64_t{function.slots} + function.lists > kMaxFrameSlots) return false;
  if (function.parameter_slots > function.slots || function.parameter_lists > function.lists) return false;
  if (function.instructions.empty()) return false;
  const Opcode last = function.instructions.back().opcode;
  if (last != Opcode::Return && last != Opcode::Loop && last != Opcode::Finish) return false;

  const bool returns = function.returns != Type::Nothing;
  switch (function.kind) {
    case FunctionKind::Main: return !returns && Footprint{}.fills(function) && function.slots >= kFixedRootSlots;
    case FunctionKind::Called: return true;
    case FunctionKind::Fork:
    case FunctionKind::Handler: return !returns;
    case FunctionKind::Branch: return !returns && Footprint{}.fills(function);
    case FunctionKind::Defer: return !returns && Footprint{1, 0}.fills(function);
    case FunctionKind::Formula: return returns && Footprint{}.fills(function);
  }
  return false;
}

bool fits_the_root(const Variable& variable, const Function& main) {
  if (!is_value_of(variable.type, variable.initial)) return false;
  if (is_list(variable.type)) return variable.index < main.lists;
  return variable.index >= kFixedRootSlots && variable.index <= main.slots - width_of(variable.type);
}

bool is_start_formula(const Code& code, uint32_t index, Type returns) {
  if (index == 0) return true;
  if (index >= code.functions.size()) return false;
  const Function& function = code.functions[index];
  return function.kind == FunctionKind::Formula && function.parent == 0 && function.returns == returns;
}

bool is_sound_meta(const MetaEntry& entry, const Code& code) {
  if (!is_value_of(entry.type, entry.words)) return false;
  const Type item = item_of(entry.type);
  if (item == Type::Number || item == Type::Vec3) return true;
  const uint64_t limit = item == Type::String ? code.meta_texts.size() : (item == Type::Bool ? 2 : 1);
  return std::all_of(entry.words.begin(), entry.words.end(), [&](uint64_t word) { return word < limit; });
}

// Gives null, or what is wrong with the sections that a spell may lack.
const char* check_optional_tables(const Code& code) {
  if (!is_start_formula(code, code.charges, Type::Number)) return "its charges are malformed";
  if (code.requirement != 0 && !code.requirements.empty()) return "it has its requires in both forms";
  for (const Requirement& requirement : code.requirements) {
    const bool is_formula = requirement.function != 0 && is_start_formula(code, requirement.function, Type::Bool);
    if (!is_formula || !is_known(requirement.position, code, 0)) return "a requirement is malformed";
  }
  for (const ValueFormula& value : code.values) {
    if (value.function == 0 || !is_start_formula(code, value.function, value.type)) return "a value is malformed";
  }
  if (!code.param_descriptions.empty() && code.param_descriptions.size() != code.params.size()) {
    return "the descriptions of its params are malformed";
  }
  for (const MetaEntry& entry : code.meta) {
    if (!is_sound_meta(entry, code)) return "its meta is malformed";
  }
  return nullptr;
}

// Gives null, or what is wrong.
const char* check_tables(const Code& code) {
  if (code.name.size == 0 || code.functions.empty()) return "it has no name or no steps";
  uint64_t instructions = 0;
  for (uint32_t i = 0; i < code.functions.size(); ++i) {
    if (!has_sound_shape(code.functions[i], i)) return "a function is malformed";
    instructions += code.functions[i].instructions.size();
  }
  if (instructions > kMaxInstructions) return "it has too many instructions";
  for (const std::span<const Variable> variables : {code.params, code.vars}) {
    for (const Variable& variable : variables) {
      if (!fits_the_root(variable, code.functions[0])) return "a param or var is malformed";
    }
  }
  for (const std::span<const Signature> signatures : {code.imports, code.signatures}) {
    if (!std::all_of(signatures.begin(), signatures.end(), is_sound)) return "a signature is malformed";
  }
  for (size_t i = 0; i < code.inlined_calls.size(); ++i) {
    if (!is_known(code.inlined_calls[i].position, code, i)) return "an inlined call is malformed";
  }
  if (!is_start_formula(code, code.requirement, Type::Bool) || !is_start_formula(code, code.cooldown, Type::Number)) {
    return "its requires or cooldown is malformed";
  }
  return check_optional_tables(code);
}

}  // namespace

bool verify(const Code& code, Region& region, Message& error) {
  if (const char* fault = check_tables(code)) return error.set("spell \"", code.name.view(), "\": ", fault);
  for (uint32_t index = 0; index < code.functions.size(); ++index) {
    const FunctionVerifier verifier(code, index);
    for (uint32_t at = 0; at < code.functions[index].instructions.size(); ++at) {
      if (const char* fault = verifier.check(at)) {
        return error.set("spell \"", code.name.view(), "\", function ", index, ", instruction ", at, " (",
                         info_of(code.functions[index].instructions[at].opcode).name, "): ", fault);
      }
    }
  }
  const char* fault = check_purity(code, region);
  return fault == nullptr || error.set("spell \"", code.name.view(), "\": ", fault);
}

}  // namespace spellvm
