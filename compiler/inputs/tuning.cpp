#include "compiler/inputs/tuning.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

constexpr const char* kSaveAsUtf8 = R"(save it as "CSV UTF-8")";

struct Header {
  char separator = ',';
  size_t offset = 0;
  size_t spell = 0;
  size_t param = 0;
  size_t value = 0;
  std::set<size_t> others = {};  // The columns after `value` that have another heading, such as "notes".
};

std::string heading_of(const Cell& cell) { return absl::AsciiStrToLower(absl::StripAsciiWhitespace(cell.text)); }

std::optional<Header> as_header(const std::vector<Cell>& row) {
  const auto column_of = [&](std::string_view heading) {
    return static_cast<size_t>(absl::c_find_if(row, [&](const Cell& cell) { return heading_of(cell) == heading; }) -
                               row.begin());
  };
  Header header{.spell = column_of("spell"), .param = column_of("param"), .value = column_of("value")};
  if (std::max({header.spell, header.param, header.value}) == row.size()) return std::nullopt;
  for (size_t column = row.size() - 1; column > header.value; --column) {
    const std::string heading = heading_of(row[column]);
    if (!heading.empty() && !heading.starts_with("value") && !absl::ascii_isdigit(heading[0]))
      header.others.insert(column);
  }
  return header;
}

// Whatever is above the header is a title, so each line is tried alone. The header also shows the separator.
std::optional<Header> find_header(std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("\r\n", start), text.size());
    const Source line("", std::string(text.substr(start, end - start)));
    for (const char separator : {',', ';', '\t', '|'}) {
      std::optional<Header> header = as_header(CsvReader(line, 0, separator).next_row());
      if (!header) continue;
      header->separator = separator;
      header->offset = start;
      return header;
    }
  }
  return std::nullopt;
}

TuningRow as_row(const std::vector<Cell>& cells, const Header& header) {
  const Place& last = cells.back().place;
  const Cell missing{"", {last.source, last.offset + last.length, 0}};
  const auto cell_at = [&](size_t column) { return column < cells.size() ? cells[column] : missing; };
  TuningRow row{cell_at(header.spell), cell_at(header.param), {cell_at(header.value)}, {}};
  for (size_t column = 0; column < cells.size(); ++column) {
    if (column == header.spell || column == header.param || column == header.value) continue;
    if (column > header.value && !header.others.contains(column)) {
      row.values.push_back(cells[column]);
    } else if (!cells[column].text.empty()) {
      row.others.push_back(cells[column]);
    }
  }
  while (row.values.size() > 1 && row.values.back().text.empty()) row.values.pop_back();
  for (Cell* name : {&row.spell, &row.param})
    name->text = unguarded_text(std::string(absl::StripAsciiWhitespace(name->text)));
  return row;
}

bool is_utf8(const Cell& cell) {
  for (size_t offset = 0; offset < cell.text.size();) {
    const Character character = character_at(cell.text, offset);
    if (!character.valid) return false;
    offset += character.size;
  }
  return true;
}

bool check_row(const TuningRow& row, Diagnostics& diagnostics) {
  const size_t errors_before = diagnostics.error_count();
  const auto check_encoding = [&](const Cell& cell) {
    if (!is_utf8(cell)) diagnostics.error(cell.place, "encoding", "this cell is not UTF-8", kSaveAsUtf8);
  };
  check_encoding(row.spell);
  check_encoding(row.param);
  absl::c_for_each(row.values, check_encoding);
  if (row.spell.text.empty())
    diagnostics.error(row.spell.place, "bad-table", "the row has no spell", "name one in every row");
  if (row.param.text.empty())
    diagnostics.error(row.param.place, "bad-table", "the row has no param", "name one in every row");
  return diagnostics.error_count() == errors_before;
}

}  // namespace

TuningTable read_tuning_table(const Source& source, Diagnostics& diagnostics) {
  const std::optional<Header> header = find_header(source.text());
  if (source.too_large()) {
    diagnostics.error({&source}, "too-large", "the file is over the limit of 16 MiB", "split it");
  } else if (source.text().empty()) {
    // In `spellvm params . --csv > game.tuning.csv`, the shell has made the file before we search the folder.
    std::error_code error;
    if (!std::filesystem::equivalent(path_of(source.name()), "/dev/stdout", error)) {
      diagnostics.warning({&source}, "empty-table", "the table is empty", "fill it with `spellvm params --csv`");
    }
  } else if (!header && source.text().find('\0') != std::string_view::npos) {
    diagnostics.error({&source}, "encoding", "this is UTF-16 or a workbook, not CSV in UTF-8", kSaveAsUtf8);
  } else if (!header) {
    diagnostics.error({&source}, "bad-table", R"(no row has the headings "spell", "param" and "value")",
                      "start from what `spellvm params --csv` prints");
  }
  if (!header) return {};

  TuningTable table{{}, header->separator};
  std::map<std::pair<std::string, std::string>, uint32_t> offsets;
  CsvReader reader(source, header->offset, header->separator);
  for (std::vector<Cell> cells = reader.next_row(); !cells.empty(); cells = reader.next_row()) {
    TuningRow row = as_row(cells, *header);
    const bool is_heading_or_note = as_header(cells) || (row.param.text.empty() && row.values.back().text.empty());
    if (is_heading_or_note || !check_row(row, diagnostics)) continue;
    const auto [first, is_new] = offsets.try_emplace({row.spell.text, row.param.text}, row.param.place.offset);
    if (is_new) {
      table.rows.push_back(std::move(row));
    } else {
      diagnostics.error(row.param.place, "repeated-key",
                        "line " + std::to_string(source.locate(first->second).line) + " has set this param already",
                        "remove one of the rows");
    }
  }
  if (const auto& quote = reader.unclosed_quote())
    diagnostics.error(*quote, "bad-table", "this quote is never closed", "");
  return table;
}

}  // namespace spellvm::compiler
