// Each file of this folder adds its workloads.
#pragma once

namespace spellvm::bench {

void add_compared_workloads();
void add_scale_workloads();
void add_state_workloads();
void add_battle_workloads();
void add_compiler_workloads();

}  // namespace spellvm::bench
