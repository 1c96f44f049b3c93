// Whether a long game slows the calls of the API that have little to do.
#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

constexpr spell_entity kVeteran = 1;

// One unit has `size` wards, each with a tag, a modifier and a handler. The ward has been reloaded after every tenth of
// them, and the unit has a cooldown for each of a tenth as many other spells.
struct LongGame {
  explicit LongGame(uint32_t size) {
    std::vector<SourceFile> others(size / 10, workload_file("game/fireball"));
    for (size_t index = 0; index < others.size(); ++index)
      others[index].name = "other" + std::to_string(index) + ".json";
    world.check(spell_load_pack(world.get(), open_pack(others).get()));
    for (size_t index = 0; index < others.size(); ++index) {
      const std::string name = "other" + std::to_string(index);
      world.check(spell_set_cooldown(world.get(), kVeteran, spell_name_of(name.c_str()), 1e8));
    }
    for (uint32_t index = 0; index < size; ++index) {
      if (index % 10 == 0) reload_ward(index);
      const spell_field params[] = {number_field("duration", 1e8 + index)};
      const spell_cast_id id = world.cast(ward, kVeteran, kVeteran, params);
      if (index == size / 2) middle_cast = id;
    }
    spell_request_init(&request, sizeof request);
    request.spell = ward;
    request.caster = kVeteran;
  }

  // Each version has a default of its own, so that none can stand in for another.
  void reload_ward(uint32_t version) {
    SourceFile file = workload_file("state/ward");
    file.text.insert(file.text.find("0.25") + 4, std::to_string(version) + "1");
    latest_ward = open_pack({file});
    world.check(spell_load_pack(world.get(), latest_ward.get()));
  }

  World world{"state/ward"};
  Pack latest_ward;
  spell_name ward = spell_name_of("ward");
  spell_name unused = spell_name_of("unused");
  spell_name share = spell_name_of("share");
  spell_name modify_stat = spell_name_of("modify_stat");
  spell_request request{};
  spell_cast_id middle_cast = 0;
  spell_entity latest_stranger = uint64_t{1} << 32;
};

// Each leaves the world as large as it was.
using Call = spell_status (*)(LongGame& game, spell_world* world);

spell_status cast_and_cancel(LongGame& game, spell_world* world) {
  return spell_cancel(world, game.world.cast(game.ward, kVeteran, kVeteran));
}

spell_status set_and_get_cooldown(LongGame& game, spell_world* world) {
  double seconds = 0;
  game.world.check(spell_set_cooldown(world, kVeteran, game.ward, 1));
  game.world.check(spell_get_cooldown(world, kVeteran, game.ward, &seconds));
  return spell_set_cooldown(world, kVeteran, game.ward, 0);
}

spell_status perform_and_stop(LongGame& game, spell_world* world) {
  static const spell_field args[] = {text_field("stat", "speed"), number_field("add", 1), number_field("multiply", 1),
                                     entity_field("target")};
  spell_value made{};
  game.world.check(spell_perform(world, game.middle_cast, game.modify_stat, args, std::size(args), &made));
  return spell_stop(world, game.middle_cast, &made);
}

spell_status queue_and_tick(LongGame& game, spell_world* world) {
  game.world.check(spell_queue_send(world, game.unused, kVeteran, nullptr, 0));
  return spell_tick(world, 1.0 / kFramesPerSecond);
}

spell_status count_tagged(LongGame& game, spell_world* world) {
  uint32_t count = 0;
  return spell_count_tagged(world, kVeteran, game.ward, &count);
}

spell_status get_var(LongGame& game, spell_world* world) {
  spell_value value{};
  return spell_get_var(world, game.middle_cast, game.share, &value);
}

spell_status instructions_spent(LongGame& game, spell_world* world) {
  uint64_t instructions = 0;
  return spell_instructions_spent(world, game.ward, &instructions);
}

spell_status visit_cast(LongGame& game, spell_world* world) {
  const spell_cast_visitor ignore = [](void*, const spell_cast_info*) {};
  return spell_visit_cast(world, game.middle_cast, ignore, nullptr);
}

const std::pair<const char*, Call> kCalls[] = {
    {"cast+cancel", cast_and_cancel},
    {"set_cooldown+get_cooldown", set_and_get_cooldown},
    {"perform+stop", perform_and_stop},
    {"queue_send+tick", queue_and_tick},
    {"count_tagged", count_tagged},
    {"get_var", get_var},
    {"instructions_spent", instructions_spent},
    {"visit_cast", visit_cast},
    {"can_cast", [](LongGame& game, spell_world* world) { return spell_can_cast(world, &game.request); }},
    {"cancel_tagged",
     [](LongGame& game, spell_world* world) { return spell_cancel_tagged(world, kVeteran, game.unused); }},
    {"send", [](LongGame& game, spell_world* world) { return spell_send(world, game.unused, kVeteran, nullptr, 0); }},
    {"entity_removed",
     [](LongGame& game, spell_world* world) { return spell_entity_removed(world, ++game.latest_stranger); }},
    {"handle_ended",
     [](LongGame& game, spell_world* world) { return spell_handle_ended(world, ++game.latest_stranger); }},
    {"load_pack", [](LongGame& game, spell_world* world) { return spell_load_pack(world, game.latest_ward.get()); }},
    {"inspect",
     [](LongGame&, spell_world* world) -> spell_status {
       return spell_inspect(world)->casts > 0 ? SPELL_OK : SPELL_FAILED;
     }},
};

class CallInLongGame : public Workload {
 public:
  CallInLongGame(Call call, uint32_t size) : call_(call), game_(shared_game(size)) {}

  void run_slice() override {
    for (int count = 0; count < kCallsInASlice; ++count) game_->world.check(call_(*game_, game_->world.get()));
  }
  Figures figures() override { return {{"items", kCallsInASlice}}; }

 private:
  static constexpr int kCallsInASlice = 200;

  static std::shared_ptr<LongGame> shared_game(uint32_t size) {
    static std::map<uint32_t, std::shared_ptr<LongGame>> games;
    if (!games.contains(size)) games[size] = std::make_shared<LongGame>(size);
    return games[size];
  }

  Call call_;
  std::shared_ptr<LongGame> game_;
};

}  // namespace

void add_long_game_workloads() {
  for (const auto& [name, call] : kCalls) {
    for (const uint32_t size : {1'000, 10'000}) {
      add<CallInLongGame>("long_game/" + std::string(name) + "/" + std::to_string(size), call, size);
    }
  }
}

}  // namespace spellvm::bench
