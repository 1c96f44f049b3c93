// The checked tree: spells with their bases merged in, every name resolved and every type known. Lint, the lowering
// passes and the emitter read it.
//
// Each node keeps its place, which for inherited steps is in the base's file. The tree points into the syntax trees of
// the spell's lineage, into the host, and at the spells that it casts, so it must be checked again when any of those
// changes. After an error it has gaps, and only the editor may use it.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/annotations.h"
#include "compiler/check/expr.h"
#include "compiler/source/diagnostics.h"
#include "compiler/syntax/host.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

struct CheckedSpell;

// How many of each lie around a step.
struct Nesting {
  uint32_t loops = 0;
  uint32_t blocks = 0;  // branches, forks, handlers, defers and `where`
  uint32_t forks = 0;
};

struct CheckedVariable {
  enum class Kind : uint8_t {
    Param,
    Var,
    Let,
    Parameter,  // of a function
    Bound,      // by `as` or a comprehension; also a defer's `cancelled`
    Event,      // has no value itself, only fields
    Field,
  };

  uint32_t id = 0;  // its position in CheckedSpell::variables
  Kind kind = Kind::Let;
  Type type = Type::Nothing;
  std::string_view name;
  Place place;
  const Declaration* declaration = nullptr;   // For a Param, Var or Parameter, the latest one.
  std::string_view description;               // For a Param or Var, the latest that is not empty.
  const HostParam* declared_field = nullptr;  // For a Field other than `from`.
  const CheckedVariable* previous = nullptr;  // The latest variable that was in scope when this one was declared.
  Nesting nesting;
  Expr initial;  // The constant default of a Param, Var, Parameter or Field. It is Invalid if there is none.

  uint32_t reads = 0;
  uint32_t writes = 0;             // It counts `set`, `push` and `remove`.
  bool shared = false;             // A block uses it, and it was declared outside that block.
  bool changeable = false;         // A handler may set this Field, or some field of this Event.
  bool is_result_of_cast = false;  // It is the `as` of a cast step.

  // An Event has these: its declaration, and those of its parts that are used.
  const HostEntry* event = nullptr;
  CheckedVariable* subject = nullptr;
  std::vector<CheckedVariable*> fields;

  bool is_global() const { return kind == Kind::Param || kind == Kind::Var; }
};

struct NamedExpr {
  std::string_view name;
  Expr value;
  FieldId id = FieldId::Other;
};

struct CheckedStep;
// Any list of steps. Elsewhere, "block" means only one that runs apart: a branch, `fork`, `on` or `defer`.
using Block = std::vector<CheckedStep>;

// A step with "when" becomes an If with the same node, whose `then` is just that step.
struct CheckedStep {
  StepKind kind = StepKind::Log;
  Place place;  // of its "op"
  const StepNode* node = nullptr;

  std::vector<NamedExpr> fields;     // a built-in step's formulas, with the defaults of its table
  std::vector<NamedExpr> arguments;  // of a host op or from `with`, in declared order; see all_arguments()
  std::vector<Block> blocks;         // `do`; `then` and `else`; or the branches

  const CheckedVariable* variable = nullptr;     // what it declares or changes
  const CheckedVariable* named = nullptr;        // the cast that a cast step starts
  std::vector<const CheckedVariable*> captures;  // what a fork copies
  const HostEntry* host = nullptr;               // the op or the event
  const CheckedFunction* function = nullptr;     // of a call
  const CheckedSpell* spell = nullptr;           // of a cast, unless that is computed

  bool is_when = false;       // It is the If that a "when" became.
  bool any_subject = false;   // "from": "any"
  bool falls_through = true;  // whether the step after it can be reached

  // Gives null if the step does not have it.
  const Expr* field(FieldId id) const {
    for (const NamedExpr& field : fields) {
      if (field.id == id) return &field.value;
    }
    return nullptr;
  }
};

inline bool is_loop(const CheckedStep& step) {
  using enum StepKind;
  return step.kind == Loop || step.kind == While || step.kind == Repeat || step.kind == ForEach || step.kind == Every;
}

// What running some steps may do, as bits.
enum Effect : uint8_t { kChanges = 1, kWaits = 2, kForks = 4, kFinishes = 8 };

// A part of the syntax tree that a spell has, and the file of its lineage that it comes from.
template <typename Node>
struct FromFile {
  const Node* node = nullptr;
  const SpellFile* file = nullptr;
};

// All the declarations of one function or value, in the order of merging.
using Versions = absl::InlinedVector<FromFile<FunctionDeclaration>, 2>;

// A function, or one of `values`.
struct CheckedFunction {
  uint32_t id = 0;  // Its position in CheckedSpell::functions.
  const FunctionDeclaration* declaration = nullptr;
  const SpellFile* file = nullptr;  // The one that has that declaration.

  // An override may take these from an earlier version, and a formula may give the result its type.
  std::span<const Declaration> declared_params;
  std::optional<Type> returns;
  bool awaits_type = false;  // Its formula is still to be checked.
  bool is_checked = false;
  bool broken = false;  // An error hides its signature, so calls are not checked against it.

  std::vector<CheckedVariable*> params;
  size_t size_of_defaults = 0;  // What a call that leaves any out is charged; see copies.h.
  Block steps;
  uint8_t effects = 0;                          // Its Effect bits, with those of all that it calls.
  std::vector<const CheckedFunction*> callees;  // There is one for each call.
};

// The parts that are in effect once `extends` is merged. A node is null if no file has that part.
struct MergedParts {
  std::vector<FromFile<RequirementNode>> requirements;
  FromFile<ValueNode> cooldown;
  FromFile<ValueNode> charges;
  FromFile<BlockNode> steps;

  // These are sorted by name. Of a large base's functions, there are only those that matter to the spell.
  std::vector<FromFile<StepNode>> handlers;
  std::vector<Versions> functions;
  std::vector<Versions> values;
};

struct CheckedSpell {
  const SpellFile* file = nullptr;  // It has the spell's name, description and `abstract`.
  // These are its ancestors in the order of merging, and then `file`. There are none if any of them is broken.
  std::vector<const SpellFile*> lineage;
  uint32_t depth = 0;      // How many levels of `extends` are above it.
  bool is_linked = false;  // Its lineage has been looked for.

  Diagnostics diagnostics;                // What checking it found, which may lie in an ancestor's file.
  bool has_gaps = false;                  // Something was passed over because of an error that is reported elsewhere.
  std::vector<std::string> named_spells;  // The names that its check looked up, whether or not a spell has them.
  Annotations annotations;

  std::vector<std::string> tags;  // its name first
  Owner owner = Owner::Caster;
  Recast recast = Recast::Stack;
  bool outlives_owner = false;
  bool per_caster = false;

  // Sorted by name, because the order of keys never matters.
  std::vector<CheckedVariable*> params;
  std::vector<CheckedVariable*> vars;
  std::vector<NamedExpr> meta;

  // There is one for each of merged.functions, then one for each of merged.values, and then those that `super` calls.
  std::vector<CheckedFunction> functions;

  MergedParts merged;
  std::vector<Expr> requirements;
  std::optional<Expr> cooldown;
  std::optional<Expr> charges;
  Block steps;                                  // They begin with an `on` for each of merged.handlers.
  std::vector<const CheckedFunction*> callees;  // There is one for each call outside its functions.

  HostEntry recast_event;
  std::deque<CheckedVariable> variables;  // of every kind

  // Whether its tree is complete, provided that its files have no syntax errors.
  bool is_whole() const { return !lineage.empty() && !has_gaps && diagnostics.error_count() == 0; }

  // Each gives null if there is none.
  const CheckedFunction* find_function(std::string_view name) const {
    return find_among(0, merged.functions.size(), name);
  }
  const CheckedFunction* find_value(std::string_view name) const {
    return find_among(merged.functions.size(), merged.values.size(), name);
  }

  const CheckedFunction* find_among(size_t first, size_t count, std::string_view name) const {
    if (first + count > functions.size()) return nullptr;
    const std::span<const CheckedFunction> sorted = std::span(functions).subspan(first, count);
    const auto found = std::partition_point(sorted.begin(), sorted.end(), [&](const CheckedFunction& function) {
      return function.declaration->name < name;
    });
    return found != sorted.end() && found->declaration->name == name ? &*found : nullptr;
  }

  std::span<const CheckedFunction> values() const {
    if (merged.functions.size() + merged.values.size() > functions.size()) return {};
    return std::span(functions).subspan(merged.functions.size(), merged.values.size());
  }

  const std::string& name() const { return file->name; }
};

// Looks in a spell's params or vars, and gives null if there is none of that name.
inline CheckedVariable* find_by_name(const std::vector<CheckedVariable*>& sorted, std::string_view name) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](const CheckedVariable* other) { return other->name < name; });
  return found != sorted.end() && (*found)->name == name ? *found : nullptr;
}

// Whether the formula is just that member of a cast, or that field of a built-in event.
inline bool reads_builtin_field(const Expr& expr, std::string_view name) {
  if (expr.is_call_of(Builtin::ReadCast)) return expr.text == name;
  const HostParam* field = expr.kind == ExprKind::Variable ? expr.variable->declared_field : nullptr;
  return field != nullptr && field->place.source == nullptr && field->name == name;
}

// What a project's other spells, which are not compiled this time, do with those that are.
struct UsesElsewhere {
  Words extended;   // These are the names of spells.
  Words looked_up;  // These are the names of params.
};

// All that is compiled together. It does not own the spells.
struct SpellSet {
  Host host;
  std::vector<CheckedSpell*> all;                                // They are in the order that they were added.
  absl::flat_hash_map<std::string_view, CheckedSpell*> by_name;  // If two share a name, this has the first.
  Words lost_words;           // Syntax errors hid these, so a spell's name may be among them.
  bool is_annotated = false;  // Whether the checker fills in each spell's annotations.
  UsesElsewhere elsewhere;

  // For each entry of the host, the checked default of each parameter, or else its empty value.
  absl::flat_hash_map<const HostEntry*, std::vector<Expr>> host_defaults;

  // Tuning gives these defaults, by the spell's name. They count as the last declarations of that spell's own file.
  absl::flat_hash_map<std::string, std::vector<Declaration>> replaced_defaults;

  CheckedSpell* find_spell(std::string_view name) const {
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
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
void visit_steps(const CheckedStep& step, const Visit& visit) {
  visit(step);
  for (const Block& block : step.blocks) {
    for (const CheckedStep& inner : block) visit_steps(inner, visit);
  }
}

// Calls `visit` for every part of every formula in a step, and in the steps inside it.
template <typename Visit>
void visit_exprs(const CheckedStep& outermost, const Visit& visit) {
  visit_steps(outermost, [&](const CheckedStep& step) {
    for (const NamedExpr& field : step.fields) visit_exprs(field.value, visit);
    for (const NamedExpr& argument : step.arguments) visit_exprs(argument.value, visit);
  });
}

}  // namespace spellvm::compiler
