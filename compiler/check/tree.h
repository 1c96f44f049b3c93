// Spells with their bases merged in, every name resolved and every type known: what the emitter and the linter read.
// Each node keeps its place, which for inherited steps is in the base's file. After an error the tree has gaps.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/expr.h"
#include "compiler/syntax/host.h"
#include "compiler/syntax/spell_file.h"
#include "compiler/syntax/step_table.h"

namespace spellvm::compiler {

struct Spell;

// How many of each lie around a step.
struct Nesting {
  uint32_t loops = 0;
  uint32_t blocks = 0;  // branches, forks, handlers, defers and `where`
  uint32_t forks = 0;
};

struct Variable {
  enum class Kind : uint8_t {
    Param,
    Var,
    Let,
    Parameter,  // of a function
    Bound,      // by `as` or a comprehension; also a defer's `cancelled`
    Event,      // has no value itself, only fields
    Field,
  };

  uint32_t id = 0;  // its position in Spell::variables
  Kind kind = Kind::Let;
  Type type = Type::Nothing;
  std::string name;
  Place place;
  Nesting nesting;
  std::optional<Expr> initial;  // the constant default of a Param, Var, Parameter or Field

  uint32_t reads = 0;
  uint32_t writes = 0;      // by set, push and remove
  bool shared = false;      // used inside a block that it was declared outside of
  bool changeable = false;  // of a Field; of an Event, whether any of its fields can be

  // Of an Event: what it is, and the parts that are used.
  const HostEntry* event = nullptr;
  Variable* subject = nullptr;
  std::vector<Variable*> fields;

  uint32_t uses() const { return reads + writes; }
};

struct Argument {
  std::string_view name;
  Expr value;
};

struct Step;
using Block = std::vector<Step>;

struct Step {
  StepKind kind = StepKind::Log;
  Place place;  // of its "op"
  const Json* json = nullptr;
  std::vector<std::string> allow;

  std::vector<Argument> fields;     // a built-in step's formulas, with the defaults of its table
  std::vector<Argument> arguments;  // of a host op, or from `with`; in declared order, and but for a cast, all of them
  std::vector<Block> blocks;        // `do`; `then` and `else`; or the branches

  const Variable* variable = nullptr;     // what it declares or changes
  std::vector<const Variable*> captures;  // what a fork copies
  const HostEntry* host = nullptr;        // the op or the event
  const Function* function = nullptr;     // of a call
  const Spell* spell = nullptr;           // of a cast, unless that is computed

  bool keep = false;
  bool cancelled = false;    // of a finish
  bool any_subject = false;  // "from": "any"
  double priority = 0;
  bool has_bad_keys = false;
  bool falls_through = true;  // whether the step after it can be reached

  // Null if the step does not have it.
  const Expr* field(std::string_view name) const {
    for (const Argument& field : fields) {
      if (field.name == name) return &field.value;
    }
    return nullptr;
  }
};

// What running some steps may do, as bits.
enum Effect : uint8_t { kChanges = 1, kWaits = 2, kForks = 4, kFinishes = 8 };

struct Function {
  uint32_t id = 0;  // its position in Spell::functions
  const FunctionDeclaration* declaration = nullptr;
  std::vector<Variable*> params;
  Block steps;
  uint8_t effects = 0;                   // with those of what it calls; 0 if it only computes
  std::vector<const Function*> callees;  // one for each call
};

struct Spell {
  const SpellFile* file = nullptr;        // has its name, description and `abstract`
  std::vector<const SpellFile*> lineage;  // its ancestors in the order of merging, then `file`; empty if any is broken

  std::vector<std::string> tags;  // its name first
  Owner owner = Owner::Caster;
  Recast recast = Recast::Stack;
  bool outlives_owner = false;
  bool per_caster = false;

  // Sorted by name, because the order of keys never matters.
  std::vector<Variable*> params;
  std::vector<Variable*> vars;
  std::vector<Function> functions;

  std::vector<Expr> requirements;
  std::optional<Expr> cooldown;
  Block steps;

  HostEntry recast_event;
  std::deque<Variable> variables;  // of every kind

  const std::string& name() const { return file->name; }
};

struct Program {
  Host host;
  std::deque<SpellFile> files;
  std::deque<Spell> spells;  // one for each file
  std::map<std::string_view, size_t> spell_numbers;

  const Spell* find_spell(std::string_view name) const {
    const auto found = spell_numbers.find(name);
    return found == spell_numbers.end() ? nullptr : &spells[found->second];
  }
};

// Calls `visit` for a formula and each of its parts.
template <typename Visit>
void visit_exprs(const Expr& expr, const Visit& visit) {
  visit(expr);
  for (const Expr& operand : expr.operands) visit_exprs(operand, visit);
}

// Calls `visit` for a step and each step inside it.
template <typename Visit>
void visit_steps(const Step& step, const Visit& visit) {
  visit(step);
  for (const Block& block : step.blocks) {
    for (const Step& inner : block) visit_steps(inner, visit);
  }
}

// Calls `visit` for every part of every formula in a step, and in the steps inside it.
template <typename Visit>
void visit_exprs(const Step& outermost, const Visit& visit) {
  visit_steps(outermost, [&](const Step& step) {
    for (const Argument& field : step.fields) visit_exprs(field.value, visit);
    for (const Argument& argument : step.arguments) visit_exprs(argument.value, visit);
  });
}

}  // namespace spellvm::compiler
