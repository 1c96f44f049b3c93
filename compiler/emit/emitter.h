// Turns the checked tree of one function, or of one block inside it, into instructions.
#pragma once

#include <functional>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/emit/builder.h"
#include "compiler/lower/inlining.h"

namespace spellvm::compiler {

// What the emitters of one spell's functions share.
struct SpellEmission {
  // Where a variable is. One that is never changed may be a constant, or borrow another's place.
  struct Location {
    Operand operand = 0;
    uint32_t function = 0;  // It lies in this function's frame.
    uint32_t level = 0;     // That function is this many blocks deep.
  };

  SpellEmission(const SpellSet& spells, const CheckedSpell& spell, Region& region)
      : spells(spells),
        spell(spell),
        tables(region),
        plans(plan_inlining(spells, spell)),
        locations(spell.variables.size()),
        numbers(spell.functions.size()) {}

  // Adds empty entries to `functions`, and gives the number of the first.
  uint32_t reserve_functions(size_t count);

  // The number of one of the spell's own functions. The first use queues it, so one that is always inlined is left out.
  uint32_t number_of(const CheckedFunction& function);

  const SpellSet& spells;
  const CheckedSpell& spell;
  Tables tables;
  DebugWriter debug;
  std::vector<InlinePlan> plans;
  std::vector<Location> locations;  // by CheckedVariable::id
  std::vector<Function> functions;
  std::vector<uint32_t> numbers;  // by CheckedFunction::id; 0 until it is used
  std::vector<const CheckedFunction*> queue;
};

class Emitter {
 public:
  // Each emits a function of the spell and the blocks inside it. The main one must come first.
  static void emit_main(SpellEmission& emission, Code& code);
  static void emit_called(SpellEmission& emission, const CheckedFunction& function);

 private:
  // A list of steps that is being emitted.
  struct OpenList {
    Mark mark;
    uint32_t exits = 0;  // It has had this many `on` and `defer` steps so far.
  };

  // Where a loop's next turn is, and its end.
  struct LoopLabels {
    Label end = 0;
    Label next = 0;
  };

  // All the breaks of a loop share the instructions that drop its lists, and so do its continues.
  struct Landing {
    Label label = 0;
    uint32_t lists = 0;  // None of them had more lists than this in use.
  };

  struct OpenLoop {
    size_t open_lists = 0;  // The open lists of steps from this index on are inside it.
    Landing breaks;
    Landing continues;
  };

  // What return does in an inlined function: store the result and go to `end` or, in a condition, jump on it.
  struct OpenCall {
    bool may_pause = false;  // It is a `call` step, and so are all those around it.
    size_t open_lists = 0;
    Operand result = 0;
    Label end = 0;
    std::optional<Label> if_true = {};
    Label if_false = 0;
  };

  // Variables that are somewhere else for a while, and where they were.
  using Rebound = std::vector<std::pair<const CheckedVariable*, SpellEmission::Location>>;

  // A loop over a list, or one that counts: `state` is the cursor and the item, or the counter and the limit.
  struct Walk {
    Operand state = 0;
    Operand item = 0;
    std::optional<Operand> list = {};
    Type item_type = Type::Number;
    bool may_be_empty = true;
    Label top = 0;
    LoopLabels labels = {};
  };

  // The formula whose parts are being noted for the tracer. Its place has no source if there is none.
  struct OpenFormula {
    Place place;
    uint32_t parts = 0;
  };

  // emitter.cpp
  Emitter(SpellEmission& emission, uint32_t number, FunctionKind kind, Text name, const Place& place);
  Emitter block_emitter(uint32_t number, FunctionKind kind, const Place& place) const;
  void add_parameter(const CheckedVariable* variable, Type type);
  std::span<const Variable> add_globals(const std::vector<CheckedVariable*>& variables);
  void emit_requirements(Code& code);
  void emit_values(Code& code);
  uint32_t emit_formula_block(std::span<const Expr> all, const Place& place);
  void emit_body(const Block& steps);
  void finish();
  void bind(const CheckedVariable* variable, Operand operand);
  void restore(const Rebound& rebound);
  Operand locate(const CheckedVariable& variable) const;
  Operand root_slot(uint32_t index) const;

  // formulas.cpp. value() may use the target or not, and leaves at most its result above the builder's mark.
  Operand value(const Expr& expr, Target target = {});
  Operand unnoted_value(const Expr& expr, Target target);
  void store(const Expr& expr, Operand destination);
  void assign(const Expr& expr, Operand destination);
  Operand own(const Expr& expr, Operand source, Mark mark);
  std::vector<Argument> arguments_of(std::span<const Expr> exprs);
  std::vector<Argument> arguments_of(std::span<const Expr* const> exprs, const Place& call);
  Operand compute(Mark mark, Target target, Opcode opcode, Operand left, Operand right = 0);
  Operand apply(Mark mark, Target target, Operator op, Argument left, Argument right);
  Operand arithmetic(const Expr& expr, Target target);
  Operand conditional(const Expr& expr, Target target);
  Operand list(const Expr& expr, Target target);
  Operand comprehension(const Expr& expr);
  void for_each_item(const Expr& comprehension, Walk& walk, const std::function<void(Operand)>& use);
  bool is_inlined(const Expr& expr) const;
  Operand call(const Expr& expr, Target target);
  void emit_inlined(const CheckedFunction& function, Arguments arguments, const Place& place, OpenCall call);
  void inline_into(const CheckedFunction& function, Arguments arguments, const Place& place, OpenCall call);

  // builtins.cpp
  Operand builtin(const Expr& expr, Target target);
  Operand one_instruction(const Expr& expr, Target target, Opcode opcode);
  Operand number_builtin(const Expr& expr, Target target, Opcode opcode);
  Operand spelled_out(const Expr& expr, Target target);
  Operand vec3(const Expr& expr, Target target);
  Operand total(const Expr& expr);
  Operand owner();

  // conditions.cpp. Each jumps if the condition equals `sense`.
  void jump_if(const Expr& cond, bool sense, Label label);
  void jump_on_logic(const Expr& cond, bool sense, Label label);
  void jump_on_order(Operator op, Operand left, Operand right, bool sense, Label label);
  void jump_on_comparison(const Expr& cond, bool sense, Label label);
  void jump_on_membership(const Expr& cond, bool sense, Label label);
  void jump_on_inlined_call(const Expr& cond, bool sense, Label label);
  void jump_on_bool(Operand operand, bool sense, Label label);
  Operand contains(const Expr& expr, Target target);
  Operand truth(const Expr& cond, Target target);

  // notes.cpp. A step's own condition goes through jump_on_condition(), so that the trace shows it.
  void emit_steps(const Block& steps);
  void jump_on_condition(std::string_view op, const Place& place, const Expr& cond, bool sense, Label label);
  void jump_with_verdict(const Expr& cond, bool sense, Label label);
  void declare(const CheckedVariable& variable, Operand operand);
  uint32_t begin_inlined_scope();
  std::vector<DebugWriter::Declared> own_variables_after(uint32_t earlier);
  void note_assignment(const CheckedVariable& variable, const Place& place);
  void note_bound_variables();
  void note_assignments(const CheckedStep& step, uint32_t scope);
  void note_step(const CheckedStep& step);
  void note_formula(std::string_view op, const Expr& formula, const Place& place);
  void note_part(const Expr& part, Operand operand);

  // steps.cpp
  void emit_list(const Block& steps);
  void undo_exits(size_t first);
  void leave_lists(size_t first);
  void emit_step(const CheckedStep& step);
  void emit_plain(const CheckedStep& step, Opcode opcode, Type type = Type::Nothing);
  void emit_let(const CheckedStep& step);
  void emit_set(const CheckedStep& step);
  void emit_list_change(const CheckedStep& step, Opcode opcode, std::initializer_list<const Expr*> inputs);
  void emit_if(const CheckedStep& step);
  void emit_when(const CheckedStep& step);
  void emit_else(const CheckedStep& step, Label otherwise);
  void emit_call(const CheckedStep& step);
  std::vector<Argument> arguments_of(const CheckedStep& step);
  void emit_invocation(const CheckedStep& step, Opcode opcode, std::array<Operand, 3> inputs);
  void emit_return(const CheckedStep& step);
  void emit_inlined_return(const Expr* result);
  void return_value(const Expr& result);
  void emit_log(const CheckedStep& step);

  // loops.cpp
  void set_limit(Walk& walk, const Expr& count);
  Walk counting_walk(const Expr& count);
  Walk list_walk(const Expr& source, bool body_may_write);
  void begin(Walk& walk, const CheckedVariable* variable);
  void end(const Walk& walk, const Place& place);
  void turn(Label top, const Place& place);
  LoopLabels loop_labels();
  Operand may_pause() const { return comprehensions_ == 0 && (inlined_.empty() || inlined_.back().may_pause) ? 1 : 0; }
  void emit_loop(const CheckedStep& step);
  void emit_loop_body(const CheckedStep& step, const LoopLabels& labels);
  void emit_loop_jump(const CheckedStep& step);
  void emit_while(const CheckedStep& step);
  void emit_walk(const CheckedStep& step, Walk walk);
  void emit_every(const CheckedStep& step);
  void emit_wait_until(const CheckedStep& step);
  Rebound hoist(const CheckedStep& loop);

  // strands.cpp
  void emit_branches(const CheckedStep& step);
  void emit_fork(const CheckedStep& step);
  void emit_defer(const CheckedStep& step);
  void emit_on(const CheckedStep& step);
  void emit_wait_for(const CheckedStep& step);
  void emit_emit(const CheckedStep& step);
  void emit_ask(const CheckedStep& step);
  uint32_t sender_signature(const CheckedStep& step);
  uint32_t listener_signature(const CheckedStep& step);

  // casts.cpp
  Operand cast_builtin(const Expr& expr, Target target);
  Operand aim_of(const CheckedStep& step, FieldId id, Operand like);
  void emit_cast(const CheckedStep& step);
  void emit_set_cooldown(const CheckedStep& step);
  void emit_time_rate(const CheckedStep& step);

  SpellEmission& emission_;
  Tables& tables_;
  Builder code_;
  uint32_t number_;
  Function function_;
  uint32_t level_ = 0;
  uint32_t call_depth_ = 0;      // see InlinePlan
  uint32_t comprehensions_ = 0;  // This many lie around what is being emitted.
  std::vector<OpenList> open_lists_;
  std::vector<OpenLoop> loops_;
  std::vector<OpenCall> inlined_;
  OpenFormula formula_;
  uint32_t noted_variables_ = 0;  // Those with higher numbers were declared since the latest step began.
};

}  // namespace spellvm::compiler
