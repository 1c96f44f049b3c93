// Looking at a world without changing it.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

TEST_CASE("can-cast gives the reason, and changes nothing") {
  Game game(compile({{"rite", R"({`params`: {`divisor`: 1}, `cooldown`: 2, `recast`: `ignore`,
      `requires`: `random() < 2 / divisor`, `steps`: [{`op`: `wait`, `seconds`: 1}]})"}}));
  const auto ask = [&](double divisor) {
    const spell_field param = field("divisor", number(divisor));
    spell_request rite = request("rite");
    rite.params = &param;
    rite.param_count = 1;
    const File before = game.save();
    const spell_status status = spell_can_cast(game.world, &rite);
    CHECK(game.save() == before);
    return status;
  };
  CHECK(ask(1) == SPELL_OK);
  CHECK(ask(-1) == SPELL_REFUSED_REQUIRES);
  CHECK(ask(0) == SPELL_REFUSED_ERROR);
  CHECK(contains(game.error(), "zero"));
  game.cast("rite");
  CHECK(ask(1) == SPELL_REFUSED_RUNNING);
  game.tick(1, 1.5);
  CHECK(ask(1) == SPELL_REFUSED_COOLDOWN);
  double left = 0;
  CHECK(spell_get_cooldown(game.world, kHero, spell_name_of("rite"), &left) == SPELL_OK);
  CHECK(left == 0.5);
  CHECK(spell_set_cooldown(game.world, kHero, spell_name_of("rite"), 0) == SPELL_OK);
  CHECK(ask(1) == SPELL_OK);
  game.dead.insert(kHero);
  CHECK(ask(1) == SPELL_REFUSED_OWNER);
  CHECK(game.refusals.empty());
}

TEST_CASE("a live cast shows its vars, its strands' lines and what it has spent") {
  Game game(siege_pack());
  const spell_cast_id siege = game.cast("siege");
  game.tick(4);
  CHECK(game.send_damage(kHero, 8) == 4);
  CHECK(game.var(siege, "hits") == 1);
  CHECK(game.var(siege, "power") == 10);
  spell_value rolls;
  REQUIRE(spell_get_var(game.world, siege, spell_name_of("rolls"), &rolls) == SPELL_OK);
  REQUIRE(rolls.count == 2);
  CHECK(10 + rolls.items[0].number + rolls.items[1].number == game.damage.back());

  std::vector<uint32_t> lines;
  const auto note_lines = [](void* user, const spell_cast_info* cast) {
    for (uint32_t i = 0; i < cast->strand_count; ++i) {
      static_cast<std::vector<uint32_t>*>(user)->push_back(cast->strands[i].line);
    }
  };
  CHECK(spell_visit_cast(game.world, siege, note_lines, &lines) == SPELL_OK);
  CHECK(lines == std::vector<uint32_t>{33, 30, 11, 35});

  const spell_world_info& info = game.info();
  CHECK(info.time == SPELL_FLICKS_PER_SECOND / 2);
  CHECK(info.strands == 4);
  CHECK(info.things == 3);
  CHECK(info.listeners == 2);
  uint32_t count = 0;
  CHECK(spell_count_tagged(game.world, kHero, spell_name_of("harmful"), &count) == SPELL_OK);
  CHECK(count == 1);
  uint64_t spent = 0;
  CHECK(spell_instructions_spent(game.world, spell_name_of("siege"), &spent) == SPELL_OK);
  CHECK(spent > 20 * game.damage.size());
}

TEST_CASE("after a load, the game finds its things and may give them new values") {
  Game source(siege_pack());
  uint64_t key = 0;
  source.inside = [&](Place place, spell_call* call) {
    if (place == Place::Op && key == 0) key = spell_call_context(call)->key;
  };
  source.cast("ember");
  source.tick(2);

  Game game(siege_pack());
  REQUIRE(game.load(source.save()) == SPELL_OK);
  const auto restart = [](void* user, spell_thing_info* thing) {
    CHECK(std::string(thing->op.text) == "spawn_fx");
    CHECK(std::string(thing->arguments[0].name) == "model");
    CHECK(thing->key == *static_cast<uint64_t*>(user));
    CHECK(thing->age == SPELL_FLICKS_PER_SECOND / 4);
    thing->handle.host_value = 555;
  };
  CHECK(spell_visit_things(game.world, restart, &key) == SPELL_OK);
  CHECK(game.checksum() == source.checksum());
  game.things = {555};
  game.tick(1, 2);
  CHECK(game.things.empty());
}

TEST_CASE("a callback's context is the same whether or not ops are traced") {
  const auto contexts = [](uint32_t notices) {
    Words seen;
    Game game(siege_pack());
    REQUIRE(spell_listen(
                game.world, notices, [](void*, const spell_notice*) {}, nullptr) == SPELL_OK);
    game.inside = [&](Place place, spell_call* call) {
      if (place == Place::Op) game.send_damage(kHero, 1);
      const spell_context& context = *spell_call_context(call);
      seen.push_back(context.op.text + (" " + std::to_string(context.cast)) + " " + std::to_string(context.key));
    };
    game.cast("siege");
    game.tick(8);
    return seen;
  };
  const Words traced = contexts(SPELL_NOTICE_OP);
  CHECK(traced.size() > 8);
  CHECK(contexts(0) == traced);
}

TEST_CASE("a thing that the game has reported gone is not released") {
  Game game(siege_pack());
  game.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op || spell_call_context(call)->op.hash != spell_name_of("loop_sfx")) return;
    game.things.erase(game.last_thing);
    CHECK(spell_handle_ended(game.world, spell_call_context(call)->handle) == SPELL_OK);
  };
  const spell_cast_id siege = game.cast("siege");
  CHECK(game.remove(game.last_thing) == SPELL_OK);
  CHECK(spell_cancel(game.world, siege) == SPELL_OK);
  REQUIRE(game.releases.size() == 1);
  CHECK(std::string(game.releases[0].op.text) == "modify_stat");
}

}  // namespace
}  // namespace spellvm::test
