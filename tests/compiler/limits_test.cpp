#include <doctest/doctest.h>

#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

void check_limit(const Compiled& at_limit, const Compiled& past_it, const std::string& limit) {
  CHECK(at_limit.codes().empty());
  REQUIRE(past_it.codes() == "limit");
  CHECK(past_it.diagnostics[0].message.find(limit) != std::string::npos);
}

TEST_CASE("a file holds 16 MiB") {
  const std::string largest = "[]" + std::string((16U << 20U) - 2, ' ');
  check_limit(compile(largest), compile(largest + " "), "16 MiB");
}

TEST_CASE("JSON nests 256 deep") {
  const auto nested = [](size_t depth) {
    return compile("{`steps`: [], `comment`: " + repeated("[", depth - 1) + repeated("]", depth - 1) + "}");
  };
  check_limit(nested(256), nested(257), "256");
  CHECK(compile(repeated("[", 1000000)).codes() == "limit");
}

TEST_CASE("a formula nests 256 deep, in every way") {
  const std::vector<std::pair<std::string, std::string>> ways = {
      {"(n + ", ")"}, {"abs(", ")"}, {"-", ""}, {"n ^ ", ""}, {"b ? ", " : 0"}};
  for (const auto& way : ways) {
    const auto nested = [&](size_t depth) {
      return compile(logging(repeated(way.first, depth) + "n" + repeated(way.second, depth)));
    };
    CAPTURE(way.first);
    check_limit(nested(256), nested(257), "256");
  }
  CHECK(compile(logging(repeated("not ", 100000) + "b")).codes() == "limit");
  CHECK(compile(logging("point" + repeated(".x", 100000))).codes() == "limit");
  CHECK(compile(logging(repeated("(", 200) + "point" + repeated(repeated(".x", 50) + ")", 200))).codes() == "limit");
}

TEST_CASE("the deepest formula fits in the deepest steps") {
  const std::string formula = repeated("b or b and n < n + n * abs(", 255) + "n" + repeated(") ? 1 : 2", 255);
  const std::string steps =
      repeated("{`op`: `defer`, `do`: [", 126) + "{`op`: `log`, `value`: `" + formula + "`}" + repeated("]}", 126);
  CHECK(compile("{`params`: {`n`: 1, `b`: true}, `steps`: [" + steps + "]}").codes().empty());
}

TEST_CASE("extends goes 64 deep") {
  const auto chain = [](size_t depth) {
    std::vector<std::string> files;
    for (size_t i = 0; i < depth; ++i) {
      files.push_back("{`name`: `s" + std::to_string(i) + "`, `extends`: `s" + std::to_string(i + 1) + "`}");
    }
    files.push_back("{`name`: `s" + std::to_string(depth) + "`, `steps`: []}");
    return Compiled(files);
  };
  check_limit(chain(64), chain(65), "64");
  CHECK(chain(10000).codes() == "limit");
}

TEST_CASE("4096 variables are live at once") {
  const auto lets = [](size_t count) { return numbered("{`op`: `let`, `name`: `v#`, `value`: `point`},", count); };
  const std::string scoped = "{`op`: `if`, `cond`: true, `then`: [" + lets(4096) + "]},";
  check_limit(compile("[" + scoped + scoped + "]"), compile("[" + lets(4097) + "]"), "4096");
}

TEST_CASE("params and vars must fit the root frame") {
  const auto vectors = [](size_t count) {
    return compile("{`steps`: [], `vars`: {" + numbered("`v#`: {`type`: `vec3`},", count) + "}}");
  };
  check_limit(vectors(16384), vectors(16385), "49152");
}

TEST_CASE("a file gives 100 diagnostics and then a count") {
  const Compiled compiled({"[" + repeated("{`op`: `nope`},", 250) + "]", "[{`op`: `nope`}]"});
  REQUIRE(compiled.diagnostics.size() == 102);
  CHECK(compiled.diagnostics[100].message.starts_with("150 more"));
  CHECK(compiled.diagnostics[101].file == "b.json");
}

TEST_CASE("length is not nesting") {
  constexpr size_t kTerms = 100000;
  for (const std::string& formula : {repeated("1 + ", kTerms) + "1", repeated("n * ", kTerms) + "n",
                                     repeated("b and ", kTerms) + "b", repeated("b ? 1 : ", kTerms) + "0",
                                     "max(" + repeated("-n, ", kTerms) + "0)", "[" + repeated("-n, ", kTerms) + "]"}) {
    CHECK(compile(logging(formula)).codes().empty());
  }
}

TEST_CASE("a chain of 10,000 functions compiles, and an effect passes down it") {
  const auto chain = [](const std::string& last_steps) {
    return compile("{`steps`: [{`op`: `log`, `value`: `f0()`}], `functions`: {" +
                   numbered("`f#`: {`returns`: `number`, `steps`: [{`op`: `call`, `function`: `f@`, `as`: `x`},"
                            "{`op`: `return`, `value`: `x + 1`}]},",
                            10000) +
                   "`f10000`: {`returns`: `number`, `steps`: [" + last_steps + "{`op`: `return`, `value`: `dt`}]}}}");
  };
  CHECK(chain("").codes().empty());
  CHECK(chain("{`op`: `log`},").codes() == "effect");
}

TEST_CASE("many breaks past many lists give code of their sum, not their product") {
  const Compiled loop(
      {"[{`op`: `loop`, `do`: [" +
       numbered("{`op`: `let`, `name`: `v#`, `value`: [1]}, {`op`: `if`, `cond`: `dt > 1`, `then`: [{`op`: `break`}]},",
                500) +
       "]}]"});
  CHECK(loop.spells[0].functions[0].instructions.size() < 3000);
}

TEST_CASE("inlining grows the code by a bounded amount") {
  const Compiled doubling(
      {"{`steps`: [{`op`: `log`, `value`: `f0()`}], `functions`: {" +
       numbered("`f#`: {`returns`: `number`, `steps`: [{`op`: `return`, `value`: `f@() + f@()`}]},", 60) +
       "`f60`: {`returns`: `number`, `steps`: [{`op`: `return`, `value`: `dt`}]}}}"});
  CHECK(doubling.codes().empty());
  const size_t notes = doubling.spells[0].debug.size();
  CHECK(doubling.pack.size() - notes < 10000);
  CHECK(notes < 10000);
}

TEST_CASE("a spell with very many calls inlines only its smallest functions") {
  const auto calls = [](size_t count) {
    return compile("{`steps`: [" + repeated("{`op`: `log`, `value`: `large(dt) + small(dt)`},", count) +
                   "], `functions`: {`small`: {`params`: [{`name`: `x`, `type`: `number`}], `returns`: `number`, "
                   "`steps`: [{`op`: `return`, `value`: `x`}]},"
                   "`large`: {`params`: [{`name`: `x`, `type`: `number`}], `returns`: `number`, `steps`: [{`op`: "
                   "`return`, `value`: `" +
                   repeated("sin(x) + ", 37) + "x`}]}}}");
  };
  CHECK(calls(100).spells[0].functions.size() == 1);
  const Compiled many = calls(1000);
  REQUIRE(many.spells[0].functions.size() == 2);
  CHECK(many.spells[0].functions[1].name.view() == "large");
  const size_t notes = many.spells[0].debug.size();
  CHECK(many.pack.size() - notes < 100000);
  CHECK(notes < 100000);
}

TEST_CASE("an instruction passes 4200 values") {
  const auto cast = [](size_t count) {
    const std::string params = "{" + numbered("`p#`: 1,", count) + "}";
    return Compiled({"[{`op`: `cast`, `spell`: `b`, `with`: " + params + "}]",
                     "{`allow`: [`unused-param`], `steps`: [], `params`: " + params + "}"});
  };
  check_limit(cast(4200), cast(4201), "4200");

  const auto host = [](size_t count) {
    const std::string list = "[" + numbered("{`name`: `p#`, `type`: `number`, `default`: 0},", count) + "]";
    return "{`ops`: {`o`: {`params`: " + list + "}}, `queries`: {`q`: {`returns`: `bool`, `params`: " + list +
           "}}, `events`: {`v`: {`fields`: " + list + "}}}";
  };
  for (const char* step : {"[{`op`: `o`}]", "[{`op`: `log`, `value`: `q()`}]", "[{`op`: `emit`, `event`: `v`}]"}) {
    check_limit(Compiled({step}, host(4200)), Compiled({step}, host(4201)), "4200");
  }
  const auto listen = [&](size_t count) {
    return Compiled(
        {"[{`op`: `wait_for`, `event`: `v`, `as`: `e`, `where`: `" + numbered("e.p# + ", count) + "0 > 1`}]"},
        host(4201));
  };
  check_limit(listen(4200), listen(4201), "4200");
}

TEST_CASE("copies from bases and defaults have a limit, which is reported once") {
  std::vector<std::string> files(1000, "{`extends`: `a`, `abstract`: true}");
  files[0] = "{`abstract`: true, `steps`: [{`op`: `log`, `value`: `" + repeated("dt + ", 20000) + "1`}]}";
  const Compiled heirs(files);
  REQUIRE(heirs.codes() == "limit");
  CHECK(heirs.diagnostics[0].message.find("10000000") != std::string::npos);

  CHECK(compile("{`functions`: {`f`: {`steps`: [], `params`: [{`name`: `xs`, `type`: `list<number>`, `default`: [" +
                repeated("1,", 20000) + "]}]}}, `steps`: [" + repeated("{`op`: `call`, `function`: `f`},", 1000) + "]}")
            .codes() == "limit");
}

}  // namespace
}  // namespace spellvm::compiler
