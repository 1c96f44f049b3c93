// Compiles a scene's formulas. Each becomes a small spell, so that the language's one checker and one interpreter serve
// scenes too; see arena::Formula.
#pragma once

#include <spellvm/world.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "stdlib/arena/scene.h"

namespace spellvm::tools {

// Gives a compiler the host files that the scene's spells were compiled with.
using AddHosts = std::function<void(compiler::Compiler&)>;

// An op or query of the game, as a host file or a pack declares it.
struct GameCall {
  std::map<std::string, spell_type> params;
  spell_type returns = SPELL_NOTHING;
  bool is_owned = false;
  bool is_standard = false;
};

// An `expect` action.
struct Expectation {
  arena::Formula formula;

  // With the param kPartParam at n, the formula gives the value of parts[n - 1] in place of its own.
  std::vector<std::string> parts;

  // The formula's place in the scene, as an error that still lacks its message.
  compiler::Diagnostic place;
};

constexpr const char* kPartParam = "_part";

// What the scene file holds must outlive this.
class SceneFormulas {
 public:
  SceneFormulas(const std::vector<arena::Unit>& units, compiler::Diagnostics& diagnostics);

  // Each takes a JSON string. The first returns the index that the expectation will have.
  size_t add_expectation(const compiler::Json& formula);
  arena::Answer add_query(const compiler::Json& formula, const GameCall& query);

  // Returns the pack of formulas; or null, if there are none or they have errors. `spells` is the scene's own pack.
  std::shared_ptr<spell_pack> compile(const AddHosts& add_hosts, const spell_pack* spells);

  std::vector<Expectation> take_expectations() { return std::move(expectations_); }

 private:
  // A formula on its way to becoming a spell.
  struct Draft {
    const compiler::Json* written = nullptr;
    std::string spell;
    std::string text;  // As written, but with an alias for each name that the language has reserved.
    std::map<std::string, spell_type> params;
    spell_type returns = SPELL_NOTHING;  // Nothing for an expectation.
    std::string requirement;
  };

  arena::Formula add_draft(const compiler::Json& formula, const GameCall& query);
  void add_drafts_to(compiler::Compiler& compiler, const AddHosts& add_hosts, const spell_pack* spells) const;
  void pass_on_diagnostics(compiler::Compiler& compiler);
  void add_parts(const compiler::Compiler& compiler, Draft& draft, Expectation& expectation);
  std::string result_query(spell_type type);

  std::map<std::string, spell_entity, std::less<>> units_;
  compiler::Diagnostics& diagnostics_;
  std::vector<Draft> drafts_;
  std::vector<Expectation> expectations_;
  std::map<std::string, spell_type> result_queries_;
};

}  // namespace spellvm::tools
