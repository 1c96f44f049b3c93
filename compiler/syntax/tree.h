// The syntax tree of a spell file: what the file says, before `extends` is merged or any name is looked up.
//
// A tree never changes once it is built, so every spell that inherits from a file shares that file's tree. Every file
// has one, however broken it is. What could not be read is an error node, and has been reported, so later stages pass
// over it in silence. The one exception is a string: only the checker knows whether a string is text or a formula, so
// the tree holds both readings, and the checker reports the formula's error if it takes that one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"
#include "compiler/syntax/formula.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/step_table.h"
#include "vm/format/code.h"

namespace spellvm::compiler {

// A key, or a string that is never a formula.
struct NameNode {
  std::string text;
  Place place;  // It includes the quotes.
};

// What a field that takes a formula holds.
struct ValueNode {
  enum class Kind : uint8_t {
    Error,
    Null,
    Bool,  // `number` is 0 or 1.
    Number,
    String,   // It is either `text` or `formula`.
    List,     // It has `items`, which make a vec3 where one is expected.
    Formula,  // It is {"expr": items[0]}.
    Object,   // Any other object, which is never right. What to write instead depends on the expected type.
  };

  Kind kind = Kind::Error;
  uint32_t end = 0;
  Place place;  // For a list or object this is only the opening bracket.
  double number = 0;
  std::string text;
  std::unique_ptr<const FormulaTree> formula;
  std::vector<ValueNode> items;

  Place range() const { return {place.source, place.offset, end - place.offset}; }
};

struct FieldNode {
  FieldId id = FieldId::Other;
  NameNode key;
  ValueNode value;
};

// The "with" of a step.
struct ArgumentsNode {
  Place place;
  Place range;
  std::vector<FieldNode> fields;
  bool lacks_parts = false;  // An error may have hidden some fields.
};

struct StepNode;

// A list of steps. If the file leaves it out, it is empty and its range has no source.
struct BlockNode {
  Place range;
  std::vector<StepNode> steps;
  bool lacks_parts = false;
};

struct StepNode {
  // Any op that is not built in is a HostOp, since only the checker knows the host's. Its fields are all of its keys.
  // So is a built-in step that gives way to a host's op.
  StepKind kind = StepKind::Error;
  bool has_bad_keys = false;  // A key is unknown, missing or hidden by an error.
  NameNode op;
  Place range;

  std::optional<NameNode> subject;  // The variable, function or event that it names.
  std::optional<NameNode> as;
  std::optional<NameNode> named;
  std::optional<Type> type;  // It is Nothing if the type is unknown.
  double priority = 0;
  std::vector<FieldId> flags;  // The fields that are true.
  std::vector<NameNode> allow;

  std::vector<FieldNode> fields;  // The fields that take formulas, including "when".
  std::unique_ptr<const ArgumentsNode> with;
  std::vector<BlockNode> blocks;  // They are `do`; or `then` and `else`; or the branches.

  bool has_flag(FieldId id) const;

  // Each gives null if the step does not have the field.
  const ValueNode* field(FieldId id) const;
  const ValueNode* field(std::string_view key) const;
};

// One of `params` or `vars`, or a function's parameter.
struct Declaration {
  std::string name;
  Place place;
  bool is_bare_constant = false;  // If so, the constant gives the type.
  Type type = Type::Nothing;
  std::unique_ptr<const ValueNode> default_value;
  std::string description;
};

// One of `functions`, or one of `values`, which is much like a function without parameters.
struct FunctionDeclaration {
  std::string name;
  Place place;
  Place range;
  std::string description;
  std::vector<Declaration> params;
  std::optional<Type> returns;
  std::optional<BlockNode> steps;  // If the file gives only a formula, this is one step that returns it.
  bool has_params = false;         // The file gives "params". Otherwise an override takes those of what it overrides.
  bool is_formula = false;
  bool is_value = false;
  bool broken = false;  // Its signature has an error, so calls are not checked against it.
};

struct HandlerDeclaration {
  NameNode name;
  std::optional<StepNode> step;  // It is absent if the file removes the handler.
};

struct RequirementNode {
  ValueNode cond;
  std::string reason;
};

constexpr std::array<std::string_view, 1> kLanguageNames = {"1.1"};

// These are in the order of Owner and Recast.
constexpr std::array<std::string_view, 3> kOwnerNames = {"caster", "target", "none"};
constexpr std::array<std::string_view, 5> kRecastNames = {"stack", "ignore", "restart", "signal", "refresh"};

struct SpellFile {
  std::string name;
  Place place;  // The place of its name, or else of its start.
  Place range;
  bool broken = false;      // Too little could be read to check its steps or those of its heirs.
  bool is_deep = false;     // Walking its tree may need run_with_stack_for().
  bool is_cut_off = false;  // The end is missing, so the file may well declare any name.
  Words lost_words;         // A syntax error hid these, so the file may well declare names among them.

  bool abstract = false;
  std::string description;
  std::vector<NameNode> allow;
  std::vector<NameNode> bases;
  std::vector<NameNode> tags;
  std::vector<Declaration> params;
  std::vector<Declaration> vars;
  std::vector<Declaration> meta;
  std::vector<RequirementNode> requirements;
  bool lists_requirements = false;  // Its `requires` is more than one plain formula.
  std::vector<FunctionDeclaration> functions;
  std::vector<FunctionDeclaration> values;
  std::vector<HandlerDeclaration> handlers;
  bool has_language_key = false;  // The names that version 1.1 added then win over those of a host file.

  // Each is absent unless this file sets it.
  std::optional<Owner> owner;
  std::optional<Recast> recast;
  Place recast_place;
  std::optional<bool> outlives_owner;
  std::optional<bool> per_caster;
  std::optional<ValueNode> cooldown;
  std::optional<ValueNode> charges;
  std::optional<BlockNode> steps;
};

// Calls `visit` for the step, and for each step inside it.
template <typename Visit>
void visit_nodes(const StepNode& step, const Visit& visit) {
  visit(step);
  for (const BlockNode& block : step.blocks) {
    for (const StepNode& inner : block.steps) visit_nodes(inner, visit);
  }
}

template <typename Visit>
void visit_nodes(const BlockNode& block, const Visit& visit) {
  for (const StepNode& step : block.steps) visit_nodes(step, visit);
}

// Calls `visit` for the value, and for each value inside it.
template <typename Visit>
void visit_nodes(const ValueNode& value, const Visit& visit) {
  visit(value);
  for (const ValueNode& item : value.items) visit_nodes(item, visit);
}

// Calls `visit` for each value of the step itself, and not for those of the steps inside it.
template <typename Visit>
void visit_values(const StepNode& step, const Visit& visit) {
  for (const FieldNode& field : step.fields) visit_nodes(field.value, visit);
  if (step.with == nullptr) return;
  for (const FieldNode& field : step.with->fields) visit_nodes(field.value, visit);
}

}  // namespace spellvm::compiler
