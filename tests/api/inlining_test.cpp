// A call that the compiler has inlined behaves as one that it has not.
#include <doctest/doctest.h>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

File nested_pack() {
  return compile({{"nested", R"({`params`: {`by`: 1}, `functions`: {
      `half`: {`returns`: `number`, `steps`: [{`op`: `return`, `value`: `2 / by`}]},
      `inner`: {`steps`: [{`op`: `deal_damage`, `amount`: `half()`}]},
      `outer`: {`steps`: [{`op`: `call`, `function`: `inner`}]}},
    `steps`: [{`op`: `deal_damage`, `amount`: 1}, {`op`: `call`, `function`: `outer`}]})"}});
}

TEST_CASE("an inlined call step pauses when the budget is spent") {
  spell_config config = default_config();
  config.family_instructions = 15;
  Game game(nested_pack(), config);
  game.cast("nested");
  CHECK(game.damage == std::vector<double>{1});
  REQUIRE(game.load(game.save()) == SPELL_OK);
  game.tick();
  CHECK(game.damage == std::vector<double>{1, 2});
}

TEST_CASE("an inlined call step counts toward the call depth") {
  spell_config config = default_config();
  config.call_depth = 1;
  Game game(nested_pack(), config);
  game.cast("nested");
  CHECK(game.damage == std::vector<double>{1});
  CHECK(game.outcomes == std::vector<spell_outcome>{SPELL_OUTCOME_FAILED});
}

TEST_CASE("inlined calls show in an error's call stack") {
  Words stack;
  Game game(nested_pack());
  const auto note_stack = [](void* user, const spell_notice* notice) {
    for (uint32_t i = 0; i < notice->stack_count; ++i) {
      const spell_location& at = notice->stack[i];
      static_cast<Words*>(user)->push_back(std::string(at.function) + ":" + std::to_string(at.line));
    }
  };
  REQUIRE(spell_listen(game.world, SPELL_NOTICE_ERROR, note_stack, &stack) == SPELL_OK);
  const spell_field by = field("by", number(0));
  spell_request nested = request("nested");
  nested.params = &by;
  nested.param_count = 1;
  CHECK(spell_cast(game.world, &nested, nullptr) == SPELL_OK);
  CHECK(stack == Words{"half:2", "inner:3", "outer:4", "nested:5"});
}

TEST_CASE("an inlined function keeps its arguments while it changes what they came from") {
  Game game(compile({{"keeps", R"({`vars`: {`x`: 1, `xs`: [1, 2], `at`: {`type`: `vec3`, `default`: [0, 5, 0]}},
    `functions`: {`f`: {
      `params`: [{`name`: `a`, `type`: `number`}, {`name`: `bs`, `type`: `list<number>`}, {`name`: `c`, `type`: `number`}],
      `steps`: [{`op`: `set`, `name`: `x`, `value`: 100}, {`op`: `push`, `list`: `xs`, `value`: 100},
                {`op`: `set`, `name`: `at`, `value`: [100, 100, 100]},
                {`op`: `deal_damage`, `amount`: `a + sum(bs) + c`}]}},
    `steps`: [{`op`: `call`, `function`: `f`, `with`: {`a`: `x`, `bs`: `xs`, `c`: `at.y`}}]})"}}));
  game.cast("keeps");
  CHECK(game.damage == std::vector<double>{9});
}

}  // namespace
}  // namespace spellvm::test
