#include "tests/properties/guards.h"

#include <spellvm/world.h>

#include <map>

#include "tests/properties/spy.h"

namespace spellvm::tests {
namespace {

using Adjustment = void (*)(spell_config&);

void roomy(spell_config& config) { config.family_instructions = 5000; }

void pausing(spell_config& config) {
  config.family_instructions = 40;
  config.runaway_ticks = 8;
}

void holding_back(spell_config& config) {
  config.family_instructions = 150;
  config.world_instructions = 100;
}

void few(spell_config& config) {
  config.family_instructions = 300;
  config.call_depth = 3;
  config.nesting = 3;
  config.strands = 4;
  config.things = 2;
  config.family_casts = 2;
}

void little_memory(spell_config& config) {
  config.family_instructions = 300;
  config.cast_memory = 2048;
  config.world_memory = 5000;
}

// As on a server, no cosmetic op is bound.
void pausing_and_silent(spell_config& config) {
  static spell_engine engine;
  engine = *config.engine;
  engine.play_sfx = nullptr;
  engine.loop_sfx = nullptr;
  engine.spawn_fx = nullptr;
  engine.move_fx = nullptr;
  engine.attach_fx = nullptr;
  config.engine = &engine;
  config.allow_unbound_cosmetics = 1;
  pausing(config);
}

Adjustment adjust = nullptr;

}  // namespace

void use_guards(std::string_view name) {
  const std::map<std::string_view, Adjustment> all = {
      {"usual", nullptr},
      {"roomy", roomy},
      {"pausing", pausing},
      {"pausing_and_silent", pausing_and_silent},
      {"holding_back", holding_back},
      {"few", few},
      {"little_memory", little_memory},
  };
  adjust = all.at(name);
}

}  // namespace spellvm::tests

// NOLINTBEGIN(readability-identifier-naming): the linker's --wrap chooses these names.
extern "C" spell_status __real_spell_world_create(const spell_config* config, spell_world** world,
                                                  spell_message* error);

extern "C" spell_status __wrap_spell_world_create(const spell_config* config, spell_world** world,
                                                  spell_message* error) {
  spell_config adjusted = *config;
  if (spellvm::tests::adjust != nullptr) spellvm::tests::adjust(adjusted);
  spellvm::tests::spy_on_engine(adjusted);
  return __real_spell_world_create(&adjusted, world, error);
}
// NOLINTEND(readability-identifier-naming)
