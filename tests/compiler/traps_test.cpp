// Warnings on spells that run, but do the wrong thing. Each trap stands beside spells like it that are right.
#include "tests/compiler/lint_support.h"

namespace spellvm::compiler::lint_tests {
namespace {

const Text kOnTarget = "`owner`: `target`";
const Text kFinish = op("finish");

Text add_stat(const Text& stat, const Text& amount, const Text& more = "") {
  return op("add_stat", "`stat`: `" + stat + "`, `amount`: `" + amount + "`, " + more);
}

Text at_death(const Text& fields, Steps then) {
  return op("wait_for", "`event`: `died`, " + fields + "`then`: " + list(then));
}

TEST_CASE("a wait for the owner's death may never go on") {
  const auto until = [](const Text& cond) { return op("wait_until", "`cond`: `" + cond + "`"); };
  const Text contest = op("race", "`as`: `won`, `branches`: " + list({list({at_death("", {})}), list({kWait})}));
  expect("lost-death", {
                           spell(kOnTarget, {at_death("`timeout`: 10,", {hurt()})}),
                           spell(kOnTarget, {at_death("`from`: `target`,", {}), hurt()}),
                           list({at_death("`from`: `caster`,", {hurt()})}),
                           spell(kOnTarget, {until("not target.alive"), hurt()}),
                           spell(kOnTarget + ", " + function_f({at_death("", {})}), {kCall, hurt()}),
                           spell(kOnTarget, {contest, when("won == 0", {hurt()})}),
                       });
  expect("", {
                 spell(kOnTarget, {on("died", {hurt()}), kWait}),
                 spell(kOnTarget + ", `outlives_owner`: true", {at_death("", {hurt()})}),
                 list({at_death("`from`: `target`,", {hurt()})}),
                 list({at_death("`from`: `any`,", {hurt()})}),
                 spell(kOnTarget, {at_death("`timeout`: 10,", {kFinish}), hurt()}),
                 spell(kOnTarget, {race({at_death("", {})}, {kWait}), hurt()}),
                 list({until("not target.alive"), hurt()}),
                 spell(kOnTarget, {until("not target.alive")}),
                 spell(kOnTarget + ", " + function_f({at_death("`timeout`: 1,", {})}), {kCall, hurt()}),
                 spell(kOnTarget, {contest, when("won == 1", {hurt()})}),
             });
}

TEST_CASE("a stat that is changed back after a wait stays changed if the cast is cancelled") {
  const Text up = add_stat("hidden", "1");
  const Text down = add_stat("hidden", "-1");
  expect("undo-after-wait",
         {
             list({up, kWait, down}),
             list({up, forked({kWait, down})}),
             list({forked({up, kWait, down})}),
             list({up, kWait, add_stat("hidden", "-1", "`target`: `caster`")}),
             spell("`params`: {`n`: 2}", {add_stat("armour", "n * 2"), kWait, add_stat("armour", "-n * 2")}),
             spell("`params`: {`n`: 2}", {add_stat("armour", "n"), kWait, add_stat("armour", "0 - n")}),
             spell("`params`: {`n`: 2}", {add_stat("armour", "-n"), thrice({kWait}), add_stat("armour", "n")}),
         });
  expect("", {
                 list({up, defer({down}), kWait}),
                 list({up, hurt(), down, kWait}),
                 list({up, kWait, up}),
                 list({up, forked({down, kWait})}),
                 spell("`params`: {`n`: 2}", {add_stat("armour", "n * 2"), kWait, add_stat("armour", "-n * 3")}),
                 spell("`params`: {`n`: 2}", {add_stat("armour", "n + 2"), kWait, add_stat("armour", "-n + 2")}),
                 list({up, kWait, add_stat("mana", "-1")}),
                 list({up, kWait, add_stat("hidden", "-1", "`target`: `target`")}),
                 list({up, defer({when("cancelled", {down})}), kWait, down}),
             });
}

TEST_CASE("a finish at the instant of a pulse loses it") {
  const Text pulsing = forked({pulses({hurt()})});
  const auto timeout = [](const Text& more) { return op("wait_for", "`event`: `interrupted`, `timeout`: 3, " + more); };
  const auto parallel = [](Steps a, Steps b) { return op("parallel", "`branches`: " + list({list(a), list(b)})); };
  expect("race-tie", {
                         list({pulsing, pause_for("3"), kFinish}),
                         list({pulsing, timeout(""), kFinish}),
                         list({pulsing, timeout("`else`: " + list({kFinish}))}),
                         list({forked({pause_for("3"), kFinish}), pulsing}),
                         list({parallel({pause_for("3"), kFinish}, {pulses({hurt()})})}),
                     });
  expect("", {
                 list({pulsing, pause_for("3.5"), kFinish}),
                 list({pulsing, pause_for("3")}),
                 list({forked({block("every", "`seconds`: 1, `times`: 2,", {hurt()})}), pause_for("3"), kFinish}),
                 list({forked({pulses({sound("`a.ogg`")})}), pause_for("3"), kFinish}),
                 list({forked({pause_for("3"), kFinish}), pulses({hurt()})}),
                 list({pulsing, forked({pause_for("3"), kFinish})}),
                 list({parallel({pulses({hurt()})}, {pause_for("3"), kFinish})}),
             });
}

TEST_CASE("a string is compared only with what it can be") {
  const auto hears = [](const Text& event, const Text& where) {
    return list({op("wait_for", "`event`: `" + event + "`, `as`: `e`, `where`: `" + where + "`")});
  };
  expect("never-equal", {hears("casting", "e.spell == 'b'"), hears("casting", "'b' != e.spell"),
                         hears("casting", "e.spell in ['a', 'b']"), hears("dyed", "e.hue == 'blue'"),
                         hears("dyed", "e.hue not in ['red', 'rde']")});
  expect("", {hears("casting", "e.spell == 'a'"), hears("dyed", "e.hue == 'red'"), hears("dyed", "e.hue != ''"),
              hears("damaged", "e.kind == 'blue'")});
  CHECK(lint({hears("casting", "e.spell == 'b'"), "[]"}).empty());
  CHECK(lint({hears("casting", "e.spell == 'b'"), "{`abstract`: true}"}) == "never-equal");
}

TEST_CASE("an heir's function overrides one, or is called") {
  const Text base = spell(
      "`values`: {`reach`: 1}, `handlers`: {`stay`: {`event`: `died`, `do`: []}}, `functions`: {`holds`: {`value`: "
      "true}}",
      {show("holds() ? reach : 0"), kWait});
  const auto heir = [](const Text& keys) { return "{`extends`: `a`, " + keys + "}"; };
  const Text helper = "`functions`: {`helper`: {`value`: true}}";
  for (const Text& keys :
       {Text("`functions`: {`hold`: {`value`: false}}"), helper, Text("`values`: {`raech`: 2}"),
        Text("`handlers`: {`sta`: null}"), Text("`abstract`: true, `functions`: {`hold`: {`value`: false}}")}) {
    CAPTURE(keys);
    CHECK(lint({base, heir(keys)}) == "lost-override");
  }
  for (const Text& keys :
       {Text("`functions`: {`holds`: {`value`: `hold()`}, `hold`: {`value`: false}}"), "`abstract`: true, " + helper,
        Text("`values`: {`reach`: 2, `other`: 3}"), Text("`handlers`: {`stay`: null}")}) {
    CAPTURE(keys);
    CHECK(lint({base, heir(keys)}).empty());
  }
  CHECK(lint({base, heir(helper), "{`extends`: `b`, `requires`: `helper()`}"}).empty());
}

TEST_CASE("a stale override is pointed only at a param whose type fits") {
  const auto hint_for = [](const Text& value) {
    Compiler compiler;
    compiler.add_spell("a.json", json(spell("`params`: {`sound`: `a.ogg`}", {show("sound")})));
    compiler.add_spell("b.json", json("{`extends`: `a`, `params`: {`sounds`: " + value + "}}"));
    compiler.check();
    return compiler.diagnostics().sorted().at(0).hint;
  };
  CHECK(hint_for("`b.ogg`") == json("did you mean `sound`?"));
  CHECK(hint_for("[1, 2]").starts_with("use it"));
}

TEST_CASE("a whole formula is not meant as text") {
  const auto with_default = [](const Text& value) {
    return spell("`params`: {`power`: 1, `bonus`: " + value + "}", {show("power"), show("bonus")});
  };
  expect("text-not-formula", {
                                 with_default("`power * 2`"),
                                 with_default("`caster.health`"),
                                 with_default("`roll(2, 6)`"),
                                 list({hurt("`kind`: `'fire'`")}),
                                 list({hurt("`kind`: `chance(0.5) ? 'fire' : 'frost'`")}),
                                 list({on("damaged", {hurt("`kind`: `e.amount > 5 ? 'big' : 'small'`")}), kWait}),
                                 spell("`values`: {`element`: `'fire'`}", {hurt("`kind`: `element`")}),
                             });
  expect("", {
                 with_default("`power`"),
                 with_default("`power-up`"),
                 with_default("`1/2`"),
                 with_default("`target.png`"),
                 with_default("{`type`: `string`, `default`: `power * 2`}"),
                 list({hurt("`kind`: {`expr`: `chance(0.5) ? 'fire' : 'frost'`}")}),
                 list({sound("`target/point`")}),
                 list({op("log", "`text`: `'Run!'`")}),
                 list({op("log", "`text`: `min(1, 2)`")}),
             });
}

TEST_CASE("a spell works with its own defaults") {
  const Text params = "`params`: {`level`: 0, `damage`: [10, 20]}";
  const Text lookup = show("damage[level - 1]");
  expect("fails-by-default", {
                                 spell(params, {lookup}),
                                 spell(params, {let("i", "level - 1"), show("damage[i]")}),
                                 spell(params, {pulses({show("damage[level + 2]")})}),
                                 spell(params, {show("damage[0] / level")}),
                                 spell(params, {block("every", "`seconds`: `level`,", {show("damage")})}),
                                 spell(params + ", " + function_f({lookup}), {when("target.alive", {kCall})}),
                                 spell(params + ", `values`: {`hit`: `damage[level - 1]`}", {show("hit")}),
                             });
  expect("", {
                 spell(params, {show("damage[level]")}),
                 spell(params, {let("i", "level - 1"), set("i", "0"), show("damage[i]")}),
                 spell(params, {let("i", "level - 1"), when("i >= 0", {show("damage[i]")})}),
                 spell(params, {show("level > 0 ? damage[level - 1] : 0")}),
                 spell(params, {when("level > 0", {lookup})}),
                 spell(params, {when("level == 0", {kFinish}), lookup}),
                 spell(params, {block("repeat", "`times`: `level`,", {lookup})}),
                 spell(params + ", `requires`: `level > 0`", {lookup}),
                 spell(params + ", `abstract`: true", {lookup}),
                 spell("`params`: {`level`: {`type`: `number`}, `damage`: [10, 20]}", {lookup}),
             });
  CHECK(lint({spell(params, {show("damage[level]")}), "{`extends`: `a`, `params`: {`level`: 2}}"}) ==
        "fails-by-default");
}

TEST_CASE("whoever is checked for a cost pays it") {
  const Text needs_mana = "`requires`: `stat(caster, 'mana') >= 10`, ";
  const Text pay = add_stat("mana", "-10");
  const Text caster_pays = add_stat("mana", "-10", "`target`: `caster`");
  expect("wrong-payer",
         {
             spell(needs_mana + kOnTarget, {pay}),
             spell(kOnTarget, {when("stat(caster, 'mana') >= 10", {pay})}),
             spell("`values`: {`mana`: `stat(caster, 'mana')`}, `requires`: `mana >= 10`, " + kOnTarget, {pay}),
         });
  expect("", {
                 spell(needs_mana + "`owner`: `caster`", {pay}),
                 spell(needs_mana + kOnTarget, {caster_pays}),
                 spell(kOnTarget, {when("stat(target, 'mana') > stat(caster, 'mana')", {pay})}),
                 spell(needs_mana + kOnTarget, {caster_pays, pay}),
                 spell(needs_mana + kOnTarget, {add_stat("mana", "-10", "`target`: `target`")}),
                 spell(needs_mana + kOnTarget, {add_stat("mana", "10"), add_stat("armour", "-1")}),
             });
}

TEST_CASE("a name means the function or the query, and not both") {
  const Text own_health =
      "`functions`: {`health`: {`params`: [{`name`: `who`, `type`: `entity`}], `value`: `max(who.health, 1)`}}";
  expect("hidden-query", {spell(own_health, {show("health(target) == target.health")})});
  expect("", {spell(own_health, {show("health(target)")}), list({show("health(target) == target.health")})});
}

TEST_CASE("the shorter forms are linted as the longer ones") {
  const Text handlers = "`handlers`: {`h`: {`event`: `damaged`, `do`: []}}";
  expect("handler-ends-at-once", {spell(handlers, {})});
  expect("unreachable", {list({op("return"), op("log", "`when`: true")})});
  expect("piles-up", {list({pulses({slow("`when`: `caster.alive`")})})});
  expect("", {spell(handlers, {kWait}), "{`abstract`: true, " + handlers + "}",
              list({op("return", "`when`: `dt > 1`"), show("1")}), list({pulses({slow("`when`: `n == 0`")})})});
}

}  // namespace
}  // namespace spellvm::compiler::lint_tests
