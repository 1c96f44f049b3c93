#include "compiler/source/diagnostics.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <tuple>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kWindowBytes = 80;
constexpr size_t kMaxSearches = 1000;

std::string head_of(std::string_view text) {
  if (text.size() <= kWindowBytes) return harmless(text);
  size_t end = kWindowBytes;
  while (end > 0 && is_continuation_byte(text[end])) --end;
  return harmless(text.substr(0, end)) + "...";
}

std::string tail_of(std::string_view text) {
  if (text.size() <= kWindowBytes) return harmless(text);
  size_t start = text.size() - kWindowBytes;
  while (start < text.size() && is_continuation_byte(text[start])) ++start;
  return "..." + harmless(text.substr(start));
}

Diagnostic diagnostic_at(const Place& place) {
  const Source& source = *place.source;
  const LineColumn where = source.locate(place.offset);
  const std::string_view line = source.line(where.line);
  const size_t start = std::min<size_t>(source.text().data() + place.offset - line.data(), line.size());
  const std::string_view marked = line.substr(start, place.length);

  Diagnostic diagnostic;
  diagnostic.file = source.name();
  diagnostic.line = where.line;
  diagnostic.column = where.column;
  diagnostic.length = source.characters_before(place.offset + static_cast<uint32_t>(marked.size())) -
                      source.characters_before(place.offset);
  diagnostic.offset = place.offset;
  diagnostic.end_offset = place.end();
  diagnostic.before = tail_of(line.substr(0, start));
  diagnostic.marked = head_of(marked);
  if (marked.size() <= kWindowBytes) diagnostic.after = head_of(line.substr(start + marked.size()));
  return diagnostic;
}

Diagnostic note_of_the_rest(const Diagnostic& last, size_t count) {
  Diagnostic note;
  note.file = last.file;
  note.line = last.line;
  note.column = last.column;
  note.severity = Severity::Note;
  note.code = "too-many";
  note.message = absl::StrCat(count, " more not shown; the limit for one file is ", kMaxDiagnosticsInFile);
  return note;
}

// East Asian scripts and emoji take two cells of a terminal.
size_t cells_of(std::string_view text) {
  size_t cells = 0;
  for (size_t offset = 0; offset < text.size();) {
    const Character character = character_at(text, offset);
    const char32_t code = character.code;
    const bool wide = (code >= 0x2E80 && code < 0xD7A4) || (code >= 0xFF01 && code < 0xFF61) || code >= 0x1F300;
    cells += wide ? 2 : 1;
    offset += character.size;
  }
  return cells;
}

const char* colour_of(Severity severity) {
  if (severity == Severity::Error) return "\x1b[1;31m";
  return severity == Severity::Warning ? "\x1b[1;33m" : "\x1b[1;36m";
}

}  // namespace

const char* severity_name(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

Diagnostics::File& Diagnostics::file_named(const std::string& name) {
  const auto [entry, is_new] = file_numbers_.try_emplace(name, files_.size());
  if (is_new) files_.emplace_back().name = name;
  return files_[entry->second];
}

// The result says whether the diagnostic is new, and there is room to keep it.
bool Diagnostics::note_as_seen(File& file, uint32_t offset, std::string_view code, Severity severity) {
  if (!file.seen.try_emplace({offset, std::string(code)}, severity).second) return false;
  if (severity == Severity::Error) ++errors_;
  return file.kept.size() < kMaxDiagnosticsInFile;
}

void Diagnostics::add(const Diagnostics& other) {
  for (const File& theirs : other.files_) {
    File& file = file_named(theirs.name);
    for (const Diagnostic& found : theirs.kept) {
      if (note_as_seen(file, found.offset, found.code, found.severity)) file.kept.push_back(found);
    }
    if (theirs.seen.size() == theirs.kept.size()) continue;
    for (const auto& [key, severity] : theirs.seen) note_as_seen(file, key.first, key.second, severity);
  }
}

void Diagnostics::report(Severity severity, const Place& place, std::string_view code, std::string message,
                         std::string hint) {
  File& file = file_named(place.source->name());
  if (!note_as_seen(file, place.offset, code, severity)) return;

  Diagnostic& diagnostic = file.kept.emplace_back(diagnostic_at(place));
  diagnostic.severity = severity;
  diagnostic.code = code;
  diagnostic.message = std::move(message);
  diagnostic.hint = std::move(hint);
}

bool Diagnostics::worth_a_search(const Place& place) {
  size_t& searches = shared_searches_ != nullptr ? *shared_searches_ : searches_;
  return file_named(place.source->name()).kept.size() < kMaxDiagnosticsInFile && ++searches <= kMaxSearches;
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> all;
  for (const File& file : files_) {
    const auto first = all.insert(all.end(), file.kept.begin(), file.kept.end());
    std::stable_sort(first, all.end(), [](const Diagnostic& a, const Diagnostic& b) {
      return std::tie(a.line, a.column) < std::tie(b.line, b.column);
    });
    const size_t dropped = file.seen.size() - file.kept.size();
    if (dropped > 0) all.push_back(note_of_the_rest(all.back(), dropped));
  }
  return all;
}

std::string render(const Diagnostic& diagnostic, bool colour) {
  const char* bold = colour ? "\x1b[1m" : "";
  const char* tint = colour ? colour_of(diagnostic.severity) : "";
  const char* plain = colour ? "\x1b[0m" : "";
  std::string text = absl::StrFormat("%s%s:%d:%d: %s%s[%s]:%s %s\n", bold, harmless(diagnostic.file), diagnostic.line,
                                     diagnostic.column, tint, severity_name(diagnostic.severity), diagnostic.code,
                                     plain, harmless(diagnostic.message));

  const std::string line = diagnostic.before + diagnostic.marked + diagnostic.after;
  if (line.empty() && diagnostic.hint.empty()) return text;
  const std::string number = absl::StrFormat("%5d", diagnostic.line);
  const std::string caret = '^' + std::string(std::max<size_t>(cells_of(diagnostic.marked), 1) - 1, '~');
  absl::StrAppend(&text, number, " | ", line, "\n", std::string(number.size(), ' '), " | ",
                  std::string(cells_of(diagnostic.before), ' '), tint, caret, plain);
  if (!diagnostic.hint.empty()) absl::StrAppend(&text, " ", harmless(diagnostic.hint));
  return text + '\n';
}

}  // namespace spellvm::compiler
