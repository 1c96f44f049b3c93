#include "compiler/compile.h"

#include <deque>

#include "compiler/inputs/input_set.h"
#include "compiler/source/paths.h"
#include "compiler/workspace/workspace.h"

namespace spellvm::compiler {

struct Compiler::State {
  // These are the files that read() was given, which the workspace may point into.
  std::deque<Source> sources;
  std::deque<Json> values;

  Workspace workspace{Workspace::Use::Building};
  Diagnostics diagnostics;
  InputSet inputs{workspace, diagnostics};
  bool checked = false;

  void note(const Document& added) { diagnostics.add(added.syntax_errors); }
};

Compiler::Compiler() : state_(std::make_unique<State>()) {}

Compiler::~Compiler() = default;

const Json* Compiler::read(std::string file, std::string text) {
  std::optional<Json> json = read_json(state_->sources.emplace_back(std::move(file), std::move(text)), diagnostics());
  return json ? &state_->values.emplace_back(std::move(*json)) : nullptr;
}

void Compiler::add_host(std::string file, std::string text) {
  state_->note(state_->workspace.add(Document::Kind::Host, std::move(file), std::move(text)));
}

void Compiler::add_spell(std::string file, std::string text) {
  state_->note(state_->workspace.add(Document::Kind::Spell, std::move(file), std::move(text)));
}

void Compiler::add_host(const Json& host) { state_->note(state_->workspace.add_part(Document::Kind::Host, host, "")); }

void Compiler::add_spell(const Json& spell, std::string default_name) {
  state_->note(state_->workspace.add_part(Document::Kind::Spell, spell, std::move(default_name)));
}

bool Compiler::add_file(const std::string& path) { return inputs().add_file(path, InputUse::Built); }

InputSet& Compiler::inputs() { return state_->inputs; }

void Compiler::replace_default(NameNode spell, NameNode param, const Json& value) {
  state_->workspace.replace_default(std::move(spell), std::move(param), value);
}

void Compiler::look_for_assets_in(const std::string& folder) { state_->workspace.look_for_assets_in(path_of(folder)); }

bool Compiler::check() {
  if (!std::exchange(state_->checked, true)) {
    inputs().complete();
    state_->workspace.check();
    diagnostics().add(state_->workspace.diagnostics());
  }
  return diagnostics().error_count() == 0;
}

std::optional<std::vector<uint8_t>> Compiler::build() {
  if (!check()) return std::nullopt;
  return state_->workspace.build(diagnostics(), inputs().referenced_spells());
}

Diagnostics& Compiler::diagnostics() { return state_->diagnostics; }

const Host& Compiler::host() const { return state_->workspace.host(); }

const SpellSet& Compiler::checked() const { return state_->workspace.spells(); }

std::vector<SpellSummary> Compiler::spells() const {
  std::vector<SpellSummary> summaries;
  for (const CheckedSpell* spell : checked().all) {
    SpellSummary& summary = summaries.emplace_back();
    summary.name = spell->name();
    summary.abstract = spell->file->abstract;
    for (const CheckedVariable* param : spell->params)
      summary.params.push_back({std::string(param->name), param->type});
  }
  return summaries;
}

}  // namespace spellvm::compiler
