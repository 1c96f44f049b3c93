// No family of casts can stall the game, or spend what belongs to another.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

// Work that cannot pause may go on to ten times a family's limit, and its clean-ups then share this much more.
constexpr uint64_t kCleanUpReserve = 10'000;
// A budget is only looked at now and then.
constexpr uint64_t kOverrun = 1000;

const Spells kEndlessCleanUps = {
    {"mod", R"([{`op`: `repeat`, `times`: 300, `do`: [{`op`: `cast`, `spell`: `kid`}]},
                {`op`: `wait`, `seconds`: 1}, {`op`: `cancel`, `tag`: `kid`}])"},
    {"kid", R"([{`op`: `modify_stat`, `stat`: `speed`},
                {`op`: `defer`, `do`: [{`op`: `let`, `name`: `n`, `value`: 0},
                                       {`op`: `loop`, `do`: [{`op`: `set`, `name`: `n`, `value`: `n + 1`}]}]},
                {`op`: `wait`, `forever`: true}])"},
    {"shield", R"([{`op`: `defer`, `do`: [{`op`: `log`, `text`: `shield is down`}]},
                   {`op`: `on`, `event`: `incoming_damage`, `as`: `e`, `do`: [
                     {`op`: `set`, `name`: `e.amount`, `value`: 0}]},
                   {`op`: `wait`, `forever`: true}])"},
};

spell_config small_budgets() {
  spell_config config = default_config();
  config.family_instructions = 5000;
  config.world_instructions = 20'000;
  return config;
}

TEST_CASE("a family's clean-ups share one budget") {
  Game game(compile(kEndlessCleanUps), small_budgets());
  game.cast("mod");
  uint64_t most = 0;
  for (int tick = 0; tick < 100 && game.info().casts > 0; ++tick) {
    game.tick();
    most = std::max(most, game.info().instructions);
  }
  CHECK(game.info().casts == 0);
  CHECK(game.releases.size() == 300);
  CHECK(most <= 10 * small_budgets().family_instructions + kCleanUpReserve + kOverrun);
}

TEST_CASE("one family's clean-ups cannot fail another, or cost it a defer") {
  Game game(compile(kEndlessCleanUps), small_budgets());
  const spell_cast_id shield = game.cast("shield", kOgre);
  game.cast("mod");
  for (int tick = 0; tick < 100 && game.releases.empty(); ++tick) game.tick();
  REQUIRE_FALSE(game.releases.empty());

  CHECK(game.send_damage(kOgre, 10) == 0);
  CHECK(spell_cancel(game.world, shield) == SPELL_OK);
  CHECK(game.logs == Words{"shield is down"});
}

TEST_CASE("work that is refused for its size does not use up the world's budget") {
  Spells spells = kEndlessCleanUps;
  spells["greedy"] = R"([{`op`: `log`, `value`: `range(1e15)`}])";
  Game game(compile(spells), small_budgets());
  game.cast("shield", kOgre);
  game.cast("greedy");
  CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_FAILED});
  CHECK(game.send_damage(kOgre, 10) == 0);
}

TEST_CASE("a family that floods another with events pays for their handlers") {
  const Spells spells = {
      {"victim", R"([{`op`: `on`, `event`: `interrupted`, `do`: [{`op`: `log`, `value`: `dt * dt + dt`}]},
                     {`op`: `every`, `seconds`: 0.125, `do`: [{`op`: `deal_damage`, `amount`: 1}]}])"},
      {"flood", R"([{`op`: `loop`, `do`: [{`op`: `emit`, `event`: `interrupted`, `from`: `target`}]}])"}};
  spell_config config = default_config();
  config.family_instructions = 50'000;
  Game game(compile(spells), config);
  const spell_cast_id victim = game.cast("victim", kOgre);
  game.cast("flood");
  game.tick(4);
  CHECK(game.errors == Words{});
  CHECK(spell_cast_status(game.world, victim) == SPELL_OK);
  CHECK(game.damage.size() == 4);
}

TEST_CASE("catching up after a long tick is not a runaway") {
  spell_config config = small_budgets();
  config.runaway_ticks = 3;
  Game game(compile({{"pulse", R"([{`op`: `every`, `seconds`: 0.125, `do`: [{`op`: `deal_damage`, `amount`: 1}]}])"}}),
            config);
  const spell_cast_id pulse = game.cast("pulse");
  game.tick(1, 500);
  REQUIRE(game.damage.size() < 1000);  // So it has more than runaway_ticks of work left.
  game.tick(100);
  CHECK(game.errors == Words{});
  CHECK(spell_cast_status(game.world, pulse) == SPELL_OK);
  CHECK(game.damage.size() == 500 * 8 + 100);
}

TEST_CASE("a loop that never waits is still a runaway after a long tick") {
  spell_config config = small_budgets();
  config.runaway_ticks = 3;
  Game game(compile({{"spin", R"([{`op`: `wait`, `seconds`: 1},
                                  {`op`: `loop`, `do`: [{`op`: `deal_damage`, `amount`: 1}]}])"}}),
            config);
  game.cast("spin");
  game.tick(1, 500);
  game.tick(5);
  CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_FAILED});
}

TEST_CASE("a sender that does little itself cannot fail a costly handler either") {
  Game game(compile({{"ward", R"({`vars`: {`n`: 400}, `steps`: [
                                  {`op`: `on`, `event`: `interrupted`, `do`: [
                                    {`op`: `set`, `name`: `n`, `value`: `min(sum(range(n)), 400)`}]},
                                  {`op`: `wait`, `forever`: true}]})"},
                     {"drip", R"([{`op`: `repeat`, `times`: 3000, `do`: [
                                    {`op`: `emit`, `event`: `interrupted`, `from`: `target`}]}])"}}));
  const spell_cast_id ward = game.cast("ward", kOgre);
  game.cast("drip");
  game.tick(3);
  CHECK(spell_cast_status(game.world, ward) == SPELL_OK);
}

TEST_CASE("casts that each end on hearing of an end do not nest without limit") {
  constexpr size_t kDominoes = 3000;
  Game game(compile({{"domino", R"([{`op`: `on`, `event`: `cast_ended`, `from`: `any`, `do`: [{`op`: `finish`}]},
                                    {`op`: `wait`, `forever`: true}])"}}));
  spell_cast_id last = 0;
  for (size_t i = 0; i < kDominoes; ++i) last = game.cast("domino");
  spell_finish(game.world, last);
  CHECK(game.outcomes == std::vector<spell_outcome>(kDominoes, SPELL_OUTCOME_FINISHED));
  CHECK(game.info().memory == 0);
}

}  // namespace
}  // namespace spellvm::test
