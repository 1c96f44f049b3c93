#include "compiler/check/merge.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/check/formulas.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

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

size_t size_of_declarations(const std::vector<Declaration>& declarations) {
  size_t size = 0;
  for (const Declaration& one : declarations) size += one.default_value != nullptr ? size_of(*one.default_value) : 1;
  return size;
}

class Merger {
 public:
  explicit Merger(Context& context) : context_(context), spell_(context.spell), formulas_(context) {}

  // The result is false if the limit on copies is passed.
  bool merge(Pruner& pruner) {
    for (const SpellFile* file : spell_.lineage) {
      const auto size = [&] {
        return file->tags.size() + file->functions.size() + size_of_declarations(file->params) +
               size_of_declarations(file->vars);
      };
      if (!may_inherit(*file, size)) return false;
      merge_file(*file);
    }
    tags_.erase(spell_.name());
    spell_.tags.push_back(spell_.name());
    spell_.tags.insert(spell_.tags.end(), tags_.begin(), tags_.end());
    for (const auto& [name, param] : params_) spell_.params.push_back(param);
    for (const auto& [name, var] : vars_) spell_.vars.push_back(var);

    const auto may_inherit_part = [&](const auto& part) {
      return part.node == nullptr || may_inherit(*part.file, [&] { return size_of(*part.node); });
    };
    const MergedParts& parts = spell_.merged;
    return std::all_of(parts.requirements.begin(), parts.requirements.end(), may_inherit_part) &&
           may_inherit_part(parts.cooldown) && may_inherit_part(parts.steps) && add_functions(pruner);
  }

 private:
  using Variables = std::map<std::string_view, CheckedVariable*>;

  template <typename Size>
  bool may_inherit(const SpellFile& file, const Size& size) {
    return &file == spell_.file || (!context_.copies.is_spent() && context_.may_copy(size(), spell_.file->place));
  }

  void merge_file(const SpellFile& file) {
    context_.enter(file);
    merge_settings(file);
    for (const Declaration& param : file.params) merge_variable(param, CheckedVariable::Kind::Param, params_);
    for (const Declaration& var : file.vars) merge_variable(var, CheckedVariable::Kind::Var, vars_);
    for (const FunctionDeclaration& function : file.functions) merge_function(function, file);
    for (const NameNode& base : file.bases)
      context_.notes.refer(base.place, *context_.spells.find_spell(base.text)->file);

    const auto replaced = context_.spells.replaced_defaults.find(file.name);
    if (replaced == context_.spells.replaced_defaults.end()) return;
    context_.notes.switch_on(false);
    for (const Declaration& param : replaced->second) replace_default(param, file);
  }

  void replace_default(const Declaration& param, const SpellFile& file) {
    if (const auto found = params_.find(param.name); found != params_.end()) {
      CheckedVariable& variable = *found->second;
      if (variable.type == Type::Nothing) return;
      variable.initial =
          formulas_.constant(*param.default_value, variable.type, Strings::AreText, in_quotes(param.name));
    } else if (!context_.is_lost_in_spell(param.name)) {
      Closest closest(param.name);
      if (context_.diagnostics.worth_a_search(param.place)) {
        for (const auto& [name, variable] : params_) closest.consider(name);
      }
      context_.diagnostics.error(param.place, "unknown-key",
                                 in_quotes(file.name) + " has no param " + in_quotes(param.name),
                                 closest.hint(R"(declare it in that spell's "params")"));
    }
  }

  void note_override(const Place& earlier, const Place& later) {
    if (context_.spells.is_annotated) spell_.annotations.overrides.emplace_back(earlier, later);
  }

  void merge_settings(const SpellFile& file) {
    for (const NameNode& tag : file.tags) tags_.insert(tag.text);
    if (file.requirement) spell_.merged.requirements.push_back({&*file.requirement, &file});
    if (file.cooldown) spell_.merged.cooldown = {&*file.cooldown, &file};
    if (file.steps) spell_.merged.steps = {&*file.steps, &file};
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
  void merge_variable(const Declaration& declaration, CheckedVariable::Kind kind, Variables& variables) {
    CheckedVariable*& variable = variables[declaration.name];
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
    if (variable->declaration != nullptr) note_override(variable->place, declaration.place);
    variable->place = declaration.place;
    variable->declaration = &declaration;
    variable->initial = std::move(initial);
    context_.notes.refer(declaration.place, *variable, Reference::Role::Declares);
  }

  // A declaration without steps asks for a function; it does not take away one that another base has supplied.
  void merge_function(const FunctionDeclaration& function, const SpellFile& file) {
    context_.notes.refer(function.place, function, Reference::Role::Declares);
    MergedFunction& merged = functions_[function.name];
    const FunctionDeclaration* earlier = merged.declaration;
    if (earlier != nullptr && !earlier->broken && !function.broken && !same_signature(*earlier, function)) {
      context_.diagnostics.error(function.place, "override",
                                 "an override must keep the signature of " + in_quotes(function.name),
                                 "the base has " + signature_of(*earlier));
      overrides_differ_ = true;
    } else if (earlier == nullptr || function.steps || function.broken) {
      merged = {&function, &file};
    }
    if (earlier == nullptr) return;
    note_override(earlier->place, function.place);
    for (size_t i = 0; i < std::min(earlier->params.size(), function.params.size()); ++i) {
      note_override(earlier->params[i].place, function.params[i].place);
    }
  }

  bool add_functions(Pruner& pruner) {
    std::vector<MergedFunction> functions;
    functions.reserve(functions_.size());
    for (const auto& [name, function] : functions_) functions.push_back(function);
    pruner.prune(functions, context_);
    spell_.functions.reserve(functions.size());
    for (const MergedFunction& function : functions) {
      const FunctionDeclaration& declaration = *function.declaration;
      const auto size = [&] {
        return size_of_declarations(declaration.params) + (declaration.steps ? size_of(*declaration.steps) : 0);
      };
      if (!may_inherit(*function.file, size)) return false;
      add_function(declaration, *function.file);
    }
    return true;
  }

  void add_function(const FunctionDeclaration& declaration, const SpellFile& file) {
    context_.enter(file);
    CheckedFunction& function = spell_.functions.emplace_back();
    function.id = static_cast<uint32_t>(spell_.functions.size() - 1);
    function.declaration = &declaration;
    function.file = &file;
    for (const Declaration& declared : declaration.params) {
      CheckedVariable& param =
          context_.scope.create(declared.name, declared.place, CheckedVariable::Kind::Parameter, declared.type);
      param.declaration = &declared;
      param.initial = as_default(default_of(declared).value_or(Expr()), declared.place);
      function.size_of_defaults += size_of(param.initial);
      function.params.push_back(&param);
    }
    if (!declaration.steps && !declaration.broken && !spell_.file->abstract && !overrides_differ_ &&
        !context_.is_lost_in_spell(declaration.name)) {
      context_.diagnostics.error(
          spell_.file->place, "abstract",
          in_quotes(spell_.name()) + " must supply the steps of the function " + in_quotes(declaration.name),
          R"(add it to "functions", or make this spell abstract too)");
    }
  }

  Context& context_;
  CheckedSpell& spell_;
  FormulaChecker formulas_;
  std::set<std::string_view> tags_;
  Variables params_;
  Variables vars_;
  std::map<std::string_view, MergedFunction> functions_;
  bool overrides_differ_ = false;
};

}  // namespace

void merge_lineage(Context& context, Pruner& pruner) {
  if (!Merger(context).merge(pruner)) context.spell.lineage.clear();
}

}  // namespace spellvm::compiler
