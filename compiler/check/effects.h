// What may not happen where: no effects in a formula, no waiting in `on` or `defer`, no fork or finish in `defer`,
// and no effects in a handler of cast_planned or cast_incoming.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

class Effects {
 public:
  // Where the step that is being checked stands.
  struct Surroundings {
    CheckedFunction* function = nullptr;  // It is null in the spell's own steps.
    uint8_t forbidden = 0;                // These Effect bits are errors here.
    uint8_t contained = 0;                // These do not count as effects of the function.
    std::string_view forbidder;           // "on", "defer", or the name of an event that plans a cast
  };

  Effects(CheckedSpell& spell, Diagnostics& diagnostics) : spell_(spell), diagnostics_(diagnostics) {}

  Surroundings& here() { return here_; }

  void note_step(uint8_t effects, std::string_view op, const Place& place);
  void note_call(const CheckedFunction& callee, const Place& place, bool in_formula);

  // Call it once every function has been seen. It spreads effects from callees to callers, and checks the calls.
  void check_calls();

 private:
  struct Call {
    Surroundings from;
    const CheckedFunction* callee;
    Place place;
    bool in_formula;
  };

  void spread();
  void report(const Surroundings& where, uint8_t effects, const std::string& culprit, const Place& place);

  CheckedSpell& spell_;
  Diagnostics& diagnostics_;
  Surroundings here_;
  std::vector<Call> calls_;
};

}  // namespace spellvm::compiler
