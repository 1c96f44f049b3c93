// Rollback, undo and the command queue.
#include <doctest/doctest.h>

#include <cstring>
#include <utility>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

TEST_CASE("a late input from another player changes no op key and no roll") {
  Game game(siege_pack());
  std::vector<uint64_t> keys;
  std::vector<double> damage;
  game.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op || spell_call_context(call)->caster != kHero) return;
    keys.push_back(spell_call_context(call)->key);
    if (spell_call_context(call)->op.hash == spell_name_of("deal_damage")) damage.push_back(game.damage.back());
  };
  spell_snapshot* snapshot = nullptr;
  REQUIRE(spell_snapshot_create(game.world, &snapshot) == SPELL_OK);
  REQUIRE(spell_snapshot_take(game.world, snapshot) == SPELL_OK);
  game.cast("siege");
  game.tick(14);
  const std::vector<uint64_t> first_keys = std::exchange(keys, {});
  const std::vector<double> first_damage = std::exchange(damage, {});
  CHECK(first_keys.size() > 10);
  CHECK(std::set(first_keys.begin(), first_keys.end()).size() == first_keys.size());

  const size_t releases = game.releases.size();
  REQUIRE(spell_snapshot_restore(game.world, snapshot) == SPELL_OK);
  CHECK(game.releases.size() == releases);
  game.adopt_things();
  game.cast("siege", kTroll);
  game.cast("siege");
  game.tick(14);
  CHECK(keys == first_keys);
  CHECK(damage == first_damage);
  spell_snapshot_destroy(snapshot);
}

TEST_CASE("undo goes 32 marks back, and gives the newest note first") {
  Game game(siege_pack());
  game.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op) return;
    const uint64_t thing = game.last_thing;
    CHECK(spell_remember(call, &thing, sizeof thing) == SPELL_OK);
  };
  std::vector<uint64_t> checksums;
  for (spell_entity caster = 10; caster < 50; ++caster) {
    checksums.push_back(game.checksum());
    REQUIRE(spell_mark(game.world) == SPELL_OK);
    game.cast("siege", caster);
  }
  const auto unmake = [](void* user, const void* bytes, size_t size) {
    std::set<uint64_t>& things = static_cast<Game*>(user)->things;
    uint64_t thing = 0;
    CHECK(size == sizeof thing);
    std::memcpy(&thing, bytes, sizeof thing);
    CHECK(thing == *things.rbegin());
    things.erase(thing);
  };
  for (int i = 0; i < 32; ++i) {
    REQUIRE(spell_undo(game.world, unmake, &game) == SPELL_OK);
    CHECK(game.checksum() == checksums.back());
    checksums.pop_back();
  }
  CHECK(spell_undo(game.world, unmake, &game) == SPELL_NOT_FOUND);
  CHECK(game.info().casts == 8);

  REQUIRE(spell_mark(game.world) == SPELL_OK);
  REQUIRE(game.load(game.save()) == SPELL_OK);
  CHECK(spell_undo(game.world, unmake, &game) == SPELL_NOT_FOUND);
}

TEST_CASE("queued commands run in order as the next tick starts, and are saved") {
  const File pack = compile({{"guard", R"({`params`: {`id`: 0}, `steps`: [
      {`op`: `deal_damage`, `amount`: `id`}, {`op`: `defer`, `do`: [{`op`: `deal_damage`, `amount`: `-id`}]},
      {`op`: `on`, `event`: `damaged`, `as`: `e`, `do`: [{`op`: `deal_damage`, `amount`: `e.amount`}]},
      {`op`: `wait`, `forever`: true}]})"}});
  Game source(pack);
  spell_field id = field("id", number(0));
  const auto guard = [&](spell_entity caster) {
    spell_request wanted = request("guard", caster);
    id.value.number = static_cast<double>(caster);
    wanted.params = &id;
    wanted.param_count = 1;
    return wanted;
  };
  spell_cast_id first = 0;
  spell_request wanted = guard(1);
  REQUIRE(spell_cast(source.world, &wanted, &first) == SPELL_OK);
  for (const spell_entity caster : {2, 3}) {
    wanted = guard(caster);
    CHECK(spell_queue_cast(source.world, &wanted) == SPELL_OK);
  }
  const spell_field amount = field("amount", number(50));
  CHECK(spell_queue_send(source.world, spell_name_of("damaged"), 2, &amount, 1) == SPELL_OK);
  CHECK(spell_queue_entity_removed(source.world, 3) == SPELL_OK);
  CHECK(spell_queue_cancel(source.world, first) == SPELL_OK);
  CHECK(spell_queue_cancel_tagged(source.world, 2, spell_name_of("guard")) == SPELL_OK);
  CHECK(source.info().commands == 6);
  CHECK(source.damage.size() == 1);

  Game game(pack);
  REQUIRE(game.load(source.save()) == SPELL_OK);
  game.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op || game.damage.size() > 1) return;
    CHECK(spell_call_context(call)->time == 0);
    wanted = guard(4);
    CHECK(spell_queue_cast(game.world, &wanted) == SPELL_OK);
  };
  game.tick();
  CHECK(game.damage == std::vector<double>{2, 3, 50, -3, -1, -2});
  game.tick();
  CHECK(game.damage.back() == 4);
  CHECK(game.info().commands == 0);
}

TEST_CASE("waits for the next frame keep their order and their tick while many others come and go") {
  Game game(compile(
      {{"pulse", "[{`op`: `loop`, `do`: [{`op`: `wait`, `frames`: 1}, {`op`: `deal_damage`, `amount`: 1}]}]"}}));
  std::vector<spell_cast_id> kept;
  for (int i = 0; i < 40; ++i) {
    const spell_cast_id id = game.cast("pulse");
    if (i % 3 == 0) {
      kept.push_back(id);
    } else {
      spell_cancel(game.world, id);
    }
  }
  std::vector<spell_cast_id> resumed;
  game.inside = [&](Place place, spell_call* call) {
    if (place != Place::Op) return;
    resumed.push_back(spell_call_context(call)->cast);
    for (int i = 0; i < 25; ++i) spell_cancel(game.world, game.cast("pulse"));
  };
  for (int tick = 0; tick < 4; ++tick) {
    resumed.clear();
    game.tick();
    CHECK(resumed == kept);
    spell_cancel(game.world, kept[tick]);
    kept.erase(kept.begin() + tick);
  }
  game.inside = nullptr;
}

}  // namespace
}  // namespace spellvm::test
