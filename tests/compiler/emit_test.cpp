#include <doctest/doctest.h>

#include "tests/compiler/support.h"
#include "vm/format/pack.h"

namespace spellvm::compiler {
namespace {

std::string code_of(const std::string& formula) { return compile(logging(formula)).opcodes(); }

// Steps in a spell with the vars x, xs and ys, and these functions.
Compiled steps(const std::string& steps, const std::string& functions = "") {
  return compile("{`params`: {`n`: 3}, `vars`: {`x`: 0, `xs`: [1], `ys`: [2]}, `functions`: {" + functions +
                 "}, `steps`: [" + steps + "]}");
}

std::string set(const std::string& name, const std::string& formula) {
  return "{`op`: `set`, `name`: `" + name + "`, `value`: `" + formula + "`},";
}

std::string function(const std::string& name, const std::string& returns, const std::string& steps) {
  return "`" + name + "`: {`params`: [{`name`: `a`, `type`: `number`}], `returns`: `" + returns + "`, `steps`: [" +
         steps + "]},";
}

std::string returning(const std::string& formula) { return "{`op`: `return`, `value`: `" + formula + "`},"; }

TEST_CASE("constants are folded, but never regrouped, and never past an error") {
  CHECK(code_of("clamp(2 * pi, 0, sqrt(4)) * vec3(1, 2, 3)") == "Log Return");
  CHECK(code_of("1 + 2 + n") == "Add Log Return");
  CHECK(code_of("n + 1 + 2") == "Add Add Log Return");
  CHECK(code_of("1 / 0") == "Move Divide Log Return");
  CHECK(steps("{`op`: `let`, `name`: `k`, `value`: 2}," + set("x", "k * 4 - 1")).opcodes() == "Move Return");
}

TEST_CASE("an operation is made cheaper only where the bits are the same") {
  CHECK(code_of("n / 4 + n ^ 2") == "Multiply Multiply Add Log Return");
  CHECK(code_of("n / 3 + n ^ 3") == "Divide Power Add Log Return");
}

TEST_CASE("a result goes straight to its variable") {
  CHECK(steps(set("x", "x * 2 + n")).opcodes() == "Multiply Add Return");
  CHECK(steps(set("xs", "xs + [n]")).opcodes() == "Push Return");
  CHECK(steps(set("x", "point.y")).opcodes() == "Move Return");
}

TEST_CASE("conditions are jumps, and loops are tested at the bottom") {
  CHECK(steps("{`op`: `if`, `cond`: `not (x < 1 or n in [2, 3])`, `then`: [" + set("x", "1") + "]}").opcodes() ==
        "JumpIfLess JumpIfEqual JumpIfEqual Move Return");
  CHECK(steps("{`op`: `while`, `cond`: `x < n`, `do`: [" + set("x", "x + 1") + "]}").opcodes() ==
        "JumpIfNotLess Add JumpIfNotLess Loop Return");
  CHECK(
      steps("{`op`: `loop`, `do`: [" + set("x", "x + 1") + "{`op`: `if`, `cond`: `x > n`, `then`: [{`op`: `break`}]}]}")
          .opcodes() == "Add JumpIfLess Loop Return");
}

TEST_CASE("ranges and totals make no list") {
  CHECK(steps("{`op`: `for_each`, `in`: `range(5)`, `as`: `i`, `do`: [" + set("x", "i") + "]}").opcodes() ==
        "Move Move Move LoopCount Return");
  CHECK(code_of("sum([e * e for e in xs])") == "Move Move Jump Multiply Add LoopEach Log Return");
  CHECK(code_of("len([random() for e in xs])") == "Move Move Jump Random Add LoopEach Log Return");
}

TEST_CASE("a list is handed over at its last use, and dropped when it ends") {
  const std::string copy = "{`op`: `let`, `name`: `t`, `value`: `xs`},";
  CHECK(steps(copy + set("ys", "t")).opcodes() == "Move MoveList Return");
  CHECK(steps(copy + set("ys", "t") + set("xs", "t")).opcodes() == "Move Move MoveList Return");
  CHECK(steps(copy + "{`op`: `loop`, `do`: [" + set("ys", "t") + "]}").opcodes() == "Move Move Loop");
  CHECK(steps(copy + "{`op`: `defer`, `do`: [" + set("xs", "t") + "]}," + set("ys", "t")).opcodes() ==
        "Move Defer Move Return");
  CHECK(steps(copy + set("ys", "t + (x > 0 ? xs : t)")).opcodes().find("MoveList") == std::string::npos);
  CHECK(steps("{`op`: `if`, `cond`: true, `then`: [" + copy + "]}").opcodes() == "Move Drop Return");
  CHECK(code_of("take(xs, 1)[0]") == "Take GetItem Drop Log Return");
}

TEST_CASE("small functions that only compute are inlined") {
  const std::string functions =
      function("twice", "number", returning("a * 2")) +
      function("big", "bool",
               "{`op`: `if`, `cond`: `a < 0`, `then`: [" + returning("false") + "]}," + returning("twice(a) > n"));
  const Compiled inlined = steps("{`op`: `if`, `cond`: `big(x)`, `then`: [" + set("x", "twice(x)") + "]}", functions);
  CHECK(inlined.opcodes() == "JumpIfLess Multiply JumpIfNotLess Multiply Return");
  CHECK(inlined.spells[0].functions.size() == 1);
}

TEST_CASE("a call step is inlined too, unless its function waits") {
  const std::string call = "{`op`: `call`, `function`: `f`, `with`: {`a`: `n`}}";
  const std::string body = set("x", "x + a") + returning("0");
  CHECK(steps(call, function("f", "number", body)).opcodes() == "InlinedCall Add Move Return");
  CHECK(steps(call, function("f", "number", "{`op`: `wait`, `frames`: 1}," + body)).opcodes() == "Call Return");
}

TEST_CASE("an inlined call under recursion still counts toward the call depth") {
  const std::string functions = function("leaf", "number", returning("-a")) +
                                function("down", "number", returning("a > 0 ? down(a - 1) : leaf(a)"));
  CHECK(steps(set("x", "down(n)"), functions).opcodes(1) ==
        "JumpIfNotLess Subtract Evaluate Return InlinedCall Negate Return");
}

TEST_CASE("a function loads a param once for a whole loop") {
  const Compiled compiled =
      steps("{`op`: `call`, `function`: `f`, `with`: {`a`: 1}}",
            function("f", "number", "{`op`: `while`, `cond`: `a < n`, `do`: []}," + returning("f(a)")));
  CHECK(compiled.opcodes(1) == "Move JumpIfNotLess JumpIfNotLess Loop Evaluate Return");
}

TEST_CASE("every way out of a list undoes its exits") {
  const std::string defer = "{`op`: `defer`, `do`: []},";
  CHECK(steps(defer + "{`op`: `loop`, `do`: [" + defer + "{`op`: `if`, `cond`: `x > 0`, `then`: [" + defer +
              "{`op`: `break`}]}]}")
            .opcodes() == "Defer Defer JumpIfNotLess Defer Leave Leave Return Leave Loop");
}

TEST_CASE("a listener asks only for the fields that it uses, and a fork copies only what it reads") {
  const Compiled compiled = steps(
      "{`op`: `let`, `name`: `unread`, `value`: `point`}, {`op`: `on`, `event`: `damaged`, `as`: `e`, `do`: ["
      "{`op`: `fork`, `do`: [{`op`: `heal`, `amount`: `e.amount + x`}]}]}");
  const Code& code = compiled.spells[0];
  REQUIRE(code.signatures[0].fields.size() == 1);
  CHECK(code.signatures[0].fields[0].name.view() == "amount");
  CHECK(code.functions[2].kind == FunctionKind::Fork);
  CHECK(code.functions[2].parameter_slots == 1);
}

TEST_CASE("an instruction knows the place of its operator, and the file of an inherited step") {
  const Compiled compiled({"{`extends`: `b`}", "[\n{`op`: `log`, `value`: `1 + elapsed / dt`}]"});
  const Code& code = compiled.spells[0];
  const Instruction& divide = code.functions[0].instructions[2];
  REQUIRE(divide.opcode == Opcode::Divide);
  CHECK(code.files[divide.position.file].view() == "b.json");
  CHECK(divide.position.line == 2);
  CHECK(divide.position.column == 37);
}

TEST_CASE("the order of keys does not change what a spell does") {
  const auto digest = [](const std::string& spell) {
    ByteWriter sections;
    write_spell(sections, compile(spell).spells[0]);
    return digest_of(sections.bytes());
  };
  CHECK(
      digest("{`params`: {`a`: 1, `b`: 2}, `steps`: [{`op`: `cast`, `spell`: `a`, `with`: {`a`: `dt`, `b`: `-a`}}]}") ==
      digest("{`steps`: [{`with`: {`b`: `-a`, `a`: `dt`}, `spell`: `a`, `op`: `cast`}], `params`: {`b`: 2, `a`: 1}}"));
}

}  // namespace
}  // namespace spellvm::compiler
