// Checks lists of steps, and builds their part of the checked tree.
#pragma once

#include <span>
#include <string_view>

#include "compiler/check/formulas.h"
#include "compiler/check/tree.h"
#include "compiler/syntax/keys.h"

namespace spellvm::compiler {

// What check_keys() needs to know of the fields of a step or a `with`.
GivenKeys keys_of(std::span<const FieldNode> fields, const Place& place, bool lacks_parts);

// Whether running the steps can reach their end.
bool falls_through(const Block& block);

class StepChecker {
 public:
  explicit StepChecker(Context& context)
      : context_(context), scope_(context.scope), diagnostics_(context.diagnostics), formulas_(context) {}

  // The variables that the steps declare end with them.
  Block check_block(const BlockNode& node);

  // Checks the spell's handlers and then its own steps, which together are one list.
  Block check_main(const MergedParts& parts);

  bool skipped_a_step() const { return skipped_a_step_; }

 private:
  // Says where `break`, `continue` and `return` may go from the present step.
  struct JumpLimits {
    CheckedStep* loop = nullptr;
    std::string_view barrier;  // The innermost block that they cannot leave.
    bool loop_is_outside = false;
  };

  // steps.cpp
  void add_step(const StepNode& node, Block& block);
  const ValueNode* condition_of(const StepNode& node) const;
  bool check_step(const StepNode& node, CheckedStep& step);
  void skip_step(const StepNode& node);
  bool check_keys_of_late_step(const StepInfo& info, const StepNode& node);
  void report_unknown_op(const NameNode& op);
  void check_builtin_step(const StepInfo& info, CheckedStep& step);
  void check_typed_fields(const StepInfo& info, CheckedStep& step);
  void check_by_kind(CheckedStep& step);
  void declare_as(CheckedStep& step, Type type);
  void check_loop(CheckedStep& step);
  void check_jump(CheckedStep& step);
  void check_return(CheckedStep& step);
  void check_result_of_formula(CheckedFunction& function, const ValueNode& value, CheckedStep& step);
  void check_thing(CheckedStep& step);

  // call_steps.cpp
  void check_host_op(const HostEntry& op, CheckedStep& step);
  void check_host_arguments(std::span<const FieldNode> given, const ValueNode* condition, CheckedStep& step);
  void check_call(CheckedStep& step);
  void report_unknown_function(const NameNode& name);
  std::span<const FieldNode> check_with(const CheckedStep& step, std::string_view what, std::span<const Key> keys);
  void check_emit(CheckedStep& step);

  // cast_steps.cpp
  void check_cast(CheckedStep& step);
  void check_cast_params(const ArgumentsNode& with, CheckedStep& step);
  void check_computed_params(const ArgumentsNode& with, CheckedStep& step);
  void check_tag_or_cast(CheckedStep& step);
  void check_set_param(CheckedStep& step);

  // variable_steps.cpp
  void check_let(CheckedStep& step);
  void check_change(CheckedStep& step);
  CheckedVariable* find_target(const NameNode& name);
  bool may_change(const CheckedVariable& variable, const NameNode& name);

  // strand_steps.cpp
  Block check_apart(const BlockNode& node, std::string_view barrier);
  void check_branches(CheckedStep& step);
  void check_fork(CheckedStep& step);
  void check_defer(CheckedStep& step);
  void note_field_defaults(const CheckedStep& listener);
  void check_where(CheckedStep& step);
  void check_on(CheckedStep& step);
  void check_wait_for(CheckedStep& step);
  void find_event(CheckedStep& step);
  void declare_event(CheckedStep& step);

  Context& context_;
  Scope& scope_;
  Diagnostics& diagnostics_;
  FormulaChecker formulas_;
  JumpLimits jump_limits_;
  const CheckedStep* planning_ = nullptr;  // The handler of cast_planned or cast_incoming that is being checked.
  uint32_t planning_blocks_ = 0;           // How many blocks lie around its steps.
  bool has_bad_keys_ = false;              // The step whose fields are being checked has a wrong key.
  bool skipped_a_step_ = false;
};

}  // namespace spellvm::compiler
