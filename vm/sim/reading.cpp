#include "vm/sim/reading.h"

#include "vm/sim/blocks.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

bool work_out_value(World& world, Cast& cast, const Readable& value, Account* account, Slot* to) {
  if (!may_nest(world)) return false;
  const Deeper nested(world.in_progress.nesting);
  const Routine& routine = cast.spell().routines[value.place];
  const BlockFrame frame(world, cast, routine, &cast.instance.root, 0);
  if (frame.get() == nullptr) return false;
  Execution run(world, Execution::Mode::Question);
  return run_rare_block(world, run, cast, cast, routine, frame.get()) &&
         transfer(world, account, to, run.at(run.decoded().operands[0]), value.type);
}

}  // namespace

AtExpenseOf::AtExpenseOf(Family& payer, Cast& worker)
    : payer_(payer),
      worker_(worker),
      is_same_family_(&worker.family() == &payer),
      own_(std::exchange(worker.family(), payer)),
      spell_instructions_(worker.spell().entry->instructions) {}

AtExpenseOf::~AtExpenseOf() {
  if (!is_same_family_) payer_ = std::exchange(worker_.family(), own_);
  worker_.spell().entry->instructions = spell_instructions_;
}

Name outcome_of(const World& world, const Cast& cast) {
  return cast.has_ended() ? world.names.outcomes[static_cast<size_t>(cast.stage)] : 0;
}

bool write_tags(World& world, Account* account, Slot& to, const LinkedSpell& spell) {
  return write_stored(world, account, &to, spell.tags, list_of(Type::String));
}

bool read_member(World& world, Cast* cast, CastMember member, Account* account, Slot* to, uint64_t& work) {
  if (cast == nullptr) {
    const Value empty;
    return transfer(world, account, to, empty.slots, kCastMembers[static_cast<size_t>(member)].type);
  }
  switch (member) {
    case CastMember::Live: to->bits = cast->has_ended() ? 0 : 1; break;
    case CastMember::Spell: to->bits = cast->spell().name; break;
    case CastMember::Caster: to->bits = cast->caster(); break;
    case CastMember::Target: to->bits = cast->target(); break;
    case CastMember::Point: store_vec3(to, cast->point()); break;
    case CastMember::Owner: to->bits = cast->owner(); break;
    case CastMember::Elapsed: to->number = to_seconds(elapsed_of(world, *cast)); break;
    case CastMember::Rate: to->number = factor_of(rate_of(world, *cast, work)); break;
    case CastMember::Outcome: to->bits = outcome_of(world, *cast); break;
    case CastMember::Tags:
      work += work_of_copying(cast->spell().tags.size_bytes());
      return write_tags(world, account, *to, cast->spell());
  }
  return true;
}

bool read_named(World& world, Cast& cast, const Readable& readable, Family& payer, Account* account, Slot* to) {
  if (!readable.is_value) return transfer(world, account, to, cast.slots() + readable.place, readable.type);
  const KeepBusy busy(world, cast);
  const AtExpenseOf expense(payer, cast);
  return work_out_value(world, cast, readable, account, to);
}

}  // namespace spellvm
