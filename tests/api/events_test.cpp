// Events from senders that do not agree with their listeners.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

File listener_pack() {
  const std::string report =
      "[{`op`: `deal_damage`, `amount`: `e.power + sum(e.extras) + (e.kind == 'ice' ? 100 : 0)`}]";
  return compile({{"hears", "[{`op`: `on`, `event`: `ping`, `as`: `e`, `do`: " + report +
                                "}, {`op`: `wait_for`, `event`: `ping`, `as`: `e`, `then`: " + report + "}]"}},
                 R"({`events`: {`ping`: {`fields`: [{`name`: `power`, `type`: `number`, `default`: 1},
                     {`name`: `extras`, `type`: `list<number>`, `default`: [10, 20]},
                     {`name`: `kind`, `type`: `string`, `default`: `ice`}]}}})");
}

TEST_CASE("a field that an older pack does not send reads as its default") {
  Game game(listener_pack());
  const File older = compile({{"sends", "[{`op`: `emit`, `event`: `ping`}]"}}, "{`events`: {`ping`: {`fields`: []}}}");
  REQUIRE(game.load_pack(older) == SPELL_OK);
  game.cast("hears");
  game.cast("sends");
  CHECK(game.damage == std::vector<double>{131, 131});
}

TEST_CASE("a field of the wrong type reads as its default, and the sender is told") {
  Game game(listener_pack());
  game.cast("hears");
  spell_field fields[] = {field("power", entity(5)), field("kind", text("fire"))};
  CHECK(spell_send(game.world, spell_name_of("ping"), kHero, fields, 2) == SPELL_INVALID);
  CHECK(contains(game.error(), "\"power\" must be a number"));
  CHECK(game.damage == std::vector<double>{31, 31});
}

}  // namespace
}  // namespace spellvm::test
