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

Diagnostics::File& Diagnostics::file_of(const Place& place) {
  const auto [entry, is_new] = file_numbers_.try_emplace(place.source->name(), files_.size());
  if (is_new) files_.emplace_back();
  return files_[entry->second];
}

void Diagnostics::report(Severity severity, const Place& place, std::string_view code, std::string message,
                         std::string hint) {
  File& file = file_of(place);
  if (!file.seen.emplace(place.offset, code).second) return;
  file.has_error |= severity == Severity::Error;
  if (severity == Severity::Error) ++errors_;
  if (file.kept.size() == kMaxDiagnosticsInFile) return;

  Diagnostic& diagnostic = file.kept.emplace_back(diagnostic_at(place));
  diagnostic.severity = severity;
  diagnostic.code = code;
  diagnostic.message = std::move(message);
  diagnostic.hint = std::move(hint);
}

bool Diagnostics::worth_a_search(const Place& place) {
  return file_of(place).kept.size() < kMaxDiagnosticsInFile && ++searches_ <= kMaxSearches;
}

bool Diagnostics::has_error_in(const Source& source) const {
  const auto found = file_numbers_.find(source.name());
  return found != file_numbers_.end() && files_[found->second].has_error;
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
