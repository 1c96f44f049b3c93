// Each file of this folder adds its workloads.
#pragma once

namespace spellvm::bench {

void add_game_workloads();
void add_compute_workloads();
void add_scale_workloads();
void add_long_game_workloads();
void add_state_workloads();
void add_battle_workloads();
void add_compiler_workloads();

}  // namespace spellvm::bench
