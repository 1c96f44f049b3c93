#include "compiler/check/hosts.h"

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/check/formulas.h"

namespace spellvm::compiler {
namespace {

// `rivals` is where an earlier entry with the same name would be.
void add_entry(const HostEntry& entry, bool is_standard, Host::Entries& entries, Host::Entries& rivals,
               Diagnostics& diagnostics) {
  const auto earlier = rivals.find(entry.name);
  if (earlier != rivals.end() && !earlier->second.standard) {
    return diagnostics.error(entry.place, "name-in-use",
                             in_quotes(entry.name) + " is already declared in " + earlier->second.place.source->name(),
                             "keep one of the two");
  }
  rivals.erase(entry.name);
  entries.emplace(entry.name, entry).first->second.standard = is_standard;
}

void add_choice(HostParam& param, const std::string& text) {
  if (param.one_of_set.insert(text).second) param.one_of.push_back(text);
}

// A lone string is text only for a string, and a formula for a list.
void add_default_as_choice(HostParam& param) {
  if (param.default_value == nullptr) return;
  const ValueNode& value = *param.default_value;
  if (value.kind == ValueNode::Kind::String && !is_list(param.type)) add_choice(param, value.text);
  if (value.kind != ValueNode::Kind::List) return;
  for (const ValueNode& item : value.items) {
    if (item.kind == ValueNode::Kind::String) add_choice(param, item.text);
  }
}

}  // namespace

void add_host_file(const HostFile& file, bool is_standard, Host& host, Diagnostics& diagnostics) {
  // Steps that are written for a faulty entry would look wrong against the standard one that it was to replace.
  for (const std::string& name : file.faulty_entries) {
    for (Host::Entries* entries : {&host.ops, &host.queries, &host.events}) {
      if (const auto found = entries->find(name); found != entries->end() && found->second.standard)
        entries->erase(found);
    }
  }
  host.doubtful_words.insert(file.doubtful_words.begin(), file.doubtful_words.end());
  host.has_unreadable_file |= file.is_unreadable;

  // A game binds by name alone, so ops and queries share their names.
  const auto rivals_of = [&](const HostEntry& entry) -> Host::Entries& {
    return host.ops.contains(entry.name) ? host.ops : host.queries;
  };
  for (const HostEntry& op : file.ops) add_entry(op, is_standard, host.ops, rivals_of(op), diagnostics);
  for (const HostEntry& query : file.queries)
    add_entry(query, is_standard, host.queries, rivals_of(query), diagnostics);
  for (const HostEntry& event : file.events) add_entry(event, is_standard, host.events, host.events, diagnostics);
}

void apply_names(std::span<const HostFile* const> files, Host& host, Diagnostics& diagnostics) {
  absl::flat_hash_map<std::string, std::vector<HostParam*>> open_params;
  if (std::all_of(files.begin(), files.end(), [](const HostFile* file) { return file->names.empty(); })) return;
  for (Host::Entries* entries : {&host.ops, &host.queries, &host.events}) {
    for (auto& [name, entry] : *entries) {
      for (HostParam& param : entry.params) {
        if (item_of(param.type) != Type::String || !param.one_of.empty()) continue;
        open_params[param.name].push_back(&param);
        open_params[name + "." + param.name].push_back(&param);
      }
    }
  }
  CopyBudget copies;
  for (const HostFile* file : files) {
    for (const auto& [key, texts] : file->names) {
      for (HostParam* param : open_params[key.text]) {
        if (!copies.spend(texts.size(), key.place, diagnostics)) return;
        for (const std::string& text : texts) add_choice(*param, text);
      }
    }
  }
  for (const auto& [key, params] : open_params) {
    for (HostParam* param : params) {
      if (!param->one_of.empty()) add_default_as_choice(*param);
    }
  }
}

void check_host_defaults(SpellSet& spells, CopyBudget& copies, Diagnostics& diagnostics) {
  CheckedSpell no_spell;
  Context context(spells, no_spell, copies);
  FormulaChecker formulas(context);
  spells.host_defaults.clear();
  for (const Host::Entries* entries : {&spells.host.ops, &spells.host.queries, &spells.host.events}) {
    for (const auto& [name, entry] : *entries) {
      std::vector<Expr>& defaults = spells.host_defaults[&entry];
      defaults.reserve(entry.params.size());
      for (const HostParam& param : entry.params) {
        Expr value =
            param.default_value != nullptr ? formulas.check_host_default(param) : empty_value(param.type, param.place);
        defaults.push_back(as_default(std::move(value), param.place));
      }
    }
  }
  diagnostics.add(no_spell.diagnostics);
}

}  // namespace spellvm::compiler
