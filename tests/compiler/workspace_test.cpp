#include "compiler/workspace/workspace.h"

#include <doctest/doctest.h>

#include <random>

#include "compiler/workspace/queries.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

struct Editor {
  Workspace workspace{Workspace::Use::Editing};

  // Gives the number of spells that had to be checked.
  size_t set(const std::string& name, const std::string& text) {
    if (const Document* document = workspace.find(name)) {
      workspace.replace(*document, json(text));
    } else {
      workspace.add(kind_of_file(name), name, json(text));
    }
    return workspace.check();
  }

  const Document& file(const std::string& name) const { return *workspace.find(name); }

  // The offset of the last character of `before`.
  uint32_t at(const std::string& name, const std::string& before) const {
    const size_t found = file(name).source->text().find(json(before));
    REQUIRE(found != std::string::npos);
    return static_cast<uint32_t>(found + before.size() - 1);
  }

  Symbol symbol(const std::string& name, const std::string& before) const {
    const std::optional<Reference> reference = reference_at(workspace, file(name), at(name, before));
    REQUIRE(reference);
    return reference.value_or(Reference()).symbol;
  }

  // The first letter of the file of each reference.
  std::string files_that_name(const Symbol& named) const {
    std::string letters;
    for (const Reference& reference : references_to(workspace, named)) {
      CHECK(reference.place.source->text().substr(reference.place.offset, reference.place.length) == named.name);
      letters += reference.place.source->name()[0];
    }
    return letters;
  }

  std::string report() const {
    std::string text;
    for (const Diagnostic& found : workspace.diagnostics().sorted()) text += render(found);
    return text;
  }
};

constexpr const char* kBase =
    "{`abstract`: true, `params`: {`power`: {`type`: `number`, `description`: `Might.`}},"
    "`functions`: {`hit`: {`params`: [{`name`: `n`, `type`: `number`}]}}, `steps`: [{`op`: `call`, `function`: `hit`, "
    "`with`: {`n`: `power`}}]}";
constexpr const char* kHeir =
    "{`extends`: `base`, `params`: {`power`: 5}, `functions`: {`hit`: {`params`: [{`name`: `n`, `type`: `number`}],"
    "`steps`: [{`op`: `heal`, `amount`: `n * power + target.health`}]}}}";
constexpr const char* kCaster =
    "[{`op`: `cast`, `spell`: `heir`, `with`: {`power`: 9}}, {`op`: `cancel`, `tag`: `heir`}]";

struct Kit : Editor {
  Kit() {
    set("base.json", kBase);
    set("heir.json", kHeir);
    set("caster.json", kCaster);
    set("outer.json", "[{`op`: `cast`, `spell`: `caster`}]");
    REQUIRE(report().empty());
  }
};

TEST_CASE_FIXTURE(Kit, "a change is checked with its heirs and their casters, and no further") {
  CHECK(workspace.check() == 0);
  CHECK(set("outer.json", "[{`op`: `cast`, `spell`: `caster`}]") == 1);
  CHECK(set("heir.json", kHeir) == 2);
  CHECK(set("base.json", kBase) == 3);
  CHECK(set("game.host.json", "{}") == 4);
  CHECK(file("heir.json").spell.steps[0].node == file("base.json").spell.steps[0].node);
}

TEST_CASE("after any changes, a workspace finds what a new one would") {
  const std::vector<std::string> names = {"base.json", "heir.json", "caster.json", "outer.json", "game.host.json"};
  const std::vector<std::string> spells = {
      kBase,
      kHeir,
      kCaster,
      "[",
      "{`name`: 'heir'}",
      "{`name`: `heir`, `params`: {`power`: true}, `steps`: []}",
      "{`extends`: `caster`, `tags`: [`curse`]}",
      "[{`op`: `cancel`, `tag`: `curse`}, {`op`: `zap`}]",
      "[{`op`: `cancel`, `tag`: `curse`}]",
      "{`params`: {`spare`: 1}, `steps`: []}",
      "{`extends`: `outer`, `steps`: [{`op`: `log`, `value`: `spare + cooldown_left('base')`}]}"};
  const std::vector<std::string> hosts = {"{}", "{`ops`: {`zap`: {}}}", "{`ops`: {`zap`: 1}}"};
  std::mt19937 random(5);
  Editor editor;
  for (int round = 0; round < 300; ++round) {
    const std::string& name = names[random() % names.size()];
    const std::vector<std::string>& texts = kind_of_file(name) == Document::Kind::Host ? hosts : spells;
    if (random() % 6 == 0 && editor.workspace.find(name) != nullptr) {
      editor.workspace.remove(editor.file(name));
      editor.workspace.check();
    } else {
      editor.set(name, texts[random() % texts.size()]);
    }
    Editor fresh;
    for (const auto& document : editor.workspace.documents().subspan(1)) {
      fresh.workspace.add(document->kind, document->name, std::string(document->source->text()));
    }
    fresh.workspace.check();
    REQUIRE(editor.report() == fresh.report());
  }
}

TEST_CASE_FIXTURE(Kit, "a name leads to its declaration, and to each use across extends and with") {
  const Symbol power = symbol("heir.json", "n * pow");
  CHECK(power.kind == Symbol::Kind::Param);
  CHECK(power.type == Type::Number);
  CHECK(power.place.source->name() == "heir.json");
  CHECK(symbol("base.json", "`n`: `pow").description == "Might.");
  CHECK(files_that_name(power) == "bbhhc");
  CHECK(files_that_name(symbol("caster.json", "`pow")) == "bbhhc");
  CHECK(files_that_name(symbol("base.json", "`function`: `hi")) == "bbh");
  CHECK(files_that_name(symbol("base.json", "`with`: {`n")) == "bbhh");
  CHECK(files_that_name(symbol("caster.json", "`spell`: `he")) == "cc");
  CHECK(files_that_name(symbol("heir.json", "target.hea")) == "sh");
  CHECK(symbol("heir.json", "`op`: `hea").kind == Symbol::Kind::Op);
  CHECK(symbol("heir.json", "`amo").host_param->name == "amount");
}

TEST_CASE_FIXTURE(Editor, "a half-typed file still has its names, types and scopes") {
  set("a.json",
      "{`vars`: {`total`: 0}, `steps`: [{`op`: `let`, `name`: `who`, `value`: `target`}\n"
      "{`op`: `on`, `event`: `damaged`, `as`: `e`, `do`: [{`op`: `log`, `value`: `min(e.amount, [x.health for x in "
      "[who.`}]},"
      "{`op`: `deal_damage`, `kind`: `fire`, `amount`: ``}]}");
  const Document& document = file("a.json");
  CHECK(workspace.diagnostics().error_count() == 3);
  CHECK(symbol("a.json", "e.amo").type == Type::Number);
  CHECK(type_at(document, at("a.json", "in [wh")).value_or(TypedPart()).type == Type::Entity);
  CHECK(step_at(document, at("a.json", "min("))->op.text == "log");
  CHECK(string_at(document, at("a.json", "min(")).value_or(StringReading()).is_formula);
  CHECK(string_at(document, at("a.json", "`fi")).value_or(StringReading()).host_param->name == "kind");

  const auto names_at = [&](const std::string& before) {
    std::string names;
    for (const Symbol& variable : variables_at(document, at("a.json", before)))
      names += std::string(variable.name) + " ";
    return names;
  };
  CHECK(names_at("`tar") == "total ");
  CHECK(names_at("min(") == "e who total ");
  CHECK(names_at("[x.") == "x e who total ");
  CHECK(names_at("`amount`: ``") == "who total ");
}

TEST_CASE_FIXTURE(Kit, "a replaced default counts as the spell's own") {
  const Source table("a.tuning.csv", "heir,power,7");
  const NameNode heir{"heir", {&table, 0, 4}};
  const Place cell{&table, 11, 1};
  workspace.replace_default(heir, {"power", {&table, 5, 5}}, {.place = cell, .value = 7.0});
  CHECK(workspace.check() == 2);
  CHECK(file("heir.json").spell.params[0]->initial.number == 7);
  workspace.replace_default(heir, {"power", {&table, 5, 5}}, {.place = cell, .value = std::string("a + (")});
  workspace.replace_default(heir, {"powre", {&table, 5, 5}}, {.place = cell, .value = 7.0});
  workspace.check();
  CHECK(report().starts_with("a.tuning.csv:1:6: error[unknown-key]"));
  CHECK(report().find("a.tuning.csv:1:12: error[type]") != std::string::npos);
  workspace.restore_defaults();
  workspace.check();
  CHECK(file("heir.json").spell.params[0]->initial.number == 5);
}

TEST_CASE_FIXTURE(Editor, "an heir of a large base checks only the functions that matter to it") {
  set("base.json", "{`abstract`: true, `vars`: {`v`: 0}, `params`: {`p`: 1}, `functions`: {" +
                       numbered("`f#`: {`steps`: [{`op`: `log`, `value`: `p`}]},", 100) +
                       "`calls`: {`steps`: [{`op`: `call`, `function`: `f7`}]}, `sets`: {`steps`: [{`op`: `set`, "
                       "`name`: `v`, `value`: 1}]}}}");
  set("one.json", "{`extends`: `base`, `steps`: [{`op`: `call`, `function`: `f7`}]}");
  set("two.json", "{`extends`: `base`, `params`: {`p`: 2}, `steps`: []}");
  std::string kept;
  for (const CheckedFunction& function : file("one.json").spell.functions) kept += function.declaration->name + " ";
  CHECK(kept == "calls f7 sets ");
  CHECK(functions_of(file("one.json")).size() == 102);
  CHECK(report().empty());
}

TEST_CASE("a file's kind and name do not depend on the case of its extension") {
  CHECK(kind_of_file("mods/Game.HOST.Json") == Document::Kind::Host);
  CHECK(spell_name_of_file("mods/Fire.Json") == "Fire");
}

}  // namespace
}  // namespace spellvm::compiler
