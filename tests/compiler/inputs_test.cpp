// Folders, files from archives, and references, through the C API.
#include <doctest/doctest.h>
#include <spellvm/compiler.h>

#include "compiler/inputs/stand_in.h"
#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

using Strings = std::vector<std::string>;

constexpr const char* kLibrary = "../../stdlib/spells";

class Mod {
 public:
  Mod() { REQUIRE(spell_compiler_create(&compiler_) == SPELL_OK); }
  Mod(const Mod&) = delete;
  Mod& operator=(const Mod&) = delete;
  ~Mod() { spell_compiler_destroy(compiler_); }

  spell_compiler* get() const { return compiler_; }

  Mod& add(const char* file, const std::string& text) {
    REQUIRE(spell_compiler_add_contents(compiler_, file, json(text).data(), text.size()) == SPELL_OK);
    return *this;
  }

  Mod& refer_to(const char* file, const std::string& bytes) {
    REQUIRE(spell_compiler_add_reference_contents(compiler_, file, bytes.data(), bytes.size()) == SPELL_OK);
    return *this;
  }

  // It is empty if there are errors.
  std::string pack() {
    const void* bytes = nullptr;
    size_t size = 0;
    return spell_compile(compiler_, &bytes, &size) == SPELL_OK ? std::string(static_cast<const char*>(bytes), size)
                                                               : "";
  }

  Strings spells() {
    Strings names;
    for (const PackedSpell& spell : contents_of_pack(pack()).spells) names.push_back(spell.name);
    return names;
  }

  Strings codes() {
    pack();
    Strings codes;
    for (uint32_t i = 0; const spell_diagnostic* found = spell_compiler_diagnostic(compiler_, i); ++i)
      codes.emplace_back(found->code);
    return codes;
  }

 private:
  spell_compiler* compiler_ = nullptr;
};

std::string logging(int number) {
  return "{`params`: {`n`: " + std::to_string(number) + "}, `steps`: [{`op`: `log`, `value`: `n`}]}";
}

TEST_CASE("a folder gives its spells once, and not its scenes") {
  Mod mod;
  CHECK(spell_compiler_add_folder(mod.get(), kLibrary) == SPELL_OK);
  CHECK(spell_compiler_add_file(mod.get(), "../../stdlib/spells/attacks/../debuffs/burn.json") == SPELL_OK);
  const Strings spells = mod.spells();
  CHECK(std::count(spells.begin(), spells.end(), "burn") == 1);
  CHECK(std::count(spells.begin(), spells.end(), "fireball") == 1);
  CHECK(mod.codes().empty());
}

TEST_CASE("a folder or a reference that is missing is an error") {
  for (const auto add : {spell_compiler_add_folder, spell_compiler_add_reference}) {
    Mod mod;
    CHECK(add(mod.get(), nullptr) == SPELL_INVALID);
    CHECK(add(mod.get(), "missing") == SPELL_IO_ERROR);
    CHECK(mod.codes() == Strings{"unreadable"});
  }
}

TEST_CASE("every file of an archive may be passed") {
  Mod mod;
  mod.add("./mod/Zap.JSON", "[{`op`: `zap`}]").add("mod/game.host.json", "{`ops`: {`zap`: {}}}");
  for (const char* other :
       {"mod/icon.png", "__MACOSX/._Zap.JSON", ".git/a.json", "a.scene.json", "mod\\spellvm.project.json"})
    mod.add(other, "?");
  CHECK(mod.spells() == Strings{"Zap"});
}

TEST_CASE("a tuning table applies, and the mod's own wins") {
  const std::string expected = Mod().add("a.json", logging(3)).pack();
  REQUIRE(!expected.empty());
  const std::string table = "spell,param,value\na,n,";
  CHECK(Mod().add("a.tuning.csv", table + "3").add("a.json", logging(1)).pack() == expected);
  CHECK(Mod().refer_to("a.tuning.csv", table + "3\nb,n,1").add("a.json", logging(1)).pack() == expected);
  CHECK(Mod().add("a.tuning.csv", table + "3").refer_to("b.tuning.csv", table + "2").add("a.json", logging(1)).pack() ==
        expected);
  CHECK(Mod().add("a.tuning.csv", table + "3").codes() == Strings{"unknown-spell"});
}

TEST_CASE("a mod that extends and casts the library's spells is a pack of its own spell") {
  Mod mod;
  mod.add("big_fireball.json", "{`extends`: `fireball`}");
  CHECK(spell_compiler_add_reference(mod.get(), kLibrary) == SPELL_OK);
  CHECK(mod.spells() == Strings{"big_fireball"});
}

TEST_CASE("a name that is looked up at run time is found among the references") {
  const std::string holder = "{`params`: {`n`: 1}, `vars`: {`stacks`: 0}, `values`: {`left`: `n`}, `steps`: []}";
  const std::string pack = Mod().add("holder.json", holder).pack();
  for (const char* step :
       {"{`op`: `log`, `value`: `peek(this, 'stacks', 0) + peek(this, 'left', 0)`}",
        "{`op`: `cast`, `spell`: {`expr`: `this.spell`}, `with`: {`n`: 2}}",
        "{`op`: `on`, `event`: `cast_planned`, `do`: [{`op`: `set_param`, `name`: `n`, `value`: 2}]}"}) {
    CAPTURE(step);
    const std::string mod = "[" + std::string(step) + ", {`op`: `wait`, `seconds`: 1}]";
    CHECK(Mod().add("a.json", mod).codes().at(0) == "unmatched-name");
    CHECK(Mod().add("a.json", mod).refer_to("holder.json", json(holder)).codes().empty());
    CHECK(Mod().add("a.json", mod).refer_to("holder.pack", pack).codes().empty());
  }
}

TEST_CASE("a spell that is also among the references is built") {
  Mod mod;
  CHECK(spell_compiler_add_reference(mod.get(), kLibrary) == SPELL_OK);
  CHECK(spell_compiler_add_file(mod.get(), "../../stdlib/spells/attacks/fireball.json") == SPELL_OK);
  CHECK(mod.spells() == Strings{"fireball"});
}

TEST_CASE("of the references, only the errors of those that are needed are reported") {
  const std::string caster = "[{`op`: `cast`, `spell`: `b`}]";
  const std::string with_warning = json("{`params`: {`unused`: 1}, `steps`: [{`op`: `log`, `value`: 1}]}");
  CHECK(Mod().add("b.json", with_warning).codes().size() == 1);
  CHECK(Mod().add("a.json", caster).refer_to("b.json", with_warning).refer_to("c.json", "{").codes().empty());
  CHECK(Mod().add("a.json", caster).refer_to("b.json", json("[{`op`: `wiat`}]")).codes() == Strings{"unknown-op"});
}

TEST_CASE("a spell in a pack can be cast or replaced, but not extended") {
  const std::string pack = Mod().add("b.json", logging(1)).add("c.json", logging(2)).pack();
  const auto against_pack = [&](const std::string& text) {
    return Mod().refer_to("game", pack).add("c.json", text).codes();
  };
  CHECK(Mod().refer_to("game", pack).add("c.json", "[{`op`: `cast`, `spell`: `b`, `with`: {`n`: 2}}]").spells() ==
        Strings{"c"});
  CHECK(against_pack("[{`op`: `cast`, `spell`: `b`, `with`: {`n`: true}}]") == Strings{"type"});
  CHECK(against_pack("{`extends`: `b`}") == Strings{"unknown-spell"});
  CHECK(Mod().refer_to("game", pack.substr(0, pack.size() - 1)).codes() == Strings{"bad-pack"});
}

}  // namespace
}  // namespace spellvm::compiler
