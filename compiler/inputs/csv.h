// Tables as spreadsheets save them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"

namespace spellvm::compiler {

struct Cell {
  std::string text;  // Without its quotes, and without the blanks outside them.
  Place place;
};

// Reads a table a row at a time.
class CsvReader {
 public:
  CsvReader(const Source& source, size_t offset, char separator)
      : source_(source), offset_(offset), separator_(separator) {}

  // Has at least one cell, unless the table has ended.
  std::vector<Cell> next_row();

  // Where a quote opens that nothing closes, if the reader has met one. The table ends there.
  const std::optional<Place>& unclosed_quote() const { return unclosed_quote_; }

 private:
  Cell next_cell();

  const Source& source_;
  size_t offset_;
  char separator_;
  std::optional<Place> unclosed_quote_;
};

// In quotes, if it needs them.
std::string csv_cell(std::string_view contents);

// A spreadsheet would run "=1+1" and turn "3-4" into a date, in quotes or not. An apostrophe before such text makes it
// stay text. Text with control characters is also written as a JSON string.
std::string guarded_text(std::string_view text);

// Undoes guarded_text().
std::string unguarded_text(std::string_view contents);

}  // namespace spellvm::compiler
