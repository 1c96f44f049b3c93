// Unloading, stale casts, the content hash and the strict setting.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

std::string curse(int amount) {
  return "[{`op`: `loop_sfx`, `path`: `hum`}, {`op`: `wait`, `seconds`: 0.1}, {`op`: `deal_damage`, `amount`: " +
         std::to_string(amount) + "}]";
}

spell_status unload(Game& game, const char* spell, bool cancel_running) {
  return spell_unload(game.world, spell_name_of(spell), cancel_running ? 1 : 0);
}

bool is_stale(Game& game, spell_cast_id cast) {
  uint32_t stale = 2;
  const auto note = [](void* out, const spell_cast_info* info) { *static_cast<uint32_t*>(out) = info->is_stale; };
  REQUIRE(spell_visit_cast(game.world, cast, note, &stale) == SPELL_OK);
  return stale == 1;
}

uint64_t content_hash(Game& game) {
  uint64_t hash = 0;
  REQUIRE(spell_content_hash(game.world, &hash) == SPELL_OK);
  return hash;
}

spell_config strict_config() {
  spell_config config = default_config();
  config.strict = 1;
  return config;
}

TEST_CASE("an unloaded spell is unknown, and its casts finish or are cancelled") {
  const File pack = compile({{"curse", curse(1)}, {"hex", curse(2)}});
  Game game(pack);
  File recording;
  REQUIRE(spell_record_start(game.world, 1, append_to_file, &recording) == SPELL_OK);
  game.cast("curse");
  game.cast("hex");
  std::vector<double> expected = {1, 2};
  SUBCASE("finish") { CHECK(unload(game, "curse", false) == SPELL_OK); }
  SUBCASE("are cancelled") {
    CHECK(unload(game, "curse", true) == SPELL_OK);
    CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_CANCELLED});
    expected = {2};
  }
  SUBCASE("are cancelled later") {
    CHECK(unload(game, "curse", false) == SPELL_OK);
    CHECK(unload(game, "curse", true) == SPELL_OK);
    expected = {2};
  }
  CHECK(game.try_cast("curse") == SPELL_REFUSED_UNKNOWN);
  game.tick();
  CHECK(game.damage == expected);
  CHECK(unload(game, "curse", true) == SPELL_NOT_FOUND);
  REQUIRE(game.load_pack(pack) == SPELL_OK);
  game.cast("curse");
  game.tick();

  REQUIRE(spell_record_stop(game.world) == SPELL_OK);
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  CHECK(spell_replay(recording.data(), recording.size(), &config, nullptr, nullptr) == SPELL_OK);
}

TEST_CASE("a clean-up cannot cast the spell that is being unloaded, nor a callback unload one") {
  Game game(compile(
      {{"phoenix", "[{`op`: `defer`, `do`: [{`op`: `cast`, `spell`: `phoenix`}]}, {`op`: `wait`, `forever`: true}]"}}));
  game.cast("phoenix");
  game.inside = [&](Place, spell_call*) { CHECK(unload(game, "phoenix", false) == SPELL_BUSY); };
  CHECK(unload(game, "phoenix", true) == SPELL_OK);
  CHECK(game.refusals == std::vector<spell_status>{SPELL_REFUSED_UNKNOWN});
  CHECK(game.info().casts == 0);
}

TEST_CASE("a snapshot brings back the casts of an unloaded spell, but not the spell") {
  Game game(compile({{"curse", curse(1)}}));
  game.cast("curse");
  REQUIRE(spell_mark(game.world) == SPELL_OK);
  CHECK(unload(game, "curse", true) == SPELL_OK);
  game.tick();
  REQUIRE(spell_undo(game.world, nullptr, nullptr) == SPELL_OK);
  game.adopt_things();
  game.tick();
  CHECK(game.damage == std::vector<double>{1});
  CHECK(game.try_cast("curse") == SPELL_REFUSED_UNKNOWN);
}

TEST_CASE("a cast is stale while the loaded spell does something else") {
  Game game(compile({{"curse", curse(1)}}));
  const spell_cast_id cast = game.cast("curse");
  CHECK(!is_stale(game, cast));
  REQUIRE(game.load(game.save()) == SPELL_OK);
  CHECK(!is_stale(game, cast));
  REQUIRE(game.load_pack(compile({{"curse", curse(2)}})) == SPELL_OK);
  CHECK(is_stale(game, cast));
  CHECK(!is_stale(game, game.cast("curse")));
  REQUIRE(game.load(game.save()) == SPELL_OK);
  CHECK(is_stale(game, cast));
  REQUIRE(game.load_pack(compile({{"curse", "\n\n" + curse(1)}})) == SPELL_OK);
  CHECK(!is_stale(game, cast));
  REQUIRE(unload(game, "curse", false) == SPELL_OK);
  CHECK(is_stale(game, cast));
}

TEST_CASE("the content hash is that of what the loaded spells do") {
  Game ours(compile({{"curse", curse(1)}, {"hex", curse(2)}}));
  Game theirs(compile({{"mods/hex", "\n" + curse(2)}}));
  const uint64_t without_curse = content_hash(theirs);
  REQUIRE(theirs.load_pack(compile({{"curse", curse(3)}})) == SPELL_OK);
  CHECK(content_hash(theirs) != content_hash(ours));
  theirs.cast("curse");
  REQUIRE(theirs.load_pack(compile({{"curse", curse(1)}})) == SPELL_OK);
  REQUIRE(spell_define_native(theirs.world, "ray") == SPELL_OK);
  CHECK(content_hash(theirs) == content_hash(ours));
  CHECK(content_hash(ours) != without_curse);
  REQUIRE(unload(ours, "curse", false) == SPELL_OK);
  CHECK(content_hash(ours) == without_curse);
  CHECK(spell_content_hash(ours.world, nullptr) == SPELL_INVALID);
}

TEST_CASE("a config of release 1.0.0 has none of the later settings") {
  spell_config config = strict_config();
  REQUIRE(spell_config_init(&config, offsetof(spell_config, strict)) == SPELL_OK);
  REQUIRE(config.strict == 1);
  Game game(compile({{"curse", curse(1)}}), config);
  CHECK(spell_send(game.world, spell_name_of("dyed"), kHero, nullptr, 0) == SPELL_OK);
}

TEST_CASE("a strict world refuses a pack whose flags are not the binding's") {
  const File pack =
      compile({{"glow", "[{`op`: `shine`}]"}}, "{`ops`: {`shine`: {`returns`: `handle`, `owned`: true}}}");
  const auto load = [&](const spell_config& config, uint32_t flags) {
    Game game(config);
    const spell_signature signature{sizeof signature, "shine", nullptr, 0, SPELL_HANDLE, flags};
    REQUIRE(spell_bind(
                game.world, &signature, [](void*, spell_call*, const spell_value*, uint32_t) {}, nullptr) == SPELL_OK);
    const spell_status status = game.load_pack(pack);
    CHECK(contains(game.error(), "shine") == (status != SPELL_OK));
    return status;
  };
  CHECK(load(strict_config(), SPELL_OP_OWNED) == SPELL_OK);
  for (const uint32_t flags : {0, SPELL_OP_OWNED | SPELL_OP_COSMETIC, SPELL_OP_OWNED | SPELL_OP_QUERY}) {
    CHECK(load(strict_config(), flags) == SPELL_UNBOUND);
    CHECK(load(default_config(), flags) == SPELL_OK);
  }

  spell_engine without_release;
  spell_engine_init(&without_release, sizeof without_release);
  spell_config config = strict_config();
  config.engine = &without_release;
  CHECK(load(config, SPELL_OP_OWNED) == SPELL_UNBOUND);
  config.allow_unbound_cosmetics = 1;
  CHECK(Game(config).load_pack(compile({{"hum", "[{`op`: `loop_sfx`, `path`: `hum`}]"}})) == SPELL_OK);
  CHECK(Game(strict_config()).load_pack(siege_pack()) == SPELL_OK);
}

TEST_CASE("a strict world reports an event or a field that no host file declares") {
  Game game(compile({{"curse", curse(1)}}), strict_config());
  spell_field speed = field("speed", number(3));
  const auto send = [&](const char* event, spell_field sent) {
    const size_t before = game.errors.size();
    const spell_status status = spell_send(game.world, spell_name_of(event), kHero, &sent, 1);
    CHECK(spell_queue_send(game.world, spell_name_of(event), kHero, &sent, 1) == status);
    CHECK(game.errors.size() - before == (status == SPELL_OK ? 0 : 2));
    return status;
  };
  CHECK(send("damaged", field("amount", number(1))) == SPELL_OK);
  CHECK(send("damaged", field("ammount", number(1))) == SPELL_INVALID);
  CHECK(contains(game.error(), "fields[0]"));
  CHECK(send("damaged", field("amount", entity(1))) == SPELL_INVALID);
  CHECK(send("landed", speed) == SPELL_INVALID);

  REQUIRE(game.load_pack(compile({}, "{`events`: {`landed`: {`fields`: [{`name`: `speed`, `type`: `number`}]}}}")) ==
          SPELL_OK);
  CHECK(send("landed", speed) == SPELL_OK);
  CHECK(send("damaged", speed) == SPELL_INVALID);
  // Such a pack does not say what its host files declared.
  REQUIRE(game.load_pack(read_file("1.0.0/siege.pack")) == SPELL_OK);
  CHECK(send("damaged", speed) == SPELL_OK);
}

TEST_CASE("a strict world reports a removed entity that is alive again") {
  Game game(compile({{"curse", curse(1)}, {"summon", "[{`op`: `spawn`, `kind`: `imp`, `at`: [0, 0, 0]}]"}}),
            strict_config());
  REQUIRE(spell_mark(game.world) == SPELL_OK);
  REQUIRE(game.remove(kOgre) == SPELL_OK);
  game.cast("curse");
  CHECK(game.errors.empty());
  game.dead.clear();

  size_t reports = 1;
  SUBCASE("as a target") { game.cast("curse"); }
  SUBCASE("as the subject of an event") { game.send_damage(kOgre, 1); }
  SUBCASE("as what an op made") {
    game.last_thing = kOgre - 1;
    const spell_request summon = request("summon", kHero, 0);
    CHECK(spell_cast(game.world, &summon, nullptr) == SPELL_OK);
  }
  SUBCASE("until 4,096 others have been removed") {
    for (spell_entity other = 1001; other < 1000 + 4096; ++other) spell_entity_removed(game.world, other);
    game.cast("curse");
    game.remove(1000);
    game.cast("curse");
  }
  SUBCASE("unless time was turned back") {
    REQUIRE(spell_undo(game.world, nullptr, nullptr) == SPELL_OK);
    game.adopt_things();
    game.cast("curse");
    reports = 0;
  }
  CHECK(game.errors == Words(reports, "entity 2 was removed, and its id is in use again"));
}

TEST_CASE("the listener cannot act on a strict world's report") {
  Game game(compile({{"curse", curse(1)}}), strict_config());
  game.inside = [&](Place, spell_call*) { CHECK(spell_entity_removed(game.world, kOgre) == SPELL_BUSY); };
  CHECK(spell_send(game.world, spell_name_of("dyed"), kHero, nullptr, 0) == SPELL_INVALID);
  CHECK(game.errors.size() == 1);
}

}  // namespace
}  // namespace spellvm::test
