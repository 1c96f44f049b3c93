// A base may offer hundreds of functions, of which each heir uses a few. The others are checked with the base, and need
// not be checked again in every heir.
#pragma once

#include <absl/container/node_hash_map.h>

#include <span>
#include <string_view>
#include <vector>

#include "compiler/check/context.h"

namespace spellvm::compiler {

struct MergedFunction {
  const FunctionDeclaration* declaration = nullptr;
  const SpellFile* file = nullptr;
};

class Pruner {
 public:
  // Removes the inherited functions that cannot affect the spell's code. They must be sorted by name, and the spell's
  // params and vars must be merged.
  void prune(std::vector<MergedFunction>& functions, Context& context);

 private:
  // The names that some steps may use. Text that would also read as a formula adds a few that they do not.
  struct Mentions {
    std::vector<std::string_view> called;
    std::vector<std::string_view> read;
    std::vector<std::string_view> changed;

    void add(const ValueNode& value);
    void add(const BlockNode& block);
  };

  const Mentions& mentions_of(const FunctionDeclaration& function);
  static Mentions mentions_outside_functions(const CheckedSpell& spell);

  absl::node_hash_map<const FunctionDeclaration*, Mentions> mentions_;
};

}  // namespace spellvm::compiler
