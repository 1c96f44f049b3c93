#include "compiler/check/pruning.h"

#include <algorithm>

namespace spellvm::compiler {
namespace {

// With fewer than this, pruning saves little, and each heir gets warnings on all that it inherits.
constexpr size_t kMostFunctionsToKeep = 32;

// The position of the function, or the size of the list if it has none of that name.
size_t position_of(const std::vector<Versions>& functions, std::string_view name) {
  const auto found = std::partition_point(functions.begin(), functions.end(),
                                          [&](const Versions& versions) { return versions[0].node->name < name; });
  return found != functions.end() && (*found)[0].node->name == name ? found - functions.begin() : functions.size();
}

Mentions mentions_outside_functions(const MergedParts& parts) {
  Mentions mentions;
  for (const FromFile<RequirementNode>& requirement : parts.requirements) mentions.add(requirement.node->cond);
  for (const FromFile<StepNode>& handler : parts.handlers) mentions.add(*handler.node);
  for (const Versions& value : parts.values) {
    if (const std::optional<BlockNode>& steps = value.back().node->steps) mentions.add(*steps);
  }
  if (parts.cooldown.node != nullptr) mentions.add(*parts.cooldown.node);
  if (parts.charges.node != nullptr) mentions.add(*parts.charges.node);
  if (parts.steps.node != nullptr) mentions.add(*parts.steps.node);
  return mentions;
}

// Whether this spell may be the first in which the function has an error.
bool needs_checking(const Versions& versions, const CheckedSpell& spell) {
  const bool joins_bases = versions.size() > 1 && spell.file->bases.size() > 1;
  return joins_bases || versions.back().file == spell.file || !versions.back().node->steps;
}

}  // namespace

const Mentions& Pruner::mentions_of(const FunctionDeclaration& function) {
  const auto [entry, is_new] = mentions_.try_emplace(&function);
  if (is_new && function.steps) {
    entry->second.add(*function.steps);
    entry->second.tidy();
  }
  return entry->second;
}

// A function that never runs still shapes the code in two ways: a var that it changes is not treated as fixed, and what
// it calls is taken to run that much deeper. So those that change vars are needed, and so is all that calls or is
// called by a function that is needed.
std::vector<bool> Pruner::find_needed(Context& context) {
  const CheckedSpell& spell = context.spell;
  const std::vector<Versions>& functions = spell.merged.functions;
  const auto is_var = [&](std::string_view name) { return find_by_name(spell.vars, name) != nullptr; };
  std::vector<std::vector<size_t>> neighbours(functions.size() + 1);
  std::vector<size_t> to_follow;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (needs_checking(functions[i], spell)) to_follow.push_back(i);
    for (const FromFile<FunctionDeclaration>& version : functions[i]) {
      const Mentions& mentions = mentions_of(*version.node);
      if (!context.may_copy(mentions.size(), spell.file->place)) return std::vector<bool>(functions.size(), true);
      if (std::any_of(mentions.changed.begin(), mentions.changed.end(), is_var)) to_follow.push_back(i);
      for (const std::string_view name : mentions.called) {
        const size_t callee = position_of(functions, name);
        if (callee == functions.size()) continue;
        neighbours[i].push_back(callee);
        neighbours[callee].push_back(i);
      }
    }
  }
  for (const std::string_view name : mentions_outside_functions(spell.merged).called)
    to_follow.push_back(position_of(functions, name));

  std::vector<bool> is_needed(functions.size() + 1);
  while (!to_follow.empty()) {
    const size_t next = to_follow.back();
    to_follow.pop_back();
    if (!is_needed[next]) to_follow.insert(to_follow.end(), neighbours[next].begin(), neighbours[next].end());
    is_needed[next] = true;
  }
  return is_needed;
}

void Pruner::prune(Context& context) {
  std::vector<Versions>& functions = context.spell.merged.functions;
  if (functions.size() <= kMostFunctionsToKeep || context.spell.lineage.size() == 1) return;
  const std::vector<bool> is_needed = find_needed(context);
  std::vector<Versions> kept;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (is_needed[i]) {
      kept.push_back(std::move(functions[i]));
      continue;
    }
    // A param that only this function reads must not look unused.
    const Mentions& mentions = mentions_of(*functions[i].back().node);
    for (const std::vector<std::string_view>* names : {&mentions.read, &mentions.members}) {
      for (const std::string_view name : *names) {
        if (CheckedVariable* param = find_by_name(context.spell.params, name)) ++param->reads;
      }
    }
  }
  functions = std::move(kept);
}

}  // namespace spellvm::compiler
