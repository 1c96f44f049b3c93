#include <doctest/doctest.h>

#include "compiler/check/tree.h"
#include "compiler/compile.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

// Each is some JSON, and the codes of all the errors that it must give.
using Rows = std::vector<std::pair<std::string, std::string>>;

void check_rows(const Rows& rows, std::string (*make_spell)(const std::string&), const std::string& host = "{}") {
  for (const auto& row : rows) {
    const Compiled compiled({make_spell(row.first)}, host);
    CAPTURE(row.first);
    CHECK(compiled.codes() == row.second);
    for (const Diagnostic& diagnostic : compiled.diagnostics) CHECK(!diagnostic.hint.empty());
  }
}

std::string as_is(const std::string& spell) { return spell; }
std::string as_steps(const std::string& steps) { return "[" + steps + "]"; }

// f waits, g forks, h changes a var, and pure calls itself.
std::string with_functions(const std::string& steps) {
  return "{`vars`: {`v`: 0}, `functions`: {`f`: {`steps`: [{`op`: `call`, `function`: `rest`}]},"
         "`rest`: {`steps`: [{`op`: `wait`, `frames`: 1}]},"
         "`g`: {`steps`: [{`op`: `fork`, `do`: [{`op`: `call`, `function`: `f`}]}]},"
         "`h`: {`returns`: `bool`, `steps`: [{`op`: `set`, `name`: `v`, `value`: 1}, {`op`: `return`, `value`: true}]},"
         "`pure`: {`params`: [{`name`: `x`, `type`: `number`}, {`name`: `y`, `type`: `number`, `default`: 2}],"
         "`returns`: `number`, `steps`: [{`op`: `return`, `value`: `x > 0 ? pure(x - 1) : random() + v + y`}]}},"
         "`steps`: [" +
         steps + "]}";
}

TEST_CASE("formulas are typed") {
  check_rows({{"2 ^ -n + .5e1", ""},
              {"none == target or caster not in [none, target]", ""},
              {"[] + xs + []", ""},
              {"b ? [] : [caster]", ""},
              {"s in [] and len([]) == 0", ""},
              {"lerp(point, -point * n, 0.5).z", ""},
              {"take(shuffle(['a', s]), 1)[0] == s", ""},
              {"[e.health for e in enemies_near(point, 1) if e.alive]", ""},
              {"1 / 0 + sqrt(-1) + min([])", ""},
              {"s < 'y'", "type"},
              {"s + 'y'", "type"},
              {"n / point", "type"},
              {"[1, b]", "type"},
              {"[xs]", "type"},
              {"b ? 1 : s", "type"},
              {"s in xs", "type"},
              {"n[0]", "type"},
              {"length([1, 2, 3])", "type"},
              {"point.health", "type"},
              {"point.w", "unknown-field"},
              {"1 < n < 3", "formula"},
              {"'open", "formula"},
              {"50%", "formula"},
              {"", "formula"},
              {"min()", "argument-count"},
              {"cancelled", "unknown-name"},
              {"[n for n in xs]", "name-in-use"},
              {"heal(1)", "effect"},
              {"cooldown_left('nope')", "unknown-spell"}},
             logging);
}

TEST_CASE("each mistake is reported once, and all of them in one run") {
  check_rows({{"-abs(nope * 2 + 1).x > 3 and b", "unknown-name"}, {"nope + nada", "unknown-name unknown-name"}},
             logging);
  check_rows({{"{`op`: `let`, `name`: `x`, `value`: `1 +`}, {`op`: `heal`, `amount`: `x.y[0]`}", "formula"},
              {"{`op`: `Let`, `name`: `x`, `value`: 1}, {`op`: `set`, `name`: `x`, `value`: `x + 1`}", "unknown-op"},
              {"{`op`: `on`, `event`: `hot`, `as`: `e`, `do`: [{`op`: `log`, `value`: `e.other`}]}", "unknown-event"},
              {"{`op`: `wait`, `second`: 1}", "unknown-key"},
              {"{`op`: `heal`}, 5, {`op`: `break`}", "missing-key bad-value control"}},
             as_steps);
  CHECK(compile("{`parms`: {`n`: 1}, `steps`: [{`op`: `log`, `value`: `n`}]}").codes() == "unknown-key");
  CHECK(Compiled({"[{`op`: `cast`, `spell`: `b`, `with`: {`n`: 1}}]", "{", "{`extends`: `b`}"}).codes() == "json");
  CHECK(Compiled({"[{`op`: `zap`}]"}, "{`ops`: {`zap`").codes() == "json");
}

TEST_CASE("variables") {
  const std::string let = "{`op`: `let`, `name`: `x`, `value`: ";
  check_rows({{let + "[]}", "type"},
              {let + "null}", "type"},
              {let + "null, `type`: `handle`}, {`op`: `stop`, `thing`: `x`}", ""},
              {let + "[[1, 2, 3]], `type`: `list<vec3>`}, {`op`: `push`, `list`: `x`, `value`: [0, `pi`, 0]}", ""},
              {let + "[1, 2], `type`: `vec3`}", "type"},
              {let + "`fire`, `type`: `string`}", "unknown-name"},
              {let + "`x`}", "unknown-name"},
              {let + "1}, {`op`: `push`, `list`: `x`, `value`: 1}", "type"},
              {let + "`point`}, {`op`: `set`, `name`: `x.z`, `value`: 1}", "read-only"},
              {"{`op`: `let`, `name`: `target`, `value`: 1}", "name-in-use"},
              {"{`op`: `let`, `name`: `max hp`, `value`: 1}", "bad-name"},
              {"{`op`: `let`, `name`: `größe`, `value`: 1}, {`op`: `let`, `name`: `min`, `value`: `größe`}", ""},
              {"{`op`: `repeat`, `times`: 2, `as`: `i`, `do`: [{`op`: `set`, `name`: `i`, `value`: 1}]}", "read-only"}},
             as_steps);
  check_rows({{"{`params`: {`a`: {`type`: `number`, `default`: `radians(90) / 2`}}, `steps`: []}", ""},
              {"{`params`: {`a`: {`type`: `number`, `default`: `elapsed`}}, `steps`: []}", "not-constant"},
              {"{`params`: {`a`: []}, `steps`: []}", "type"},
              {"{`params`: {`a`: {`type`: `int`}}, `steps`: []}", "unknown-type"},
              {"{`params`: {`a`: 1}, `vars`: {`a`: 1}, `steps`: []}", "name-in-use"},
              {"{`owner`: `self`, `steps`: []}", "bad-value"},
              {"{`name`: `x`}", "missing-key"}},
             as_is);
}

TEST_CASE("effects pass through calls") {
  const auto inside = [](const std::string& block, const std::string& step) {
    return "{" + block + ", `do`: [" + step + "]}";
  };
  const std::string on = "`op`: `on`, `event`: `died`";
  const std::string defer = "`op`: `defer`";
  check_rows({{inside(on, "{`op`: `call`, `function`: `f`}"), "effect"},
              {inside(on, "{`op`: `call`, `function`: `g`}, {`op`: `finish`}"), ""},
              {inside(on, "{`op`: `parallel`, `branches`: [[]]}"), "effect"},
              {inside(on, "{`op`: `return`}"), "control"},
              {inside(defer, "{`op`: `call`, `function`: `g`}"), "effect"},
              {inside(defer, "{`op`: `finish`}"), "effect"},
              {inside(defer, inside(defer, "{`op`: `log`, `value`: `cancelled`}")), ""},
              {"{`op`: `log`, `value`: `h()`}", "effect"},
              {"{`op`: `log`, `value`: `pure(2) + pure(1, 2)`}", ""},
              {"{`op`: `log`, `value`: `pure()`}", "argument-count"},
              {"{`op`: `call`, `function`: `pure`}", "missing-key"},
              {"{`op`: `call`, `function`: `f`, `as`: `x`}", "type"}},
             with_functions);
}

TEST_CASE("a function with a result returns on every path") {
  const auto function = [](const std::string& steps) {
    return "{`functions`: {`f`: {`returns`: `vec3`, `steps`: [" + steps +
           "]}}, `steps`: [{`op`: `call`, `function`: `f`}]}";
  };
  const std::string done = "[{`op`: `return`, `value`: [0, 0, 1]}]";
  check_rows({{"{`op`: `if`, `cond`: `dt > 0`, `then`: " + done + ", `else`: [{`op`: `finish`}]}", ""},
              {"{`op`: `loop`, `do`: [{`op`: `repeat`, `times`: 1, `do`: [{`op`: `break`}]}]}", ""},
              {"{`op`: `wait`, `forever`: true}", ""},
              {"{`op`: `loop`, `do`: [{`op`: `break`}]}", "missing-return"},
              {"{`op`: `repeat`, `times`: 1, `do`: " + done + "}", "missing-return"},
              {"{`op`: `wait_for`, `event`: `died`, `then`: " + done + "}", "missing-return"},
              {"{`op`: `return`}", "type"}},
             function);
}

TEST_CASE("events and casts") {
  const std::string set_amount = "[{`op`: `set`, `name`: `e.amount`, `value`: 0}]";
  check_rows({{"{`op`: `on`, `event`: `incoming_damage`, `from`: `any`, `as`: `e`, `do`: " + set_amount + "}", ""},
              {"{`op`: `wait_for`, `event`: `incoming_damage`, `as`: `e`, `then`: " + set_amount + "}", "read-only"},
              {"{`op`: `wait_for`, `event`: `hit`, `as`: `e`, `else`: [{`op`: `log`, `value`: `e`}]}", "unknown-name"},
              {"{`op`: `wait_for`, `event`: `recast`, `from`: `caster`}", "bad-value"},
              {"{`op`: `emit`, `event`: `casting`}", "bad-value"},
              {"{`op`: `emit`, `event`: `damaged`, `with`: {`amount`: 1, `kind`: `fire`}}", ""},
              {"{`op`: `cast`, `spell`: `a`, `with`: {`n`: 1}}", "unknown-key"},
              {"{`op`: `cast`, `spell`: {`expr`: `'elsewhere'`}}", ""},
              {"{`op`: `cast`, `spell`: {`expr`: `'a'`}, `with`: {}}", ""},
              {"{`op`: `race`, `branches`: []}", "bad-value"},
              {"{`op`: `heal`, `amount`: 1, `keep`: true}", "unknown-key"},
              {"{`op`: `play_sfx`, `path`: `sfx\\new.ogg`}", "bad-value"}},
             as_steps);
}

TEST_CASE("extends") {
  const std::string base =
      "{`abstract`: true, `tags`: [`magic`], `owner`: `target`, `params`: {`at`: {`type`: `vec3`}},"
      "`functions`: {`hit`: {}}, `steps`: [{`op`: `call`, `function`: `hit`}]}";
  const std::string hit = "`functions`: {`hit`: {`steps`: []}}";
  const Compiled merged({base, "{`extends`: `a`, `params`: {`at`: [0, 0, 1]}, " + hit + "}"});
  REQUIRE(merged.spells.size() == 1);
  CHECK(merged.spells[0].owner == Owner::Target);
  CHECK(merged.spells[0].params[0].type == Type::Vec3);
  CHECK(merged.spells[0].tags.size() == 2);

  CHECK(Compiled({base, "{`extends`: `a`}"}).codes() == "abstract");
  CHECK(Compiled({base, "[{`op`: `cast`, `spell`: `a`}]"}).codes() == "abstract");
  CHECK(Compiled({base, "{`extends`: `a`, `params`: {`at`: {`type`: `bool`}}, " + hit + "}"}).codes() == "override");
  CHECK(Compiled({base, "{`extends`: `a`, `functions`: {`hit`: {`returns`: `bool`, `steps`: []}}}"}).codes() ==
        "override");
  CHECK(Compiled({"{`extends`: `b`}", "{`extends`: `a`}", "{`extends`: `a`}"}).codes() == "extends");
  CHECK(Compiled({"[]", "{`name`: `a`, `steps`: []}"}).codes() == "name-in-use");

  const Compiled heirs({"[{`op`: `log`, `value`: `nope`}]", "{`extends`: `a`}", "{`extends`: `b`}"});
  CHECK(heirs.codes() == "unknown-name");
  CHECK(heirs.diagnostics.at(0).file == "a.json");
}

TEST_CASE("host files") {
  const std::string host =
      "{`ops`: {`heal`: {`params`: [{`name`: `allow`, `type`: `string`, `one_of`: [`all`, `some`]}]}},"
      "`queries`: {`level`: {`params`: [{`name`: `of`, `type`: `entity`, `default`: `caster`}], `returns`: `number`}}}";
  check_rows({{"{`op`: `heal`, `allow`: `all`}", ""},
              {"{`op`: `heal`, `allow`: `al`}", "bad-value"},
              {"{`op`: `log`, `allow`: [`x`], `value`: `level() + target.level`}", ""}},
             as_steps, host);

  const auto errors_of = [](const std::string& file) { return Compiled({"[]"}, file).codes(); };
  CHECK(errors_of("{`ops`: {`wait`: {}}}") == "bad-name");
  CHECK(errors_of("{`ops`: {`x`: {`params`: [{`name`: `keep`, `type`: `bool`}]}}}") == "bad-name");
  const auto errors_of_param = [&](const std::string& name) {
    return errors_of("{`ops`: {`x`: {`params`: [{`name`: `" + name + "`, `type`: `bool`}]}}}");
  };
  for (const char* name : {"", "a\\tb", "a\\n", "a b", "//a", "1st"}) CHECK(errors_of_param(name) == "bad-name");
  CHECK(errors_of_param("for").empty());
  CHECK(errors_of("{`events`: {`x`: {`fields`: [{`name`: `a\\tb`, `type`: `bool`}]}}}") == "bad-name");
  CHECK(errors_of("{`ops`: {`x`: {}}, `queries`: {`x`: {`returns`: `bool`}}}") == "name-in-use");
  CHECK(errors_of("{`ops`: {`x`: {}}, `events`: {`x`: {}}}").empty());
  CHECK(Compiled({logging("target.health")}, "{`ops`: {`health`: {}}}").codes() == "unknown-field");
  CHECK(errors_of("{`ops`: {`x`: {`owned`: true}}}") == "bad-value");
  CHECK(errors_of("{`ops`: {`x`: {`cosmetic`: true, `returns`: `number`}}}") == "bad-value");
  CHECK(errors_of("{`ops`: {`x`: {`params`: [{`name`: `n`, `type`: `bool`, `default`: 1}]}}}") == "type");
  CHECK(errors_of(
            "{`queries`: {`q`: {`params`: [{`name`: `n`, `type`: `bool`, `default`: `q()`}], `returns`: `bool`}}}") ==
        "formula");
}

TEST_CASE("a hint says what was most likely meant") {
  const auto hint_for = [](const std::string& spell) { return Compiled({spell, "[]"}).diagnostics.at(0).hint; };
  CHECK(hint_for("[{`op`: `heal`, `amount`: `8d6 + 2`}]") == "write dice as roll(8, 6)");
  CHECK(hint_for("[{`op`: `heal`, `amount`: `d20`}]") == "write dice as roll(1, 20)");
  CHECK(hint_for("[{`op`: `wait`, `seconds`: `8days`}]").starts_with("numbers have no units"));
  CHECK(hint_for("[{`op`: `cast`, `spell`: `b`, `as`: `c`}, {`op`: `stop`, `thing`: `c`}]").find("cancel") !=
        std::string::npos);
  CHECK(compile("{`params`: {`a`: 1, `b`: {`type`: `number`, `default`: `a * 2`}}, `steps`: []}").codes() ==
        "not-constant");
  const auto hint_for_default = [&](const std::string& text, const std::string& amount) {
    return hint_for("{`params`: {`a`: 1, `b`: `" + text + "`}, `steps`: [{`op`: `heal`, `amount`: `" + amount + "`}]}");
  };
  CHECK(hint_for_default("a", "b").starts_with("a default is a constant"));
  CHECK(hint_for_default("a * 2", "1 + b").starts_with("a default is a constant"));
  CHECK(hint_for_default("roll(2, 6)", "b * 2").starts_with("a default is a constant"));
  CHECK(hint_for_default("fire", "b").starts_with("no type is converted"));
  CHECK(hint_for("[{`op`: `play_sfx`, `path`: `a\\u0000.ogg`}]") == "remove the \\u0000");
}

TEST_CASE("the checked tree keeps what a linter needs") {
  Compiler compiler;
  compiler.add_spell("a.json", json("{`allow`: [`one`], `params`: {`unused`: 1},"
                                    "`steps`: [{`op`: `heal`, `amount`: `1 / 0`, `allow`: [`two`]}]}"));
  REQUIRE(compiler.check());
  const CheckedSpell& spell = *compiler.checked().all[0];
  CHECK(spell.file->allow.at(0).text == "one");
  CHECK(spell.params[0]->reads == 0);
  const CheckedStep& heal = spell.steps[0];
  CHECK(heal.node->allow.at(0).text == "two");
  CHECK(heal.arguments[0].value.must_fail);
  CHECK(!heal.arguments[0].value.is_default);
  CHECK(heal.arguments[1].value.is_default);
}

}  // namespace
}  // namespace spellvm::compiler
