// Diagnostics, their quick fixes, and formatting.
#include "compiler/check/annotator.h"
#include "compiler/lint/rules.h"
#include "compiler/source/text.h"
#include "compiler/syntax/cursor.h"
#include "compiler/syntax/layout.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::Diagnostic;

std::string json_fix(const File& file, const Diagnostic& diagnostic, const std::string& title,
                     const std::string& edit) {
  return json_object({{"title", json_string(title)},
                      {"kind", json_string("quickfix")},
                      {"diagnostics", json_array({json_diagnostic(file, diagnostic)})},
                      {"edit", json_object({{"changes", json_object({{file.uri, json_array({edit})}})}})}});
}

// Every hint that offers a name comes from compiler::Closest, and marks the word that it would replace.
std::optional<std::string> spelling_fix(const File& file, const Diagnostic& diagnostic) {
  constexpr std::string_view kStart = "did you mean \"";
  const std::string& hint = diagnostic.hint;
  if (!hint.starts_with(kStart) || !hint.ends_with("\"?")) return std::nullopt;
  const std::string name = hint.substr(kStart.size(), hint.size() - kStart.size() - 2);
  const Place word =
      compiler::without_quotes({&file.source(), diagnostic.offset, diagnostic.end_offset - diagnostic.offset});
  compiler::Closest closest(file.source().text().substr(word.offset, word.length));
  closest.consider(name);
  if (closest.best().empty() || json_string(name).size() != name.size() + 2) return std::nullopt;
  return json_fix(file, diagnostic, "Change to " + compiler::in_quotes(name),
                  json_edit(file, word.offset, word.end(), name));
}

// The code goes on the step that has the warning, or else on the spell.
std::optional<std::string> allowing_fix(const Request& request, const Diagnostic& diagnostic) {
  const File& file = request.file;
  const compiler::Document* document = request.codebase.document_at(file, diagnostic.offset);
  if (document == nullptr || document->kind != compiler::Document::Kind::Spell) return std::nullopt;
  if (diagnostic.severity != compiler::Severity::Warning || compiler::find_lint_rule(diagnostic.code) == nullptr)
    return std::nullopt;
  const compiler::StepNode* step = compiler::step_at(*document, diagnostic.offset + 1);
  const std::vector<compiler::NameNode>& allowed = step != nullptr ? step->allow : document->spell_file.allow;
  const std::string code = json_string(diagnostic.code);
  const auto fix = [&](uint32_t offset, const std::string& text) {
    const std::string title = "Allow " + code + (step != nullptr ? " in this step" : " in this spell");
    return json_fix(file, diagnostic, title, json_edit(file, offset, offset, text));
  };
  if (!allowed.empty()) return fix(allowed.back().place.end(), ", " + code);

  const uint32_t inside = (step != nullptr ? step->range.offset : document->spell_file.range.offset) + 1;
  const compiler::Cursor cursor = compiler::cursor_at(file.source().text(), inside);
  if (cursor.around.empty() || !cursor.around.back().is_object || cursor.around.back().members.contains("allow"))
    return std::nullopt;
  if (step != nullptr) return fix(step->op.place.end(), R"(, "allow": [)" + code + "]");
  const std::string_view text = file.source().text();
  const std::string gap(text.substr(inside, text.find_first_not_of(" \t\r\n", inside) - inside));
  return fix(inside, gap + R"("allow": [)" + code + (gap.empty() ? "], " : "],"));
}

}  // namespace

std::string json_edit(const File& file, uint32_t start, uint32_t end, std::string_view text) {
  return json_object({{"range", file.json_range(start, end)}, {"newText", json_string(text)}});
}

std::string json_diagnostic(const File& file, const Diagnostic& diagnostic) {
  // The protocol counts errors, warnings and notes from 1, in the compiler's order.
  return json_object(
      {{"range", file.json_range(diagnostic.offset, diagnostic.end_offset)},
       {"severity", std::to_string(static_cast<int>(diagnostic.severity) + 1)},
       {"code", json_string(diagnostic.code)},
       {"source", json_string("spellvm")},
       {"message", json_string(diagnostic.message + (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint))}});
}

std::string code_actions(const Request& request) {
  const Json& range = member_of(request.params, "range");
  const uint32_t start = request.file.offset_at(position_in(range, "start"));
  const uint32_t end = request.file.offset_at(position_in(range, "end"));
  const std::vector<Diagnostic> diagnostics = request.codebase.diagnostics()[request.file.name];
  request.codebase.enter(&request.file);

  std::vector<std::string> actions;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.end_offset < start || diagnostic.offset > end) continue;
    if (auto fix = spelling_fix(request.file, diagnostic)) actions.push_back(std::move(*fix));
    if (auto fix = allowing_fix(request, diagnostic)) actions.push_back(std::move(*fix));
  }
  return json_array(actions);
}

std::string formatting(const Request& request) {
  const compiler::Source& source = request.file.source();
  compiler::Diagnostics ignored;
  const std::optional<std::string> text = compiler::lay_out(source, ignored);
  if (!text || *text == source.text()) return "[]";
  return json_array({json_edit(request.file, 0, static_cast<uint32_t>(source.text().size()), *text)});
}

}  // namespace spellvm::tools::lsp
