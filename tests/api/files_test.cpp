// Packs, saves and recordings: those that must open, and those that must be refused.
#include <doctest/doctest.h>

#include <sstream>

#include "tests/api/game.h"
#include "vm/format/instruction.h"

namespace spellvm::test {
namespace {

constexpr size_t kVersionOffset = 8;

struct Verdict {
  spell_status status;
  std::string message;
};

Verdict open_pack(const File& file) {
  spell_pack* pack = nullptr;
  spell_message error;
  const spell_status status = spell_pack_open(file.data(), file.size(), nullptr, &pack, &error);
  CHECK((pack != nullptr) == (status == SPELL_OK));
  spell_pack_close(pack);
  return {status, error.text};
}

Verdict replay(const File& file, uint64_t* tick = nullptr) {
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  spell_message error;
  const spell_status status = spell_replay(file.data(), file.size(), &config, tick, &error);
  return {status, error.text};
}

void check_refusals(const std::string& kind, const File& whole, const std::function<Verdict(const File&)>& open) {
  const auto check = [&](const File& file, spell_status status, const std::string& message) {
    const Verdict verdict = open(file);
    CHECK(verdict.status == status);
    CHECK_MESSAGE(contains(verdict.message, message), verdict.message);
  };
  for (size_t at = 0; at < whole.size(); at += at < 64 ? 1 : 7) {
    CAPTURE(at);
    check(whole.substr(0, at), SPELL_CUT_OFF, "the " + kind + " is cut off");
    File changed = whole;
    changed[at] ^= 0x10;
    if (at < kVersionOffset) {
      check(changed, SPELL_WRONG_FILE, "not a spellvm " + kind);
    } else if (at < kVersionOffset + sizeof(uint64_t)) {
      check(changed, SPELL_NEWER_FILE, "the " + kind + " was written by a newer version");
    } else {
      check(changed, SPELL_DAMAGED, "the " + kind + " is damaged");
    }
  }
  check(read_file("spells/ember.json"), SPELL_WRONG_FILE, "not a spellvm " + kind);
}

// What the rest of begin_siege() or begin_kit() does.
std::vector<double> play_out(Game& game) {
  game.damage.clear();
  game.tick(32);
  CHECK(game.errors.empty());
  CHECK(game.info().casts == 0);
  CHECK(game.things.empty());
  return game.damage;
}

TEST_CASE("a cut-off, damaged or newer pack is refused") { check_refusals("pack", siege_pack(), open_pack); }

TEST_CASE("a cut-off, damaged or newer save is refused, and the world is as it was") {
  Game game(siege_pack());
  begin_siege(game);
  const File save = game.save();
  game.tick();
  const File before = game.save();
  check_refusals("save", save, [&](const File& file) { return Verdict{game.load(file), game.error()}; });
  CHECK(game.load(siege_pack()) == SPELL_WRONG_FILE);
  CHECK(game.save() == before);
}

TEST_CASE("a cut-off, damaged or newer recording is refused") {
  check_refusals("recording", read_file("1.0.0/siege.recording"), [](const File& file) { return replay(file); });
}

TEST_CASE("a recording that a crash cut off replays up to the cut") {
  File recording;
  Game game(siege_pack());
  REQUIRE(spell_record_start(game.world, 1, append_to_file, &recording) == SPELL_OK);
  begin_siege(game);
  uint64_t tick = 0;
  CHECK(replay(recording, &tick).status == SPELL_CUT_OFF);
  CHECK(tick == game.info().tick);
}

TEST_CASE("a writer that fails is reported, and the game goes on") {
  const auto full_disk = [](void*, const void*, size_t) { return 0; };
  Game game(siege_pack());
  begin_siege(game);
  CHECK(spell_save(game.world, full_disk, nullptr) == SPELL_IO_ERROR);
  bool has_room = true;
  const auto filling_disk = [](void* room, const void*, size_t) { return *static_cast<bool*>(room) ? 1 : 0; };
  REQUIRE(spell_record_start(game.world, 1, filling_disk, &has_room) == SPELL_OK);
  has_room = false;
  CHECK_FALSE(play_out(game).empty());
  CHECK(spell_record_stop(game.world) == SPELL_IO_ERROR);
}

TEST_CASE("a save's casts finish as they began after their spells were edited or deleted") {
  Game original(siege_pack());
  original.cast("ember");
  original.tick(5);
  const File save = original.save();

  Game edited(compile({{"ember", "[{`op`: `deal_damage`, `amount`: 99}]"}}));
  REQUIRE(edited.load(save) == SPELL_OK);
  CHECK(play_out(edited) == std::vector<double>{1, 1});
  edited.cast("ember");
  CHECK(edited.damage.back() == 99);

  Game deleted;
  REQUIRE(deleted.load(save) == SPELL_OK);
  CHECK(play_out(deleted) == std::vector<double>{1, 1});
  CHECK(deleted.try_cast("ember") == SPELL_REFUSED_UNKNOWN);
}

TEST_CASE("old packs and saves load after the game adds parameters with defaults") {
  Game original(siege_pack());
  original.cast("ember");
  const File save = original.save();

  const spell_value half = number(0.5);
  spell_parameter parameters[] = {
      {"scale", SPELL_NUMBER, nullptr}, {"at", SPELL_VEC3, nullptr}, {"model", SPELL_STRING, nullptr}};
  const spell_signature signature{sizeof signature, "spawn_fx", parameters, 3, SPELL_HANDLE, 0};
  const auto spawn_fx = [](void* user, spell_call* call, const spell_value* args, uint32_t) {
    CHECK(args[0].number == 0.5);
    CHECK(std::string(args[2].text) == "ember.bam");
    spell_value made = {};
    made.type = SPELL_HANDLE;
    made.host_value = static_cast<Game*>(user)->make_thing(call);
    spell_return(call, &made);
  };
  Game game;
  REQUIRE(spell_bind(game.world, &signature, spawn_fx, &game) == SPELL_OK);
  CHECK(game.load(save) == SPELL_UNBOUND);
  CHECK(contains(game.error(), "spawn_fx needs a default for \"scale\""));
  CHECK(game.info().casts == 0);

  parameters[0].default_value = &half;
  REQUIRE(spell_bind(game.world, &signature, spawn_fx, &game) == SPELL_OK);
  REQUIRE(game.load_pack(siege_pack()) == SPELL_OK);
  REQUIRE(game.load(save) == SPELL_OK);
  game.cast("ember");
  CHECK(play_out(game).size() == 6);
  CHECK(game.releases.size() == 2);
}

TEST_CASE("a world that is loaded afresh at every tick stays in step with one that is not") {
  Game steady(siege_pack());
  Game reloaded(siege_pack());
  begin_siege(steady);
  begin_siege(reloaded);
  for (int i = 0; i < 32; ++i) {
    REQUIRE(reloaded.load(reloaded.save()) == SPELL_OK);
    reloaded.tick();
    steady.tick();
    CHECK(reloaded.checksum() == steady.checksum());
  }
  CHECK(reloaded.damage == steady.damage);
}

// `stem` is the three files' path without its extension. They must do what today's build does with their sources.
void check_released_files(const std::string& stem, const File& pack, void (*begin)(Game&)) {
  CAPTURE(stem);
  Game today(pack);
  begin(today);
  const std::vector<double> expected = play_out(today);
  REQUIRE_FALSE(expected.empty());

  Game from_pack(read_file(stem + ".pack"));
  begin(from_pack);
  CHECK(play_out(from_pack) == expected);

  Game from_save(pack);
  REQUIRE(from_save.load(read_file(stem + ".save")) == SPELL_OK);
  CHECK(play_out(from_save) == expected);

  uint64_t tick = 0;
  const Verdict verdict = replay(read_file(stem + ".recording"), &tick);
  CHECK_MESSAGE(verdict.status == SPELL_OK, verdict.message);
  CHECK(tick == today.info().tick);
}

TEST_CASE("the packs, saves and recordings of each release run") {
  check_released_files("1.0.0/siege", siege_pack(), begin_siege);
  check_released_files("1.1.0/siege", siege_pack(), begin_siege);
  check_released_files("1.1.0/kit", kit_pack(), begin_kit);
}

TEST_CASE("the opcodes of each release keep their numbers") {
  const std::map<std::string, Opcode> today = {
#define OPCODE(name, ...) {#name, Opcode::name},
#include "vm/format/opcodes.def"
#undef OPCODE
  };
  for (const char* path : {"1.0.0/opcodes.txt", "1.1.0/opcodes.txt"}) {
    std::istringstream released(read_file(path));
    int number = 0;
    for (std::string name; released >> number >> name;) CHECK_MESSAGE(static_cast<int>(today.at(name)) == number, name);
    CHECK(released.eof());
    CHECK(number > 0);
  }
}

}  // namespace
}  // namespace spellvm::test
