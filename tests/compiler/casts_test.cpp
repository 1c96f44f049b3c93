// Spells that act on spells: what is refused, what is warned of, and what the pack holds. What they do is shown by the
// scenes in tests/cases/interplay.
#include "tests/compiler/lint_support.h"
#include "vm/format/pack.h"

namespace spellvm::compiler::lint_tests {
namespace {

Text planning(Steps body, const Text& keys = "`params`: {`cost`: 1}") {
  return spell(keys, {show("cost"), on("cast_planned", body), kWait});
}

uint64_t digest(const Text& text) {
  const Compiled compiled = compile(text);
  ByteWriter stored;
  write_spell(stored, compiled.spells[0]);
  return digest_of(stored.bytes());
}

TEST_CASE("a handler of an attempt only computes") {
  const Text keys = "`params`: {`cost`: 1}, ";
  const Text dice = keys + "`functions`: {`d`: {`value`: `roll(1, 6)`}, `f`: {`value`: `d()`}}";
  expect("effect", {
                       planning({hurt()}),
                       planning({kWait}),
                       planning({show("1")}),
                       planning({forked({kWait})}),
                       planning({let("n", "f()")}, dice),
                       planning({kCall}, dice),
                       planning({kCall}, keys + function_f({hurt()})),
                       list({let("n", "1"), on("cast_incoming", {set("n", "2")}), kWait}),
                       list({block("on", "`event`: `incoming_damage`, `as`: `blow`,",
                                   {on("cast_planned", {set("blow.amount", "0")})}),
                             kWait}),
                   });
  expect("", {
                 planning({let("n", "1"), thrice({set("n", "n * 2")}), set("e.refuse", "n > peek(e, 'cost', 0)")}),
                 planning({set("e.target", "e.parent.target"), kCall}, keys + function_f({let("n", "dt")})),
             });
}

TEST_CASE("only the handler itself reaches the attempt") {
  const Text peek = show("peek(e, 'cost', 0)");
  const Text cost = "`params`: {`cost`: 1}";
  expect("", {spell(cost, {on("casting", {peek}), kWait})});
  expect("effect", {
                       spell(cost, {on("casting", {forked({peek})}), kWait}),
                       spell(cost, {op("wait_for", "`event`: `casting`, `as`: `e`, `then`: " + list({peek}))}),
                       spell(cost, {on("casting", {op("set_param", "`name`: `cost`, `value`: 0")}), kWait}),
                   });
  expect("type", {spell(cost, {on("cast_started", {peek}), kWait})});
  expect("not-constant", {list({let("name", "'cost'"), show("peek(this, name, 0)")})});
}

TEST_CASE("the fields of the new steps are checked") {
  expect("missing-key", {list({op("cancel")}), list({op("keep")}), list({op("time_rate", "`tag`: `any`")})});
  expect("unknown-key", {list({op("cancel", "`tga`: `a`")}), list({op("keep", "`thing`: `this`, `as`: `x`")})});
  expect("bad-value", {list({op("time_rate", "`rate`: 0, `cast`: `this`, `on`: `caster`")})});
  expect("type", {
                     list({op("keep", "`thing`: 1")}),
                     list({op("cast", "`spell`: `a`, `like`: `target`")}),
                     list({op("cast", "`spell`: {`expr`: `'a'`}, `with`: {`victim`: null}")}),
                     spell("`charges`: true", {}),
                     spell("`requires`: [true, {`cond`: 1, `reason`: `no`}]", {}),
                 });
  expect("read-only", {list({op("emit", "`event`: `incoming_damage`, `as`: `r`"), set("r.amount", "1")})});
  expect("unknown-field", {list({show("this.stacks")})});
  expect("not-constant", {spell("`meta`: {`range`: {`expr`: `dt`}}", {})});
}

TEST_CASE("a name that is looked up at run time must fit the known spells") {
  const Text holder = spell("`params`: {`cost`: 1}, `vars`: {`stacks`: 0}, `values`: {`left`: `cost + stacks`}", {});
  const auto with_holder = [&](const Text& step) { return lint({holder, list({step, kWait})}); };
  CHECK(with_holder(show("peek(this, 'cost', 0) + peek(this, 'stacks', 0) + peek(this, 'left', 0)")).empty());
  CHECK(with_holder(show("peek(this, 'cots', 0)")) == "unmatched-name");
  CHECK(with_holder(show("peek(this, 'left', '')")) == "unmatched-name");
  CHECK(with_holder(on("casting", {show("peek(e, 'stacks', 0)")})) == "unmatched-name");
  CHECK(with_holder(op("cast", "`spell`: {`expr`: `this.spell`}, `with`: {`cost`: 2, `left`: 1}")) == "unmatched-name");
  CHECK(lint({spell("`params`: {`weight`: 1}", {}), list({show("peek(this, 'weight', 0)")})}).empty());
}

TEST_CASE("the older warnings know the new steps") {
  const Text tied = op("cast", "`spell`: `a`, `tied`: true");
  expect("thing-ends-at-once", {list({tied}), list({op("time_rate", "`rate`: 0, `tag`: `any`")})});
  expect("", {list({op("cast", "`spell`: `a`, `tied`: true, `named`: `c`"), op("keep", "`thing`: `c`")})});
  expect("recast-unheard", {spell("`recast`: `refresh`", {kWait})});
  expect("unknown-tag", {list({show("casts(target, 'b')")}), list({show("'b' in this.tags")}),
                         list({op("time_rate", "`rate`: 0, `tag`: `b`"), kWait})});
  expect("never-equal", {list({show("this.outcome == 'canceled'")}), list({show("this.spell == 'b'")})});
  CHECK(lint({list({pulses({hurt()})}), list({tied, pause_for("2")})}) == "race-tie");
  CHECK(lint({list({pulses({hurt()})}), list({tied, pause_for("2.5")})}).empty());
}

TEST_CASE("descriptions and meta are joined by extends, and stay outside the digest") {
  const Text steps = list({show("[n, m]")});
  const Compiled compiled(
      {"{`extends`: `b`, `description`: `Hot.`, `params`: {`n`: 2}, "
       "`meta`: {`icon`: `a.png`, `aim`: [0, 1, 0]}}",
       "{`abstract`: true, `params`: {`m`: 0, `n`: {`type`: `number`, `description`: `How many.`}}, "
       "`meta`: {`icon`: 1, `aim`: {`type`: `vec3`}, `sort keys`: [`x`, ``]}, `steps`: " +
           steps + "}"});
  const Code& code = compiled.spells[0];
  CHECK(code.description.view() == "Hot.");
  CHECK(code.param_descriptions[1].view() == "How many.");
  REQUIRE(code.meta.size() == 3);
  CHECK(code.meta[0].type == Type::Vec3);
  CHECK(code.meta_texts[code.meta[1].words[0]].view() == "a.png");
  CHECK(code.meta_texts[code.meta[2].words[1]].view().empty());
  CHECK(file_version_for(code) == 1);
  CHECK(digest(spell("`description`: `Hot.`, `meta`: {`icon`: `a.png`}", {hurt()})) == digest(list({hurt()})));
}

TEST_CASE("a reason is inside the digest, but not its place") {
  const auto requiring = [](const Text& space, const Text& reason) {
    return digest(spell("`requires`:" + space + "{`cond`: `dt > 0`, `reason`: `" + reason + "`}", {}));
  };
  CHECK(requiring("", "late") == requiring("\n\n", "late"));
  CHECK(requiring("", "late") != requiring("", "early"));
}

TEST_CASE("only a spell that uses something new needs the new file version") {
  CHECK(file_version_for(compile(list({op("cast", "`spell`: `a`, `as`: `ok`, `when`: `dt > 0`")})).spells[0]) == 1);
  for (const Text& text : {list({show("this")}), list({on("cast_ended"), kWait}), spell("`charges`: 2", {}),
                           list({on("died", {let("c", "e.cause")}), kWait}), spell("`values`: {`v`: 1}", {}),
                           spell("`recast`: `refresh`", {}), spell("`vars`: {`c`: {`type`: `list<cast>`}}", {})}) {
    CAPTURE(text);
    CHECK(file_version_for(compile(text).spells[0]) == 2);
  }
}

TEST_CASE("a loop does not keep a copy of a param that a refresh may change") {
  const Text keys = "`params`: {`n`: 1}, " + function_f({thrice({hurt("`target`: `n > 1 ? caster : target`")}), kWait});
  const auto first_source = [&](const Text& recast) {
    const Compiled compiled = compile(spell(keys + ", `recast`: `" + recast + "`", {kCall}));
    return space_of(compiled.spells[0].functions[1].instructions[0].operands[1]);
  };
  CHECK(first_source("signal") == Space::Root);
  CHECK(first_source("refresh") != Space::Root);
}

}  // namespace
}  // namespace spellvm::compiler::lint_tests
