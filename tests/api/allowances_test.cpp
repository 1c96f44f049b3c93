// What the memory guard does not count has an allowance of its own.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

spell_config small_world() {
  spell_config config = default_config();
  config.world_memory = kMiB;
  config.family_instructions = 0;
  config.world_instructions = 0;
  return config;
}

std::string holding(int times, const std::string& step) {
  return "[{`op`: `repeat`, `times`: " + std::to_string(times) + ", `do`: [" + step +
         "]}, {`op`: `wait`, `forever`: true}]";
}

TEST_CASE("cosmetic things and kept handles each stay within 4 MiB, and leave room for modest casts") {
  const std::string sound = "{`op`: `loop_sfx`, `path`: `hum`}";
  const std::string kept =
      "{`op`: `modify_stat`, `stat`: `speed`, `keep`: true, `as`: `boost`}, {`op`: `stop`, `thing`: `boost`}";
  Game game(compile({{"noisy", holding(4000, sound)}, {"modest", holding(16, sound)}, {"keeper", holding(4000, kept)}}),
            small_world());

  // A sound counts as 88 bytes, and casts with many may use half of the allowance.
  for (int count = 0; count < 7; ++count) game.cast("noisy");
  CHECK(game.things.size() == 2 * kMiB / 88 + 16);
  CHECK(game.releases.back().reason == SPELL_RELEASE_FINISHED);

  const size_t released = game.releases.size();
  game.cast("modest");
  CHECK(game.releases.size() == released);

  const uint64_t sounds = game.info().things;
  const std::set<uint64_t> to_be_released = game.things;
  for (int count = 0; count < 6; ++count) game.cast("keeper");
  CHECK(game.info().things - sounds == 2 * kMiB / 112 + 16);
  CHECK(game.releases.size() == released);
  CHECK(game.errors == Words{});
  game.things = to_be_released;
}

TEST_CASE("only so many cooldowns are in force, and one that is over makes room") {
  constexpr spell_entity kMost = 16'384;
  Game game(compile({{"rest", "{`cooldown`: 5, `steps`: []}"}}), small_world());
  const spell_name rest = spell_name_of("rest");
  for (spell_entity caster = 1; caster <= kMost; ++caster) {
    REQUIRE(spell_set_cooldown(game.world, caster, rest, caster == 1 ? 1 : 10) == SPELL_OK);
  }
  CHECK(game.try_cast("rest", kMost + 1) == SPELL_REFUSED_LIMIT);
  CHECK(spell_set_cooldown(game.world, kMost, rest, 20) == SPELL_OK);
  game.tick(1, 1);
  CHECK(game.try_cast("rest", kMost + 1) == SPELL_OK);
}

TEST_CASE("the texts that spells hold take at most 32 MiB, and one that is dropped still compares") {
  const Spells spells = {{"hoard", R"({`vars`: {`kinds`: {`type`: `list<string>`}}, `steps`: [
    {`op`: `on`, `event`: `damaged`, `as`: `e`, `do`: [
      {`op`: `if`, `cond`: `e.kind in kinds`, `then`: [{`op`: `log`, `text`: `again`}]},
      {`op`: `push`, `list`: `kinds`, `value`: `e.kind`}]},
    {`op`: `wait`, `forever`: true}]})"}};
  Game game(compile(spells));
  game.cast("hoard");
  const auto send = [&](int number) {
    const std::string kind = std::to_string(number) + std::string(kMiB / 4, 'x');
    spell_field sent = field("kind", text(kind.c_str()));
    REQUIRE(spell_send(game.world, spell_name_of("damaged"), kHero, &sent, 1) == SPELL_OK);
    game.tick();
  };
  for (int number = 0; number < 160; ++number) send(number);
  CHECK(game.memory.held() < 32 * kMiB);
  CHECK(game.logs == Words{});
  send(159);
  CHECK(game.logs == Words{"again"});
}

}  // namespace
}  // namespace spellvm::test
