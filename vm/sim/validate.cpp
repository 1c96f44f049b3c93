#include "vm/sim/validate.h"

#include <cmath>

#include "vm/sim/owning.h"
#include "vm/sim/ties.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

// Notes the first claim that fails, in its own words.
#define SPELLVM_CLAIM(claim) note(static_cast<bool>(claim), #claim)

// It counts everything afresh, and compares that with the counts that the world keeps.
class Validator {
 public:
  explicit Validator(const World& world) : world_(world), now_(world.scheduler.now()) {}

  const char* run(bool is_in_call) {
    const InProgress& in_progress = world_.in_progress;
    SPELLVM_CLAIM(in_progress.execution == nullptr && in_progress.nesting == 0 && in_progress.defers == 0);
    SPELLVM_CLAIM(!world_.scheduler.has_put_off_work() && !world_.scheduler.has_due(now_));
    world_.casts.for_each([&](Cast* cast) { check_cast(*cast); });
    SPELLVM_CLAIM(casts_ == world_.casts.size() && grouped_ == casts_ && strands_ == world_.casts.strands());
    SPELLVM_CLAIM(listeners_ == world_.events.size() && things_ == world_.things.size());
    SPELLVM_CLAIM(cosmetic_words_ == world_.things.words_held(true) && kept_words_ == world_.things.words_held(false));
    SPELLVM_CLAIM(inner_things_ == world_.things.inner_count() && has_reaching_ == world_.casts.does_any_reach());
    world_.rates.for_each_entity([&](const RatedEntity* rated) {
      check_subject(*rated);
      SPELLVM_CLAIM(rated->rate_count > 0 || rated->game_factor != 1);
    });
    check_queues();
    check_cooldowns();
    check_commands();

    uint64_t casts_of_spells = 0;
    for (const LinkedSpell* spell : world_.spells.all()) casts_of_spells += spell->casts;
    SPELLVM_CLAIM(casts_of_spells == casts_);
    SPELLVM_CLAIM(is_in_call ? words_ <= world_.used : words_ == world_.used);
    return fault_;
  }

 private:
  void note(bool holds, const char* claim) {
    if (!holds && fault_ == nullptr) fault_ = claim;
  }

  void check_cast(Cast& cast) {
    ++casts_;
    SPELLVM_CLAIM(cast.id() > std::exchange(newest_id_, cast.id()) && cast.id() <= world_.casts.last_serial());
    SPELLVM_CLAIM(world_.casts.find(cast.id()) == &cast && cast.stage == Stage::Live && !cast.is_busy);
    SPELLVM_CLAIM(cast.started <= now_ && (cast.extras() != nullptr || cast.spell().is_simple));
    SPELLVM_CLAIM(cast.kind() == StrandKind::Main && cast.family().spent >= 0);
    if (cast.links.previous->links.next == nullptr) check_group(cast);

    SPELLVM_CLAIM(cast.is_tied == (world_.things.find_inner(cast.id()) != nullptr));
    has_reaching_ |= cast.spell().reaches_casts;

    held_ = {kCastWords};
    check_strand(cast, cast);
    for (ChildStrand* child : cast.children()) {
      held_.words += kChildStrandWords;
      SPELLVM_CLAIM((child->parent != nullptr) == (child->kind() == StrandKind::Branch));
      SPELLVM_CLAIM(child->parent == nullptr || child->parent->waiting == Waiting::Branches);
      check_strand(cast, *child);
    }
    if (cast.has_clock()) check_clock(cast);
    SPELLVM_CLAIM(cast.has_clock() || held_.rates_below == 0);
    SPELLVM_CLAIM(held_.strands == cast.strands() && held_.guarded_things == cast.guarded_things);
    SPELLVM_CLAIM(held_.cosmetic_things == cast.cosmetic_things);
    SPELLVM_CLAIM(cast.extras() == nullptr || held_.kept_handles == cast.extras()->kept_handles);
    SPELLVM_CLAIM(held_.words + static_cast<uint64_t>(std::round(held_.list_words)) == cast.account()->words);
    words_ += cast.account()->words;
  }

  void check_clock(Cast& cast) {
    held_.words += kClockWords;
    const RatedCast& rated = *world_.rates.find(cast);
    check_subject(rated);
    SPELLVM_CLAIM(rated.cast == &cast && rated.rates_below == held_.rates_below);
    SPELLVM_CLAIM(rated.slowing_rates_below == held_.slowing_rates_below);
    SPELLVM_CLAIM(rated.holder == nullptr || rated.holder->cast == holder_of(world_, cast));
    const Deadline* first = rated.waits.first();
    const Flicks due = first != nullptr ? rated.time.at(now_).instant_of(first->due) : kNever;
    SPELLVM_CLAIM(rated.is_set ? rated.due == due && rated.order == first->order : due == kNever || due > kEndOfTime);
  }

  void check_subject(const RateSubject& subject) {
    uint32_t count = 0;
    for (const Rate* rate : subject.rates) {
      ++count;
      SPELLVM_CLAIM(rate->subject == &subject && rate->is_on_entity == subject.is_entity);
      SPELLVM_CLAIM(rate->subject_links.next == nullptr || rate->subject_links.next->id > rate->id);
    }
    SPELLVM_CLAIM(count == subject.rate_count && !subject.is_unsettled);
  }

  void check_inner_thing(const Thing& thing) {
    ++inner_things_;
    ++held_.guarded_things;
    held_.words += thing.has(kThingIsRate) ? kRateWords : kTieWords;
    SPELLVM_CLAIM(world_.things.find_inner(thing.id) == &thing);
    if (thing.has(kThingIsRate)) {
      const auto& rate = static_cast<const Rate&>(thing);
      held_.rates_below += rate.is_on_entity ? 1 : 0;
      held_.slowing_rates_below += rate.is_on_entity && rate.factor < 1 ? 1 : 0;
      return;
    }
    const Cast* tied = world_.casts.find(thing.id);
    SPELLVM_CLAIM(tied != nullptr && tied->id() > thing.strand->cast().id());
    if (const RatedCast* rated = tied != nullptr ? world_.rates.find(*tied) : nullptr) {
      held_.rates_below += rated->rates_below;
      held_.slowing_rates_below += rated->slowing_rates_below;
    }
  }

  void check_group(Cast& first) {
    uint32_t size = 0;
    for (const Cast* cast : LinkedList<Cast>(&first)) {
      ++size;
      SPELLVM_CLAIM(cast->owner() == first.owner() && cast->spell().digest == first.spell().digest);
      SPELLVM_CLAIM(cast->links.next == nullptr || cast->links.next->id() > cast->id());
    }
    uint32_t groups_like_it = 0;
    world_.casts.for_each_group(first.owner(), [&](Cast& other) {
      if (other.spell().digest == first.spell().digest) groups_like_it += &other == &first ? 1 : 2;
    });
    SPELLVM_CLAIM(size == first.group_size && groups_like_it == 1);
    grouped_ += size;
  }

  // A shared list counts once, so each of its holders counts its share.
  static double share_of(const List* list) {
    return list == nullptr ? 0 : static_cast<double>(list_words(list->capacity)) / list->holders;
  }

  void check_strand(Cast& cast, Strand& strand) {
    ++strands_;
    ++held_.strands;
    SPELLVM_CLAIM(&strand.cast() == &cast);
    const Exit* exit = strand.exits();
    const Cell* at = strand.position();
    for (Frame* frame = strand.frame();; frame = frame->link) {
      const Routine& routine = *cast.spell().decoded_at(at).routine;
      SPELLVM_CLAIM(!frame->has(Frame::kAtomic));
      held_.words += routine.memory;
      for (uint32_t i = routine.plain_slots; i < routine.slots; ++i)
        held_.list_words += share_of(frame->slots()[i].list);
      for (; exit != nullptr && exit->frame == frame; exit = exit->below) check_exit(strand, *exit);
      if (!frame->has(Frame::kCalled)) break;
      at = cast.spell().call_of(*frame);
    }
    SPELLVM_CLAIM(exit == nullptr);
    check_wait(strand);
    for (const Thing* thing : strand.things) check_thing(strand, *thing);
  }

  void check_exit(const Strand& strand, const Exit& exit) {
    held_.words += kExitWords;
    if (exit.instruction->opcode == Opcode::Defer) return;
    const auto& handler = static_cast<const EventHandler&>(exit);
    check_listener(strand, handler, world_.events.handlers());
    const bool ends_run = handler.links.next == nullptr || handler.links.next->priority != handler.priority;
    SPELLVM_CLAIM(!ends_run ||
                  (handler.other_end->other_end == &handler && handler.other_end->priority == handler.priority));
  }

  void check_listener(const Strand& strand, const Listener& listener, const Listeners& kind) {
    ++listeners_;
    SPELLVM_CLAIM(listener.strand == &strand && !listener.is_running &&
                  listener.order <= world_.scheduler.last_order());
    SPELLVM_CLAIM(listener.links.next == nullptr || !listener.links.next->is_before(listener));
    const bool is_first = listener.links.previous->links.next == nullptr;
    SPELLVM_CLAIM(is_first == (kind.first_in(listener.channel) == &listener));
  }

  void check_wait(Strand& strand) {
    const Waiting waiting = strand.waiting;
    SPELLVM_CLAIM(waiting != Waiting::No && waiting != Waiting::Woken && waiting != Waiting::Starting);
    if (strand.details != nullptr) {
      SPELLVM_CLAIM((waiting == Waiting::Event) == (strand.details->waiter != nullptr));
      SPELLVM_CLAIM((waiting == Waiting::Branches) != strand.details->branches.empty());
    }
    SPELLVM_CLAIM(waiting != Waiting::Forks || !strand.cast().children().empty());
    if (waiting == Waiting::NextFrame || waiting == Waiting::Held || waiting == Waiting::Paused) ++queued_;
    if (waiting == Waiting::Event) {
      held_.words += kExitWords;
      check_listener(strand, *strand.details->waiter, world_.events.waiters());
    }
    if (waiting == Waiting::Frames) {
      const RatedCast* rated = world_.rates.find(strand.cast());
      const bool is_parked = rated != nullptr && rated->skips_frames;
      SPELLVM_CLAIM(is_parked == (strand.timer->clock != nullptr));
      SPELLVM_CLAIM(strand.timer->due > (is_parked ? 0 : static_cast<int64_t>(world_.scheduler.tick())));
    } else if (waiting == Waiting::Seconds || (waiting == Waiting::Event && strand.timer != nullptr)) {
      SPELLVM_CLAIM(time_left(world_, strand) > 0 && strand.timer->order <= strand.serial);
      SPELLVM_CLAIM(strand.next->previous == &strand && strand.previous->next == &strand);
      SPELLVM_CLAIM(&strand == &strand.timer->strands.last() ||
                    static_cast<Strand*>(strand.next)->serial > strand.serial);
    }
  }

  void check_thing(const Strand& strand, const Thing& thing) {
    SPELLVM_CLAIM(thing.strand == &strand);
    if (thing.has(kThingIsInner)) return check_inner_thing(thing);
    ++things_;
    SPELLVM_CLAIM(thing.born <= now_ && !thing.has(kThingIsPending) && !thing.has(kThingIsGone));
    SPELLVM_CLAIM(thing.has(kThingIsEntity) ? world_.things.find_entity(thing.id) != nullptr
                                            : world_.things.find_handle(thing.id) == &thing);
    const uint64_t words = kThingWords + thing.site->binding->words + (thing.is_open() ? thing.tail().list_words : 0);
    if (thing.has(kThingIsCosmetic)) {
      ++held_.cosmetic_things;
      cosmetic_words_ += words;
    } else if (thing.has(kThingIsOutsideGuards)) {
      ++held_.kept_handles;
      kept_words_ += words;
    } else {
      ++held_.guarded_things;
      held_.words += words;
    }
  }

  void check_queues() {
    uint64_t in_queues = 0;
    for (const Waiting waiting : {Waiting::NextFrame, Waiting::Held, Waiting::Paused}) {
      world_.scheduler.queue_of(waiting).for_each([&](const Strand& strand) {
        ++in_queues;
        SPELLVM_CLAIM(strand.waiting == waiting && strand.next->previous == &strand);
      });
    }
    SPELLVM_CLAIM(in_queues == queued_);
  }

  void check_cooldowns() {
    for (const Cooldown* cooldown : world_.cooldowns.running()) {
      const Recharge recharge = world_.cooldowns.recharge(now_, cooldown->caster, cooldown->spell);
      SPELLVM_CLAIM(recharge.spent > 0 && recharge.left == cooldown->due - now_ && recharge.length >= recharge.left);
    }
  }

  void check_commands() {
    uint64_t commands = 0;
    for (const QueuedCommand* queued : world_.commands.all()) {
      ++commands;
      words_ += CommandQueue::words_of(queued->command);
      for (const NamedValue& field : queued->command.fields) {
        if (const List* list = field.value.list()) words_ += list_words(list->capacity);
      }
    }
    SPELLVM_CLAIM(commands == world_.commands.size());
  }

  // What the cast that is being checked holds.
  struct Held {
    uint64_t words = 0;
    double list_words = 0;
    uint32_t strands = 0;
    uint32_t guarded_things = 0;
    uint32_t cosmetic_things = 0;
    uint32_t kept_handles = 0;
    uint32_t rates_below = 0;
    uint32_t slowing_rates_below = 0;
  };

  const World& world_;
  const Flicks now_;
  const char* fault_ = nullptr;
  Held held_;
  uint64_t newest_id_ = 0;
  uint64_t casts_ = 0;
  uint64_t grouped_ = 0;
  uint64_t strands_ = 0;
  uint64_t queued_ = 0;
  uint64_t listeners_ = 0;
  uint64_t things_ = 0;
  uint64_t inner_things_ = 0;
  bool has_reaching_ = false;
  uint64_t words_ = 0;
  uint64_t cosmetic_words_ = 0;
  uint64_t kept_words_ = 0;
};

#undef SPELLVM_CLAIM

}  // namespace

const char* validate(const World& world, bool is_in_call) { return Validator(world).run(is_in_call); }

#ifdef SPELLVM_CHECKED
void validate_if_checked(const World& world) {
  // Validating takes time in proportion to the world, so a large one gets it after only some calls.
  constexpr uint64_t kSmallWorld = 200;
  const uint64_t size = world.casts.strands() + world.things.size() + world.events.size() + world.commands.size() +
                        world.cooldowns.size() + world.spells.all().size();
  const uint64_t call = mix(world.scheduler.tick(), mix(size, static_cast<uint64_t>(world.budget.spent())));
  if (size > kSmallWorld && call % size != 0) return;
  if (const char* fault = validate(world, true)) fail_assertion(fault, __FILE__, __LINE__);
}
#endif

}  // namespace spellvm
