#include "vm/world/world.h"

#include <algorithm>

namespace {

// So large that nothing reaches it, and so small that sums of a few, as fuel, do not overflow.
constexpr uint64_t kNoInstructionLimit = uint64_t{1} << 52;
constexpr uint64_t kMostCastWords = UINT32_MAX;
constexpr uint64_t kMostWorldWords = uint64_t{1} << 56;

uint64_t limit_or(uint64_t given, uint64_t most) { return given == 0 ? most : std::min(given, most); }

}  // namespace

bool spellvm::check_guards(const spell_config& config, Message& error) {
  const auto check = [&](const char* name, uint32_t guard, uint32_t most = kLargestGuard) {
    return (guard >= 1 && guard <= most) || error.set(name, " is ", guard, ", but must be from 1 to ", most);
  };
  // Nesting costs C stack, so its limit is lower.
  return check("runaway_ticks", config.runaway_ticks) && check("call_depth", config.call_depth) &&
         check("nesting", config.nesting, 128) && check("strands", config.strands) && check("things", config.things) &&
         check("family_casts", config.family_casts);
}

spell_world::spell_world(const spell_config& given, spellvm::Allocator source)
    : Environment(source),
      limits{static_cast<int64_t>(limit_or(given.family_instructions, kNoInstructionLimit)),
             static_cast<int64_t>(limit_or(given.world_instructions, kNoInstructionLimit)),
             given.runaway_ticks,
             given.nesting,
             given.strands,
             given.things,
             given.family_casts},
      user(given.user),
      allow_unbound_cosmetics(given.allow_unbound_cosmetics != 0),
      config(given),
      allocator(source),
      programs(source) {
  seed = given.seed;
  call_depth_limit = given.call_depth;
  cast_limit = limit_or(given.cast_memory, kMostCastWords * 8) / 8;
  world_limit = limit_or(given.world_memory, kMostWorldWords * 8) / 8;
}

spell_world::~spell_world() {
  for (spellvm::Program* program : programs) spellvm::let_go(program->pack);
}
