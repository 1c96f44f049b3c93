// The instructions that read or change other casts, attempts, cooldowns and rates.
#include "vm/sim/casting.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/operands.h"
#include "vm/sim/owners.h"
#include "vm/sim/reading.h"
#include "vm/sim/timing.h"
#include "vm/support/sort.h"

namespace spellvm {
namespace {

// Sorting takes about this many instructions' time for each item.
constexpr uint64_t kWorkOfSorting = 4;

uint64_t word(const Execution& run, const Decoded& instruction, size_t which) {
  return operand(run, instruction, which)->bits;
}

// The tag of a Casts or a Cooling, if it has one.
std::optional<Name> tag_of(const Execution& run, const Decoded& instruction) {
  return instruction.operands[3] != 0 ? std::optional(word(run, instruction, 2)) : std::nullopt;
}

bool give_words(Execution& run, const Decoded& instruction, std::span<const uint64_t> words) {
  Slot list = {};
  if (!write_stored(run.world(), run.account(), &list, words, list_of(Type::Cast))) return run.halt(Stop::Failed);
  run.world().replace(run.account(), *operand(run, instruction, 0), list.list);
  return true;
}

// A peek that finds nothing gives its last operand.
bool give_fallback(Execution& run, const Decoded& instruction, size_t which) {
  Slot* result = operand(run, instruction, 0);
  const Slot* fallback = operand(run, instruction, which);
  if (is_list(instruction.type)) {
    run.world().replace(run.account(), *result, share(fallback->list));
  } else {
    copy_plain(result, fallback, instruction.type);
  }
  return true;
}

// Ends an instruction that has copied a value, and pays for a long list.
bool after_copy(Execution& run, bool is_copied, const Slot* copy, Type type) {
  if (!is_copied) return run.halt(Stop::Failed);
  return !is_list(type) || spend_past_allowance(run, work_of_copying(size_of(copy->list)));
}

// ---- Casts ----

bool this_cast(Execution& run, const Decoded& instruction) {
  operand(run, instruction, 0)->bits = run.cast().id();
  return true;
}

bool running(Execution& run, const Decoded& instruction) {
  uint64_t work = 0;
  const uint32_t count = count_tagged(run.world(), word(run, instruction, 1), word(run, instruction, 2), work);
  operand(run, instruction, 0)->number = count;
  return spend_past_allowance(run, work);
}

bool casts(Execution& run, const Decoded& instruction) {
  uint64_t work = 0;
  const OwnedCasts owned(run.world(), word(run, instruction, 1), tag_of(run, instruction), work);
  if (owned.failed()) return run.run_out();
  return spend(run, work + owned.ids().size()) && give_words(run, instruction, owned.ids());
}

bool read_cast(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  Cast* cast = world.casts.find(word(run, instruction, 1));
  const auto member = static_cast<CastMember>(instruction.operands[2]);
  uint64_t work = 0;
  if (!read_member(world, cast, member, run.account(), operand(run, instruction, 0), work))
    return run.halt(Stop::Failed);
  return spend_past_allowance(run, work);
}

bool peek(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  Cast* cast = world.casts.find(word(run, instruction, 1));
  const Readable* readable =
      cast != nullptr ? cast->spell().find_readable(word(run, instruction, 2), instruction.type) : nullptr;
  if (readable == nullptr) return give_fallback(run, instruction, 3);
  Slot* result = operand(run, instruction, 0);
  bool is_read = false;
  const bool goes_on = let_others_run(run, [&] {
    const int64_t spent_before = world.budget.spent();
    is_read = read_named(world, *cast, *readable, run.cast().family(), run.account(), result);
    run.cast().spell().entry->instructions += static_cast<uint64_t>(world.budget.spent() - spent_before);
  });
  return goes_on && after_copy(run, is_read, result, instruction.type);
}

bool cancel_tagged_casts(Execution& run, const Decoded& instruction) {
  return let_others_run(run, [&] {
    uint64_t work = 0;
    cancel_tagged(run.world(), word(run, instruction, 1), word(run, instruction, 0), &run.cast(), work);
    charge_work(run.world(), run.cast(), work);
  });
}

bool cancel_cast(Execution& run, const Decoded& instruction) {
  Cast* cast = run.world().casts.find_live(word(run, instruction, 0));
  return cast == nullptr || let_others_run(run, [&] { end_cast(run.world(), *cast, Stage::Cancelled); });
}

// ---- Attempts. The game can send an event called `casting` too, and then there is none. ----

bool peek_attempt(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  const HeardAttempt* attempt = world.in_progress.attempt;
  const Name name = word(run, instruction, 1);
  const Type type = instruction.type;
  const Variable* param = attempt != nullptr ? attempt->spell.find_param(name, type) : nullptr;
  if (param == nullptr) return give_fallback(run, instruction, 2);
  if (!spend_past_allowance(run, attempt->params.size() / 4)) return false;
  Slot* result = operand(run, instruction, 0);
  const Value* given = find_field(attempt->params, name, type);
  const Value empty;
  const bool is_copied = transfer(world, run.account(), result, (given != nullptr ? *given : empty).slots, type) &&
                         (given != nullptr || write_stored(world, run.account(), result, param->initial, type));
  return after_copy(run, is_copied, result, type);
}

bool set_param(Execution& run, const Decoded& instruction) {
  const HeardAttempt* attempt = run.world().in_progress.attempt;
  if (attempt == nullptr || attempt->is_copied == nullptr) return true;
  const Variable* param = attempt->spell.find_param(word(run, instruction, 0), instruction.type);
  if (param == nullptr) return true;
  const auto index = static_cast<size_t>(param - attempt->spell.code->params.data());
  if (attempt->is_copied[index]) return true;
  Slot* slots = attempt->params[index].value.slots;
  return after_copy(run, transfer(run.world(), nullptr, slots, operand(run, instruction, 1), param->type), slots,
                    param->type);
}

// ---- Cooldowns. The older form of each instruction is about the caster, and has no entity as its third operand. ----

Entity entity_of(const Execution& run, const Decoded& instruction) {
  const bool is_older = instruction.opcode == Opcode::CooldownLeft || instruction.opcode == Opcode::SetCooldown;
  return is_older ? run.cast().caster() : word(run, instruction, 2);
}

bool read_recharge(Execution& run, const Decoded& instruction) {
  const World& world = run.world();
  const Recharge recharge =
      world.cooldowns.recharge(world.scheduler.now(), entity_of(run, instruction), word(run, instruction, 1));
  operand(run, instruction, 0)->number =
      instruction.opcode == Opcode::ChargesSpent ? recharge.spent : to_seconds(recharge.left);
  return true;
}

bool set_recharge(Execution& run, const Decoded& instruction) {
  const double seconds = operand(run, instruction, 1)->number;
  if (!check_time(run, seconds)) return false;
  return set_cooldown(run.world(), entity_of(run, instruction), word(run, instruction, 0), to_flicks(seconds)) ||
         run.halt(Stop::Failed);
}

bool cooling(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  const Entity caster = word(run, instruction, 1);
  const std::optional<Name> tag = tag_of(run, instruction);
  const size_t looked_at = world.cooldowns.count_running(world.heap, caster);
  if (!spend(run, looked_at)) return false;
  const Borrowed<Name> names(world.scratch, looked_at);
  if (names.failed()) return run.run_out();
  size_t count = 0;
  for (const Cooldown* cooldown : world.cooldowns.of_caster(caster)) {
    const LinkedSpell* spell = world.spells.find(cooldown->spell);
    const bool is_chosen = spell != nullptr && (!tag.has_value() || spell->has_tag(*tag));
    if (is_chosen && cooldown->at(world.scheduler.now()).spent > 0) names[count++] = cooldown->spell;
  }
  if (!spend_past_allowance(run, count * kWorkOfSorting)) return false;
  const auto text_of = [&](Name name) { return world.spells.find_name(name)->text.view(); };
  sort_compactly(names.data(), names.data() + count, [&](Name a, Name b) { return text_of(a) < text_of(b); });
  return give_words(run, instruction, names.span().first(count));
}

// ---- Rates ----

bool time_rate(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  const double factor = operand(run, instruction, 1)->number;
  if (!is_finite(factor)) return run.fail("the rate is infinite or not a number");
  if (factor < 0) return run.fail("the rate is negative");
  const bool is_on_entity = instruction.opcode == Opcode::RateOnEntity;
  const RateTarget target{is_on_entity, word(run, instruction, 2), is_on_entity ? word(run, instruction, 3) : 0};
  const uint64_t id = world.things.next_handle() | kRateBit;
  Rate* rate = create_rate(world, *run.strand, id, factor);
  uint64_t work = 0;
  if (rate == nullptr || !apply_rate(world, *rate, target, work)) return run.halt(Stop::Failed);
  operand(run, instruction, 0)->bits = id;
  return spend(run, work + work_of_change(world, *rate));
}

}  // namespace

InstructionFunction cast_function_for(Opcode opcode) {
  switch (opcode) {
    case Opcode::This: return asking<this_cast>;
    case Opcode::Running: return asking<running>;
    case Opcode::Casts: return asking<casts>;
    case Opcode::ReadCast: return asking<read_cast>;
    case Opcode::Peek: return asking<peek>;
    case Opcode::Cancel: return changing<cancel_tagged_casts>;
    case Opcode::CancelCast: return changing<cancel_cast>;
    case Opcode::PeekAttempt: return asking<peek_attempt>;
    case Opcode::SetParam: return asking<set_param>;
    case Opcode::CooldownLeft:
    case Opcode::CooldownLeftOf:
    case Opcode::ChargesSpent: return asking<read_recharge>;
    case Opcode::SetCooldown:
    case Opcode::SetCooldownOf: return changing<set_recharge>;
    case Opcode::Cooling: return asking<cooling>;
    case Opcode::RateOnEntity:
    case Opcode::RateOnCast: return changing<time_rate>;
    default: SPELLVM_ASSERT(!"the interpreter runs every other opcode itself"); return nullptr;
  }
}

}  // namespace spellvm
