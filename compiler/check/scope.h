// Which variables a step can see.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

constexpr size_t kMaxLiveVariables = 4096;

class Scope {
 public:
  Scope(Spell& spell, Diagnostics& diagnostics) : spell_(spell), diagnostics_(diagnostics) {}

  // A variable that no name leads to yet.
  Variable& create(std::string_view name, const Place& place, Variable::Kind kind, Type type);

  // Makes it visible until close(). A name that is in use is reported, and then means the new variable.
  void declare(Variable& variable);
  Variable& declare(std::string_view name, const Place& place, Variable::Kind kind, Type type);

  // The same, with no complaint about its name.
  void declare_unchecked(Variable& variable);

  // Params and vars are declared first, and do not count as a function's variables.
  void end_of_globals() { globals_ = stack_.size(); }

  size_t open() const { return stack_.size(); }
  void close(size_t mark);

  // Null if there is none.
  Variable* find(std::string_view name) const;
  void report_unknown(std::string_view name, const Place& place, std::string otherwise);

  // A field of an Event variable, or its `from`. Null after an error.
  Variable* field_of(Variable& event, std::string_view name, const Place& place);

  void note_read(Variable& variable);
  void note_write(Variable& variable);

  Nesting& nesting() { return nesting_; }
  void enter_fork();
  std::vector<const Variable*> leave_fork();  // gives the variables that the fork must copy

 private:
  struct Entry {
    Variable* variable;
    Variable* hidden;
  };

  struct Fork {
    std::vector<const Variable*> captures;
    absl::flat_hash_set<const Variable*> seen;
  };

  void note_use(Variable& variable);

  Spell& spell_;
  Diagnostics& diagnostics_;
  absl::flat_hash_map<std::string_view, Variable*> visible_;  // null for a name whose variable has ended
  std::vector<Entry> stack_;
  size_t globals_ = SIZE_MAX;
  Nesting nesting_;
  std::vector<Fork> forks_;
};

}  // namespace spellvm::compiler
