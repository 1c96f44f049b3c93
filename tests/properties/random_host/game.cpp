#include "tests/properties/random_host/game.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "tests/validation.h"

namespace spellvm::tests {
namespace {

constexpr int kUnits = 4;
constexpr int kCallsFromCallbacksInAFrame = 12;

bool is_own_op(std::string_view name) {
  return name == "summon" || name == "mark" || name == "loot" || name == "watch" || name == "weight" ||
         name == "terrain";
}

}  // namespace

RandomGame::RandomGame(uint64_t seed, std::vector<spell_pack*> packs) : seed_(seed), packs_(std::move(packs)) {
  state.dice.seed(seed);
  while (state.units.size() < kUnits) state.units.push_back(++state.latest_id);
}

void RandomGame::open(spell_config config) {
  const spell_engine callbacks = engine();
  config.engine = &callbacks;
  config.user = this;
  note("instructions and memory",
       {config.family_instructions, config.world_instructions, config.cast_memory, config.world_memory});
  note("depth, nesting, strands, things", {config.call_depth, config.nesting, config.strands, config.things});
  expect("world_create", spell_world_create(&config, &world, nullptr));
  expect("define_native", spell_define_native(world, "native"));
  load_pack(packs_.front());
}

void RandomGame::load_pack(spell_pack* pack) {
  uint32_t index = 0;
  while (const spell_signature* signature = spell_pack_import(pack, index++)) {
    // The choice lasts for the session, so that a save is loaded with the callbacks that it was made with.
    if (!is_own_op(signature->name) && (spell_name_of(signature->name) + seed_) % 4 != 0) continue;
    bindings_.push_back({this, signature});
    expect("bind", spell_bind(world, signature, bound_callback, &bindings_.back()));
  }
  expect("load_pack", spell_load_pack(world, pack));
}

void RandomGame::listen(uint32_t kinds) {
  expect("listen", spell_listen(world, kinds, kinds != 0 ? hear : nullptr, this));
}

void RandomGame::play_frame() {
  calls_left_ = kCallsFromCallbacksInAFrame;
  if (spell_inspect(world)->casts < 3) cast();
  for (uint32_t count = roll(4); count > 0; --count) make_any_call(0);

  const std::set<spell_entity> removed_by_this_tick = state.removals_queued;
  expect("tick", spell_tick(world, any_of({0.0, 1.0 / 60, 1.0 / 60, 0.1, 0.1, 0.25, 1.0})));
  for (const spell_entity entity : removed_by_this_tick) {
    state.things.erase({SPELL_ENTITY, entity});
    state.removals_queued.erase(entity);
  }
  audit();
  list_items_.clear();
}

void RandomGame::audit() {
  struct Count {
    RandomGame& game;
    size_t things;
  } count{*this, 0};
  const spell_thing_visitor find_in_ledger = [](void* user, spell_thing_info* thing) {
    Count& seen = *static_cast<Count*>(user);
    auto& ledger = seen.game.state.things;
    const auto found =
        thing->entity != 0 ? ledger.find({SPELL_ENTITY, thing->entity}) : ledger.find({SPELL_HANDLE, thing->handle.id});
    seen.game.require(found != ledger.end(), "a cast owns only what is in the ledger");
    seen.game.require(found->second.cast == thing->cast && found->second.host_value == thing->handle.host_value,
                      "a thing keeps its cast and its host value");
    // A game does this after a load. The new value must come back with the release.
    if (thing->entity == 0 && seen.game.one_in(20)) {
      found->second.host_value = thing->handle.host_value = ++seen.game.state.latest_id;
    }
    if (!found->second.may_be_kept) ++seen.things;
  };
  expect("visit_things", spell_visit_things(world, find_in_ledger, &count));
  require(count.things == things_to_be_released(), "a live cast owns each thing in the ledger");

  const spell_world_info& info = *spell_inspect(world);
  note("world", {info.tick, info.casts, info.strands, info.listeners, info.commands, info.memory});
  if (info.casts == 0) require(info.strands + info.listeners + info.things == 0, "nothing outlives the casts");
  if (info.casts + info.commands == 0) require(info.memory == 0, "an empty world counts no memory");
}

size_t RandomGame::things_to_be_released() const {
  return std::count_if(state.things.begin(), state.things.end(), [](auto& entry) { return !entry.second.may_be_kept; });
}

void RandomGame::require(bool holds, const std::string& promise) const {
  if (holds) return;
  std::cout << std::flush;
  std::cerr << "seed " << seed_ << " breaks this promise: " << promise << '\n';
  std::_Exit(1);
}

spell_status RandomGame::expect(const char* call, spell_status status, std::initializer_list<spell_status> others) {
  note(call, {static_cast<uint64_t>(status)});
  if (const char* broken = world != nullptr ? broken_invariant(world) : nullptr) require(false, broken);
  if (status == SPELL_OK || std::find(others.begin(), others.end(), status) != others.end()) return status;
  require(false,
          std::string(call) + " does not give " + spell_status_name(status) + " (" + spell_last_error(world) + ")");
  return status;
}

void RandomGame::note(const char* what, std::initializer_list<uint64_t> values) {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  state.digest = (state.digest ^ spell_name_of(what)) * kOddMultiplier;
  for (const uint64_t value : values) state.digest = (state.digest ^ value) * kOddMultiplier;

  static const bool is_tracing = std::getenv("TRACE") != nullptr;
  if (!is_tracing) return;
  std::cout << std::string(2 * callback_depth_, ' ') << what;
  for (const uint64_t value : values) std::cout << ' ' << value;
  std::cout << '\n' << std::flush;
}

}  // namespace spellvm::tests
