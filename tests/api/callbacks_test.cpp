// What a game may do from inside each kind of callback.
#include <doctest/doctest.h>

#include <utility>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

const File& pack() {
  static const File compiled = compile({
      {"everything", R"([{`op`: `modify_stat`, `stat`: `speed`}, {`op`: `deal_damage`, `amount`: `target.health`},
                         {`op`: `wait`, `seconds`: 0.1}, {`op`: `log`, `text`: `woke`}])"},
      {"idle", "[{`op`: `loop_sfx`, `path`: `hum`}, {`op`: `wait`, `forever`: true}]"},
      {"hello", "[{`op`: `log`, `text`: `hello`}]"},
      {"ward", R"([{`op`: `on`, `event`: `incoming_damage`, `as`: `e`,
                    `do`: [{`op`: `set`, `name`: `e.amount`, `value`: `e.amount / 2`}]},
                   {`op`: `wait`, `forever`: true}])"},
  });
  return compiled;
}

void check_whole_world_is_busy(Game& game, spell_snapshot* snapshot, const File& save) {
  spell_world* world = game.world;
  spell_signature signature;
  spell_signature_init(&signature, sizeof signature);
  signature.name = "zap";
  uint64_t sum = 0;
  File file;
  CHECK(spell_tick(world, 1) == SPELL_BUSY);
  CHECK(contains(game.error(), "inside a callback"));
  CHECK(game.load_pack(pack()) == SPELL_BUSY);
  CHECK(spell_bind(
            world, &signature, [](void*, spell_call*, const spell_value*, uint32_t) {}, nullptr) == SPELL_BUSY);
  CHECK(spell_listen(world, 0, nullptr, nullptr) == SPELL_BUSY);
  CHECK(spell_snapshot_take(world, snapshot) == SPELL_BUSY);
  CHECK(spell_snapshot_restore(world, snapshot) == SPELL_BUSY);
  CHECK(spell_checksum(world, &sum) == SPELL_BUSY);
  CHECK(spell_save(world, append_to_file, &file) == SPELL_BUSY);
  CHECK(game.load(save) == SPELL_BUSY);
  CHECK(spell_mark(world) == SPELL_BUSY);
  CHECK(spell_undo(world, nullptr, nullptr) == SPELL_BUSY);
  CHECK(spell_record_start(world, 1, append_to_file, &file) == SPELL_BUSY);
  CHECK(spell_record_stop(world) == SPELL_BUSY);
  CHECK(spell_world_close(world) == SPELL_BUSY);
  CHECK(spell_world_destroy(world) == SPELL_BUSY);
}

// A world with casts for a callback to act on.
struct Meddling {
  Meddling() {
    game.cast("ward", 10);
    spell_snapshot_create(game.world, &snapshot);
    spell_snapshot_take(game.world, snapshot);
  }
  ~Meddling() { spell_snapshot_destroy(snapshot); }

  void meddle() {
    if (std::exchange(has_meddled, true)) return;
    check_whole_world_is_busy(game, snapshot, save);
    game.cast("hello", 10);
    CHECK(game.logs.back() == "hello");
    CHECK(game.send_damage(10, 8) == 4);
    const size_t releases = game.releases.size();
    CHECK(spell_cancel(game.world, cancelled) == SPELL_OK);
    CHECK(game.releases.size() == releases + 1);
    CHECK(game.remove(12) == SPELL_OK);
    CHECK(game.releases.size() == releases + 2);
    CHECK(spell_cast_status(game.world, orphaned) == SPELL_NOT_FOUND);
  }

  Game game{pack()};
  File save = game.save();
  spell_snapshot* snapshot = nullptr;
  spell_cast_id cancelled = game.cast("idle", 11);
  spell_cast_id orphaned = game.cast("idle", 12);
  bool has_meddled = false;
};

constexpr Place kPlaces[] = {Place::Op, Place::Query, Place::Alive, Place::Release, Place::Listener};

TEST_CASE("casts, cancels, events and removals act at once in every callback") {
  for (const Place place : kPlaces) {
    CAPTURE(place);
    Meddling scene;
    scene.game.inside = [&](Place here, spell_call*) {
      if (here == place) scene.meddle();
    };
    scene.game.cast("everything");
    scene.game.tick();
    CHECK(scene.has_meddled);
    CHECK(scene.game.damage == std::vector<double>{100});
    CHECK(scene.game.outcomes.back() == SPELL_OUTCOME_FINISHED);
    CHECK(scene.game.info().casts == 1);
  }
}

TEST_CASE_FIXTURE(Meddling, "a visitor of casts may end those that it has yet to see") {
  static int visits;
  visits = 0;
  const auto visit = [](void* user, const spell_cast_info* cast) {
    static_cast<Meddling*>(user)->meddle();
    CHECK(std::string(cast->strands[0].file) == std::string(cast->spell.text) + ".json");
    ++visits;
  };
  CHECK(spell_visit_casts(game.world, visit, static_cast<Meddling*>(this)) == SPELL_OK);
  CHECK(visits == 2);  // The first, which ends itself and the second, and the ward.
}

TEST_CASE_FIXTURE(Meddling, "a visitor of things may end the thing that it is shown") {
  const auto visit = [](void* user, spell_thing_info* thing) {
    CHECK_FALSE(static_cast<Meddling*>(user)->has_meddled);
    static_cast<Meddling*>(user)->meddle();
    CHECK(std::string(thing->arguments[0].value.text) == "hum");
  };
  CHECK(spell_visit_things(game.world, visit, static_cast<Meddling*>(this)) == SPELL_OK);
  CHECK(has_meddled);
}

TEST_CASE_FIXTURE(Meddling, "the undo callback cannot change the world") {
  const uint64_t before = game.checksum();
  REQUIRE(spell_mark(game.world) == SPELL_OK);
  game.inside = [](Place place, spell_call* call) {
    if (place == Place::Op) CHECK(spell_remember(call, "x", 1) == SPELL_OK);
  };
  game.cast("idle");
  const auto undo = [](void* user, const void*, size_t) {
    Meddling& scene = *static_cast<Meddling*>(user);
    scene.has_meddled = true;
    check_whole_world_is_busy(scene.game, scene.snapshot, scene.save);
    CHECK(scene.game.try_cast("hello") == SPELL_BUSY);
    CHECK(spell_cancel(scene.game.world, scene.cancelled) == SPELL_BUSY);
    CHECK(spell_send(scene.game.world, spell_name_of("died"), 10, nullptr, 0) == SPELL_BUSY);
    CHECK(spell_entity_removed(scene.game.world, 12) == SPELL_BUSY);
  };
  CHECK(spell_undo(game.world, undo, static_cast<Meddling*>(this)) == SPELL_OK);
  game.adopt_things();
  CHECK(has_meddled);
  CHECK(game.checksum() == before);
}

TEST_CASE("a cast that is cancelled inside its own callback runs no further step") {
  for (const Place place : {Place::Op, Place::Query}) {
    Game game(pack());
    game.inside = [&](Place here, spell_call* call) {
      if (here != place) return;
      const size_t releases = game.releases.size();
      CHECK(spell_cancel(game.world, spell_call_context(call)->cast) == SPELL_OK);
      CHECK(game.releases.size() == releases);
    };
    game.cast("everything");
    CHECK(game.damage.empty());
    REQUIRE(game.releases.size() == 1);
    CHECK(game.releases[0].reason == SPELL_RELEASE_CANCELLED);
    CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_CANCELLED});
  }
}

TEST_CASE("whichever callback removes everyone, all is cleaned up and the recording replays") {
  for (int chosen = 0, calls = 1; chosen < calls; ++chosen) {
    CAPTURE(chosen);
    File recording;
    Game game(siege_pack());
    REQUIRE(spell_record_start(game.world, 1, append_to_file, &recording) == SPELL_OK);
    calls = 0;
    game.inside = [&](Place, spell_call*) {
      if (calls++ != chosen) return;
      game.try_cast("siege", kTroll);
      game.send_damage(kHero, 8);
      for (const spell_entity gone : {kHero, kOgre, kTroll}) CHECK(game.remove(gone) == SPELL_OK);
    };
    game.try_cast("siege");
    game.tick(8, 0.5);
    CHECK(game.errors.empty());
    CHECK(game.things.empty());
    CHECK(game.info().memory == 0);
    CHECK(spell_record_stop(game.world) == SPELL_OK);
    spell_replay_config config;
    spell_replay_config_init(&config, sizeof config);
    spell_message error;
    const spell_status status = spell_replay(recording.data(), recording.size(), &config, nullptr, &error);
    CHECK_MESSAGE(status == SPELL_OK, error.text);
  }
}

TEST_CASE("callbacks that cast without end are stopped") {
  for (const Place place : kPlaces) {
    CAPTURE(place);
    Game game(pack());
    int depth = 0;
    int deepest = 0;
    bool is_unwinding = false;
    game.inside = [&](Place here, spell_call*) {
      if (here != place || is_unwinding) return;
      deepest = std::max(deepest, ++depth);
      spell_cast_id id = 0;
      const spell_request again = request("everything");
      if (depth < 1000 && spell_cast(game.world, &again, &id) == SPELL_OK) spell_cancel(game.world, id);
      is_unwinding = true;
    };
    spell_cancel(game.world, game.cast("everything"));
    game.tick();
    CHECK(deepest > 1);
    CHECK(deepest < 1000);
    CHECK(game.info().casts == 0);
  }
}

TEST_CASE("a callback's error fails its cast alone, and from release it is only reported") {
  Game game(pack());
  const spell_cast_id bystander = game.cast("idle");
  game.inside = [](Place place, spell_call* call) {
    if (place == Place::Query) spell_fail(call, "no such unit");
    if (place == Place::Release) spell_fail(call, "already gone");
  };
  game.cast("everything");
  CHECK(game.errors == Words{"health failed: no such unit", "modify_stat failed: already gone"});
  CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_FAILED});
  CHECK(spell_cast_status(game.world, bystander) == SPELL_OK);
}

TEST_CASE("a callback reads its cast, its family's value and the exact time") {
  Game game(siege_pack());
  spell_context seen = {};
  game.inside = [&](Place place, spell_call* call) {
    if (place == Place::Op && spell_call_context(call)->op.hash == spell_name_of("spawn_fx")) {
      seen = *spell_call_context(call);
    }
  };
  spell_request siege = request("siege");
  siege.host_value = 77;
  spell_cast_id parent = 0;
  REQUIRE(spell_cast(game.world, &siege, &parent) == SPELL_OK);
  game.tick(1, 1.75);
  REQUIRE(seen.world == game.world);
  CHECK(std::string(seen.spell.text) == "ember");
  CHECK(seen.cast > parent);
  CHECK(seen.caster == kHero);
  CHECK(seen.target == kOgre);
  CHECK(seen.host_value == 77);
  CHECK(seen.time == SPELL_FLICKS_PER_SECOND / 2 * 3);
}

TEST_CASE("closing a world cancels its casts and refuses new ones") {
  Game game(pack());
  game.cast("idle");
  game.inside = [&](Place place, spell_call*) {
    if (place == Place::Release) CHECK(game.try_cast("idle") == SPELL_REFUSED_CLOSING);
  };
  CHECK(spell_world_close(game.world) == SPELL_OK);
  REQUIRE(game.releases.size() == 1);
  CHECK(game.releases[0].reason == SPELL_RELEASE_CANCELLED);
  CHECK(game.try_cast("hello") == SPELL_REFUSED_CLOSING);
}

}  // namespace
}  // namespace spellvm::test
