// The guards that take a game, or a world of many casts, to reach.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

// A spell that does one step many times, and stays.
std::string repeating(int times, const std::string& step) {
  return "[{`op`: `repeat`, `times`: " + std::to_string(times) + ", `do`: [" + step +
         "]}, {`op`: `wait`, `forever`: true}]";
}

TEST_CASE("a cast may own 4,096 things, and fails at one more") {
  const std::string slow = "{`op`: `modify_stat`, `stat`: `speed`}";
  Game game(compile({{"most", repeating(4096, slow)}, {"more", repeating(4097, slow)}}));
  game.cast("most");
  game.tick(2);
  CHECK(game.errors.empty());
  game.cast("more");
  game.tick(2);
  CHECK(game.errors == Words{"the cast owns more things than the limit of 4096"});
  CHECK(game.things.size() == 4096);
  CHECK(game.releases.size() == 4096);
}

TEST_CASE("past 4,096 cosmetic things, the oldest from the same step is released as finished") {
  spell_config config = default_config();
  config.things = 1;
  Game game(compile({{"sparks", R"([{`op`: `loop_sfx`, `path`: `music`},
      {`op`: `repeat`, `times`: 4097, `do`: [{`op`: `loop_sfx`, `path`: `spark`}]}, {`op`: `wait`, `forever`: true}])"}}),
            config);
  const uint64_t music = game.last_thing + 1;
  game.cast("sparks");
  game.tick(2);
  CHECK(game.errors.empty());
  CHECK(game.things.size() == 4096);
  REQUIRE(game.releases.size() == 2);
  CHECK(game.releases[0].handle.host_value == music + 1);
  CHECK(game.releases[1].handle.host_value == music + 2);
  CHECK(game.releases[0].reason == SPELL_RELEASE_FINISHED);
}

TEST_CASE("a family has at most 1,024 live casts, whatever other families have") {
  Game game(compile(
      {{"idle", "[{`op`: `wait`, `forever`: true}]"}, {"brood", repeating(1025, "{`op`: `cast`, `spell`: `idle`}")}}));
  game.cast("brood");
  game.cast("brood");
  game.tick(2);
  CHECK(game.info().casts == 2 * 1024);
  CHECK(game.refusals == std::vector<spell_status>(4, SPELL_REFUSED_LIMIT));
}

TEST_CASE("a loop that is over its budget in every tick is a runaway, wherever among its waits the budget runs out") {
  const auto pack = compile({{"spin", "[{`op`: `loop`, `do`: [{`op`: `wait`, `seconds`: 1e-7}]}]"}});
  for (const uint64_t budget : {100, 101, 102}) {
    spell_config config = default_config();
    config.family_instructions = budget;
    Game game(pack, config);
    game.cast("spin");
    game.tick(70);
    REQUIRE(game.errors.size() == 1);
    CHECK(game.errors[0].find("runaway") != std::string::npos);
  }
}

TEST_CASE("what the world's budget holds back goes first in the next tick") {
  spell_config config = default_config();
  config.world_instructions = 100;
  Game game(compile({{"pulse", "[{`op`: `every`, `seconds`: 0.125, `do`: [{`op`: `deal_damage`, `amount`: 1}]}]"}}),
            config);
  std::vector<spell_entity> order;
  game.inside = [&](Place place, spell_call* call) {
    if (place == Place::Op) order.push_back(spell_call_context(call)->caster);
  };
  std::vector<spell_entity> casters;
  for (spell_entity caster = 10; caster < 22; ++caster) {
    game.cast("pulse", caster);
    casters.push_back(caster);
  }
  game.tick();
  CHECK(order.size() < casters.size());
  game.tick(4, 0);
  CHECK(order == casters);
  CHECK(game.errors.empty());
}

TEST_CASE("past the world's memory, a new cast is refused and a growing one fails") {
  spell_config config = default_config();
  config.world_memory = 64 << 10;
  Game game(compile({{"idle", "[{`op`: `wait`, `forever`: true}]"},
                     {"hoard", R"([{`op`: `wait`, `frames`: 1}, {`op`: `let`, `name`: `xs`, `value`: `range(1000)`},
                                   {`op`: `deal_damage`, `amount`: `sum(xs)`}])"}}),
            config);
  game.cast("hoard");
  spell_status status = SPELL_OK;
  for (int i = 0; i < 10'000 && status == SPELL_OK; ++i) status = game.try_cast("idle");
  CHECK(status == SPELL_REFUSED_LIMIT);
  CHECK(game.info().memory <= config.world_memory);
  game.tick();
  CHECK(game.errors == Words{"the world needs more than its memory limit of 65536 bytes"});

  CHECK(spell_cancel_tagged(game.world, kHero, spell_name_of("idle")) == SPELL_OK);
  CHECK(game.info().memory == 0);
  game.cast("hoard");
  game.tick();
  CHECK(game.damage == std::vector<double>{499'500});
}

}  // namespace
}  // namespace spellvm::test
