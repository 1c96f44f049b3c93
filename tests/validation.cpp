#include "tests/validation.h"

#include "vm/sim/validate.h"

namespace spellvm {

const char* broken_invariant(const spell_world* world) {
  const bool is_at_rest = world->callback.current == nullptr && world->in_progress.commands == 0;
  return is_at_rest ? validate(*world) : nullptr;
}

}  // namespace spellvm
