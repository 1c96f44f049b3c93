// Short ways to write spells for the tests of warnings.
#pragma once

#include <doctest/doctest.h>

#include "compiler/compile.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler::lint_tests {

using Text = std::string;

inline const Text kHost = R"({`ops`: {
  `curse`: {`params`: [{`name`: `target`, `type`: `entity`, `default`: `target`}], `returns`: `handle`, `owned`: true},
  `glow`: {`params`: [{`name`: `hue`, `type`: `string`, `one_of`: [`red`]}], `returns`: `handle`, `owned`: true,
           `cosmetic`: true}},
  `events`: {`ping`: {`fields`: []}, `dyed`: {`fields`: [{`name`: `hue`, `type`: `string`, `one_of`: [`red`]}]}}})";

// The codes of all that is reported for files named a.json, b.json, ...
inline Text lint(const std::vector<Text>& files, const Text& assets = "") {
  Compiler compiler;
  compiler.add_host("game.host.json", json(kHost));
  if (!assets.empty()) compiler.look_for_assets_in(assets);
  char name = 'a';
  for (const Text& file : files) compiler.add_spell(Text(1, name++) + ".json", json(file));
  compiler.check();
  Text codes;
  for (const Diagnostic& found : compiler.diagnostics().sorted()) codes += (codes.empty() ? "" : " ") + found.code;
  return codes;
}

using Steps = std::initializer_list<Text>;

inline Text list(Steps steps) {
  Text text;
  for (const Text& step : steps) text += step + ",";
  return "[" + text + "]";
}

inline Text op(const Text& name, const Text& fields = "") { return "{`op`: `" + name + "`, " + fields + "}"; }
inline Text block(const Text& name, const Text& fields, Steps body) { return op(name, fields + "`do`: " + list(body)); }
inline Text when(const Text& cond, Steps then) { return op("if", "`cond`: `" + cond + "`, `then`: " + list(then)); }
inline Text forked(Steps body) { return block("fork", "", body); }
inline Text loop(Steps body) { return block("loop", "", body); }
inline Text defer(Steps body) { return block("defer", "", body); }
inline Text pulses(Steps body) { return block("every", "`seconds`: 1, `as`: `n`,", body); }
inline Text thrice(Steps body) { return block("repeat", "`times`: 3, `as`: `i`,", body); }
inline Text as_long_as(const Text& cond, Steps body) { return block("while", "`cond`: `" + cond + "`,", body); }
inline Text foes(Steps body) { return block("for_each", "`in`: `enemies_near(point, 5)`, `as`: `foe`,", body); }
inline Text on(const Text& event, Steps body = {}) { return block("on", "`event`: `" + event + "`, `as`: `e`,", body); }
inline Text race(Steps a, Steps b) { return op("race", "`branches`: " + list({list(a), list(b)})); }
inline Text let(const Text& name, const Text& value) {
  return op("let", "`name`: `" + name + "`, `value`: `" + value + "`");
}
inline Text set(const Text& name, const Text& value) {
  return op("set", "`name`: `" + name + "`, `value`: `" + value + "`");
}
inline Text show(const Text& value) { return op("log", "`value`: `" + value + "`"); }
inline Text pause_for(const Text& seconds) { return op("wait", "`seconds`: `" + seconds + "`"); }
inline Text slow(const Text& more = "") { return op("modify_stat", "`stat`: `speed`, `multiply`: 0.5, " + more); }
inline Text hurt(const Text& more = "") { return op("deal_damage", "`amount`: 5, " + more); }
inline Text sound(const Text& path) { return op("play_sfx", "`path`: " + path); }
inline Text spell(const Text& keys, Steps steps) { return "{" + keys + ", `steps`: " + list(steps) + "}"; }
inline Text function_f(Steps body) { return "`functions`: {`f`: {`steps`: " + list(body) + "}}"; }

inline const Text kWait = pause_for("1.5");
inline const Text kCall = op("call", "`function`: `f`");
inline const Text kHum = op("loop_sfx", "`path`: `hum.ogg`");
inline const Text kSpawn = op("spawn", "`kind`: `bolt`, `as`: `bolt`");
inline const Text kOnHit = block("on", "`event`: `hit`, `from`: `bolt`,", {hurt()});
inline const Text kForever = op("wait", "`forever`: true");

// Each spell must give exactly these codes.
inline void expect(const Text& codes, Steps spells) {
  for (const Text& text : spells) {
    CAPTURE(text);
    CHECK(lint({text}) == codes);
  }
}

}  // namespace spellvm::compiler::lint_tests
