#include "vm/sim/lifetime.h"

#include <cstddef>

#include "vm/sim/blocks.h"
#include "vm/sim/cast_events.h"
#include "vm/sim/delivery.h"
#include "vm/sim/notices.h"
#include "vm/sim/owning.h"
#include "vm/sim/ties.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

static_assert(offsetof(Cast, instance) + sizeof(Instance) == sizeof(Cast), "the root frame's slots must follow it");

// Cleaning these up takes about as long as making them did, which has been counted. So only a great many count again.
uint64_t work_of_clean_up(const Cast& cast) { return (cast.strands() * 2 + cast.guarded_things) / 8; }

// Ends a strand's wait, undoes its exits, and frees the frames that it has called. It has details.
SPELLVM_INLINE void leave_frames(World& world, Strand& strand, bool cancelled, CleanUpBudget* clean_up) {
  StrandDetails& details = *strand.details;
  stop_waiting(world, strand);
  if (details.frame->has(Frame::kCalled)) {
    unwind(world, strand, details.frame, strand.position(), cancelled, clean_up);
  } else if (details.exits != nullptr) {
    undo_exits(world, strand, details.frame, UINT32_MAX, cancelled, clean_up);
  }
}

SPELLVM_NOINLINE void clean_up_strands(World& world, Cast& cast) {
  charge_work(world, cast, work_of_clean_up(cast));
  if (cast.details == nullptr) return world.scheduler.unschedule(world.heap, cast);
  CleanUpBudget budget{world.budget.family_limit()};
  const bool cancelled = cast.was_cut_short();
  while (ChildStrand* child = cast.children().last()) finish_child(world, *child, cancelled, &budget);
  leave_frames(world, cast, cancelled, &budget);
}

SPELLVM_INLINE void leave_family(World& world, Cast& cast) {
  SharedFamily* family = cast.shared_family();
  if (family == nullptr) return;
  cast.extras()->family = &cast.own_family;
  if (--family->casts == 0) world.heap.destroy(family);
}

SPELLVM_INLINE void free_cast(World& world, Cast& cast) {
  LinkedSpell& spell = cast.spell();
  if (SPELLVM_RARELY(spell.has_root_lists)) world.drop_lists(*cast.account(), spell.routines[0], &cast.instance.root);
  leave_family(world, cast);
  if (--spell.casts == 0) world.spells.note_less_use(spell);
  SPELLVM_ASSERT(cast.account()->words == kCastWords + spell.root_memory);
  world.free(nullptr, &cast, cast_size(spell, cast.extras() != nullptr), kCastWords + spell.root_memory);
}

SPELLVM_NOINLINE void release_things_of_child(World& world, Cast& cast, ChildStrand& child, bool cancelled) {
  if (cast.has_ended()) return release_things(world, cast, child, cancelled);
  InProgress& in_progress = world.in_progress;
  const EndingStrand outer = std::exchange(in_progress.ending_strand, {cast.id(), in_progress.execution});
  release_things(world, cast, child, cancelled);
  in_progress.ending_strand = outer;
}

// A clean-up is one level of nesting. If a handler may hear of the cast's end, it leaves a level for that too.
SPELLVM_INLINE bool has_room_to_clean_up(const World& world) {
  const uint32_t nesting = world.in_progress.nesting;
  if (nesting + 1 < world.config.nesting || nesting == 0) return true;
  return nesting < world.config.nesting && !world.events.hears_cast_events();
}

SPELLVM_COLD void notify_end(World& world, Cast& cast) {
  cast.is_in_end_notice = true;
  notify(world, SPELL_NOTICE_END, &cast);
  cast.is_in_end_notice = false;
}

// It stays busy, so that working out one of its values cannot lead to another clean-up.
SPELLVM_NOINLINE void retire(World& world, Cast& cast) {
  leave_family(world, cast);
  world.casts.retire(cast);
  world.scheduler.note_put_off_work();
}

}  // namespace

bool join_family(World& world, Cast& cast, Cast& relative) {
  SharedFamily* family = relative.shared_family();
  if (family == nullptr) {
    family = world.heap.create<SharedFamily>();
    if (family == nullptr) return world.run_out();
    static_cast<Family&>(*family) = relative.own_family;
    relative.extras()->family = family;
  }
  cast.extras()->family = family;
  ++family->casts;
  return true;
}

SPELLVM_NOINLINE void discard_cast(World& world, Cast& cast) {
  SPELLVM_ASSERT(cast.stage == Stage::Proposed);
  free_cast(world, cast);
}

ChildStrand* create_child(World& world, Cast& cast, const Routine& routine, Strand* parent) {
  CastExtras& extras = *cast.extras();
  if (extras.strands >= world.config.strands) {
    world.error.set("the cast has more strands than the limit of ", world.config.strands);
    return nullptr;
  }
  void* block = world.allocate(cast.account(), sizeof(ChildStrand), kChildStrandWords);
  if (block == nullptr) return nullptr;
  Frame* frame = world.create_frame(*cast.account(), routine, {});
  if (frame == nullptr) {
    world.free(cast.account(), block, sizeof(ChildStrand), kChildStrandWords);
    return nullptr;
  }
  if (parent != nullptr) {
    frame->link = parent->frame();
    frame->depth = parent->frame()->depth;
  }
  auto* child = new (block) ChildStrand;
  child->serial = world.casts.add_child_strand();
  child->routine = &routine;
  child->details = &child->own_details;
  child->own_details.cast = &cast;
  child->own_details.frame = frame;
  child->own_details.stopped_at = cast.spell().offset_of(routine.entry);
  child->own_details.kind = parent != nullptr ? StrandKind::Branch : StrandKind::Fork;
  child->parent = parent;
  if (parent != nullptr) parent->details->branches.push(child);
  extras.children.push(child);
  ++extras.strands;
  return child;
}

void finish_child(World& world, ChildStrand& child, bool cancelled, CleanUpBudget* clean_up) {
  Cast& cast = child.cast();
  SPELLVM_ASSERT(cast.is_busy && child.own_details.branches.empty());
  leave_frames(world, child, cancelled, clean_up);
  world.free_frame(*cast.account(), *child.routine, child.own_details.frame);
  if (!child.things.empty()) release_things_of_child(world, cast, child, cancelled);
  if (child.parent != nullptr) child.parent->details->branches.remove(&child);
  cast.extras()->children.remove(&child);
  --cast.extras()->strands;
  world.casts.remove_child_strand();
  world.free(cast.account(), &child, sizeof(ChildStrand), kChildStrandWords);
}

void end_cast(World& world, Cast& cast, Stage outcome) {
  if (cast.has_ended()) return;
  world.casts.end(world.heap, world.scheduler.now(), cast, outcome);
  if (!cast.is_busy) clean_up(world, cast);
}

SPELLVM_COLD void fail_cast(World& world, Cast& cast, Frame* frame, const Cell* at) {
  SPELLVM_ASSERT(cast.is_busy);
  end_cast(world, cast, Stage::Failed);
  notify_error(world, &cast, frame, at);
}

SPELLVM_NOINLINE void clean_up(World& world, Cast& cast) {
  SPELLVM_ASSERT(cast.has_ended() && !cast.is_busy);
  if (SPELLVM_RARELY(!has_room_to_clean_up(world))) return world.scheduler.postpone(cast);
  cast.is_busy = true;
  if (SPELLVM_RARELY(!world.rates.empty())) end_timing(world, cast);
  const Deeper nested(world.in_progress.nesting);
  const bool has_only_things =
      cast.details == nullptr && cast.waiting == Waiting::No && cast.guarded_things <= kWorkAllowance;
  if (!has_only_things) clean_up_strands(world, cast);
  if (!cast.things.empty()) release_things(world, cast, cast, cast.was_cut_short());
  if (SPELLVM_RARELY(cast.is_tied)) cut_tie(world, *world.things.find_inner(cast.id()));
  if (SPELLVM_RARELY(world.game.wants_notice(SPELL_NOTICE_END))) notify_end(world, cast);
  if (SPELLVM_RARELY(world.events.hears_cast_events())) announce_end(world, cast);
  if (SPELLVM_RARELY(world.casts.does_any_reach() || cast.has_clock())) return retire(world, cast);
  world.casts.remove(cast);
  free_cast(world, cast);
}

void free_retired_casts(World& world) {
  while (Cast* cast = world.casts.take_retired()) {
    if (RatedCast* rated = world.rates.find(*cast)) {
      world.scheduler.forget(*rated);
      world.rates.free(world, *rated);
    }
    world.casts.remove(*cast);
    free_cast(world, *cast);
  }
}

}  // namespace spellvm
