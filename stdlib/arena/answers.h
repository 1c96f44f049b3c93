// A scene answers for the game: it gives the results of the game's own ops and queries, from lists and from formulas.
#pragma once

#include <spellvm/spellvm.h>

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stdlib/arena/arena.h"
#include "stdlib/arena/scene.h"

namespace spellvm::arena {

struct FormulaResult {
  SceneValue value;
  std::optional<std::string> error;
};

// The scene and the arena must outlive this, and this must outlive every world that it has bound.
class SceneAnswers {
 public:
  SceneAnswers(const Scene& scene, Arena& arena) : scene_(scene), arena_(arena) {}

  // Binds those of the pack's imports that the scene answers, in place of the arena's stand-ins.
  spell_status bind(spell_world* world, const spell_pack* pack);

  // The world must have loaded the scene's formulas. `params` are the formula's own, beyond its units.
  FormulaResult work_out(spell_world* world, const Formula& formula, spell_entity caster, spell_entity target,
                         std::vector<spell_field> params);

 private:
  // What a callback's user pointer points to.
  struct Binding {
    SceneAnswers* answers = nullptr;
    const spell_signature* import = nullptr;
    const Answer* answer = nullptr;
  };

  static void take_formula_result(void* user, spell_call* call, const spell_value* args, uint32_t count);
  static void give_next_result(void* user, spell_call* call, const spell_value* args, uint32_t count);
  static void answer_by_formula(void* user, spell_call* call, const spell_value* args, uint32_t count);

  const Scene& scene_;
  Arena& arena_;
  std::deque<Binding> bindings_;
  std::set<const Answer*> in_progress_;
  SceneValue formula_result_;
};

}  // namespace spellvm::arena
