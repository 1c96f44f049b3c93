// Which variables a step can see.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/check/annotator.h"
#include "compiler/check/tree.h"

namespace spellvm::compiler {

constexpr size_t kMaxLiveVariables = 4096;

class Scope {
 public:
  Scope(CheckedSpell& spell, Annotator& notes) : spell_(spell), diagnostics_(spell.diagnostics), notes_(notes) {}

  // Makes a variable that is not yet in scope.
  CheckedVariable& create(std::string_view name, const Place& place, CheckedVariable::Kind kind, Type type);

  // Makes it visible until close(). A name that is in use is reported, and then means the new variable.
  void declare(CheckedVariable& variable);
  CheckedVariable& declare(std::string_view name, const Place& place, CheckedVariable::Kind kind, Type type);

  // The same, with no complaint about its name.
  void declare_unchecked(CheckedVariable& variable);

  // In inherited text, a variable may hide a param or var. If that file knew the name, its own check reports the clash.
  void set_is_inherited(bool is_inherited) { is_inherited_ = is_inherited; }

  // Params and vars are declared first, and do not count as a function's variables.
  void end_of_globals() { globals_ = stack_.size(); }

  // The variable that was declared last among those in scope, or null.
  const CheckedVariable* latest() const { return stack_.empty() ? nullptr : stack_.back().variable; }

  size_t open() const { return stack_.size(); }
  void close(size_t mark);

  // Gives null if there is none.
  CheckedVariable* find(std::string_view name) const;
  void report_unknown(std::string_view name, const Place& place, std::string otherwise);

  // Gives a field of an Event variable, or its `from`. Gives null after an error.
  CheckedVariable* field_of(CheckedVariable& event, std::string_view name, const Place& place);

  void note_read(CheckedVariable& variable);
  void note_write(CheckedVariable& variable);

  Nesting& nesting() { return nesting_; }
  void enter_fork();
  std::vector<const CheckedVariable*> leave_fork();  // It gives the variables that the fork must copy.

 private:
  struct Entry {
    CheckedVariable* variable;
    CheckedVariable* hidden;
  };

  struct Fork {
    std::vector<const CheckedVariable*> captures;
    absl::flat_hash_set<const CheckedVariable*> seen;
  };

  void note_use(CheckedVariable& variable);

  CheckedSpell& spell_;
  Diagnostics& diagnostics_;
  Annotator& notes_;
  absl::flat_hash_map<std::string_view, CheckedVariable*> visible_;  // null for a name whose variable has ended
  std::vector<Entry> stack_;
  size_t globals_ = SIZE_MAX;
  bool is_inherited_ = false;
  Nesting nesting_;
  std::vector<Fork> forks_;
};

}  // namespace spellvm::compiler
