#include <doctest/doctest.h>
#include <spellvm/compiler.h>

#include <cfenv>

#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

struct Fixture {
  Fixture() { REQUIRE(spell_compiler_create(&compiler) == SPELL_OK); }
  ~Fixture() { spell_compiler_destroy(compiler); }

  spell_status add_spell(const std::string& text) const {
    return spell_compiler_add_spell(compiler, "a.json", json(text).data(), text.size());
  }

  spell_compiler* compiler = nullptr;
  const void* pack = nullptr;
  size_t size = 0;
};

TEST_CASE_FIXTURE(Fixture, "the C API gives the pack of spells and hosts from memory") {
  const std::string host = json("{`ops`: {`zap`: {}}}");
  CHECK(add_spell("[{`op`: `zap`}]") == SPELL_OK);
  CHECK(spell_compiler_add_host(compiler, "game.host.json", host.data(), host.size()) == SPELL_OK);
  REQUIRE(spell_compile(compiler, &pack, &size) == SPELL_OK);
  const auto* bytes = static_cast<const uint8_t*>(pack);
  CHECK(std::vector(bytes, bytes + size) == Compiled({"[{`op`: `zap`}]"}, host).pack);
  CHECK(spell_compiler_diagnostic(compiler, 0) == nullptr);
  CHECK(std::string(spell_compiler_report(compiler)).empty());

  CHECK(add_spell("[]") == SPELL_INVALID);
  CHECK(spell_compile(compiler, &pack, &size) == SPELL_OK);
  CHECK(pack == bytes);
}

TEST_CASE_FIXTURE(Fixture, "the game's rounding mode does not change a pack") {
  const std::string spell = "[{`op`: `log`, `value`: [0.3, `1 / 3`]}]";
  std::fesetround(FE_UPWARD);
  const spell_status added = add_spell(spell);
  const spell_status compiled = spell_compile(compiler, &pack, &size);
  const int mode_afterwards = std::fegetround();
  std::fesetround(FE_TONEAREST);
  REQUIRE((added == SPELL_OK && compiled == SPELL_OK));
  CHECK(mode_afterwards == FE_UPWARD);
  const auto* bytes = static_cast<const uint8_t*>(pack);
  CHECK(std::vector(bytes, bytes + size) == compile(spell).pack);
}

TEST_CASE_FIXTURE(Fixture, "the C API gives diagnostics") {
  CHECK(add_spell("[\n{`op`: `wiat`}]") == SPELL_OK);
  CHECK(spell_compile(compiler, &pack, &size) == SPELL_FAILED);
  CHECK(pack == nullptr);
  const spell_diagnostic* error = spell_compiler_diagnostic(compiler, 0);
  REQUIRE(error != nullptr);
  CHECK(error->severity == SPELL_SEVERITY_ERROR);
  CHECK(std::array{error->line, error->column, error->length} == std::array{2U, 8U, 6U});
  CHECK(std::string(error->hint) == json("did you mean `wait`?"));
  CHECK(spell_compiler_diagnostic(compiler, 1) == nullptr);
  CHECK(std::string(spell_compiler_report(compiler)).starts_with("a.json:2:8: error[unknown-op]"));
}

TEST_CASE_FIXTURE(Fixture, "the C API reads files") {
  CHECK(spell_compiler_add_file(compiler, "../../stdlib/engine/standard.host.json") == SPELL_OK);
  CHECK(spell_compiler_add_file(compiler, "../cases/diagnostics/files/bom.json") == SPELL_OK);
  SUBCASE("that are there") { CHECK(spell_compile(compiler, &pack, &size) == SPELL_OK); }
  SUBCASE("and names one that is not") {
    CHECK(spell_compiler_add_file(compiler, "missing.json") == SPELL_IO_ERROR);
    CHECK(spell_compile(compiler, &pack, &size) == SPELL_FAILED);
    CHECK(std::string(spell_compiler_diagnostic(compiler, 0)->file) == "missing.json");
  }
}

TEST_CASE_FIXTURE(Fixture, "the C API refuses null pointers") {
  CHECK(spell_compiler_create(nullptr) == SPELL_INVALID);
  CHECK(spell_compiler_add_spell(nullptr, "a", "[]", 2) == SPELL_INVALID);
  CHECK(spell_compiler_add_spell(compiler, nullptr, "[]", 2) == SPELL_INVALID);
  CHECK(spell_compiler_add_host(compiler, "a", nullptr, 2) == SPELL_INVALID);
  CHECK(spell_compiler_add_file(compiler, nullptr) == SPELL_INVALID);
  CHECK(spell_compile(nullptr, &pack, &size) == SPELL_INVALID);
  CHECK(spell_compile(compiler, nullptr, &size) == SPELL_INVALID);
  CHECK(spell_compiler_diagnostic(nullptr, 0) == nullptr);
  CHECK(std::string(spell_compiler_report(nullptr)).empty());
  spell_compiler_destroy(nullptr);
}

}  // namespace
}  // namespace spellvm::compiler
