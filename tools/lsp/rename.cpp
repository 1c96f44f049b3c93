// A rename is tried out before it is offered, so the checker itself says whether it would clash.
#include <absl/algorithm/container.h>

#include <algorithm>
#include <filesystem>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::in_quotes;

struct Edit {
  uint32_t start = 0;
  uint32_t end = 0;
  std::string text;
};

bool comes_first(const Edit& a, const Edit& b) { return a.start < b.start; }

// Each file's are in the order of their places.
using Edits = std::map<const File*, std::vector<Edit>>;

Reference renamable_at(const Request& request) {
  const std::optional<Reference> reference = reference_in(request.codebase, request.file, request.offset());
  if (!reference) refuse("there is no name here to rename");
  const Symbol& symbol = reference->symbol;
  if (symbol.place.source == nullptr || request.codebase.find(symbol.place.source->name()) == nullptr) {
    refuse(in_quotes(symbol.name) + " is built in or comes from a pack, so it cannot be renamed");
  }
  return *reference;
}

void check_spelling(const std::string& name, Symbol::Kind kind) {
  std::string word = name;
  if (kind == Symbol::Kind::Spell) absl::c_replace(word, '-', '_');
  if (word.empty() || compiler::size_of_word(word) != word.size()) {
    refuse(in_quotes(name) + " is not a name; use letters, digits and _, and start with a letter");
  }
  if (compiler::is_keyword(name) || name == "comment") refuse(in_quotes(name) + " is a word of the language");
}

// The checker passes over some of a file with errors, where the name would then be left as it was.
void check_for_hidden_uses(Codebase& codebase, const std::string& name, const std::vector<Mention>& mentions) {
  for (const auto& [path, found] : codebase.diagnostics()) {
    const File* file = codebase.find(path);
    const auto error =
        absl::c_find_if(found, [](const auto& one) { return one.severity == compiler::Severity::Error; });
    if (file == nullptr || error == found.end()) continue;
    compiler::Words words;
    std::string unmentioned(file->source().text());
    for (const Mention& mention : mentions) {
      if (mention.file == file) std::fill(&unmentioned[mention.start], &unmentioned[mention.end], ' ');
    }
    compiler::collect_words(unmentioned, words);
    if (words.contains(name)) {
      refuse(compiler::file_name_of(path) + " may use " + in_quotes(name) + ", but has an error on line " +
             std::to_string(error->line) + "; mend that first");
    }
  }
}

// A spell that takes its name from its file gets a "name", so that the paths in scenes stay right.
void give_name(const compiler::SpellFile& spell, const std::string& name, std::vector<Edit>& edits) {
  const std::string_view text = spell.range.source->text();
  const std::string member = R"("name": )" + json_string(name);
  const uint32_t start = spell.range.offset;
  if (text[start] == '[') {
    edits.push_back({start, start, "{" + member + R"(, "steps": )"});
    edits.push_back({spell.range.end(), spell.range.end(), "}"});
  } else {
    const size_t first = text.find_first_not_of(" \t\r\n", start + 1);
    const std::string gap(text.substr(start + 1, first - start - 1));
    edits.push_back({start + 1, start + 1, gap + member + (text[first] == '}' ? "" : gap.empty() ? ", " : ",")});
  }
  absl::c_sort(edits, comes_first);
}

// Applies edits to the codebase for as long as it lives.
class Rehearsal {
 public:
  Rehearsal(Codebase& codebase, const Edits& edits) : codebase_(codebase), edits_(edits) {
    for (const auto& [file, changes] : edits) {
      std::string text(file->source().text());
      for (auto edit = changes.rbegin(); edit != changes.rend(); ++edit)
        text.replace(edit->start, edit->end - edit->start, edit->text);
      originals_.emplace_back(file->name, file->text);
      codebase.set_text(file->name, std::move(text));
    }
  }
  ~Rehearsal() {
    for (auto& [name, text] : originals_) codebase_.set_text(name, std::move(text));
  }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  // Where the start of a name has moved to.
  uint32_t moved(const File& file, uint32_t offset) const {
    uint32_t now = offset;
    for (const Edit& edit : edits_.at(&file)) {
      if (edit.start < offset) now += static_cast<uint32_t>(edit.text.size()) - (edit.end - edit.start);
    }
    return now;
  }

 private:
  Codebase& codebase_;
  const Edits& edits_;
  std::vector<std::pair<std::string, std::string>> originals_;
};

// The errors of the workspace, and of the spells inside each scene that is edited.
std::vector<compiler::Diagnostic> errors_around(Codebase& codebase, const Edits& edits) {
  std::vector<compiler::Diagnostic> errors;
  const auto collect = [&](const File* scene) {
    codebase.enter(scene);
    for (compiler::Diagnostic& found : codebase.workspace().diagnostics().sorted()) {
      if (found.severity == compiler::Severity::Error && (scene == nullptr || found.file == scene->name))
        errors.push_back(std::move(found));
    }
  };
  collect(nullptr);
  for (const auto& [file, changes] : edits) {
    if (file->kind == Input::Kind::Scene) collect(file);
  }
  return errors;
}

void rehearse(const Request& request, const Edits& edits, uint32_t offset, const std::string& name,
              size_t mention_count) {
  Codebase& codebase = request.codebase;
  const std::vector<compiler::Diagnostic> before = errors_around(codebase, edits);
  const Rehearsal rehearsal(codebase, edits);
  const std::vector<compiler::Diagnostic> after = errors_around(codebase, edits);
  if (after.size() > before.size()) {
    const auto is_same = [](const auto& a, const auto& b) { return a.file == b.file && a.code == b.code; };
    const compiler::Diagnostic& error = *std::mismatch(before.begin(), before.end(), after.begin(), is_same).second;
    refuse(in_quotes(name) + " would clash at " + compiler::file_name_of(error.file) + ":" +
           std::to_string(error.line) + ": " + error.message);
  }

  // With no error at all, the new name may still hide another, or become an override of it.
  codebase.enter(&request.file);
  const std::optional<Reference> renamed = reference_in(codebase, request.file, rehearsal.moved(request.file, offset));
  if (!renamed || mentions_of(codebase, request.file, renamed->symbol).size() != mention_count) {
    refuse(in_quotes(name) + " would clash with something else of that name, and change what a spell does");
  }
}

}  // namespace

std::string prepare_rename(const Request& request) {
  const Reference reference = renamable_at(request);
  return json_object(
      {{"range", request.file.json_range(reference.place)}, {"placeholder", json_string(reference.symbol.name)}});
}

std::string rename(const Request& request) {
  const Reference reference = renamable_at(request);
  const std::string old_name(reference.symbol.name);
  const std::string& name = text_in(request.params, "newName");
  check_spelling(name, reference.symbol.kind);

  Edits edits;
  const File* home = request.codebase.find(reference.symbol.place.source->name());
  std::vector<Edit> naming;
  for (const compiler::CheckedSpell* spell : request.codebase.workspace().spells().all) {
    const compiler::SpellFile& file = *spell->file;
    const bool is_this = reference.symbol.kind == Symbol::Kind::Spell && file.place == reference.symbol.place;
    if (is_this && file.place.offset == file.range.offset && name != old_name) give_name(file, name, naming);
  }
  const std::vector<Mention> mentions = mentions_of(request.codebase, request.file, reference.symbol);
  if (!naming.empty()) edits[home] = naming;
  for (const Mention& mention : mentions) {
    if (mention.file == nullptr) refuse(in_quotes(old_name) + " is also declared in a pack or in the standard host");
    edits[mention.file].push_back({mention.start, mention.end, name});
  }
  for (auto& [file, changes] : edits) {
    if (file->is_reference)
      refuse(in_quotes(old_name) + " is in " + compiler::file_name_of(file->name) +
             ", which is one of the project's references");
    absl::c_sort(changes, comes_first);
  }
  check_for_hidden_uses(request.codebase, old_name, mentions);
  rehearse(request, edits, reference.place.offset, name, mentions.size() + (naming.empty() ? 0 : 1));

  compiler::JsonMembers changes;
  for (const auto& [file, in_file] : edits) {
    std::vector<std::string> written;
    written.reserve(in_file.size());
    for (const Edit& edit : in_file) written.push_back(json_edit(*file, edit.start, edit.end, edit.text));
    changes.emplace_back(file->uri, json_array(written));
  }
  absl::c_sort(changes);
  return json_object({{"changes", json_object(changes)}});
}

}  // namespace spellvm::tools::lsp
