#include "compiler/lint/assets.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

#include "compiler/check/arguments.h"
#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "compiler/syntax/json_writer.h"

namespace spellvm::compiler {
namespace {

namespace fs = std::filesystem;

// Goes by the folders' listings, so that letter case is checked on systems that ignore it too.
class AssetFolder {
 public:
  explicit AssetFolder(fs::path root) : root_(std::move(root)) {}

  void check(const Expr& path, const Site& site) {
    std::string found;
    const fs::path wanted = path_of(path.text).lexically_normal();
    for (const fs::path& part : wanted) {
      const Listing& listing = listing_of(found);
      const std::string* name = find(listing, utf8_of(part));
      if (name == nullptr) return report_missing(path, site, found, utf8_of(part));
      found += (found.empty() ? "" : "/") + *name;
    }
    std::error_code ignored;
    if (!fs::is_regular_file(root_ / path_of(found), ignored)) {
      site.warn(Rule::MissingAsset, path.place, "the asset " + in_quotes(path.text) + " is not a file",
                "name a file inside the assets folder");
    } else if (found != utf8_of(wanted)) {
      site.warn(Rule::AssetCase, path.place,
                "the letter case of " + in_quotes(path.text) + " differs from the file's, which some systems refuse",
                "write " + json_string(found));
    }
  }

 private:
  using Listing = std::multimap<std::string, std::string>;  // from the name in lower case to the name

  const Listing& listing_of(const std::string& folder) {
    const auto [entry, is_new] = listings_.try_emplace(folder);
    if (!is_new) return entry->second;
    std::error_code error;
    for (fs::directory_iterator file(root_ / path_of(folder), error); !error && file != fs::directory_iterator();
         file.increment(error)) {
      const std::string name = utf8_of(file->path().filename());
      entry->second.emplace(absl::AsciiStrToLower(name), name);
    }
    return entry->second;
  }

  // The very name if it is there, or else one that differs in case. Gives null if there is neither.
  static const std::string* find(const Listing& listing, const std::string& name) {
    const auto [first, last] = listing.equal_range(absl::AsciiStrToLower(name));
    if (first == last) return nullptr;
    const auto exact = std::find_if(first, last, [&](const auto& entry) { return entry.second == name; });
    return &(exact != last ? exact : first)->second;
  }

  void report_missing(const Expr& path, const Site& site, const std::string& folder, const std::string& name) {
    Closest closest(name);
    if (site.diagnostics().worth_a_search(path.place)) {
      for (const auto& [lower, known] : listing_of(folder)) closest.consider(known);
    }
    const bool has_backslash = path.text.find('\\') != std::string::npos;
    site.warn(Rule::MissingAsset, path.place,
              "the asset " + in_quotes(path.text) + " is missing: not found in " + utf8_of(root_),
              has_backslash ? "write paths with /" : closest.hint("add the file, or give its path from that folder"));
  }

  fs::path root_;
  std::map<std::string, Listing> listings_;
};

}  // namespace

void AssetLint::add(const LintedSpell& linted) {
  add_defaults(linted);
  for (const CheckedStep* step : linted.steps()) add_step(linted.spells(), *step, linted.site_of(*step));
  for (const CheckedFunction& function : linted.spell().functions) {
    for (const CheckedStep& outermost : function.steps) {
      visit_steps(outermost, [&](const CheckedStep& step) {
        if (step.kind != StepKind::Return || step.fields.empty()) return;
        add_value(&function, step.fields[0].value, linted.site_of(step));
      });
    }
  }
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    visit_exprs(*formula.expr, [&](const Expr& part) { add_call(linted.spells(), part, formula.site); });
  }
}

const Expr& AssetLint::placed(const Expr& argument, const Place& call) {
  const bool is_text_default = argument.is_default && item_of(argument.type) == Type::String;
  return is_text_default ? defaults_.emplace_back(as_default(argument, call)) : argument;
}

void AssetLint::add_call(const SpellSet& spells, const Expr& call, const Site& site) {
  if (call.kind != ExprKind::Function && call.kind != ExprKind::Query) return;
  const std::vector<const Expr*> operands = all_operands(spells, call);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (call.kind == ExprKind::Function) {
      add_value(call.function->params[i], placed(*operands[i], call.place), site);
    } else if (call.query->params[i].asset) {
      paths_.push_back({&placed(*operands[i], call.place), site});
    }
  }
}

// An abstract spell's defaults may be placeholders. Those that an heir keeps are checked with the heir.
void AssetLint::add_defaults(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  if (spell.file->abstract) return;
  absl::flat_hash_map<std::string_view, const SpellFile*> declarers;
  for (const SpellFile* file : spell.lineage) {
    for (const Declaration& param : file->params) declarers[param.name] = file;
    for (const Declaration& var : file->vars) declarers[var.name] = file;
  }
  for (const std::vector<CheckedVariable*>* variables : {&spell.params, &spell.vars}) {
    for (const CheckedVariable* variable : *variables) {
      add_value(variable, variable->initial, linted.site_of(*declarers[variable->name]));
    }
  }
}

void AssetLint::add_step(const SpellSet& spells, const CheckedStep& step, const Site& site) {
  if (step.variable != nullptr) {
    if (const Expr* value = step.field(step.kind == StepKind::ForEach ? FieldId::In : FieldId::Value)) {
      add_value(step.variable, *value, site);
    }
  }
  const std::vector<const Expr*> arguments = all_arguments(spells, step);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (step.kind == StepKind::HostOp && step.host->params[i].asset) {
      paths_.push_back({&placed(*arguments[i], step.place), site});
    } else if (step.kind == StepKind::Call) {
      add_value(step.function->params[i], placed(*arguments[i], step.place), site);
    } else if (step.kind == StepKind::Cast && step.spell != nullptr) {
      add_value(find_by_name(step.spell->params, step.arguments[i].name), *arguments[i], site);
    }
  }
}

void AssetLint::add_value(const void* holder, const Expr& expr, const Site& site) {
  if (item_of(expr.type) == Type::String) values_[holder].push_back({&expr, site});
}

// Adds the formulas whose text may become that of `value`. Each holder is followed once.
void AssetLint::follow(const Value& value) {
  const Expr& expr = *value.expr;
  if (expr.kind == ExprKind::Variable || expr.kind == ExprKind::Function) {
    const void* holder = expr.kind == ExprKind::Variable ? static_cast<const void*>(expr.variable) : expr.function;
    const std::vector<Value> values = std::exchange(values_[holder], {});
    paths_.insert(paths_.end(), values.begin(), values.end());
  } else if (expr.kind != ExprKind::Query && expr.kind != ExprKind::Comprehension) {
    for (const Expr& operand : expr.operands) {
      if (item_of(operand.type) == Type::String) paths_.push_back({&operand, value.site});
    }
  }
}

void AssetLint::report(const fs::path& folder) {
  AssetFolder assets(folder);
  while (!paths_.empty()) {
    const Value value = paths_.back();
    paths_.pop_back();
    if (value.expr->kind != ExprKind::Constant) {
      follow(value);
    } else if (!value.expr->text.empty()) {
      assets.check(*value.expr, value.site);
    }
  }
}

}  // namespace spellvm::compiler
