#include "vm/sim/ties.h"

#include "vm/sim/lifetime.h"
#include "vm/sim/timing.h"

namespace spellvm {

bool has_room_for_thing(World& world, const Cast& cast) {
  return cast.guarded_things < world.config.things ||
         world.error.set("the cast owns more things than the limit of ", world.config.things);
}

Cast* holder_of(const World& world, const Cast& cast) {
  return cast.is_tied ? &world.things.find_inner(cast.id())->strand->cast() : nullptr;
}

void cut_tie(World& world, Thing& tie) {
  Cast& cast = *world.casts.find(tie.id);
  SPELLVM_ASSERT(cast.is_tied);
  leave_holder(world, cast);
  cast.is_tied = false;
  world.things.free_inner(world, tie, sizeof(Thing), kTieWords);
}

void release_tie(World& world, Thing& tie) {
  Cast& cast = *world.casts.find(tie.id);
  cut_tie(world, tie);
  end_cast(world, cast, Stage::Cancelled);
}

}  // namespace spellvm
