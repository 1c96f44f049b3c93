#include "compiler/check/check.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>

#include "compiler/check/fold.h"
#include "compiler/check/formulas.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// What is left of the root frame when the most variables that may be live there are all vectors, and formulas have
// room.
constexpr uint32_t kMaxGlobalSlots = kMaxFrameSlots + 1 - 4 * kMaxLiveVariables;

bool same_signature(const FunctionDeclaration& a, const FunctionDeclaration& b) {
  const auto same = [](const Declaration& x, const Declaration& y) { return x.name == y.name && x.type == y.type; };
  return a.returns == b.returns && std::equal(a.params.begin(), a.params.end(), b.params.begin(), b.params.end(), same);
}

std::string signature_of(const FunctionDeclaration& function) {
  std::string params;
  for (const Declaration& param : function.params) {
    absl::StrAppend(&params, params.empty() ? "" : ", ", param.name, ": ", type_name(param.type));
  }
  return absl::StrCat(function.name, "(", params, "), which returns ",
                      type_name(function.returns.value_or(Type::Nothing)));
}

// Merges what a spell's lineage declares. Other spells need its params, so this is done for all before any step.
class Merger {
 public:
  explicit Merger(Context& context) : context_(context), spell_(context.spell), formulas_(context) {}

  void merge() {
    spell_.tags.push_back(spell_.name());
    for (const SpellFile* file : spell_.lineage) {
      merge_settings(*file);
      for (const Declaration& param : file->params) merge_variable(param, Variable::Kind::Param, params_);
      for (const Declaration& var : file->vars) merge_variable(var, Variable::Kind::Var, vars_);
      for (const FunctionDeclaration& function : file->functions) merge_function(function);
    }
    tags_.erase(spell_.name());
    spell_.tags.insert(spell_.tags.end(), tags_.begin(), tags_.end());
    for (const auto& [name, param] : params_) spell_.params.push_back(param);
    for (const auto& [name, var] : vars_) spell_.vars.push_back(var);
    for (const auto& [name, declaration] : functions_) add_function(*declaration);
  }

 private:
  using Variables = std::map<std::string_view, Variable*>;

  void merge_settings(const SpellFile& file) {
    tags_.insert(file.tags.begin(), file.tags.end());
    spell_.owner = file.owner.value_or(spell_.owner);
    spell_.recast = file.recast.value_or(spell_.recast);
    spell_.outlives_owner = file.outlives_owner.value_or(spell_.outlives_owner);
    spell_.per_caster = file.per_caster.value_or(spell_.per_caster);
  }

  std::optional<Expr> default_of(const Declaration& declaration) {
    if (declaration.default_value == nullptr) return std::nullopt;
    if (declaration.type == Type::Nothing) return Expr();
    const Strings strings = item_of(declaration.type) == Type::String ? Strings::AreText : Strings::AreFormulas;
    return formulas_.constant(*declaration.default_value, declaration.type, strings, in_quotes(declaration.name));
  }

  // A bare constant that overrides is read as the type that it inherits, so that [0, 0, 1] can stand for a vec3.
  void merge_variable(const Declaration& declaration, Variable::Kind kind, Variables& variables) {
    Variable*& variable = variables[declaration.name];
    const Type inherited = variable != nullptr ? variable->type : Type::Nothing;
    Expr initial;
    Type type = declaration.type;
    if (declaration.is_bare_constant) {
      const std::string what = in_quotes(declaration.name) + (variable != nullptr ? ", as in the base," : "");
      initial = formulas_.constant(*declaration.default_value, inherited, Strings::AreText, what);
      type = initial.type;
    } else {
      initial = default_of(declaration).value_or(empty_value(type, declaration.place));
    }

    if (variable == nullptr) {
      variable = &context_.scope.create(declaration.name, declaration.place, kind, type);
    } else if (type != inherited && type != Type::Nothing && inherited != Type::Nothing) {
      context_.diagnostics.error(declaration.place, "override",
                                 in_quotes(declaration.name) + " is " + with_article(inherited) + " in " +
                                     variable->place.source->name() + ", and an override must keep that type",
                                 "give it the same type, or another name");
    }
    variable->place = declaration.place;
    variable->initial = std::move(initial);
  }

  // A declaration without steps asks for a function; it does not take away one that another base has supplied.
  void merge_function(const FunctionDeclaration& function) {
    const FunctionDeclaration*& merged = functions_[function.name];
    if (merged != nullptr && !merged->broken && !function.broken && !same_signature(*merged, function)) {
      context_.diagnostics.error(function.place, "override",
                                 "an override must keep the signature of " + in_quotes(function.name),
                                 "the base has " + signature_of(*merged));
      overrides_differ_ = true;
    } else if (merged == nullptr || function.steps != nullptr || function.broken) {
      merged = &function;
    }
  }

  void add_function(const FunctionDeclaration& declaration) {
    Function& function = spell_.functions.emplace_back();
    function.id = static_cast<uint32_t>(spell_.functions.size() - 1);
    function.declaration = &declaration;
    for (const Declaration& param : declaration.params) {
      function.params.push_back(&context_.scope.create(param.name, param.place, Variable::Kind::Parameter, param.type));
      function.params.back()->initial = default_of(param);
    }
    if (declaration.steps == nullptr && !declaration.broken && !spell_.file->abstract && !overrides_differ_) {
      context_.diagnostics.error(
          spell_.file->place, "abstract",
          in_quotes(spell_.name()) + " must supply the steps of the function " + in_quotes(declaration.name),
          R"(add it to "functions", or make this spell abstract too)");
    }
  }

  Context& context_;
  Spell& spell_;
  FormulaChecker formulas_;
  std::set<std::string> tags_;
  Variables params_;
  Variables vars_;
  std::map<std::string_view, const FunctionDeclaration*> functions_;
  bool overrides_differ_ = false;
};

void declare_globals(Context& context) {
  uint32_t slots = 0;
  for (const std::vector<Variable*>* variables : {&context.spell.params, &context.spell.vars}) {
    for (Variable* variable : *variables) {
      context.scope.declare(*variable);
      const bool had_room = slots <= kMaxGlobalSlots;
      slots += width_of(variable->type);
      if (!had_room || slots <= kMaxGlobalSlots) continue;
      context.diagnostics.error(
          variable->place, "limit",
          absl::StrCat("params and vars hold more than the limit of ", kMaxGlobalSlots, " values"),
          "keep values in a list");
    }
  }
  context.scope.end_of_globals();
}

void check_function(Context& context, Function& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  if (declaration.broken) return;
  context.effects.here().function = &function;
  const size_t mark = context.scope.open();
  for (Variable* param : function.params) context.scope.declare(*param);
  StepChecker checker(context);
  function.steps = checker.check_block(declaration.steps);
  context.scope.close(mark);
  context.effects.here().function = nullptr;

  if (declaration.returns && declaration.steps != nullptr && !checker.skipped_a_step() &&
      falls_through(function.steps)) {
    context.diagnostics.error(declaration.place, "missing-return",
                              "the function " + in_quotes(declaration.name) + " does not return on every path",
                              "end its steps with a return");
  }
}

void check_body(Context& context) {
  Spell& spell = context.spell;
  declare_globals(context);
  FormulaChecker formulas(context);
  const Json* cooldown = nullptr;
  const Json* steps = nullptr;
  for (const SpellFile* file : spell.lineage) {
    if (file->requirement != nullptr) {
      spell.requirements.push_back(formulas.declared(*file->requirement, Type::Bool, R"("requires")"));
    }
    if (file->cooldown != nullptr) cooldown = file->cooldown;
    if (file->steps != nullptr) steps = file->steps;
  }
  if (cooldown != nullptr) spell.cooldown = formulas.declared(*cooldown, Type::Number, R"("cooldown")");
  if (steps == nullptr && !spell.file->abstract && spell.lineage.size() > 1) {
    context.diagnostics.error(spell.file->place, "missing-key",
                              "neither " + in_quotes(spell.name()) + R"( nor what it extends has "steps")",
                              R"(add them, or make this spell abstract)");
  }
  spell.steps = StepChecker(context).check_block(steps);
  for (Function& function : spell.functions) check_function(context, function);
  context.effects.check_calls();
}

}  // namespace

void check_host(const Program& program, Diagnostics& diagnostics) {
  Spell no_spell;
  Context context(program, no_spell, diagnostics);
  FormulaChecker formulas(context);
  for (const Host::Entries* entries : {&program.host.ops, &program.host.queries, &program.host.events}) {
    for (const auto& [name, entry] : *entries) {
      for (const HostParam& param : entry.params) {
        if (param.default_value != nullptr) formulas.host_default(param, param.place);
      }
    }
  }
}

void check_spells(Program& program, Diagnostics& diagnostics) {
  for (Spell& spell : program.spells) {
    Context context(program, spell, diagnostics);
    if (!spell.lineage.empty()) Merger(context).merge();
  }
  for (Spell& spell : program.spells) {
    Context context(program, spell, diagnostics);
    if (!spell.lineage.empty()) check_body(context);
  }
}

}  // namespace spellvm::compiler
