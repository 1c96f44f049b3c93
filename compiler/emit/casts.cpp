// The part of Emitter for other casts, cooldowns and time rates. Where a step or a call uses nothing that version 1.1
// added, it gets the instruction that 1.0.0 gave it.
#include "compiler/emit/emitter.h"

namespace spellvm::compiler {

Operand Emitter::cast_builtin(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  std::array<Operand, 3> inputs{};
  for (size_t i = 0; i < expr.operands.size(); ++i) inputs[i] = value(expr.operands[i]);
  const bool has_second = expr.operands.size() > 1;
  code_.at(expr.place);
  const auto produce = [&](Opcode opcode, Type type = Type::Nothing) {
    return code_.produce(mark, target, expr.type, opcode, inputs, type);
  };
  switch (expr.builtin) {
    case Builtin::CooldownLeft: return produce(has_second ? Opcode::CooldownLeftOf : Opcode::CooldownLeft);
    case Builtin::ChargesSpent:
      if (!has_second) inputs[1] = root_slot(kCasterSlot);
      return produce(Opcode::ChargesSpent);
    case Builtin::Cooling:
    case Builtin::Casts:
      if (!has_second) inputs[1] = tables_.word(0);
      inputs[2] = has_second ? 1 : 0;
      return produce(expr.builtin == Builtin::Casts ? Opcode::Casts : Opcode::Cooling);
    case Builtin::ReadCast: inputs[1] = static_cast<Operand>(expr.number); return produce(Opcode::ReadCast, expr.type);
    default: return produce(expr.builtin == Builtin::Peek ? Opcode::Peek : Opcode::PeekAttempt, expr.type);
  }
}

// The target or the point of a cast step. The checker has left it out if it comes from the cast to copy.
Operand Emitter::aim_of(const CheckedStep& step, FieldId id, Operand like) {
  if (const Expr* given = step.field(id)) return value(*given);
  const auto member = static_cast<Operand>(id == FieldId::Target ? CastMember::Target : CastMember::Point);
  const Type type = kCastMembers[member].type;
  code_.at(step.place);
  return code_.produce(code_.mark(), {}, type, Opcode::ReadCast, {like, member}, type);
}

void Emitter::emit_cast(const CheckedStep& step) {
  const bool is_lenient = step.spell == nullptr && !step.arguments.empty();
  const int flags = (is_lenient ? Signature::kLenient : 0) |
                    (step.node->has_flag(FieldId::Tied) ? Signature::kTied : 0) |
                    (step.node->has_flag(FieldId::IgnoreCooldown) ? Signature::kIgnoresCooldown : 0);
  const Expr* copied = step.field(FieldId::Like);
  const bool gives_cast = flags != 0 || copied != nullptr || step.named != nullptr;

  const Mark mark = code_.mark();
  const Operand spell = value(*step.field(FieldId::Spell));
  Operand like = 0;
  if (gives_cast) like = copied != nullptr ? value(*copied) : tables_.word(0);
  std::vector<Argument> arguments = {{Type::Entity, value(*step.field(FieldId::Caster))},
                                     {Type::Entity, aim_of(step, FieldId::Target, like)},
                                     {Type::Vec3, aim_of(step, FieldId::Point, like)}};
  if (gives_cast) arguments.push_back({Type::Cast, like});
  const std::vector<Argument> with = arguments_of(step);
  arguments.insert(arguments.end(), with.begin(), with.end());
  std::vector<Field> params;
  for (const NamedExpr& param : step.arguments) params.push_back({tables_.text(param.name), param.value.type});

  const std::array<Operand, 3> inputs = {spell, tables_.signature("", params, static_cast<uint8_t>(flags))};
  const Operand result = code_.produce(mark, {}, gives_cast ? Type::Cast : Type::Bool,
                                       gives_cast ? Opcode::StartCast : Opcode::Cast, inputs, Type::Nothing, arguments);
  if (step.variable == nullptr && step.named == nullptr) return code_.release(mark);
  bind(gives_cast ? step.named : step.variable, result);
  if (!gives_cast || step.variable == nullptr) return;

  const Operand started = code_.allocate(Type::Bool);
  const Label refused = code_.label();
  code_.emit(Opcode::Move, {started, tables_.word(0)}, Type::Bool);
  code_.emit(Opcode::JumpIfEqual, {result, tables_.word(0), refused}, Type::Cast);
  code_.emit(Opcode::Move, {started, tables_.word(1)}, Type::Bool);
  code_.bind(refused);
  bind(step.variable, started);
}

void Emitter::emit_set_cooldown(const CheckedStep& step) {
  const Mark mark = code_.mark();
  const Operand seconds = value(*step.field(FieldId::Seconds));
  const Expr* spell = step.field(FieldId::Spell);
  const Operand name = spell != nullptr ? value(*spell) : tables_.string(emission_.spell.name());
  const Expr* on = step.field(FieldId::On);
  const Operand whose = on != nullptr ? value(*on) : 0;
  code_.at(step.place);
  code_.emit(on != nullptr ? Opcode::SetCooldownOf : Opcode::SetCooldown, {name, seconds, whose});
  code_.release(mark);
}

void Emitter::emit_time_rate(const CheckedStep& step) {
  const Mark mark = code_.mark();
  std::array<Operand, 3> inputs = {value(*step.field(FieldId::Rate))};
  const Expr* cast = step.field(FieldId::Cast);
  if (cast != nullptr) {
    inputs[1] = value(*cast);
  } else {
    inputs[2] = value(*step.field(FieldId::Tag));
    inputs[1] = value(*step.field(FieldId::On));
  }
  code_.at(step.place);
  const Opcode opcode = cast != nullptr ? Opcode::RateOnCast : Opcode::RateOnEntity;
  bind(step.variable, code_.produce(mark, {}, Type::Handle, opcode, inputs));
  if (step.variable == nullptr) code_.release(mark);
}

}  // namespace spellvm::compiler
