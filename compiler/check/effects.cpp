#include "compiler/check/effects.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {

void Effects::note_step(uint8_t effects, std::string_view op, const Place& place) {
  report(here_, effects, in_quotes(op), place);
  if (here_.function != nullptr) here_.function->effects |= effects & ~here_.contained;
}

void Effects::note_call(const CheckedFunction& callee, const Place& place, bool in_formula) {
  calls_.push_back({here_, &callee, place, in_formula});
  (here_.function != nullptr ? here_.function->callees : spell_.callees).push_back(&callee);
}

// A function is taken up again only when it gains a bit, so this is linear in the calls.
void Effects::spread() {
  std::vector<std::vector<const Call*>> calls_of(spell_.functions.size());
  for (const Call& call : calls_) {
    if (call.from.function != nullptr && !call.in_formula) calls_of[call.callee->id].push_back(&call);
  }
  std::vector<const CheckedFunction*> changed;
  for (const CheckedFunction& function : spell_.functions) changed.push_back(&function);
  while (!changed.empty()) {
    const CheckedFunction& callee = *changed.back();
    changed.pop_back();
    for (const Call* call : calls_of[callee.id]) {
      CheckedFunction& caller = *call->from.function;
      const uint8_t effects = caller.effects | (callee.effects & ~call->from.contained);
      if (std::exchange(caller.effects, effects) != effects) changed.push_back(&caller);
    }
  }
}

void Effects::check_calls() {
  spread();
  for (const Call& call : calls_) {
    const uint8_t effects = call.callee->effects;
    if (effects == 0) continue;
    const std::string name = "the function " + in_quotes(call.callee->declaration->name);
    if (call.in_formula) {
      diagnostics_.error(call.place, "effect",
                         name + ((effects & kWaits) != 0 ? " waits" : " has effects") + ", so a formula cannot call it",
                         R"(run it with a call step, and name its result with "as")");
    } else {
      report(call.from, effects, name, call.place);
    }
  }
}

void Effects::report(const Surroundings& where, uint8_t effects, const std::string& culprit, const Place& place) {
  const uint8_t clash = where.forbidden & effects;
  if (clash == 0) return;
  if ((clash & kChanges) != 0) {
    diagnostics_.error(
        place, "effect",
        "a handler of " + std::string(where.forbidder) + " only computes, but " + culprit + " has effects",
        "the game's questions run it too; act in a handler of cast_started or cast_received");
  } else if ((clash & kWaits) != 0) {
    diagnostics_.error(place, "effect", in_quotes(where.forbidder) + " cannot wait, but " + culprit + " does",
                       where.forbidder == "on" ? "put the steps that wait in a fork" : "cast another spell that waits");
  } else if ((clash & kForks) != 0) {
    diagnostics_.error(place, "effect", R"("defer" cannot fork, but )" + culprit + " does",
                       "cast another spell instead");
  } else {
    diagnostics_.error(place, "effect", R"("defer" cannot finish the cast, but )" + culprit + " does",
                       "finish after the list that holds the defer");
  }
}

}  // namespace spellvm::compiler
