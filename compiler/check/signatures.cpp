#include "compiler/check/signatures.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/formulas.h"

namespace spellvm::compiler {
namespace {

using Version = FromFile<FunctionDeclaration>;

bool keeps_signature(const FunctionDeclaration& later, const CheckedFunction& function) {
  const auto same = [](const Declaration& a, const Declaration& b) { return a.name == b.name && a.type == b.type; };
  if (later.has_params && !absl::c_equal(later.params, function.declared_params, same)) return false;
  return later.returns ? later.returns == function.returns : !later.is_formula || function.returns.has_value();
}

std::string signature_of(const CheckedFunction& function) {
  std::string params;
  for (const Declaration& param : function.declared_params) {
    absl::StrAppend(&params, params.empty() ? "" : ", ", param.name, ": ", type_name(param.type));
  }
  return absl::StrCat(function.declaration->name, "(", params, "), which returns ",
                      type_name(function.returns.value_or(Type::Nothing)));
}

CheckedFunction first_version(Context& context, const Version& version) {
  const FunctionDeclaration& declaration = *version.node;
  CheckedFunction function;
  function.declaration = &declaration;
  function.file = version.file;
  function.declared_params = declaration.params;
  function.returns = declaration.returns;
  function.broken = declaration.broken;
  if (!declaration.is_formula || declaration.returns || declaration.broken) return function;

  function.awaits_type = version.file == context.spell.file;
  if (function.awaits_type) return function;
  const CheckedSpell& ancestor = context.spell_of(*version.file);
  const CheckedFunction* checked =
      declaration.is_value ? ancestor.find_value(declaration.name) : ancestor.find_function(declaration.name);
  function.broken = checked == nullptr || checked->broken;
  if (!function.broken) function.returns = checked->returns;
  return function;
}

// A declaration without steps asks for a function; it does not take away one that another base has supplied.
void apply_override(Context& context, const Version& version, CheckedFunction& function) {
  const FunctionDeclaration& later = *version.node;
  if (!function.broken && !later.broken && !keeps_signature(later, function)) {
    context.diagnostics.error(later.place, "override",
                              "an override must keep the signature of " + in_quotes(later.name),
                              "the base has " + signature_of(function));
    function.broken = !function.declaration->steps;
    return;
  }
  for (size_t i = 0; context.spells.is_annotated && i < std::min(later.params.size(), function.declared_params.size());
       ++i) {
    context.spell.annotations.overrides.emplace_back(function.declared_params[i].place, later.params[i].place);
  }
  if (!later.steps && !later.broken) return;
  function.declaration = &later;
  function.file = version.file;
  function.broken |= later.broken;
  if (later.has_params) function.declared_params = later.params;
}

CheckedFunction merge_versions(Context& context, std::span<const Version> versions) {
  CheckedFunction function = first_version(context, versions.front());
  for (const Version& later : versions.subspan(1)) apply_override(context, later, function);
  context.spell.has_gaps |= function.broken;
  return function;
}

CheckedFunction& add_function(Context& context, CheckedFunction merged) {
  CheckedFunction& function = context.spell.functions.emplace_back(std::move(merged));
  function.id = static_cast<uint32_t>(context.spell.functions.size() - 1);
  const SpellFile& outer = *context.file;
  context.enter(*function.file);
  FormulaChecker formulas(context);
  for (const Declaration& declared : function.declared_params) {
    CheckedVariable& param =
        context.scope.create(declared.name, declared.place, CheckedVariable::Kind::Parameter, declared.type);
    param.nesting = {};
    param.declaration = &declared;
    param.initial = as_default(formulas.default_of(declared).value_or(Expr()), declared.place);
    function.size_of_defaults += size_of(param.initial);
    function.params.push_back(&param);
  }
  context.enter(outer);
  return function;
}

void check_has_steps(Context& context, const CheckedFunction& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  const SpellFile& file = *context.spell.file;
  if (declaration.steps || function.broken || file.abstract || context.is_lost_in_spell(declaration.name)) return;
  context.diagnostics.error(
      file.place, "abstract",
      in_quotes(file.name) + " must supply the steps of the function " + in_quotes(declaration.name),
      R"(add it to "functions", or make this spell abstract too)");
}

void check_value_name(Context& context, const FunctionDeclaration& value) {
  const CheckedVariable* variable = find_by_name(context.spell.params, value.name);
  if (variable == nullptr) variable = find_by_name(context.spell.vars, value.name);
  const BuiltinName* builtin = find_builtin_name(value.name);
  if (variable == nullptr && (builtin == nullptr || may_be_hidden(*builtin))) return;
  const char* other = "a built-in name";
  if (variable != nullptr)
    other = variable->kind == CheckedVariable::Kind::Param ? "one of the params" : "one of the vars";
  context.diagnostics.error(value.place, "name-in-use",
                            in_quotes(value.name) + " is " + other + ", so it cannot name a value",
                            "choose another name");
}

}  // namespace

void declare_functions(Context& context) {
  CheckedSpell& spell = context.spell;
  // Pointers to the functions must stay good, and `super` adds each older version once at most.
  size_t most = spell.merged.values.size();
  for (const Versions& versions : spell.merged.functions) most += versions.size();
  spell.functions.reserve(most);

  for (const Versions& versions : spell.merged.functions)
    check_has_steps(context, add_function(context, merge_versions(context, versions)));
  for (const Versions& versions : spell.merged.values) add_function(context, merge_versions(context, versions));
  for (const FunctionDeclaration& value : spell.file->values) check_value_name(context, value);
}

const CheckedFunction* find_super(Context& context, const NameNode& name) {
  const CheckedFunction* latest = context.spell.find_function(name.text);
  Versions inherited;
  if (latest != nullptr) {
    const Versions& all = context.spell.merged.functions[latest->id];
    for (const SpellFile* ancestor : context.spell_of(*context.file).lineage) {
      const auto* found = absl::c_find_if(all, [&](const Version& version) { return version.file == ancestor; });
      if (found != all.end() && ancestor != context.file) inherited.push_back(*found);
    }
  }
  CheckedFunction merged = inherited.empty() ? CheckedFunction() : merge_versions(context, inherited);
  if (merged.broken) return nullptr;
  if (inherited.empty() || !merged.declaration->steps) {
    if (context.is_lost_in_spell(name.text)) return nullptr;
    context.diagnostics.error(
        name.place, "unknown-function",
        "no ancestor of " + in_quotes(context.file->name) + " gives steps to a function " + in_quotes(name.text),
        R"("super" runs an inherited version; without it, the call runs the spell's own)");
    return nullptr;
  }
  if (merged.declaration == latest->declaration) return latest;
  const CheckedFunction*& added = context.older_versions[merged.declaration];
  if (added == nullptr) added = &add_function(context, std::move(merged));
  return added;
}

}  // namespace spellvm::compiler
