// Time rates and ties keep to the guards, and survive a save at any moment.
#include <doctest/doctest.h>

#include <limits>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

const Spells kClocks = {
    {"pulse", R"([{`op`: `parallel`, `branches`: [
                    [{`op`: `every`, `seconds`: 0.3, `times`: 5, `do`: [{`op`: `deal_damage`, `amount`: `elapsed`}]}],
                    [{`op`: `repeat`, `times`: 4, `do`: [{`op`: `wait`, `frames`: 3}, {`op`: `deal_damage`, `amount`: `100 + dt`}]}],
                    [{`op`: `repeat`, `times`: 9, `do`: [{`op`: `wait`, `frames`: 1}, {`op`: `deal_damage`, `amount`: 200}]}],
                    [{`op`: `wait_for`, `event`: `interrupted`, `timeout`: 1.1, `else`: [{`op`: `deal_damage`, `amount`: 300}]}]
                  ]}])"},
    {"warp", R"([{`op`: `cast`, `spell`: `field`, `tied`: true}, {`op`: `wait`, `seconds`: 1.7}])"},
    {"field", R"([{`op`: `time_rate`, `rate`: `1 / 7`, `tag`: `any`}, {`op`: `wait`, `seconds`: 0.4},
                  {`op`: `time_rate`, `rate`: 0, `tag`: `pulse`, `as`: `freeze`}, {`op`: `wait`, `seconds`: 0.6},
                  {`op`: `stop`, `thing`: `freeze`}, {`op`: `wait`, `forever`: true}])"},
    {"hoard", R"([{`op`: `loop`, `do`: [{`op`: `time_rate`, `rate`: 1, `tag`: `any`}]}])"},
    {"brood", R"([{`op`: `loop`, `do`: [{`op`: `cast`, `spell`: `idle`, `tied`: true}]}])"},
    {"idle", R"([{`op`: `wait`, `forever`: true}])"},
};

void play_tick(Game& game, int tick) {
  if (tick == 0) game.cast("pulse");
  if (tick == 2) game.cast("warp");
  if (tick == 12) spell_queue_set_time_rate(game.world, kHero, 3);
  game.tick();
}

TEST_CASE("a world that is saved at any tick goes on as if it had not been") {
  constexpr int kTicks = 30;
  const File pack = compile(kClocks);
  Game whole(pack);
  std::vector<File> saves;
  std::vector<uint64_t> checksums;
  std::vector<size_t> blows;
  for (int tick = 0; tick < kTicks; ++tick) {
    play_tick(whole, tick);
    saves.push_back(whole.save());
    checksums.push_back(whole.checksum());
    blows.push_back(whole.damage.size());
  }
  REQUIRE(whole.damage.size() == 5 + 4 + 9 + 1);
  CHECK(whole.info().memory == 0);

  for (int saved = 0; saved < kTicks; ++saved) {
    CAPTURE(saved);
    Game resumed(pack);
    REQUIRE(resumed.load(saves[saved]) == SPELL_OK);
    CHECK(resumed.checksum() == checksums[saved]);
    for (int tick = saved + 1; tick < kTicks; ++tick) play_tick(resumed, tick);
    CHECK(resumed.checksum() == checksums.back());
    CHECK(resumed.damage ==
          std::vector(whole.damage.begin() + static_cast<ptrdiff_t>(blows[saved]), whole.damage.end()));
  }
}

TEST_CASE("an entity takes only so many rates") {
  Game game(compile(kClocks));
  game.cast("hoard");
  REQUIRE(game.errors.size() == 1);
  CHECK(contains(game.errors[0], "at most 1024 time rates"));
  CHECK(game.info().memory == 0);
}

TEST_CASE("tied casts count as things") {
  spell_config config = default_config();
  config.things = 3;
  Game game(compile(kClocks), config);
  game.cast("brood");
  REQUIRE(game.errors.size() == 1);
  CHECK(contains(game.errors[0], "more things than the limit of 3"));
  CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_CANCELLED, SPELL_OUTCOME_CANCELLED,
                                                    SPELL_OUTCOME_CANCELLED, SPELL_OUTCOME_FAILED});
  CHECK(game.refusals.empty());
}

TEST_CASE("a rate costs instructions for each cast that it affects") {
  const auto cost_among = [](int casts) {
    Game game(compile(kClocks));
    for (int i = 0; i < casts; ++i) game.cast("idle");
    game.tick();
    game.cast("field");
    return game.info().instructions;
  };
  CHECK(cost_among(500) - cost_among(100) == 2 * 400);
}

TEST_CASE("the game's rate must be a number that is not negative") {
  Game game(compile(kClocks));
  const uint64_t checksum = game.checksum();
  CHECK(spell_set_time_rate(game.world, kHero, -1) == SPELL_INVALID);
  CHECK(spell_queue_set_time_rate(game.world, kHero, std::numeric_limits<double>::infinity()) == SPELL_INVALID);
  CHECK(spell_set_time_rate(game.world, kHero, 0) == SPELL_OK);
  CHECK(game.checksum() != checksum);
  CHECK(spell_set_time_rate(game.world, kHero, 1) == SPELL_OK);
  CHECK(game.checksum() == checksum);
}

}  // namespace
}  // namespace spellvm::test
