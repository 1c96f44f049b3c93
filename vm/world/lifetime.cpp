#include "vm/world/lifetime.h"

#include <cstddef>

#include "vm/world/blocks.h"
#include "vm/world/notices.h"
#include "vm/world/scheduler.h"
#include "vm/world/things.h"

namespace spellvm {
namespace {

static_assert(offsetof(Cast, instance) + sizeof(Instance) == sizeof(Cast), "the root frame must follow the instance");

size_t cast_size(const Routine& main) { return sizeof(Cast) + sizeof(Frame) + main.slots * sizeof(Slot); }

// Runs its exits, then releases its things.
void clean_strand(World& world, Strand& strand, bool cancelled, CleanUpBudget* clean_up) {
  unschedule(world, strand);
  if (strand.exits != nullptr || strand.kind != Strand::Kind::Main || strand.frame->has(Frame::kCalled)) {
    const Routine& base = unwind(world, strand, strand.frame, strand.op(), cancelled, clean_up);
    if (strand.kind != Strand::Kind::Main) world.free_frame(*strand.cast->account(), base, strand.frame);
  }
  release_things(world, strand, cancelled);
}

}  // namespace

Cast* create_cast(World& world, Program& program) {
  const Routine& main = program.routines[0];
  Account account;
  void* block = world.allocate(&account, cast_size(main), kCastWords + main.memory);
  if (block == nullptr) return nullptr;
  auto* cast = new (block) Cast;
  cast->started = world.now;
  cast->own_family.tick = static_cast<uint32_t>(world.tick);
  cast->instance.threaded = &program;
  cast->instance.account = account;
  cast->main.cast = cast;
  cast->main.frame = new (cast->instance.root()) Frame{};
  for (Slot& slot : std::span(cast->slots(), main.slots).subspan(kFixedRootSlots)) slot.bits = 0;
  ++program.casts;
  return cast;
}

// A family that has two casts may outlive either, so it moves to a block of its own.
bool join_family(World& world, Cast& cast, Cast& relative) {
  if (relative.family == &relative.own_family) {
    auto* family = world.heap.create<Family>();
    if (family == nullptr) return world.run_out();
    *family = relative.own_family;
    relative.family = family;
  }
  cast.family = relative.family;
  ++cast.family->casts;
  return true;
}

void free_cast(World& world, Cast& cast) {
  const Routine& main = cast.program().routines[0];
  if (main.function->lists > 0) world.drop_lists(*cast.account(), main, cast.instance.root());
  if (cast.family != &cast.own_family && --cast.family->casts == 0) world.heap.destroy(cast.family);
  --cast.program().casts;
  world.free(nullptr, &cast, cast_size(main), kCastWords + main.memory);
}

void register_cast(World& world, Cast& cast, Usage& owner) {
  cast.stage = Stage::Live;
  world.casts.add(world.heap, &cast);
  owner.casts.push(&cast);
  ++owner.cast_count;
  ++world.strands;
}

Offshoot* create_offshoot(World& world, Cast& cast, const Routine& routine, Strand* parent) {
  if (cast.strands >= world.limits.strands) {
    world.error.set("the cast has more strands than the limit of ", world.limits.strands);
    return nullptr;
  }
  void* block = world.allocate(cast.account(), sizeof(Offshoot), kOffshootWords);
  if (block == nullptr) return nullptr;
  const Frame header = parent != nullptr ? Frame{parent->frame, 0, parent->frame->depth, 0} : Frame{};
  Frame* frame = world.create_frame(*cast.account(), routine, header);
  if (frame == nullptr) {
    world.free(cast.account(), block, sizeof(Offshoot), kOffshootWords);
    return nullptr;
  }
  auto* offshoot = new (block) Offshoot;
  offshoot->serial = ++world.last_strand;
  offshoot->cast = &cast;
  offshoot->frame = frame;
  offshoot->offset = cast.program().offset_of(routine.entry);
  offshoot->kind = parent != nullptr ? Strand::Kind::Branch : Strand::Kind::Fork;
  offshoot->parent = parent;
  if (parent != nullptr) parent->join.branches.push(offshoot);
  cast.offshoots.push(offshoot);
  ++cast.strands;
  ++world.strands;
  return offshoot;
}

void finish_offshoot(World& world, Offshoot& offshoot, bool cancelled, CleanUpBudget* clean_up) {
  Cast& cast = *offshoot.cast;
  clean_strand(world, offshoot, cancelled, clean_up);
  if (offshoot.parent != nullptr) offshoot.parent->join.branches.remove(&offshoot);
  cast.offshoots.remove(&offshoot);
  --cast.strands;
  --world.strands;
  world.free(cast.account(), &offshoot, sizeof(Offshoot), kOffshootWords);
}

void end_cast(World& world, Cast& cast, Outcome outcome) {
  if (cast.has_ended()) return;
  disturb(world);
  cast.stage = Stage::Ended;
  cast.outcome = outcome;
  Usage& owner = *find_usage(world, cast.owner(), cast.code().name.hash);
  owner.casts.remove(&cast);
  --owner.cast_count;
  if (cast.busy == 0) clean_up(world, cast);
}

void fail_cast(World& world, Cast& cast, Frame* frame, const Op* at) {
  end_cast(world, cast, Outcome::Failed);
  notify_error(world, &cast, frame, at);
}

void clean_up(World& world, Cast& cast) {
  if (SPELLVM_RARELY(world.nesting >= world.limits.nesting)) return world.postponed.push(&cast);
  ++world.nesting;
  ++cast.busy;
  CleanUpBudget budget{world.limits.family_instructions};
  const bool cancelled = cast.was_cut_short();
  while (Offshoot* offshoot = cast.offshoots.last()) finish_offshoot(world, *offshoot, cancelled, &budget);
  clean_strand(world, cast.main, cancelled, &budget);
  if (wants_notice(world, SPELL_NOTICE_END)) notify(world, SPELL_NOTICE_END, &cast);
  --world.nesting;
  --world.strands;
  world.casts.remove(&cast);
  free_cast(world, cast);
}

}  // namespace spellvm
