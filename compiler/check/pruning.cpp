#include "compiler/check/pruning.h"

#include <algorithm>

namespace spellvm::compiler {
namespace {

// With fewer than this, pruning saves little, and each heir gets warnings on all that it inherits.
constexpr size_t kMostFunctionsToKeep = 32;

void remove_repeats(std::vector<std::string_view>& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

// The position of the function, or the size of the list if it has none of that name.
size_t position_of(std::span<const MergedFunction> functions, std::string_view name) {
  const auto found = std::partition_point(functions.begin(), functions.end(), [&](const MergedFunction& function) {
    return function.declaration->name < name;
  });
  return found != functions.end() && found->declaration->name == name ? found - functions.begin() : functions.size();
}

}  // namespace

// Only the value itself is looked at, and not the values inside it.
void Pruner::Mentions::add(const ValueNode& value) {
  if (value.formula == nullptr) return;
  for (const FormulaPart& part : value.formula->parts) {
    if (part.kind == FormulaPart::Kind::Call) called.push_back(value.formula->word_of(part));
    if (part.kind == FormulaPart::Kind::Name || part.kind == FormulaPart::Kind::Member)
      read.push_back(value.formula->word_of(part));
  }
}

void Pruner::Mentions::add(const BlockNode& block) {
  visit_nodes(block, [&](const StepNode& step) {
    visit_values(step, [&](const ValueNode& value) { add(value); });
    if (!step.subject) return;
    if (step.kind == StepKind::Call) called.emplace_back(step.subject->text);
    if (step.kind == StepKind::Set || step.kind == StepKind::Push || step.kind == StepKind::Remove)
      changed.emplace_back(step.subject->text);
  });
}

const Pruner::Mentions& Pruner::mentions_of(const FunctionDeclaration& function) {
  const auto [entry, is_new] = mentions_.try_emplace(&function);
  Mentions& mentions = entry->second;
  if (is_new && function.steps) {
    mentions.add(*function.steps);
    for (auto* names : {&mentions.called, &mentions.read, &mentions.changed}) remove_repeats(*names);
  }
  return mentions;
}

Pruner::Mentions Pruner::mentions_outside_functions(const CheckedSpell& spell) {
  Mentions mentions;
  const auto add = [&](const ValueNode& value) { mentions.add(value); };
  for (const FromFile<ValueNode>& requirement : spell.merged.requirements) visit_nodes(*requirement.node, add);
  if (spell.merged.cooldown.node != nullptr) visit_nodes(*spell.merged.cooldown.node, add);
  if (spell.merged.steps.node != nullptr) mentions.add(*spell.merged.steps.node);
  return mentions;
}

// A function that never runs still shapes the code in two ways: a var that it changes is not treated as fixed, and what
// it calls is taken to run that much deeper. So those that change vars are kept, and so is all that calls or is called
// by a function that is kept.
void Pruner::prune(std::vector<MergedFunction>& functions, Context& context) {
  const CheckedSpell& spell = context.spell;
  if (functions.size() <= kMostFunctionsToKeep || spell.lineage.size() == 1) return;
  std::vector<std::vector<size_t>> neighbours(functions.size() + 1);
  std::vector<size_t> to_keep;
  for (size_t i = 0; i < functions.size(); ++i) {
    const FunctionDeclaration& function = *functions[i].declaration;
    const Mentions& mentions = mentions_of(function);
    if (!context.may_copy(mentions.called.size() + mentions.read.size() + mentions.changed.size(), spell.file->place))
      return;
    for (const std::string_view name : mentions.called) {
      const size_t callee = position_of(functions, name);
      if (callee == functions.size()) continue;
      neighbours[i].push_back(callee);
      neighbours[callee].push_back(i);
    }
    const auto is_var = [&](std::string_view name) { return find_by_name(spell.vars, name) != nullptr; };
    if (functions[i].file == spell.file || !function.steps || function.broken ||
        std::any_of(mentions.changed.begin(), mentions.changed.end(), is_var)) {
      to_keep.push_back(i);
    }
  }
  for (const std::string_view name : mentions_outside_functions(spell).called)
    to_keep.push_back(position_of(functions, name));

  std::vector<bool> is_kept(functions.size() + 1);
  while (!to_keep.empty()) {
    const size_t next = to_keep.back();
    to_keep.pop_back();
    if (!is_kept[next]) to_keep.insert(to_keep.end(), neighbours[next].begin(), neighbours[next].end());
    is_kept[next] = true;
  }

  std::vector<MergedFunction> kept;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (is_kept[i]) {
      kept.push_back(functions[i]);
      continue;
    }
    for (const std::string_view name : mentions_of(*functions[i].declaration).read) {
      if (CheckedVariable* param = find_by_name(spell.params, name)) ++param->reads;
    }
  }
  functions = std::move(kept);
}

}  // namespace spellvm::compiler
