// The names that a part of the syntax tree may use, before any is looked up. Text that would also read as a formula
// adds a few that it does not.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

struct Mentions {
  std::vector<std::string_view> called;
  std::vector<std::string_view> read;
  std::vector<std::string_view> members;
  std::vector<std::string_view> changed;
  std::vector<std::string_view> bound;  // These are the variables of comprehensions.

  void add(const ValueNode& value);
  void add(const StepNode& step);
  void add(const BlockNode& block);

  // Sorts each list, and leaves each name in it once.
  void tidy();

  size_t size() const { return called.size() + read.size() + members.size() + changed.size(); }
};

}  // namespace spellvm::compiler
