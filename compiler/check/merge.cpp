#include "compiler/check/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/check/constants.h"
#include "compiler/check/formulas.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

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
        return file->tags.size() + file->functions.size() + file->values.size() + file->handlers.size() +
               file->requirements.size() + size_of_declarations(file->params) + size_of_declarations(file->vars) +
               size_of_declarations(file->meta);
      };
      if (!may_inherit(*file, size)) return false;
      merge_file(*file);
    }
    tags_.erase(spell_.name());
    spell_.tags.push_back(spell_.name());
    spell_.tags.insert(spell_.tags.end(), tags_.begin(), tags_.end());
    for (const auto& [name, param] : params_) spell_.params.push_back(param);
    for (const auto& [name, var] : vars_) spell_.vars.push_back(var);
    for (auto& [name, value] : meta_) spell_.meta.push_back({name, std::move(value)});

    const auto may_inherit_part = [&](const auto& part) {
      return part.node == nullptr || may_inherit(*part.file, [&] { return size_of(*part.node); });
    };
    MergedParts& parts = spell_.merged;
    for (const auto& [name, handler] : handlers_) parts.handlers.push_back(handler);
    for (auto& [name, versions] : functions_) parts.functions.push_back(std::move(versions));
    for (auto& [name, versions] : values_) parts.values.push_back(std::move(versions));
    pruner.prune(context_);
    return std::all_of(parts.requirements.begin(), parts.requirements.end(), may_inherit_part) &&
           std::all_of(parts.handlers.begin(), parts.handlers.end(), may_inherit_part) &&
           may_inherit_part(parts.cooldown) && may_inherit_part(parts.charges) && may_inherit_part(parts.steps) &&
           may_inherit_all(parts.functions) && may_inherit_all(parts.values);
  }

 private:
  using Variables = std::map<std::string_view, CheckedVariable*>;
  using Functions = std::map<std::string_view, Versions>;

  template <typename Size>
  bool may_inherit(const SpellFile& file, const Size& size) {
    return &file == spell_.file || (!context_.copies.is_spent() && context_.may_copy(size(), spell_.file->place));
  }

  void merge_file(const SpellFile& file) {
    context_.enter(file);
    merge_settings(file);
    for (const Declaration& param : file.params) merge_variable(param, CheckedVariable::Kind::Param, params_);
    for (const Declaration& var : file.vars) merge_variable(var, CheckedVariable::Kind::Var, vars_);
    for (const Declaration& entry : file.meta) merge_meta(entry);
    for (const FunctionDeclaration& function : file.functions) merge_function(function, file, functions_);
    for (const FunctionDeclaration& value : file.values) merge_function(value, file, values_);
    for (const HandlerDeclaration& handler : file.handlers) merge_handler(handler, file);
    for (const NameNode& base : file.bases)
      context_.notes.refer(base.place, *context_.spells.find_spell(base.text)->file);

    const auto replaced = context_.spells.replaced_defaults.find(file.name);
    if (replaced == context_.spells.replaced_defaults.end()) return;
    context_.notes.cover(nullptr);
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
    for (const RequirementNode& requirement : file.requirements)
      spell_.merged.requirements.push_back({&requirement, &file});
    if (file.charges) spell_.merged.charges = {&*file.charges, &file};
    if (file.cooldown) spell_.merged.cooldown = {&*file.cooldown, &file};
    if (file.steps) spell_.merged.steps = {&*file.steps, &file};
    spell_.owner = file.owner.value_or(spell_.owner);
    spell_.recast = file.recast.value_or(spell_.recast);
    spell_.outlives_owner = file.outlives_owner.value_or(spell_.outlives_owner);
    spell_.per_caster = file.per_caster.value_or(spell_.per_caster);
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
      initial = formulas_.default_of(declaration).value_or(empty_value(type, declaration.place));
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
    if (!declaration.description.empty()) variable->description = declaration.description;
    variable->initial = std::move(initial);
    context_.notes.refer(declaration.place, *variable, Reference::Role::Declares);
  }

  // An override may change the type. It takes the inherited one only where JSON cannot say: for a vec3, and for [].
  void merge_meta(const Declaration& entry) {
    Expr& value = meta_[entry.name];
    if (!entry.is_bare_constant) {
      value = formulas_.default_of(entry).value_or(empty_value(entry.type, entry.place));
      return;
    }
    const ValueNode& given = *entry.default_value;
    const bool keeps_type =
        given.kind == ValueNode::Kind::List &&
        (value.type == Type::Vec3 ? given.items.size() == 3 : is_list(value.type) && given.items.empty());
    value = formulas_.constant(given, keeps_type ? value.type : Type::Nothing, Strings::AreText, in_quotes(entry.name));
  }

  void merge_function(const FunctionDeclaration& function, const SpellFile& file, Functions& functions) {
    Versions& versions = functions[function.name];
    if (!versions.empty()) note_override(versions.back().node->place, function.place);
    versions.push_back({&function, &file});
  }

  void merge_handler(const HandlerDeclaration& handler, const SpellFile& file) {
    if (handler.step) {
      handlers_[handler.name.text] = {&*handler.step, &file};
    } else {
      handlers_.erase(handler.name.text);
    }
  }

  bool may_inherit_all(const std::vector<Versions>& functions) {
    for (const Versions& versions : functions) {
      for (const FromFile<FunctionDeclaration>& version : versions) {
        const FunctionDeclaration& function = *version.node;
        const auto size = [&] {
          return size_of_declarations(function.params) + (function.steps ? size_of(*function.steps) : 0);
        };
        if (!may_inherit(*version.file, size)) return false;
      }
    }
    return true;
  }

  Context& context_;
  CheckedSpell& spell_;
  FormulaChecker formulas_;
  std::set<std::string_view> tags_;
  Variables params_;
  Variables vars_;
  std::map<std::string_view, Expr> meta_;
  Functions functions_;
  Functions values_;
  std::map<std::string_view, FromFile<StepNode>> handlers_;
};

}  // namespace

void merge_lineage(Context& context, Pruner& pruner) {
  if (!Merger(context).merge(pruner)) context.spell.lineage.clear();
}

}  // namespace spellvm::compiler
