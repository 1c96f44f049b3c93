// The mistakes that the shorter forms allow. What they do is shown by the scenes in tests/cases/short_forms.
#include <doctest/doctest.h>

#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

std::string codes(const std::vector<std::string>& files, const std::string& host = "{}") {
  return Compiled(files, host).codes();
}

std::string with_steps(const std::string& keys, const std::string& formula = "0") {
  return "{" + keys + ", `steps`: [{`op`: `log`, `value`: `" + formula + "`}]}";
}

TEST_CASE("when is a condition, on the steps that can be skipped") {
  CHECK(compile("[{`op`: `finish`, `when`: `dt > 1`}, {`op`: `log`}]").opcodes() ==
        compile("[{`op`: `if`, `cond`: `dt > 1`, `then`: [{`op`: `finish`}]}, {`op`: `log`}]").opcodes());
  CHECK(codes({"[{`op`: `finish`, `when`: 1}]"}) == "type");
  CHECK(codes({"[{`op`: `heal`, `amount`: 1, `as`: `x`, `when`: `x > 0`}]"}) == "unknown-name");
  CHECK(codes({"[{`op`: `wiat`, `when`: true}]"}) == "unknown-op");
  CHECK(codes({"[{`op`: `defer`, `when`: true, `do`: []}, {`op`: `on`, `event`: `died`, `when`: true, `do`: []}]"}) ==
        "unknown-key unknown-key");
  CHECK(
      codes({with_steps(
          "`functions`: {`f`: {`returns`: `bool`, `steps`: [{`op`: `return`, `value`: true, `when`: `dt > 1`}]}}")}) ==
      "missing-return");
}

TEST_CASE("an op's own when wins, unless the file has the language key") {
  const std::string host = "{`ops`: {`at`: {`params`: [{`name`: `when`, `type`: `number`}]}}}";
  CHECK(codes({"[{`op`: `at`, `when`: 3}]"}, host).empty());
  CHECK(codes({"{`language`: `1.1`, `steps`: [{`op`: `at`, `when`: true}]}"}, host) == "missing-key");
  CHECK(codes({"{`language`: `1.2`, `steps`: []}"}) == "bad-value");
}

TEST_CASE("a function's formula gives its type, unless it needs that type itself") {
  CHECK(
      codes({with_steps("`functions`: {`a`: {`value`: `not z()`}, `z`: {`value`: `dt > 1`}}", "a() ? 1 : 2")}).empty());
  CHECK(codes({with_steps("`functions`: {`a`: {`value`: `true`}}", "a() + 1")}) == "type");
  CHECK(codes({with_steps("`functions`: {`a`: {`value`: `b()`}, `b`: {`value`: `a()`}}", "a() + b()")}) ==
        "missing-key");
  CHECK(codes({with_steps("`functions`: {`a`: {`value`: []}}", "a()")}) == "type");
  CHECK(codes({with_steps("`functions`: {`a`: {`value`: [], `returns`: `list<bool>`}}", "a()")}).empty());
  CHECK(codes({with_steps("`functions`: {`a`: {`value`: 1, `steps`: []}}")}) == "bad-value");
  CHECK(
      codes({with_steps("`functions`: {" + numbered("`f#`: {`value`: `f@() + 1`},", 3000) + "`f3000`: {`value`: `dt`}}",
                        "f0()")})
          .empty());
}

TEST_CASE("an override keeps the signature that it takes") {
  const std::string base = with_steps(
      "`functions`: {`f`: {`params`: [{`name`: `n`, `type`: `number`}], `value`: `n`}, `g`: {`steps`: []}}", "f(1)");
  const auto heir = [&](const std::string& functions) {
    return codes({"{`extends`: `b`, `functions`: {" + functions + "}}", base});
  };
  CHECK(heir("`f`: {`steps`: [{`op`: `return`, `value`: `n * 2`}]}").empty());
  CHECK(heir("`f`: {`value`: `n > 2`}") == "type");
  CHECK(heir("`f`: {`returns`: `bool`, `value`: `n > 2`}") == "override");
  CHECK(heir("`f`: {`params`: [], `value`: 1}") == "override");
  CHECK(heir("`g`: {`value`: 1}") == "override");
}

TEST_CASE("super needs an ancestor's steps") {
  const std::string heir =
      "{`extends`: `b`, `functions`: {`f`: {`steps`: [{`op`: `call`, `function`: `f`, `super`: true}]}}}";
  CHECK(codes({heir, with_steps("`functions`: {`f`: {`steps`: []}}")}).empty());
  CHECK(codes({heir, with_steps("`abstract`: true, `functions`: {`f`: {}}")}) == "unknown-function");
  CHECK(codes({heir, "[]"}) == "unknown-function");
  CHECK(codes({"{`extends`: `b`, `functions`: {`f`: {`steps`: []}}, `steps`: [{`op`: `defer`, `do`: [{`op`: `call`, "
               "`function`: `f`, `super`: true}]}]}",
               with_steps("`functions`: {`f`: {`steps`: [{`op`: `wait`, `frames`: 1}]}}")}) == "effect");
}

TEST_CASE("a variable may share a name with an heir's param, but not with one that its own file knows") {
  const std::string lets = "`steps`: [{`op`: `let`, `name`: `n`, `value`: 1}]}";
  CHECK(codes({"{" + lets, "{`extends`: `a`, `params`: {`n`: true}}"}).empty());
  CHECK(codes({"{`extends`: `b`, " + lets, with_steps("`params`: {`n`: true}")}) == "name-in-use");
}

TEST_CASE("a value only computes, draws nothing, and does not depend on itself") {
  CHECK(codes({with_steps("`values`: {`v`: `roll(2, 6)`}")}) == "effect");
  CHECK(codes({with_steps(
            "`values`: {`v`: `f()`}, `functions`: {`f`: {`value`: `g()`}, `g`: {`value`: `random()`}}")}) == "effect");
  CHECK(codes({with_steps("`values`: {`v`: `f()`}, `functions`: {`f`: {`returns`: `bool`, `steps`: [{`op`: `log`}, "
                          "{`op`: `return`, `value`: true}]}}")}) == "effect");
  CHECK(codes({with_steps("`values`: {`v`: `v + 1`}", "v")}) == "formula");
  CHECK(codes({with_steps("`values`: {`v`: `f()`}, `functions`: {`f`: {`returns`: `number`, `value`: `v`}}")}) ==
        "formula");
  CHECK(codes({with_steps("`values`: {`v`: `w`, `w`: 1}"), "{`extends`: `a`, `values`: {`w`: `v`}}"}) ==
        "formula formula");
  CHECK(codes({with_steps(
                  "`values`: {`v`: `f()`}, `functions`: {`f`: {`returns`: `number`, `value`: `dt > 0 ? f() : 1`}}")})
            .empty());
  CHECK(codes({with_steps("`values`: {`v`: `f(1)`}, `functions`: {`f`: {`params`: [{`name`: `v`, `type`: `number`}], "
                          "`value`: `v`}}")})
            .empty());
}

TEST_CASE("a value has a name and a type of its own, and is only read") {
  CHECK(codes({with_steps("`values`: {`v`: null}")}) == "type");
  CHECK(codes({with_steps("`values`: {`caster`: 1}")}) == "name-in-use");
  CHECK(codes({with_steps("`vars`: {`v`: 1}"), "{`extends`: `a`, `values`: {`v`: 1}}"}) == "name-in-use");
  CHECK(codes({with_steps("`values`: {`v`: 1}", "v()")}) == "unknown-function");
  CHECK(codes({with_steps("`values`: {`v`: 1}, `params`: {`p`: {`type`: `number`, `default`: `v`}}")}) ==
        "not-constant");
  CHECK(codes({"{`values`: {`v`: 1}, `steps`: [{`op`: `set`, `name`: `v`, `value`: 2}]}"}) == "read-only");
}

TEST_CASE("a handler is an on step without its op") {
  CHECK(codes({with_steps("`handlers`: {`h`: {`op`: `on`, `event`: `died`, `do`: []}}")}) == "unknown-key");
  CHECK(codes({with_steps("`handlers`: {`h`: []}")}) == "bad-value");
  CHECK(
      codes({with_steps("`handlers`: {`h`: {`event`: `died`, `where`: `1`, `do`: [{`op`: `wait`, `frames`: 1}]}}")}) ==
      "type effect");
}

TEST_CASE("names reaches parameters of ops and queries, and fields of events") {
  const std::string host =
      "{`names`: {`stat`: [`mana`], `incoming_damage.kind`: [`fire`], `tags`: [`a`]},"
      "`ops`: {`mark`: {`params`: [{`name`: `tags`, `type`: `list<string>`, `default`: [`b`]}]}}}";
  CHECK(codes({logging("stat(caster, 'mana') + stat(caster, s)")}, host).empty());
  CHECK(codes({logging("stat(caster, 'mnaa')")}, host) == "bad-value");
  CHECK(codes({"[{`op`: `emit`, `event`: `incoming_damage`, `with`: {`kind`: `ice`}}]"}, host) == "bad-value");
  CHECK(
      codes({"[{`op`: `deal_damage`, `amount`: 1, `kind`: `ice`}, {`op`: `mark`, `tags`: [`a`, `b`]}]"}, host).empty());
  CHECK(codes({"[{`op`: `mark`, `tags`: [`c`]}]"}, host) == "bad-value");
  CHECK(codes({"[]"}, "{`names`: {`stat`: `mana`}}") == "bad-value");
}

}  // namespace
}  // namespace spellvm::compiler
