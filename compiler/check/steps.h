// Turns lists of steps from JSON into the checked tree.
#pragma once

#include <string_view>

#include "compiler/check/formulas.h"
#include "compiler/check/tree.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {

// Whether running the steps can reach their end.
bool falls_through(const Block& block);

class StepChecker {
 public:
  explicit StepChecker(Context& context)
      : context_(context), scope_(context.scope), diagnostics_(context.diagnostics), formulas_(context) {}

  // A null `json` gives no steps. The variables that the steps declare end with them.
  Block check_block(const Json* json);

  bool skipped_a_step() const { return skipped_a_step_; }

 private:
  // What `break`, `continue` and `return` would leave.
  struct Exits {
    Step* loop = nullptr;
    std::string_view barrier;  // the innermost block that they cannot leave
    bool loop_is_outside = false;
  };

  using Given = absl::flat_hash_map<std::string_view, const Json*>;

  // steps.cpp
  bool check_step(const Json& json, Step& step);
  void skip_step(const Json& json);
  void report_unknown_op(const Json& op);
  void check_builtin_step(const StepInfo& info, Step& step);
  void check_typed_fields(const StepInfo& info, Step& step);
  void check_by_kind(Step& step);
  void declare_as(Step& step, Type type);
  void check_host_op(const HostEntry& op, Step& step);
  void check_loop(Step& step);
  void check_jump(Step& step);
  void check_call(Step& step);
  void report_unknown_function(const Json& name);
  Given check_with(const Step& step, std::string_view what, std::span<const Key> keys);
  void check_return(Step& step);
  void check_wait(Step& step);
  void check_stop(Step& step);

  // variable_steps.cpp
  void check_let(Step& step);
  void check_change(Step& step);
  Variable* find_target(const Json* name);
  bool may_change(const Variable& variable, const Json& name);

  // strand_steps.cpp
  Block check_apart(const Json* json, std::string_view barrier);
  void check_branches(Step& step);
  void check_fork(Step& step);
  void check_defer(Step& step);
  void note_field_defaults(const Step& listener);
  void check_on(Step& step);
  void check_wait_for(Step& step);
  void check_emit(Step& step);
  void check_cast(Step& step);
  void check_cast_params(const Json& with, Step& step);
  void find_event(Step& step);
  void declare_event(Step& step);

  Context& context_;
  Scope& scope_;
  Diagnostics& diagnostics_;
  FormulaChecker formulas_;
  Exits exits_;
  bool skipped_a_step_ = false;
};

}  // namespace spellvm::compiler
