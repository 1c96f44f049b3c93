#include "vm/sim/world.h"

#include <algorithm>

namespace spellvm {
namespace {

constexpr uint64_t kMostCastWords = UINT32_MAX;
constexpr uint64_t kMostWorldWords = uint64_t{1} << 56;

constexpr uint32_t kTicksBetweenChecks = 3;
constexpr uint32_t kTicksBetweenTidies = 63;

uint64_t limit_in_words(uint64_t bytes, uint64_t most_words) {
  return bytes == 0 ? most_words : std::min(bytes / sizeof(Slot), most_words);
}

uint64_t world_words(const spell_config& config) { return limit_in_words(config.world_memory, kMostWorldWords); }

// docs/language.md states these two allowances with the guards.
uint64_t most_cooldowns(const spell_config& config, uint32_t simulation_version) {
  const uint64_t one_for_32_bytes = world_words(config) / 4 + 1;
  if (simulation_version == 1) return one_for_32_bytes;
  return std::max(world_words(config) / 128, std::min<uint64_t>(one_for_32_bytes, 16'384));
}

uint64_t allowance_for_things(const spell_config& config, uint32_t simulation_version) {
  constexpr uint64_t kLeastWords = (uint64_t{4} << 20) / sizeof(Slot);
  return simulation_version == 1 ? kMostWorldWords : std::max(world_words(config) / 4, kLeastWords);
}

}  // namespace

bool check_guards(const spell_config& config, Message& error) {
  const auto check = [&](const char* name, uint32_t guard, uint32_t most = kLargestGuard) {
    return (guard >= 1 && guard <= most) || error.set(name, " is ", guard, ", but must be from 1 to ", most);
  };
  // Nesting costs C stack, so its limit is lower.
  return check("runaway_ticks", config.runaway_ticks) && check("call_depth", config.call_depth) &&
         check("nesting", config.nesting, 128) && check("strands", config.strands) && check("things", config.things) &&
         check("family_casts", config.family_casts);
}

State::State(const spell_config& config, uint32_t simulation_version)
    : seed(config.seed),
      budget(config.family_instructions, config.world_instructions, config.runaway_ticks),
      things(allowance_for_things(config, simulation_version)),
      cooldowns(most_cooldowns(config, simulation_version)) {}

}  // namespace spellvm

spell_world::spell_world(const spell_config& given, spellvm::Allocator source, uint32_t version)
    : Environment(source),
      State(given, version),
      game(given),
      config(given),
      allocator(source),
      bindings(*this, texts, given.allow_unbound_cosmetics != 0),
      spells(*this, texts, bindings, source, given) {
  now = &scheduler.now();
  call_depth_limit = given.call_depth;
  cast_limit = spellvm::limit_in_words(given.cast_memory, spellvm::kMostCastWords);
  world_limit = spellvm::world_words(given);
  counts_all_work = version > 1;
}

void spell_world::clear_state() {
  spells.reset_cast_counts();
  heap.clear();
  used = 0;
  // It is made in place, as its empty tables and queues point into it.
  new (static_cast<State*>(this)) State(config, counts_all_work ? spellvm::kSimulationVersion : 1);
}

SPELLVM_NOINLINE void spell_world::tidy_if_needed() {
  ticks_until_tidy_ = spellvm::kTicksBetweenChecks;
  if (!heap.is_untidy() && !scratch.is_untidy()) return;
  ticks_until_tidy_ = spellvm::kTicksBetweenTidies;
  if (heap.is_sparse()) {
    casts.shrink(heap, scheduler.now());
    things.shrink(heap);
    events.shrink(heap);
    cooldowns.shrink(heap);
    rates.shrink(heap);
  }
  heap.tidy();
  scratch.tidy();
}
