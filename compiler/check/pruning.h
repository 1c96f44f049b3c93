// A base may offer hundreds of functions, of which each heir uses a few. The others are checked with the base, and need
// not be checked again in every heir.
#pragma once

#include <absl/container/node_hash_map.h>

#include "compiler/check/context.h"
#include "compiler/syntax/mentions.h"

namespace spellvm::compiler {

class Pruner {
 public:
  // Removes from the spell's merged parts the inherited functions that cannot affect its code.
  void prune(Context& context);

 private:
  const Mentions& mentions_of(const FunctionDeclaration& function);
  std::vector<bool> find_needed(Context& context);

  absl::node_hash_map<const FunctionDeclaration*, Mentions> mentions_;
};

}  // namespace spellvm::compiler
