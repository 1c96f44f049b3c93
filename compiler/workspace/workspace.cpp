#include "compiler/workspace/workspace.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "compiler/check/check.h"
#include "compiler/check/hosts.h"
#include "compiler/check/inherit.h"
#include "compiler/emit/emit.h"
#include "compiler/lower/folding.h"
#include "compiler/lower/liveness.h"
#include "compiler/source/deep_stack.h"
#include "compiler/syntax/spell_file.h"
#include "compiler/workspace/standard_host.h"

namespace spellvm::compiler {
namespace {

bool ends_in(std::string_view path, const char* suffix) {
  return absl::EndsWithIgnoreCase({path.data(), path.size()}, suffix);
}

bool is_spell(const Document& document) { return document.kind == Document::Kind::Spell; }

}  // namespace

std::string spell_name_of_file(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  if (ends_in(path, ".json")) path.remove_suffix(5);
  return std::string(path);
}

Document::Kind kind_of_file(std::string_view path) {
  return ends_in(path, ".host.json") ? Document::Kind::Host : Document::Kind::Spell;
}

Workspace::Workspace(Use use) {
  spells_.is_annotated = use == Use::Editing;
  add(Document::Kind::Host, "standard.host.json", std::string(standard_host()));
}

Workspace::~Workspace() {
  run_with_stack_for(is_deep_, [this] {
    documents_.clear();
    spells_ = {};
  });
}

Document& Workspace::new_document(Document::Kind kind, std::string name) {
  Document& document = *documents_.emplace_back(std::make_unique<Document>());
  document.kind = kind;
  document.name = std::move(name);
  owners_[&document.spell_file] = &document;
  return document;
}

Document& Workspace::own(const Document& document) {
  return **std::find_if(documents_.begin(), documents_.end(), [&](const auto& one) { return one.get() == &document; });
}

void Workspace::parse(Document& document, std::string text) {
  document.source = std::make_unique<Source>(document.name, std::move(text));
  document.syntax_errors = {};
  if (is_spell(document)) {
    document.spell_file = parse_spell_file(*document.source, spell_name_of_file(document.name), document.syntax_errors);
  } else {
    document.host_file = parse_host_file(*document.source, document.syntax_errors);
  }
}

// It is called with both the old and the new tree of a document that changes.
void Workspace::note_change(Document& document) {
  is_deep_ |= document.spell_file.is_deep || document.host_file.is_deep;
  document.is_checked = false;
  if (!is_spell(document)) host_has_changed_ = must_check_all_ = true;
  if (must_check_all_) return;
  changed_names_.insert(document.spell_file.name);
  changed_names_.insert(document.spell_file.lost_words.begin(), document.spell_file.lost_words.end());
}

const Document& Workspace::add(Document::Kind kind, std::string name, std::string text) {
  Document& document = new_document(kind, std::move(name));
  parse(document, std::move(text));
  note_change(document);
  return document;
}

void Workspace::replace(const Document& document, std::string text) {
  Document& changed = own(document);
  note_change(changed);
  run_with_stack_for(is_deep_, [&] { parse(changed, std::move(text)); });
  note_change(changed);
}

void Workspace::remove(const Document& document) {
  note_change(own(document));
  owners_.erase(&document.spell_file);
  run_with_stack_for(is_deep_,
                     [&] { std::erase_if(documents_, [&](const auto& one) { return one.get() == &document; }); });
}

const Document& Workspace::add_part(Document::Kind kind, const Json& json, std::string default_name) {
  Document& document = new_document(kind, "");
  if (is_spell(document)) {
    document.spell_file = parse_spell_file(json, std::move(default_name), document.syntax_errors);
  } else {
    document.host_file = parse_host_file(json, document.syntax_errors);
  }
  note_change(document);
  return document;
}

const Document& Workspace::add_unreadable(Document::Kind kind, std::string name, const std::string& reason) {
  Document& document = new_document(kind, std::move(name));
  document.source = std::make_unique<Source>(document.name, "");
  const Place start{document.source.get()};
  document.syntax_errors.error(start, "unreadable", "the file cannot be read: " + reason, "");
  document.spell_file.name = spell_name_of_file(document.name);
  document.spell_file.place = start;
  document.spell_file.broken = document.host_file.is_unreadable = true;
  note_change(document);
  return document;
}

void Workspace::replace_default(NameNode spell, NameNode param, const Json& value) {
  spells_.replaced_defaults[spell.text].push_back(parse_bare_declaration(std::move(param), value, tuning_errors_));
  changed_names_.insert(spell.text);
  tuned_spells_.push_back(std::move(spell));
}

void Workspace::restore_defaults() {
  for (const NameNode& spell : tuned_spells_) changed_names_.insert(spell.text);
  tuned_spells_.clear();
  spells_.replaced_defaults.clear();
  tuning_errors_ = {};
}

const Document* Workspace::find(std::string_view name) const {
  const auto found =
      std::find_if(documents_.begin(), documents_.end(), [&](const auto& one) { return one->name == name; });
  return found == documents_.end() ? nullptr : found->get();
}

const Host& Workspace::host() {
  if (host_has_changed_) run_with_stack_for(is_deep_, [this] { join_hosts(); });
  return spells_.host;
}

void Workspace::join_hosts() {
  spells_.host = {};
  host_clashes_ = {};
  std::vector<const HostFile*> files;
  for (const std::unique_ptr<Document>& document : documents_) {
    if (!is_spell(*document)) files.push_back(&document->host_file);
  }
  for (const HostFile* file : files) add_host_file(*file, file == files.front(), spells_.host, host_clashes_);
  apply_names(files, spells_.host, host_clashes_);
  host_has_changed_ = false;
}

void Workspace::list_spells() {
  spells_.all.clear();
  spells_.by_name.clear();
  spells_.by_name.reserve(documents_.size());
  spells_.lost_words.clear();
  for (const std::unique_ptr<Document>& document : documents_) {
    if (!is_spell(*document)) continue;
    const SpellFile& file = document->spell_file;
    spells_.all.push_back(&document->spell);
    spells_.by_name.try_emplace(file.name, &document->spell);
    spells_.lost_words.insert(file.lost_words.begin(), file.lost_words.end());
  }
}

// A change passes down through heirs. It stops at a spell that only names a changed one, since that spell's own params
// stay as they are.
void Workspace::uncheck_dependents() {
  absl::flat_hash_map<std::string_view, std::vector<Document*>> heirs;
  for (const std::unique_ptr<Document>& document : documents_) {
    for (const NameNode& base : document->spell_file.bases) heirs[base.text].push_back(document.get());
  }
  absl::flat_hash_set<std::string_view> changed(changed_names_.begin(), changed_names_.end());
  for (std::vector<std::string_view> to_follow(changed.begin(), changed.end()); !to_follow.empty();) {
    const std::vector<Document*>& next = heirs[to_follow.back()];
    to_follow.pop_back();
    for (const Document* heir : next) {
      if (changed.insert(heir->spell_file.name).second) to_follow.push_back(heir->spell_file.name);
    }
  }
  const auto has_changed = [&](std::string_view name) { return changed.contains(name); };
  for (const std::unique_ptr<Document>& document : documents_) {
    const std::vector<std::string>& named = document->spell.named_spells;
    if (has_changed(document->spell_file.name) || std::any_of(named.begin(), named.end(), has_changed))
      document->is_checked = false;
  }
}

bool Workspace::has_errors_in_lineage(const Document& document) const {
  return !document.spell.is_whole() ||
         std::any_of(document.spell.lineage.begin(), document.spell.lineage.end(), [&](const SpellFile* file) {
           const Document& ancestor = *owners_.at(file);
           return ancestor.syntax_errors.error_count() > 0 || ancestor.spell.diagnostics.error_count() > 0;
         });
}

size_t Workspace::check_unchecked() {
  std::vector<Document*> unchecked;
  std::vector<CheckedSpell*> spells;
  for (const std::unique_ptr<Document>& document : documents_) {
    if (!is_spell(*document) || (document->is_checked && !must_check_all_)) continue;
    document->lint_summary.reset();
    document->warnings = Diagnostics(searches_);
    document->spell = {};
    document->spell.file = &document->spell_file;
    document->spell.diagnostics = Diagnostics(searches_);
    document->is_checked = true;
    unchecked.push_back(document.get());
    spells.push_back(&document->spell);
  }
  CopyBudget copies;
  check_spells(spells_, spells, copies, shared_findings_);
  must_check_all_ = copies.is_spent();  // Passing the limit leaves gaps in spells that have nothing wrong with them.

  for (Document* document : unchecked) {
    if (has_errors_in_lineage(*document)) continue;
    fold_constants(document->spell);
    document->lint_summary = lint_spell(spells_, document->spell, document->warnings);
  }
  return unchecked.size();
}

void Workspace::lint_all_together() {
  std::vector<SummarisedSpell> all;
  all.reserve(documents_.size());
  for (const std::unique_ptr<Document>& document : documents_) {
    if (is_spell(*document))
      all.push_back({&document->spell, document->lint_summary ? &*document->lint_summary : nullptr});
  }
  lint_together(spells_, all, assets_, shared_findings_);
}

size_t Workspace::check() {
  size_t checked = 0;
  run_with_stack_for(is_deep_, [&] {
    searches_ = 0;
    shared_findings_ = Diagnostics(searches_);
    if (host_has_changed_) join_hosts();
    list_spells();
    if (!must_check_all_) uncheck_dependents();
    changed_names_.clear();
    checked = check_unchecked();
    for (const NameNode& name : tuned_spells_) {
      if (spells_.find_spell(name.text) == nullptr)
        report_unknown_spell(spells_, name.text, name.place, shared_findings_);
    }
    lint_all_together();
  });
  return checked;
}

Diagnostics Workspace::diagnostics() const {
  Diagnostics all;
  for (const std::unique_ptr<Document>& document : documents_) all.add(document->syntax_errors);
  all.add(host_clashes_);
  all.add(tuning_errors_);
  for (const std::unique_ptr<Document>& document : documents_) all.add(document->spell.diagnostics);
  for (const std::unique_ptr<Document>& document : documents_) all.add(document->warnings);
  all.add(shared_findings_);
  return all;
}

std::optional<std::vector<uint8_t>> Workspace::build(Diagnostics& diagnostics, const Words& left_out) {
  std::optional<std::vector<uint8_t>> pack;
  run_with_stack_for(is_deep_, [&] {
    for (CheckedSpell* spell : spells_.all) mark_last_uses(*spell);
    pack = emit_pack(spells_, left_out, diagnostics);
  });
  return pack;
}

}  // namespace spellvm::compiler
