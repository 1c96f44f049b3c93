// Lean saves, and the latest cosmetic ops of things.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

File lean_save(Game& game) {
  File file;
  REQUIRE(spell_save_lean(game.world, append_to_file, &file) == SPELL_OK);
  return file;
}

File bolt_of(int amount) {
  return compile(
      {{"bolt", "[{`op`: `wait`, `seconds`: 0.1}, {`op`: `deal_damage`, `amount`: " + std::to_string(amount) + "}]"}});
}

TEST_CASE("a lean save holds the state without the loaded spells") {
  Game server(siege_pack());
  begin_siege(server);
  const File lean = lean_save(server);
  CHECK(lean.size() + siege_pack().size() / 2 < server.save().size());
  CHECK(!contains(lean, "siege.json"));

  Game client(siege_pack());
  REQUIRE(client.load(lean) == SPELL_OK);
  CHECK(client.save() == server.save());
  server.tick(20);
  client.dead = server.dead;
  client.tick(20);
  CHECK(client.checksum() == server.checksum());
}

TEST_CASE("a lean save is refused whole where a spell is missing or differs") {
  Game server(bolt_of(1));
  server.cast("bolt");
  Game client(bolt_of(2));
  client.cast("bolt");
  SUBCASE("differs") {}
  SUBCASE("is missing") { REQUIRE(spell_unload(client.world, spell_name_of("bolt"), 0) == SPELL_OK); }
  const uint64_t before = client.checksum();
  CHECK(client.load(lean_save(server)) == SPELL_NOT_FOUND);
  CHECK(contains(client.error(), "\"bolt\""));
  CHECK(client.checksum() == before);
}

TEST_CASE("a lean save carries the versions that are not loaded, and native spells") {
  Game server(bolt_of(1));
  server.cast("bolt");
  REQUIRE(server.load_pack(bolt_of(2)) == SPELL_OK);
  server.cast("bolt");
  REQUIRE(spell_define_native(server.world, "ray") == SPELL_OK);
  server.cast("ray");
  Game client(bolt_of(2));
  REQUIRE(client.load(lean_save(server)) == SPELL_OK);
  CHECK(client.checksum() == server.checksum());
  client.tick();
  CHECK(client.damage == std::vector<double>{1, 2});
}

const File& comet_pack() {
  static const File pack = compile({{"comet", R"([
      {`op`: `spawn_fx`, `model`: `comet`, `at`: [0, 0, 0], `as`: `fx`},
      {`op`: `move_fx`, `fx`: `fx`, `to`: [1, 0, 0]},
      {`op`: `attach_fx`, `fx`: `fx`, `to`: `target`},
      {`op`: `tint`, `fx`: `fx`, `colours`: [`red`, `gold`]},
      {`op`: `wait`, `seconds`: 0.125},
      {`op`: `move_fx`, `fx`: `fx`, `to`: [2, 0, 0]},
      {`op`: `wait`, `seconds`: 1},
      {`op`: `stop`, `thing`: `fx`},
      {`op`: `move_fx`, `fx`: `fx`, `to`: [3, 0, 0]},
      {`op`: `wait`, `forever`: true}])"}},
                                   R"({`ops`: {`tint`: {`cosmetic`: true, `params`: [{`name`: `fx`, `type`: `handle`},
                                                         {`name`: `colours`, `type`: `list<string>`}]}}})");
  return pack;
}

spell_config keeping_ops(bool keeps) {
  spell_config config = default_config();
  config.allow_unbound_cosmetics = 1;
  config.keep_latest_ops = keeps ? 1 : 0;
  return config;
}

// Each is the op, its second argument and its age in eighths of a second.
Words latest_ops(Game& game) {
  const auto note = [](void* words, spell_thing_info* thing) {
    for (uint32_t i = 0; i < thing->latest_op_count; ++i) {
      const spell_latest_op& op = thing->latest_ops[i];
      REQUIRE(op.argument_count == 2);
      CHECK(op.arguments[0].value.id == thing->handle.id);
      const spell_value& value = op.arguments[1].value;
      const std::string shown =
          value.count > 0 ? value.items[1].text : std::to_string(value.id + static_cast<uint64_t>(value.vector.x));
      static_cast<Words*>(words)->push_back(op.op.text + (" " + shown) + " " +
                                            std::to_string(op.age * 8 / SPELL_FLICKS_PER_SECOND));
    }
  };
  Words words;
  REQUIRE(spell_visit_things(game.world, note, &words) == SPELL_OK);
  return words;
}

TEST_CASE("a thing tells the latest cosmetic op of each kind, in the order that they came") {
  Game game(comet_pack(), keeping_ops(true));
  Game plain(comet_pack(), keeping_ops(false));
  game.cast("comet");
  plain.cast("comet");
  const Words at_first = {"move_fx 1 0", "attach_fx 2 0", "tint gold 0"};
  CHECK(latest_ops(game) == at_first);
  REQUIRE(spell_mark(game.world) == SPELL_OK);
  game.tick(3);
  plain.tick(3);
  const Words later = {"attach_fx 2 3", "tint gold 3", "move_fx 2 2"};
  CHECK(latest_ops(game) == later);
  CHECK(latest_ops(plain).empty());
  CHECK(game.checksum() == plain.checksum());
  CHECK(game.info().memory == plain.info().memory);

  SUBCASE("after a load") {
    Game other(comet_pack(), keeping_ops(true));
    for (const File& save : {game.save(), lean_save(game)}) {
      REQUIRE(other.load(save) == SPELL_OK);
      CHECK(latest_ops(other) == later);
      CHECK(other.save() == game.save());
    }
    REQUIRE(plain.load(game.save()) == SPELL_OK);
    CHECK(latest_ops(plain).empty());
  }
  SUBCASE("after an undo") {
    REQUIRE(spell_undo(game.world, nullptr, nullptr) == SPELL_OK);
    CHECK(latest_ops(game) == at_first);
  }
  SUBCASE("until it ends") {
    game.tick(8);
    plain.tick(8);
    CHECK(game.save() == plain.save());
  }
}

TEST_CASE("the latest ops of things that have ended hold no memory") {
  Game game(comet_pack(), keeping_ops(true));
  const auto play = [&] {
    for (int i = 0; i < 300; ++i) CHECK(spell_cancel(game.world, game.cast("comet")) == SPELL_OK);
    return game.info().state_bytes;
  };
  const uint64_t warm = play();
  CHECK(play() <= warm + 4096);
}

}  // namespace
}  // namespace spellvm::test
