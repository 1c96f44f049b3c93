#include "compiler/compile.h"

#include <deque>

#include "compiler/check/check.h"
#include "compiler/check/inherit.h"
#include "compiler/emit/emit.h"
#include "compiler/lint/lint.h"
#include "compiler/standard_host.h"

namespace spellvm::compiler {
namespace {

std::string name_from_file(std::string_view file) {
  file.remove_prefix(file.find_last_of("/\\") + 1);
  const size_t dot = file.rfind('.');
  if (dot != std::string_view::npos && (file.substr(dot) == ".json" || file.substr(dot) == ".JSON")) {
    file = file.substr(0, dot);
  }
  return std::string(file);
}

}  // namespace

struct Compiler::State {
  // Everything else points into these two.
  std::deque<Source> sources;
  std::deque<Json> documents;

  Diagnostics diagnostics;
  Program program;
  std::optional<std::filesystem::path> assets;
  bool host_has_errors = false;
  bool checked = false;
};

Compiler::Compiler() : state_(std::make_unique<State>()) {
  parse_host(*read("standard.host.json", std::string(standard_host())), true, state_->program.host, diagnostics());
}

Compiler::~Compiler() = default;

const Json* Compiler::read(std::string file, std::string text) {
  std::optional<Json> json = read_json(state_->sources.emplace_back(std::move(file), std::move(text)), diagnostics());
  return json ? &state_->documents.emplace_back(std::move(*json)) : nullptr;
}

void Compiler::add_host(std::string file, std::string text) {
  if (const Json* json = read(std::move(file), std::move(text))) return add_host(*json);
  state_->host_has_errors = true;
}

void Compiler::add_host(const Json& host) {
  const size_t errors_before = diagnostics().error_count();
  parse_host(host, false, state_->program.host, diagnostics());
  state_->host_has_errors |= diagnostics().error_count() > errors_before;
}

void Compiler::add_spell(std::string file, std::string text) {
  std::string name = name_from_file(file);
  if (const Json* json = read(std::move(file), std::move(text))) return add_spell(*json, std::move(name));
  add_unreadable_spell();
}

bool Compiler::add_file(const std::string& path) {
  const bool is_host = path.ends_with(".host.json");
  std::string text;
  const std::error_code error = read_file(path, text);
  if (error) {
    diagnostics().error({&state_->sources.emplace_back(path, "")}, "unreadable",
                        "the file cannot be read: " + error.message(), "");
    state_->host_has_errors |= is_host;
    if (!is_host) add_unreadable_spell();
  } else if (is_host) {
    add_host(path, std::move(text));
  } else {
    add_spell(path, std::move(text));
  }
  return !error;
}

// The latest file keeps its name, so that spells which cast or extend it get no errors of their own.
void Compiler::add_unreadable_spell() {
  SpellFile& file = state_->program.files.emplace_back();
  file.name = name_from_file(state_->sources.back().name());
  file.place = {&state_->sources.back()};
  file.broken = true;
}

void Compiler::add_spell(const Json& spell, std::string default_name) {
  state_->program.files.push_back(parse_spell_file(spell, std::move(default_name), diagnostics()));
}

void Compiler::look_for_assets_in(std::string folder) { state_->assets = std::move(folder); }

bool Compiler::check() {
  if (!std::exchange(state_->checked, true)) {
    link_spells(state_->program, diagnostics());
    // Against a faulty host file, correct steps would look wrong.
    if (!state_->host_has_errors) {
      const size_t errors_before = diagnostics().error_count();
      check_host(state_->program, diagnostics());
      const bool defaults_are_sound = diagnostics().error_count() == errors_before;
      check_spells(state_->program, diagnostics());
      if (defaults_are_sound) lint_program(state_->program, state_->assets, diagnostics());
    }
  }
  return diagnostics().error_count() == 0;
}

std::optional<std::vector<uint8_t>> Compiler::build() {
  if (!check()) return std::nullopt;
  return emit_pack(state_->program, diagnostics());
}

Diagnostics& Compiler::diagnostics() { return state_->diagnostics; }

const Host& Compiler::host() const { return state_->program.host; }

const Program& Compiler::program() const { return state_->program; }

std::vector<SpellSummary> Compiler::spells() const {
  std::vector<SpellSummary> summaries;
  for (const Spell& spell : state_->program.spells) {
    SpellSummary& summary = summaries.emplace_back();
    summary.name = spell.name();
    summary.abstract = spell.file->abstract;
    for (const Variable* param : spell.params) summary.params.push_back({param->name, param->type});
  }
  return summaries;
}

}  // namespace spellvm::compiler
