#include "compiler/inputs/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/json_writer.h"

namespace spellvm::compiler {

std::vector<Cell> CsvReader::next_row() {
  const std::string_view text = source_.text();
  std::vector<Cell> row;
  while (offset_ <= text.size()) {
    row.push_back(next_cell());
    if (unclosed_quote_) return {};
    const std::string_view rest = text.substr(offset_);
    offset_ += rest.starts_with("\r\n") ? 2 : 1;
    if (!rest.starts_with(separator_)) break;
  }
  return row;
}

Cell CsvReader::next_cell() {
  const std::string_view text = source_.text();
  const size_t start = std::min(text.find_first_not_of(' ', offset_), text.size());
  Cell cell{"", {&source_, static_cast<uint32_t>(start), 1}};
  offset_ = start;
  // Inside quotes, two quotes stand for one.
  while (text.substr(offset_).starts_with('"')) {
    const size_t close = text.find('"', offset_ + 1);
    if (close == std::string_view::npos) {
      unclosed_quote_ = cell.place;
      offset_ = text.size() + 1;
      return cell;
    }
    const size_t from = offset_ == start ? offset_ + 1 : offset_;
    cell.text += text.substr(from, close - from);
    offset_ = close + 1;
  }
  const size_t end = std::min(text.find_first_of(std::string{separator_, '\r', '\n'}, offset_), text.size());
  std::string rest(text.substr(offset_, end - offset_));
  absl::StripAsciiWhitespace(&rest);
  cell.text += rest;
  cell.place.length = static_cast<uint32_t>(end - start);
  offset_ = end;
  return cell;
}

std::string csv_cell(std::string_view contents) {
  std::string text(contents);
  if (text.find_first_of(",;\" ") == std::string::npos) return text;
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

std::string guarded_text(std::string_view text) {
  if (text.starts_with('"') || harmless(text) != text) return '\'' + json_string(text);
  const std::string lower = absl::AsciiStrToLower(std::string(text));
  const bool starts_as_word = !text.empty() && (absl::ascii_isalpha(text[0]) || (text[0] & 0x80) != 0);
  return (starts_as_word && lower != "true" && lower != "false" ? "" : "'") + std::string(text);
}

std::string unguarded_text(std::string_view contents) {
  if (!contents.starts_with('\'')) return std::string(contents);
  std::string text(contents.substr(1));
  if (!text.starts_with('"')) return text;
  const Source source("cell", text);
  Diagnostics ignored;
  const std::optional<Json> json = read_json(source, ignored);
  return json && json->string() != nullptr ? *json->string() : text;
}

}  // namespace spellvm::compiler
