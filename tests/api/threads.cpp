// Runs two worlds on two threads that share one pack, and checks that they end in step.
// usage: threads PACK, where the pack has the spells of tests/fixtures/spells
#include <spellvm/spellvm.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <latch>
#include <string>
#include <thread>

namespace {

void expect_ok(spell_status status) {
  if (status == SPELL_OK) return;
  std::fprintf(stderr, "a call gave %s\n", spell_status_name(status));
  std::abort();
}

struct Result {
  double damage = 0;
  uint64_t checksum = 0;
};

spell_world* create_world(Result& result) {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.spawn = [](void*, spell_call*, const spell_spawn_args*) { return spell_entity{0}; };
  engine.modify_stat = [](void*, spell_call*, const spell_modify_stat_args*) { return uint64_t{0}; };
  engine.enemies_near = [](void*, spell_call*, const spell_near_args*) {};
  engine.deal_damage = [](void* user, spell_call*, const spell_deal_damage_args* args) {
    static_cast<Result*>(user)->damage += args->amount;
    return args->amount;
  };
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &engine;
  config.user = &result;
  config.allow_unbound_cosmetics = 1;
  spell_world* world = nullptr;
  expect_ok(spell_world_create(&config, &world, nullptr));
  return world;
}

// Reloads the pack as it goes, so that both threads keep taking and dropping their hold on it.
void play(spell_pack* pack, std::latch& loaded, Result& result) {
  spell_world* world = create_world(result);
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = spell_name_of("siege");
  request.target = 1;
  for (request.caster = 2; request.caster < 500; ++request.caster) {
    expect_ok(spell_load_pack(world, pack));
    expect_ok(spell_cast(world, &request, nullptr));
    expect_ok(spell_tick(world, 0.125));
  }
  loaded.count_down();
  expect_ok(spell_tick(world, 1));
  expect_ok(spell_checksum(world, &result.checksum));
  expect_ok(spell_world_destroy(world));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ifstream in(argv[1], std::ios::binary);
  const std::string file{std::istreambuf_iterator<char>(in), {}};
  spell_pack* pack = nullptr;
  expect_ok(spell_pack_open(file.data(), file.size(), nullptr, &pack, nullptr));

  Result first;
  Result second;
  std::latch loaded(2);
  std::thread one([&] { play(pack, loaded, first); });
  std::thread other([&] { play(pack, loaded, second); });
  loaded.wait();
  spell_pack_close(pack);  // Any of the three threads may be the last to let go.
  one.join();
  other.join();

  std::printf("damage: %g and %g\n", first.damage, second.damage);
  return first.damage > 0 && first.damage == second.damage && first.checksum == second.checksum ? 0 : 1;
}
