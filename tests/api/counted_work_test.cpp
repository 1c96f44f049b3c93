// Work that grows with something that a spell controls is counted, once it is past an instruction's allowance.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

constexpr int64_t kAllowance = 64;

const std::string kForever = "{`op`: `wait`, `forever`: true}";
const std::string kHandler = "{`op`: `on`, `event`: `interrupted`, `do`: [{`op`: `log`}]}";
const std::string kEmit = "{`op`: `emit`, `event`: `interrupted`}";

// Joins so many copies of the text with commas. In each, # stands for its number.
std::string numbered(int count, const std::string& text) {
  std::string all;
  for (int number = 0; number < count; ++number) {
    all += number > 0 ? ", " : "";
    for (const char letter : text) all += letter == '#' ? std::to_string(number) : std::string(1, letter);
  }
  return all;
}

std::string repeat(int times, const std::string& steps) {
  return "{`op`: `repeat`, `times`: " + std::to_string(times) + ", `do`: [" + steps + "]}";
}

struct Trial {
  std::string set_up = "{`op`: `log`}";
  std::string steps;
  Spells others = {};
  std::string host = "{}";
};

// Gives what the world counts in the tick in which the steps run, long after the set-up.
int64_t instructions_for(const Trial& trial) {
  Spells spells = trial.others;
  spells["main"] = "[" + trial.set_up + ", {`op`: `wait`, `seconds`: 1}, " + trial.steps + ", " + kForever + "]";
  spell_config config = default_config();
  config.family_instructions = 0;
  Game game(compile(spells, trial.host), config);
  game.cast("main");
  game.tick(1, 1);
  REQUIRE(game.errors == Words{});
  return static_cast<int64_t>(game.info().instructions);
}

// Gives how much more is counted with this size than with a size of 1.
int64_t extra_for(int size, const std::function<Trial(int)>& trial) {
  return instructions_for(trial(size)) - instructions_for(trial(1));
}

Trial sending_fields(int count, const std::string& value) {
  return {.steps = "{`op`: `emit`, `event`: `message`, `with`: {" + numbered(count, "`f#`: " + value) + "}}",
          .host = "{`events`: {`message`: {`fields`: [" + numbered(count, "{`name`: `f#`, `type`: `number`}") + "]}}}"};
}

TEST_CASE("an event's fields count two units each") {
  const auto fields = [](int count) { return sending_fields(count, "1"); };
  CHECK(extra_for(32, fields) == 0);
  CHECK(extra_for(200, fields) == 400 - kAllowance);
}

TEST_CASE("each frame that an operand reaches out through counts a unit") {
  const auto in_branch = [](const std::string& steps) {
    return "{`op`: `parallel`, `branches`: [[" + steps + "], []]}";
  };
  const auto nested = [&](int depth, const char* value) {
    Trial trial = sending_fields(20, value);
    for (int level = 0; level < depth; ++level) trial.steps = in_branch(trial.steps);
    trial.steps =
        in_branch("{`op`: `let`, `name`: `far`, `value`: `dt`}, {`op`: `log`, `value`: `far`}, " + trial.steps);
    return instructions_for(trial);
  };
  CHECK(nested(1, "`far`") - nested(1, "1") == 0);
  CHECK(nested(5, "`far`") - nested(5, "1") == 20 * 2 + 20 * 5 - kAllowance);
}

TEST_CASE("a list that is copied to a listener counts a unit for 32 bytes") {
  const auto list = [](int length) -> Trial {
    return {.set_up = "{`op`: `cast`, `spell`: `hearer`}",
            .steps = "{`op`: `emit`, `event`: `message`, `with`: {`items`: `range(" + std::to_string(length) + ")`}}",
            .others = {{"hearer",
                        "[{`op`: `on`, `event`: `message`, `as`: `e`, `do`: [{`op`: `log`, `value`: "
                        "`len(e.items)`}]}, " +
                            kForever + "]"}},
            .host = "{`events`: {`message`: {`fields`: [{`name`: `items`, `type`: `list<number>`}]}}}"};
  };
  // Making the list and sending it each count its length.
  CHECK(extra_for(256, list) == 2 * 255);
  CHECK(extra_for(4000, list) == 2 * 3999 + 1000 - kAllowance);
}

TEST_CASE("looking for an entity's casts counts its spells, and not its casts") {
  const std::string running = "{`op`: `log`, `value`: `running(caster, 'idle0')`}";
  const auto spells = [&](int count) {
    Trial trial{.set_up = numbered(count, "{`op`: `cast`, `spell`: `idle#`}"), .steps = running};
    for (int number = 0; number < count; ++number) trial.others["idle" + std::to_string(number)] = "[" + kForever + "]";
    return trial;
  };
  const auto casts = [&](int count) -> Trial {
    return {repeat(count, "{`op`: `cast`, `spell`: `idle0`}"), running, {{"idle0", "[" + kForever + "]"}}};
  };
  CHECK(extra_for(31, spells) == 0);
  CHECK(extra_for(99, spells) == 200 - kAllowance);
  CHECK(extra_for(500, casts) == 0);
}

TEST_CASE("a new handler counts the lower priorities that it passes, and not their handlers") {
  const std::string first = "{`op`: `on`, `event`: `interrupted`, `priority`: 1000, `do`: [{`op`: `log`}]}";
  const auto priorities = [&](int count) -> Trial {
    return {numbered(count, "{`op`: `on`, `event`: `interrupted`, `priority`: #, `do`: [{`op`: `log`}]}"), first};
  };
  CHECK(extra_for(100, priorities) == 200 - kAllowance);
  CHECK(extra_for(100, [&](int count) -> Trial { return {numbered(count, kHandler), first}; }) == 0);
}

TEST_CASE("an event counts the listeners of an ended cast, and the next one passes none") {
  // The handlers of a cast that has ended stay until its clean-up comes to them, which is after this defer.
  const auto ended = [](const std::string& deferred) {
    return instructions_for({.steps = numbered(100, kHandler) + ", {`op`: `defer`, `do`: [" + deferred +
                                      "]}, {`op`: `if`, `cond`: `dt > 0`, `then`: [{`op`: `finish`}]}"});
  };
  CHECK(ended(kEmit) - ended(R"({`op`: `log`, `text`: `x`})") >= 200 - kAllowance);
  CHECK(ended(kEmit + ", " + kEmit) - ended(kEmit) < 10);
}

TEST_CASE("a cancel counts the casts that it ends") {
  const auto casts = [](int count) -> Trial {
    return {repeat(count, "{`op`: `cast`, `spell`: `idle`}"),
            "{`op`: `cancel`, `tag`: `idle`}",
            {{"idle", "[" + kForever + "]"}}};
  };
  CHECK(extra_for(30, casts) == 0);
  CHECK(extra_for(498, casts) == 1000 - kAllowance);
}

TEST_CASE("a clean-up counts a unit for eight things, four strands or eight exits") {
  const auto holding = [](const std::string& steps) -> Trial {
    return {"{`op`: `cast`, `spell`: `holder`}",
            "{`op`: `cancel`, `tag`: `holder`}",
            {{"holder", "[" + steps + ", " + kForever + "]"}}};
  };
  const auto things = [&](int count) { return holding(repeat(count, "{`op`: `modify_stat`, `stat`: `speed`}")); };
  const auto strands = [&](int count) { return holding(repeat(count, "{`op`: `fork`, `do`: [" + kForever + "]}")); };
  const auto exits = [&](int count) { return holding(numbered(count, kHandler)); };
  CHECK(extra_for(800, things) == 100 - kAllowance);
  CHECK(extra_for(400, strands) == 100 - kAllowance);
  CHECK(extra_for(800, exits) == 100 - kAllowance);
}

TEST_CASE("sort_by counts a long list once more for each doubling") {
  const auto sorting = [](int length) -> Trial {
    return {"{`op`: `let`, `name`: `items`, `value`: `range(" + std::to_string(length) + ")`}",
            "{`op`: `log`, `value`: `len(sort_by(items, items))`}"};
  };
  CHECK(extra_for(1023, sorting) == 1022);
  CHECK(extra_for(1024, sorting) == 1023 + 1024);
  CHECK(extra_for(4096, sorting) == 4095 + 3 * 4096);
}

}  // namespace
}  // namespace spellvm::test
