#include "compiler/check/call_graph.h"

#include <absl/algorithm/container.h>

#include <utility>

namespace spellvm::compiler {
namespace {

CallGraph reversed(const CallGraph& graph) {
  CallGraph callers(graph.size());
  for (uint32_t caller = 0; caller < graph.size(); ++caller) {
    for (const uint32_t callee : graph[caller]) callers[callee].push_back(caller);
  }
  return callers;
}

// Marks all that can be reached from `found` without passing a marked function, and gives those too.
std::vector<uint32_t> mark_reachable(const CallGraph& graph, std::vector<uint32_t> found, std::vector<bool>& marked) {
  for (size_t i = 0; i < found.size(); ++i) {
    for (const uint32_t next : graph[found[i]]) {
      if (!marked[next]) found.push_back(next);
      marked[next] = true;
    }
  }
  return found;
}

}  // namespace

std::vector<uint32_t> callees_before_callers(const CallGraph& graph) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<uint32_t, size_t>> path;  // Each is a function, and how many of its calls have been followed.
  const auto enter = [&](uint32_t function) {
    if (!seen[function]) path.emplace_back(function, 0);
    seen[function] = true;
  };
  for (uint32_t first = 0; first < graph.size(); ++first) {
    for (enter(first); !path.empty();) {
      auto& [function, followed] = path.back();
      if (followed < graph[function].size()) {
        enter(graph[function][followed++]);
      } else {
        order.push_back(function);
        path.pop_back();
      }
    }
  }
  return order;
}

// This is Kosaraju's way to find the groups of functions that all reach one another.
std::vector<bool> find_recursive(const CallGraph& graph) {
  const CallGraph callers = reversed(graph);
  const std::vector<uint32_t> order = callees_before_callers(graph);
  std::vector<bool> is_grouped(graph.size());
  std::vector<bool> is_recursive(graph.size());
  for (auto first = order.rbegin(); first != order.rend(); ++first) {
    if (is_grouped[*first]) continue;
    is_grouped[*first] = true;
    const std::vector<uint32_t> group = mark_reachable(callers, {*first}, is_grouped);
    const bool is_circle = group.size() > 1 || absl::c_linear_search(graph[*first], *first);
    for (const uint32_t function : group) is_recursive[function] = is_circle;
  }
  return is_recursive;
}

void spread_to_callers(const CallGraph& graph, std::vector<bool>& marked) {
  std::vector<uint32_t> starts;
  for (uint32_t function = 0; function < graph.size(); ++function) {
    if (marked[function]) starts.push_back(function);
  }
  mark_reachable(reversed(graph), std::move(starts), marked);
}

}  // namespace spellvm::compiler
