#include "bench/ours/workloads.h"

#include "bench/harness.h"

namespace spellvm::bench {

void add_workloads() {
  add_game_workloads();
  add_compute_workloads();
  add_scale_workloads();
  add_long_game_workloads();
  add_state_workloads();
  add_battle_workloads();
  add_compiler_workloads();
}

}  // namespace spellvm::bench
