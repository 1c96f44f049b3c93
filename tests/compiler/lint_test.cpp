#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "tests/compiler/lint_support.h"

namespace spellvm::compiler::lint_tests {
namespace {

TEST_CASE("a handler needs its list to stay open, or an op that it can hear") {
  expect("handler-ends-at-once",
         {
             list({when("caster.alive", {on("damaged")}), kWait}),
             list({thrice({kSpawn, kOnHit, op("set_velocity", "`entity`: `bolt`, `velocity`: [1, 0, 0]")}), kWait}),
             list({on("interrupted"), hurt()}),
             list({on("damaged", {forked({kWait})})}),
             list({on("damaged", {slow()}), sound("`a.ogg`")}),
             list({forked({kWait}), on("damaged"), op("finish")}),
             list({forked({on("damaged"), forked({kWait})})}),
             spell(function_f({on("damaged")}), {kCall, kWait}),
         });
  expect("", {
                 list({on("damaged"), hurt()}),
                 list({on("ping"), op("emit", "`event`: `ping`")}),
                 list({on("ping"), op("heal", "`amount`: 1")}),
                 list({forked({kWait}), on("damaged")}),
                 list({on("damaged"), forked({kWait}), op("return")}),
                 list({on("damaged"), when("caster.alive", {kWait})}),
                 list({thrice({forked({kSpawn, kOnHit, kWait})})}),
                 list({thrice({on("damaged"), defer({hurt()}), show("i")})}),
                 spell(function_f({kWait}), {on("damaged"), kCall}),
                 spell(function_f({forked({kWait})}), {kCall, on("damaged")}),
             });
}

TEST_CASE("a defer needs something to come after it") {
  const Text boost = op("add_stat", "`stat`: `power`, `amount`: 1");
  expect("defer-runs-at-once", {
                                   list({when("caster.alive", {boost, defer({boost})}), kWait}),
                                   list({when("caster.alive", {defer({boost}), boost}), kWait}),
                                   spell(function_f({defer({boost})}), {kCall, kWait}),
                               });
  expect("", {
                 list({defer({boost}), hurt()}),
                 list({pulses({boost, defer({boost}), hurt()})}),
                 list({forked({kWait}), defer({boost})}),
             });
}

TEST_CASE("a thing needs its strand to go on") {
  expect("thing-ends-at-once", {
                                   list({slow(), hurt()}),
                                   list({kWait, kHum}),
                                   list({kSpawn}),
                                   list({op("curse")}),
                                   list({forked({slow()}), kWait}),
                                   list({op("parallel", "`branches`: " + list({list({kHum}), list({kWait})}))}),
                                   list({foes({hurt("`target`: `foe`"), slow("`target`: `foe`")})}),
                                   list({defer({slow()}), kWait}),
                                   list({on("damaged", {slow(), op("finish")}), kWait}),
                                   list({when("caster.alive", {slow(), op("return")}), kWait}),
                                   list({loop({kWait, when("caster.alive", {slow(), op("break")})})}),
                                   spell(function_f({slow()}), {kWait, kCall}),
                               });
  expect("", {
                 list({slow("`keep`: true")}),
                 list({sound("`a.ogg`"), op("spawn_fx", "`model`: `a`"), op("glow", "`hue`: `red`")}),
                 list({when("caster.alive", {slow()}), kWait}),
                 list({slow(), forked({kWait})}),
                 list({slow(), show("stat(caster, 'speed')")}),
                 list({op("modify_stat", "`stat`: `power`, `add`: 5"), hurt()}),
                 list({kSpawn, op("stop", "`thing`: `bolt`")}),
                 list({pulses({kSpawn})}),
                 list({on("damaged", {slow()}), kWait}),
                 list({when("caster.alive", {defer({slow()}), kWait}), kWait}),
                 spell(function_f({slow()}), {kCall, kWait}),
                 spell(function_f({when("chance(0.5)", {kCall, kWait}), kSpawn}), {kCall}),
             });
}

TEST_CASE("a base is judged alone only by what no heir can change") {
  const Text base = spell("`abstract`: true, `params`: {`p`: 1}, `functions`: {`f`: {}}", {slow(), on("died"), kCall});
  CHECK(lint({base}).empty());
  CHECK(lint({base, "{`extends`: `a`, " + function_f({kWait}) + "}"}).empty());
  CHECK(lint({base, "{`extends`: `a`, " + function_f({}) + "}"}) == "thing-ends-at-once");
  CHECK(lint({base, "{`extends`: `a`, `allow`: [`thing-ends-at-once`], " + function_f({}) + "}"}).empty());
  expect("", {"{`abstract`: true, `recast`: `signal`, " + function_f({slow()}) + "}"});
}

TEST_CASE("modifiers pile up when a loop gives the same one again") {
  const Text slow_unit = "`functions`: {`f`: {`params`: [{`name`: `unit`, `type`: `entity`}], `steps`: " +
                         list({slow("`target`: `unit`")}) + "}}";
  const Text call_with_foe = op("call", "`function`: `f`, `with`: {`unit`: `foe`}");
  expect("piles-up", {
                         list({pulses({slow()})}),
                         list({loop({kHum, kWait})}),
                         list({pulses({foes({when("foe.alive", {slow("`target`: `foe`")})})})}),
                         list({let("k", "0"), as_long_as("k < 3", {slow(), kWait, set("k", "k + 1")})}),
                         spell(function_f({slow()}), {pulses({kCall})}),
                         spell(slow_unit, {pulses({foes({call_with_foe})})}),
                     });
  expect("", {
                 list({foes({slow("`target`: `foe`")}), kWait}),
                 list({foes({slow("`target`: `caster`")}), kWait}),
                 list({pulses({forked({slow(), kWait})})}),
                 spell("`vars`: {`v`: false}, " +
                           function_f({when("v", {op("return")}), set("v", "true"), foes({slow("`target`: `foe`")})}),
                       {pulses({kCall})}),
                 list({loop({slow("`as`: `m`"), kWait, op("stop", "`thing`: `m`")})}),
                 list({pulses({when("n == 0", {slow()})})}),
                 list({pulses({when("stat(owner, 'speed') > 1", {slow()})})}),
                 list({pulses({when("caster.health < 5", {slow(), op("break")})}), kWait}),
                 list({let("done", "false"), pulses({when("done", {op("continue")}), slow(), set("done", "true")})}),
                 list({let("xs", "enemies_near(point, 5)"), thrice({slow("`target`: `xs[i]`")}), kWait}),
                 spell(slow_unit, {foes({call_with_foe}), kWait}),
             });
}

TEST_CASE("an op in a loop over entities uses the entity") {
  expect("ignored-loop-variable",
         {
             list({foes({hurt()})}),
             list({foes({op("spawn_fx", "`model`: `a`, `at`: `foe.position`"), hurt()})}),
             list({foes({when("foe.alive", {forked({kWait, hurt()})})})}),
             list({foes({hurt("`target`: `foe`"), slow()}), kWait}),
             list({foes({op("cast", "`spell`: `a`")})}),
             list({foes({op("emit", "`event`: `interrupted`")})}),
             list({let("k", "8"), foes({show("foe"), op("heal", "`amount`: `k`"), set("k", "k / 2")})}),
             spell(function_f({hurt()}), {foes({kCall})}),
         });
  expect("", {
                 list({foes({hurt("`target`: `target`")})}),
                 list({foes({let("h", "foe.health"), op("heal", "`amount`: `h`")})}),
                 list({foes({hurt("`target`: `foe`"), op("add_stat", "`stat`: `mana`, `amount`: 1")})}),
                 list({foes({when("foe == target", {hurt()})})}),
                 list({foes({when("foe != target", {op("continue")}), hurt()})}),
                 list({foes({op("cast", "`spell`: `a`, `point`: `foe.position`")})}),
                 list({block("for_each", "`in`: [1, 2], `as`: `k`,", {hurt()})}),
             });
}

TEST_CASE("a loop waits or can end") {
  expect("busy-loop", {
                          list({as_long_as("true", {hurt()})}),
                          list({as_long_as("elapsed < 2", {hurt()})}),
                          list({as_long_as("target.alive", {sound("`a.ogg`")})}),
                          list({let("k", "0"), as_long_as("k < 3", {hurt()})}),
                          list({loop({hurt(), when("elapsed > 2", {op("break")})})}),
                          list({loop({thrice({op("break")})})}),
                          list({loop({forked({kWait})})}),
                          spell(function_f({hurt()}), {loop({kCall})}),
                      });
  expect("", {
                 list({as_long_as("target.alive", {hurt()})}),
                 list({as_long_as("chance(0.5)", {})}),
                 list({let("k", "0"), as_long_as("k < 3", {set("k", "k + 1")})}),
                 list({loop({let("r", "random()"), when("r > 0.5", {op("return")})})}),
                 list({let("hit", "false"), on("damaged", {set("hit", "true")}), as_long_as("not hit", {hurt()})}),
                 spell("`vars`: {`v`: 0}, " + function_f({set("v", "v + 1")}), {as_long_as("v < 3", {kCall})}),
                 spell(function_f({kWait}), {loop({kCall})}),
                 spell(function_f({when("chance(0.5)", {op("finish")})}), {loop({kCall})}),
             });
}

TEST_CASE("every step can be reached") {
  expect("unreachable", {
                            list({kForever, hurt(), hurt()}),
                            list({pulses({}), hurt()}),
                            list({thrice({op("continue"), hurt()})}),
                            list({race({hurt()}, {kWait})}),
                            spell(function_f({op("finish")}), {kCall, hurt()}),
                        });
  expect("", {
                 list({race({kForever}, {kWait}), hurt()}),
                 list({forked({kForever}), hurt()}),
                 list({loop({kWait, when("caster.alive", {op("break")})}), hurt()}),
                 spell(function_f({op("return")}), {kCall, hurt()}),
             });
}

TEST_CASE("waits wait, and do not tie") {
  expect("wait-zero", {list({pause_for("1 - 2")}), list({op("wait", "`frames`: 0.5")}),
                       list({op("wait_for", "`event`: `died`, `timeout`: 0")})});
  const auto tenths = [](const Text& more) { return block("every", "`seconds`: 0.1, " + more, {hurt()}); };
  expect("race-tie", {
                         list({race({pause_for("0.3")}, {tenths("")})}),
                         list({race({kHum, tenths("`first`: 0,")}, {pause_for("0.3"), hurt()})}),
                         list({race({pause_for("0.3")}, {tenths("`times`: 3,")})}),
                         list({race({tenths("")}, {op("wait_for", "`event`: `died`, `timeout`: 2")})}),
                         spell("`params`: {`p`: 2}, " + function_f({tenths("")}),
                               {let("t", "p * 2"), race({pause_for("t")}, {kCall})}),
                     });
  expect("", {
                 spell("`params`: {`p`: 0}", {pause_for("p")}),
                 list({race({pause_for("0.35")}, {tenths("")})}),
                 list({race({pause_for("0.3")}, {tenths("`times`: 2,")})}),
                 list({race({tenths("`times`: 3,")}, {pause_for("0.3")})}),
                 list({race({pause_for("random(1, 2)")}, {tenths("")})}),
             });
}

TEST_CASE("text is not mistaken for a variable") {
  expect("text-not-formula", {
                                 list({let("element", "'fire'"), hurt("`kind`: `element`")}),
                                 list({on("damaged", {hurt("`kind`: `e.kind`")}), kWait}),
                                 list({block("for_each", "`in`: `['a']`, `as`: `k`,", {hurt("`kind`: `k`")})}),
                                 list({let("ks", "['a']"), hurt("`kind`: `ks[0]`")}),
                             });
  expect("", {
                 list({let("mana", "5"), op("add_stat", "`stat`: `mana`, `amount`: `mana`")}),
                 list({let("k", "'a'"), op("log", "`text`: `k`, `value`: `k`"), hurt("`kind`: {`expr`: `'k'`}")}),
                 list({thrice({let("k", "'a'")}), hurt("`kind`: `k`"), let("k", "'a'")}),
                 list({let("red", "'a'"), op("glow", "`hue`: `red`")}),
             });
}

TEST_CASE("steps fit the spell's owner and recast") {
  expect("no-owner", {spell("`owner`: `none`", {slow(), kWait}), spell("`owner`: `none`", {on("died"), kWait}),
                      spell("`owner`: `none`, `requires`: `owner.alive`", {})});
  expect("recast-unheard", {spell("`recast`: `signal`", {kWait})});
  expect("recast-unsent", {list({on("recast"), kWait})});
  expect("", {spell("`owner`: `none`, `recast`: `signal`", {on("recast"), slow("`target`: `caster`"), kWait}),
              spell("`recast`: `signal`, " + function_f({op("wait_for", "`event`: `recast`")}), {kCall})});
  CHECK(lint({list({slow(), kWait}), "{`extends`: `a`, `owner`: `none`}"}) == "no-owner");
  CHECK(lint({"{`abstract`: true, `recast`: `signal`}", spell("`extends`: `a`", {})}) == "recast-unheard");
}

TEST_CASE("tags are those of some spell") {
  const Text cancel_b = list({op("cancel", "`tag`: `b`")});
  expect("unknown-tag",
         {cancel_b, list({show("running(caster, 'b')")}), list({on("casting", {show("'b' in e.tags")}), kWait})});
  CHECK(lint({cancel_b, "[]"}).empty());
  CHECK(lint({cancel_b, "{`name`: `c`, `abstract`: true, `tags`: [`b`]}"}).empty());
  CHECK(lint({cancel_b, "{`abstract`: true}"}) == "unknown-tag");
}

TEST_CASE("a param is read by its spell, a base, an heir or a recast") {
  const Text idle = spell("`params`: {`p`: 1}", {});
  CHECK(lint({idle, "{`extends`: `a`}"}) == "unused-param");
  CHECK(lint({idle, spell("`extends`: `a`", {show("p")})}).empty());
  CHECK(lint({idle, spell("`extends`: `a`", {show("q")})}) == "unknown-name");
  CHECK(lint({spell("`params`: {`p`: 1}", {show("p")}), "{`extends`: `a`, `params`: {`p`: 2}}"}).empty());
  expect("", {spell("`params`: {`p`: 1}, `cooldown`: `p`", {}),
              spell("`params`: {`p`: 1}, `recast`: `signal`", {on("recast", {show("e.p")}), kWait})});
}

TEST_CASE("constants that must fail") {
  for (const char* formula :
       {"1 / 0", "elapsed % (1 - 1)", "point / 0", "sqrt(-1)", "log(0)", "acos(2)", "(-8) ^ 0.5", "[1, 2][2]",
        "range(3)[0.5]", "range(3)[3]", "max(range(0))", "min([])", "sort_by([1], [1, 2])", "1e308 * 10"}) {
    expect("always-fails", {list({show(formula)})});
  }
  for (const char* formula : {"0 / 1", "[1, 2][1]", "false and 1 / 0 > 1", "true ? 1 : 1 / 0", "1e308 * 10 > 1"}) {
    expect("", {list({show(formula)})});
  }
  expect("always-fails", {list({block("every", "`seconds`: 0,", {})}), spell("`cooldown`: `1 / 0`", {})});
}

TEST_CASE("allow covers a step with all inside it, or a file") {
  expect("", {list({slow("`allow`: [`thing-ends-at-once`]")}),
              list({block("fork", "`allow`: [`wait-zero`],", {pause_for("0")})}),
              spell("`allow`: [`unused-param`], `params`: {`p`: 1}", {})});
  expect("wait-zero", {list({hurt("`allow`: [`wait-zero`]"), pause_for("0")})});
  expect("unknown-warning", {list({hurt("`allow`: [`wait_zero`]")}), spell("`allow`: [`type`]", {})});
}

TEST_CASE("an error in one file hides no warning in another") {
  CHECK(lint({list({show("x"), pause_for("0")}), list({pause_for("0")})}) == "unknown-name wait-zero");
}

TEST_CASE("asset paths are followed to where they are written") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / ("spellvm-assets-" + std::to_string(std::random_device()()));
  fs::create_directories(folder / "sfx");
  std::ofstream(folder / "sfx" / "Hum.ogg") << "";
  const auto check = [&](const std::vector<Text>& files) { return lint(files, folder.string()); };

  CHECK(check({list({sound("`sfx/Hum.ogg`"), sound("`./sfx//Hum.ogg`")})}).empty());
  CHECK(check({list({sound("`sfx/hum.ogg`"), sound("`SFX/Hum.ogg`")})}) == "asset-case asset-case");
  for (const char* path : {"`sfx/no.ogg`", "`sfx`", "`../Hum.ogg`", "`/sfx/Hum.ogg`", "`sfx/Hum.ogg/x`",
                           "{`expr`: `chance(0.5) ? 'sfx/Hum.ogg' : 'no.ogg'`}"}) {
    CHECK(check({list({sound(path)})}) == "missing-asset");
  }
  const Text base = spell("`params`: {`p`: `sfx/Hum.ogg`}", {let("q", "[p]"), sound("{`expr`: `q[0]`}")});
  CHECK(check({base}).empty());
  CHECK(check({base, "{`extends`: `a`, `params`: {`p`: `no.ogg`}}"}) == "missing-asset");
  CHECK(check({base, list({op("cast", "`spell`: `a`, `with`: {`p`: `no.ogg`}")})}) == "missing-asset");
  fs::remove_all(folder);
}

TEST_CASE("a long chain of calls is followed without recursion") {
  constexpr int kCount = 20'000;
  Text functions;
  for (int i = 0; i < kCount; ++i) {
    const Text step = i + 1 < kCount ? op("call", "`function`: `f" + std::to_string(i + 1) + "`") : slow();
    functions += "`f" + std::to_string(i) + "`: {`steps`: [" + step + "]},";
  }
  CHECK(lint({spell("`functions`: {" + functions + "}", {op("call", "`function`: `f0`")})}) == "thing-ends-at-once");
}

}  // namespace
}  // namespace spellvm::compiler::lint_tests
