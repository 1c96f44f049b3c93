// Running out of memory, and not needing any.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

// Runs a scene once for each allocation that it makes, failing that one alone, and again failing all from there on.
// The scene calls `arm` on the memory that is to fail. Game and Memory check for leaks as they are destroyed.
template <class Scene>
void fail_each_allocation(const Scene& scene) {
  for (const bool stays_out : {false, true}) {
    size_t chosen = 0;
    for (bool has_failed = true; has_failed; ++chosen) {
      CAPTURE(stays_out);
      CAPTURE(chosen);
      has_failed = false;
      const auto arm = [&](Memory& memory) {
        memory.requests = 0;
        memory.fails = [&](size_t request) {
          const bool fails = request == chosen || (stays_out && request > chosen);
          has_failed = has_failed || fails;
          return fails;
        };
      };
      scene(arm);
    }
    CHECK_MESSAGE(chosen > 1, "the scene allocates nothing");
  }
}

bool succeeded(spell_status status) {
  if (status != SPELL_OK) CHECK(status == SPELL_NO_MEMORY);
  return status == SPELL_OK;
}

// With memory back, the world saves, loads and runs to a clean end.
void check_sound(Game& game) {
  game.memory.fails = nullptr;
  Game copy(siege_pack());
  CHECK(copy.load(game.save()) == SPELL_OK);
  CHECK(copy.checksum() == game.checksum());
  game.errors.clear();
  game.cast("siege", 9);
  game.tick(5, 1);
  CHECK(game.errors.empty());
  CHECK(game.things.empty());
  CHECK(game.info().casts == 0);
  CHECK(game.info().memory == 0);
}

TEST_CASE("out of memory while creating a world") {
  fail_each_allocation([](const auto& arm) {
    Memory memory;
    arm(memory);
    spell_config config = default_config();
    config.allocator = memory.allocator();
    const Game game(config);
    CHECK(succeeded(game.creation) == (game.world != nullptr));
  });
}

TEST_CASE("out of memory while opening and loading a pack") {
  fail_each_allocation([](const auto& arm) {
    Game game;
    arm(game.memory);
    const bool is_loaded = succeeded(game.load_pack(siege_pack()));
    game.memory.fails = nullptr;
    spell_name id = 0;
    CHECK((spell_find(game.world, "ember", &id) == SPELL_OK) == is_loaded);
    CHECK((spell_find(game.world, "siege", &id) == SPELL_OK) == is_loaded);
    REQUIRE(game.load_pack(siege_pack()) == SPELL_OK);
    check_sound(game);
  });
}

TEST_CASE("out of memory while casting and ticking") {
  // The VM takes memory in chunks. Each amount of ballast makes another step be the one that needs a new chunk.
  for (int ballast = 0; ballast < 48; ++ballast) {
    CAPTURE(ballast);
    fail_each_allocation([&](const auto& arm) {
      Game game(siege_pack());
      for (int i = 0; i < ballast; ++i) spell_set_cooldown(game.world, 1000 + i, spell_name_of("ember"), 1);
      arm(game.memory);
      for (spell_entity caster = 20; caster < 44; ++caster) {
        const spell_status status = game.try_cast("siege", caster);
        if (status != SPELL_OK) CHECK((status == SPELL_NO_MEMORY || status == SPELL_REFUSED_LIMIT));
        const spell_request later = request("ember");
        succeeded(spell_queue_cast(game.world, &later));
        game.tick();
      }
      for (const std::string& error : game.errors) CHECK_MESSAGE(contains(error, "out of memory"), error);
      check_sound(game);
    });
  }
}

TEST_CASE("a snapshot that cannot grow holds what it held") {
  fail_each_allocation([](const auto& arm) {
    Game game(siege_pack());
    spell_snapshot* snapshot = nullptr;
    REQUIRE(spell_snapshot_create(game.world, &snapshot) == SPELL_OK);
    REQUIRE(spell_snapshot_take(game.world, snapshot) == SPELL_OK);
    const uint64_t empty = game.checksum();
    begin_siege(game);
    const uint64_t full = game.checksum();
    arm(game.memory);
    const bool is_taken = succeeded(spell_snapshot_take(game.world, snapshot));
    CHECK(spell_snapshot_restore(game.world, snapshot) == SPELL_OK);
    game.memory.fails = nullptr;
    game.adopt_things();
    CHECK(game.checksum() == (is_taken ? full : empty));
    check_sound(game);
    spell_snapshot_destroy(snapshot);
  });
}

TEST_CASE("out of memory while saving, summing and marking") {
  fail_each_allocation([](const auto& arm) {
    Game game(siege_pack());
    begin_siege(game);
    arm(game.memory);
    File file;
    uint64_t sum = 0;
    spell_snapshot* snapshot = nullptr;
    const bool is_saved = succeeded(spell_save(game.world, append_to_file, &file));
    const bool is_summed = succeeded(spell_checksum(game.world, &sum));
    const bool is_marked = succeeded(spell_mark(game.world));
    const bool is_created = succeeded(spell_snapshot_create(game.world, &snapshot));
    CHECK(is_created == (snapshot != nullptr));
    spell_snapshot_destroy(snapshot);
    CHECK(spell_undo(game.world, nullptr, nullptr) == (is_marked ? SPELL_OK : SPELL_NOT_FOUND));
    game.memory.fails = nullptr;
    CHECK(file == (is_saved ? game.save() : ""));
    if (is_summed) CHECK(sum == game.checksum());
    check_sound(game);
  });
}

TEST_CASE("a load that runs out of memory changes nothing") {
  Game source(siege_pack());
  begin_siege(source);
  for (spell_entity caster = 20; caster < 60; ++caster) source.cast("siege", caster);
  const File save = source.save();
  fail_each_allocation([&](const auto& arm) {
    Game game(siege_pack());
    game.cast("ember");
    const uint64_t before = game.checksum();
    arm(game.memory);
    const bool is_loaded = succeeded(spell_load(game.world, save.data(), save.size()));
    game.memory.fails = nullptr;
    game.adopt_things();
    CHECK(game.checksum() == (is_loaded ? source.checksum() : before));
    check_sound(game);
  });
}

spell_status replay(const File& recording, Memory& memory) {
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.allocator = memory.allocator();
  return spell_replay(recording.data(), recording.size(), &config, nullptr, nullptr);
}

TEST_CASE("a recording that runs out of memory says so, and the game goes on") {
  fail_each_allocation([](const auto& arm) {
    File recording;
    Game game(siege_pack());
    begin_siege(game);
    arm(game.memory);
    if (succeeded(spell_record_start(game.world, 2, append_to_file, &recording))) {
      game.tick(4, 1);
      const bool is_whole = succeeded(spell_record_stop(game.world));
      Memory plenty;
      if (game.errors.empty()) CHECK(replay(recording, plenty) == (is_whole ? SPELL_OK : SPELL_CUT_OFF));
    }
    check_sound(game);
  });
}

TEST_CASE("out of memory while replaying") {
  File recording;
  Game game(siege_pack());
  begin_siege(game);
  REQUIRE(spell_record_start(game.world, 2, append_to_file, &recording) == SPELL_OK);
  for (spell_entity caster = 20; caster < 60; ++caster) game.cast("siege", caster);
  game.tick(4, 1);
  REQUIRE(spell_record_stop(game.world) == SPELL_OK);
  fail_each_allocation([&](const auto& arm) {
    Memory memory;
    arm(memory);
    succeeded(replay(recording, memory));
  });
}

TEST_CASE("once warm, casts, ticks, snapshots and restores allocate nothing") {
  Game game(siege_pack());
  spell_snapshot* snapshot = nullptr;
  REQUIRE(spell_snapshot_create(game.world, &snapshot) == SPELL_OK);
  const auto play = [&] {
    begin_siege(game);
    for (int i = 0; i < 48; ++i) {
      CHECK(spell_snapshot_take(game.world, snapshot) == SPELL_OK);
      CHECK(spell_snapshot_restore(game.world, snapshot) == SPELL_OK);
      game.tick();
    }
  };
  play();
  play();
  const size_t warm = game.memory.requests;
  for (int round = 0; round < 20; ++round) play();
  CHECK(game.memory.requests == warm);
  spell_snapshot_destroy(snapshot);
}

TEST_CASE("casts that are cancelled before the next tick leave no memory behind") {
  Game game(compile({{"pause", "[{`op`: `wait`, `frames`: 1}]"}}));
  REQUIRE(spell_cancel(game.world, game.cast("pause")) == SPELL_OK);
  const size_t warm = game.memory.requests;
  for (int i = 0; i < 50'000; ++i) spell_cancel(game.world, game.cast("pause"));
  CHECK(game.memory.requests == warm);
}

}  // namespace
}  // namespace spellvm::test
