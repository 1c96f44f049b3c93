// What a world really takes from its allocator follows what its guard counts.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;

spell_config with_world_memory(size_t bytes) {
  spell_config config = default_config();
  config.world_memory = bytes;
  config.family_instructions = 0;
  config.world_instructions = 0;
  return config;
}

const Spells kHolder = {{"hold", R"({`params`: {`length`: 0}, `vars`: {`items`: [0]}, `steps`: [
  {`op`: `set`, `name`: `items`, `value`: `range(length)`}, {`op`: `wait`, `forever`: true}]})"}};

spell_status hold_list(Game& game, double length) {
  const spell_field param = field("length", number(length));
  spell_request wanted = request("hold");
  wanted.params = &param;
  wanted.param_count = 1;
  return spell_cast(game.world, &wanted, nullptr);
}

void cancel_all(Game& game, const char* spell) {
  REQUIRE(spell_cancel_tagged(game.world, kHero, spell_name_of(spell)) == SPELL_OK);
}

TEST_CASE("freed memory serves blocks of any size") {
  constexpr size_t kGuard = 4 * kMiB;
  Game game(compile(kHolder), with_world_memory(kGuard));
  const size_t loaded = game.memory.held();
  for (size_t length = 32'768; length >= 32; length /= 2) {
    while (game.info().memory + 16 * length < kGuard) REQUIRE(hold_list(game, length) == SPELL_OK);
    CHECK_MESSAGE(game.memory.held() - loaded <= 2 * kGuard, "with lists of ", length);
    cancel_all(game, "hold");
    game.tick();
  }
  CHECK(game.errors == Words{});
}

TEST_CASE("once a burst is over, a snapshot is about as large as the live state") {
  Spells spells = kHolder;
  spells["idle"] = R"([{`op`: `wait`, `forever`: true}])";
  Game game(compile(spells), with_world_memory(0));
  game.cast("idle", kOgre);
  SUBCASE("of many casts") {
    for (int count = 0; count < 20'000; ++count) REQUIRE(hold_list(game, 2) == SPELL_OK);
  }
  SUBCASE("of one long list") { REQUIRE(hold_list(game, 500'000) == SPELL_OK); }
  game.cast("idle", kTroll);
  const uint64_t in_the_burst = game.info().state_bytes;
  cancel_all(game, "hold");
  game.tick(200);
  CHECK(in_the_burst > 2 * kMiB);
  CHECK(game.info().state_bytes < 256 * kKiB);
}

TEST_CASE("small frames take no more than twice what the guard counts") {
  constexpr size_t kGuard = 4 * kMiB;
  const Spells spells = {{"deep", R"({`functions`: {`down`: {`params`: [{`name`: `n`, `type`: `number`}], `steps`: [
    {`op`: `if`, `cond`: `n > 0`, `then`: [{`op`: `call`, `function`: `down`, `with`: {`n`: `n - 1`}}]},
    {`op`: `wait`, `forever`: true}]}}, `steps`: [{`op`: `call`, `function`: `down`, `with`: {`n`: 190}}]})"}};
  Game game(compile(spells), with_world_memory(kGuard));
  const size_t loaded = game.memory.held();
  while (game.errors.empty() && game.try_cast("deep") == SPELL_OK) {
  }
  CHECK(game.info().memory > kGuard * 9 / 10);
  CHECK(game.memory.held() - loaded <= 2 * kGuard);
}

TEST_CASE("a string that no spell reads is not kept") {
  const Spells spells = {{"ward", R"([{`op`: `on`, `event`: `incoming_damage`, `as`: `e`, `do`: [
    {`op`: `set`, `name`: `e.amount`, `value`: 0}]}, {`op`: `wait`, `forever`: true}])"}};
  Game game(compile(spells));
  game.cast("ward");
  const size_t before = game.memory.held();
  for (int blow = 0; blow < 20'000; ++blow) {
    const std::string kind = "a blow with the sword that has the number " + std::to_string(blow);
    spell_field fields[] = {field("amount", number(5)), field("kind", text(kind.c_str()))};
    REQUIRE(spell_send(game.world, spell_name_of("incoming_damage"), kHero, fields, 2) == SPELL_OK);
    REQUIRE(spell_send(game.world, spell_name_of("damaged"), kHero, fields, 2) == SPELL_OK);
    REQUIRE(fields[0].value.number == 0);
  }
  CHECK(game.memory.held() <= before + 256 * kKiB);
}

TEST_CASE("a live cast keeps its own spell's code, and not its whole old pack") {
  std::string long_spell = "[{`op`: `wait`, `frames`: 1}";
  for (int step = 0; step < 2000; ++step)
    long_spell += ", {`op`: `deal_damage`, `amount`: " + std::to_string(step) + "}";
  long_spell += "]";
  const File pack = compile({{"idle", R"([{`op`: `wait`, `forever`: true}])"}, {"long", long_spell}});

  Game game;
  const size_t empty = game.memory.held();
  REQUIRE(game.load_pack(pack) == SPELL_OK);
  const size_t one_pack = game.memory.held() - empty;
  for (int reload = 0; reload < 10; ++reload) {
    game.cast("idle");
    REQUIRE(game.load_pack(pack) == SPELL_OK);
    game.tick();
  }
  CHECK(game.info().casts == 10);
  CHECK(game.memory.held() - empty < 2 * one_pack);
}

TEST_CASE("after the first, a checksum allocates nothing") {
  Game game(siege_pack());
  begin_siege(game);
  game.checksum();
  const size_t requests = game.memory.requests;
  game.checksum();
  CHECK(game.memory.requests == requests);
}

}  // namespace
}  // namespace spellvm::test
