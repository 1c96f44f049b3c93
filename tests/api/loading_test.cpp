// Binding ops, loading packs and hot reload.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr const char* kHost = R"({`ops`: {`zap`: {`returns`: `list<number>`, `params`: [
    {`name`: `volts`, `type`: `list<number>`}, {`name`: `label`, `type`: `string`}]}}})";

File zap_pack() {
  return compile({{"zap", R"([{`op`: `zap`, `volts`: [1, 2], `label`: `arc`, `as`: `got`},
                              {`op`: `deal_damage`, `amount`: `sum(got)`}])"}},
                 kHost);
}

File bolt_pack(int amount) {
  return compile(
      {{"bolt", "[{`op`: `wait`, `seconds`: 0.1}, {`op`: `deal_damage`, `amount`: " + std::to_string(amount) + "}]"}});
}

void echo_volts(void*, spell_call* call, const spell_value* args, uint32_t count) {
  CHECK(count == 2);
  CHECK(std::string(args[0].text) == "arc");
  CHECK(args[0].id == spell_name_of("arc"));
  CHECK(spell_return(call, &args[1]) == SPELL_OK);
}

TEST_CASE("an op that is bound by name gets its arguments in the game's order") {
  const spell_parameter parameters[] = {{"label", SPELL_STRING, nullptr},
                                        {"volts", SPELL_LIST | SPELL_NUMBER, nullptr}};
  spell_signature signature{sizeof signature, "zap", parameters, 2, SPELL_NUMBER, 0};
  const File pack = zap_pack();
  Game game;
  REQUIRE(spell_bind(game.world, &signature, echo_volts, nullptr) == SPELL_OK);
  CHECK(game.load_pack(pack) == SPELL_UNBOUND);
  CHECK(contains(game.error(), "zap must return list<number>, not number"));

  signature.returns = SPELL_LIST | SPELL_NUMBER;
  signature.parameter_count = 1;
  REQUIRE(spell_bind(game.world, &signature, echo_volts, nullptr) == SPELL_OK);
  CHECK(game.load_pack(pack) == SPELL_UNBOUND);
  CHECK(contains(game.error(), "zap must take the list<number> \"volts\""));

  signature.parameter_count = 2;
  REQUIRE(spell_bind(game.world, &signature, echo_volts, nullptr) == SPELL_OK);
  REQUIRE(game.load_pack(pack) == SPELL_OK);
  game.cast("zap");
  CHECK(game.damage == std::vector<double>{3});
}

TEST_CASE("a pack that lacks bindings lists them all, and replaces nothing") {
  Game game(bolt_pack(1));
  CHECK(game.load_pack(compile({{"bolt", "[]"},
                                {"cure", "[{`op`: `heal`, `amount`: `target.max_health`}]"},
                                {"ping", "[{`op`: `play_sfx`, `path`: `a`}]"}})) == SPELL_UNBOUND);
  for (const std::string name : {"heal", "max_health", "play_sfx"})
    CHECK(contains(game.error(), " " + name + " is not"));
  CHECK(game.try_cast("cure") == SPELL_REFUSED_UNKNOWN);
  game.cast("bolt");
  game.tick();
  CHECK(game.damage == std::vector<double>{1});
}

TEST_CASE("a running cast finishes on the version that it began with") {
  Game game(bolt_pack(1));
  game.cast("bolt");
  REQUIRE(game.load_pack(bolt_pack(2)) == SPELL_OK);
  game.cast("bolt");
  game.tick();
  CHECK(game.damage == std::vector<double>{1, 2});
}

TEST_CASE("an old version is freed once no cast or snapshot needs it") {
  Memory old_memory;
  Game game;
  const File file = bolt_pack(1);
  const spell_allocator allocator = old_memory.allocator();
  spell_pack* pack = nullptr;
  REQUIRE(spell_pack_open(file.data(), file.size(), &allocator, &pack, nullptr) == SPELL_OK);
  REQUIRE(spell_load_pack(game.world, pack) == SPELL_OK);
  spell_pack_close(pack);

  game.cast("bolt");
  spell_snapshot* snapshot = nullptr;
  REQUIRE(spell_snapshot_create(game.world, &snapshot) == SPELL_OK);
  REQUIRE(spell_snapshot_take(game.world, snapshot) == SPELL_OK);
  REQUIRE(game.load_pack(bolt_pack(2)) == SPELL_OK);
  game.tick(2);
  CHECK_FALSE(old_memory.blocks.empty());

  REQUIRE(spell_snapshot_restore(game.world, snapshot) == SPELL_OK);
  spell_snapshot_destroy(snapshot);
  game.cast("bolt");
  game.tick();
  CHECK(game.damage == std::vector<double>{1, 1, 2});
  CHECK(old_memory.blocks.empty());
}

TEST_CASE("a cast step uses the newest version, and is refused if a param no longer matches") {
  Game game(siege_pack());
  game.cast("siege");
  game.tick(1, 1);
  game.cast("siege", kTroll);
  REQUIRE(game.load_pack(compile({{"ember",
                                   "{`params`: {`a`: true, `amount`: 0}, `steps`: [{`op`: `deal_damage`, "
                                   "`amount`: `-amount`}]}"}})) == SPELL_OK);
  game.tick(1, 1);
  CHECK(std::count(game.damage.begin(), game.damage.end(), -3) == 1);
  REQUIRE(game.load_pack(compile({{"ember", "{`params`: {`amount`: `text`}, `steps`: []}"}})) == SPELL_OK);
  game.tick(1, 1);
  CHECK(game.refusals == std::vector<spell_status>{SPELL_REFUSED_ERROR});
}

TEST_CASE("cosmetic ops that are unbound, decline or fail leave the checksum alone") {
  const File pack = compile({{"show", R"([{`op`: `loop_sfx`, `path`: `a`, `as`: `sound`},
      {`op`: `spawn_fx`, `model`: `b`, `at`: `point`, `as`: `fx`}, {`op`: `wait`, `frames`: 1},
      {`op`: `stop`, `thing`: `sound`}, {`op`: `wait`, `seconds`: `fx == none ? 1 : 2`}])"}});
  spell_engine nothing;
  spell_engine_init(&nothing, sizeof nothing);
  spell_config config = default_config();
  config.engine = &nothing;
  CHECK(Game(config).load_pack(pack) == SPELL_UNBOUND);
  config.allow_unbound_cosmetics = 1;
  Game server(pack, config);
  Game client(pack);
  Game broken(pack);
  broken.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op) return;
    broken.things.clear();
    CHECK((broken.last_thing % 2 == 0 ? spell_decline(call) : spell_fail(call, "no sound card")) == SPELL_OK);
  };
  for (Game* game : {&server, &client, &broken}) game->cast("show");
  for (int i = 0; i < 4; ++i) {
    CHECK(server.checksum() == client.checksum());
    CHECK(broken.checksum() == client.checksum());
    for (Game* game : {&server, &client, &broken}) game->tick(1, 1);
  }
  CHECK(client.releases.size() == 2);
  CHECK(broken.errors == Words{"loop_sfx failed: no sound card"});
  CHECK(broken.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_FINISHED});
}

}  // namespace
}  // namespace spellvm::test
