#include "compiler/check/copies.h"

namespace spellvm::compiler {
namespace {

// A long text costs time at each use, as that many values would.
constexpr size_t kBytesInOneValue = 64;

size_t own_size_of(const ValueNode& value) {
  return (value.formula != nullptr ? value.formula->parts.size() : 1) + value.text.size() / kBytesInOneValue;
}

}  // namespace

size_t size_of(const ValueNode& value) {
  size_t size = 0;
  visit_nodes(value, [&](const ValueNode& part) { size += own_size_of(part); });
  return size;
}

size_t size_of(const RequirementNode& requirement) {
  return size_of(requirement.cond) + requirement.reason.size() / kBytesInOneValue;
}

size_t size_of(const StepNode& step) {
  size_t size = 1;
  visit_values(step, [&](const ValueNode& value) { size += own_size_of(value); });
  for (const BlockNode& block : step.blocks) size += size_of(block);
  return size;
}

size_t size_of(const BlockNode& block) {
  size_t size = 1;
  for (const StepNode& step : block.steps) size += size_of(step);
  return size;
}

size_t size_of(const Expr& expr) {
  size_t size = 1 + expr.text.size() / kBytesInOneValue;
  for (const Expr& operand : expr.operands) size += size_of(operand);
  return size;
}

bool CopyBudget::spend(size_t size, const Place& place, Diagnostics& diagnostics) {
  if (is_spent()) return false;
  spent_ += size;
  if (!is_spent()) return true;
  diagnostics.error(
      place, "limit",
      "the spells copy more steps and values from bases and defaults than the limit of " + std::to_string(kMaxCopies),
      "compile fewer spells together, or cast a large spell instead of extending it");
  return false;
}

}  // namespace spellvm::compiler
