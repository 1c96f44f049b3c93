// Questions about which functions call which. A chain of calls may be as long as the list of functions, so none of
// these recurses.
#pragma once

#include <cstdint>
#include <vector>

namespace spellvm::compiler {

// For each function, the numbers of those that it calls.
using CallGraph = std::vector<std::vector<uint32_t>>;

// Gives every function, each after those that it calls, except where calls go round in a circle.
std::vector<uint32_t> callees_before_callers(const CallGraph& graph);

// Says for each function whether it calls itself, directly or not.
std::vector<bool> find_recursive(const CallGraph& graph);

// Marks every function that calls a marked one, directly or not.
void spread_to_callers(const CallGraph& graph, std::vector<bool>& marked);

}  // namespace spellvm::compiler
