#include "stdlib/arena/answers.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <string_view>

#include "stdlib/arena/scene_values.h"
#include "stdlib/arena/values.h"

namespace spellvm::arena {

spell_status SceneAnswers::bind(spell_world* world, const spell_pack* pack) {
  for (uint32_t index = 0; const spell_signature* import = spell_pack_import(pack, index); ++index) {
    spell_status status = SPELL_OK;
    if (std::string_view(import->name).starts_with(kFormulaResultPrefix)) {
      status = spell_bind(world, import, take_formula_result, this);
    } else if (const auto found = scene_.answers.find(import->name); found != scene_.answers.end()) {
      const auto is_ours = [&](const Binding& binding) { return binding.import == import; };
      const auto old = absl::c_find_if(bindings_, is_ours);
      Binding& binding = old != bindings_.end() ? *old : bindings_.emplace_back(Binding{this, import, &found->second});
      status = spell_bind(world, import, found->second.formula ? answer_by_formula : give_next_result, &binding);
    }
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

FormulaResult SceneAnswers::work_out(spell_world* world, const Formula& formula, spell_entity caster,
                                     spell_entity target, std::vector<spell_field> params) {
  for (const auto& [name, unit] : formula.units) params.push_back({name, entity_value(unit.value_or(caster))});
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = formula.spell;
  request.caster = caster;
  request.target = target;
  request.point = arena_.body(target).position;
  request.params = params.data();
  request.param_count = static_cast<uint32_t>(params.size());
  request.unmodified = 1;
  if (spell_can_cast(world, &request) == SPELL_OK) return {std::move(formula_result_), std::nullopt};
  // The scene's author has never seen the query that takes the result, and it refuses only such a number.
  const std::string error = spell_last_error(world);
  const bool is_about_result = error.find(kFormulaResultPrefix) != std::string::npos;
  return {{}, is_about_result ? "its value is infinite or not a number" : error};
}

void SceneAnswers::take_formula_result(void* user, spell_call* call, const spell_value* args, uint32_t /*count*/) {
  static_cast<SceneAnswers*>(user)->formula_result_ = copy_of(args[0]);
  spell_value taken = empty_value(SPELL_BOOL);
  taken.id = 1;
  spell_return(call, &taken);
}

void SceneAnswers::give_next_result(void* user, spell_call* call, const spell_value* /*args*/, uint32_t /*count*/) {
  const Binding& binding = *static_cast<Binding*>(user);
  Arena& arena = binding.answers->arena_;
  const std::vector<SceneValue>& results = binding.answer->results;
  size_t& next = arena.state().next_results[binding.import->name];
  ValueViews views(arena);
  const spell_value result = views.of(results[next]);
  next = std::min(next + 1, results.size() - 1);
  spell_return(call, &result);
}

void SceneAnswers::answer_by_formula(void* user, spell_call* call, const spell_value* args, uint32_t count) {
  const auto& [answers, import, answer] = *static_cast<Binding*>(user);
  const std::string whose = "the scene's formula for \"" + std::string(import->name) + '"';
  if (!answers->in_progress_.insert(answer).second) {
    spell_fail(call, (whose + " calls itself").c_str());
    return;
  }
  std::vector<spell_field> params;
  for (uint32_t index = 0; index < count; ++index) {
    const auto param = answer->params.find(import->parameters[index].name);
    if (param != answer->params.end()) params.push_back({param->second, args[index]});
  }
  const spell_context asker = *spell_call_context(call);
  const FormulaResult result =
      answers->work_out(asker.world, *answer->formula, asker.caster, asker.target, std::move(params));
  answers->in_progress_.erase(answer);

  if (result.error) {
    spell_fail(call, (whose + " failed: " + *result.error).c_str());
  } else {
    ValueViews views(answers->arena_);
    const spell_value value = views.of(result.value);
    spell_return(call, &value);
  }
}

}  // namespace spellvm::arena
