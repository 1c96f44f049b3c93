// A spell is compiled with a copy of all that it inherits, and a call with a copy of each default that it leaves out. A
// small input can ask for very many such copies, so they have a limit.
#pragma once

#include <cstddef>

#include "compiler/check/expr.h"
#include "compiler/source/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

constexpr size_t kMaxCopies = 10'000'000;

// Each counts steps, values and parts of formulas.
size_t size_of(const ValueNode& value);
size_t size_of(const RequirementNode& requirement);
size_t size_of(const StepNode& step);
size_t size_of(const BlockNode& block);
size_t size_of(const Expr& expr);

class CopyBudget {
 public:
  // Gives false from the moment that the limit is passed, which it reports once.
  bool spend(size_t size, const Place& place, Diagnostics& diagnostics);

  bool is_spent() const { return spent_ > kMaxCopies; }

 private:
  size_t spent_ = 0;
};

}  // namespace spellvm::compiler
