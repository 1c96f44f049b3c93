#include "tools/cli/balance/study.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "compiler/inputs/csv.h"
#include "compiler/source/text.h"
#include "tools/cli/console.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using Row = std::vector<std::string>;

double percentile(const std::vector<double>& sorted, double percent) {
  const double rank = percent / 100 * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - std::floor(rank));
}

// A heading, then a row for each trial and measure. `cell` makes the users' text fit for the format.
std::vector<Row> rows_of(const Study& study, std::string (*cell)(const std::string&, bool is_number),
                         void (*write_number)(double, std::string&)) {
  std::vector<Row> rows(1);
  for (const VariedParam& param : study.params) rows[0].push_back(cell(param.name, false));
  rows[0].emplace_back("measure");
  rows[0].insert(rows[0].end(), kStatistics.begin(), kStatistics.end());
  for (const Trial& trial : study.trials) {
    for (size_t measure = 0; measure < kMeasures.size(); ++measure) {
      Row& row = rows.emplace_back();
      for (size_t index = 0; index < trial.values.size(); ++index) {
        row.push_back(cell(trial.values[index], study.params[index].is_number));
      }
      row.emplace_back(kMeasures[measure]);
      for (const double number : statistics_of(trial.samples[measure])) write_number(number, row.emplace_back());
    }
  }
  return rows;
}

std::string table_cell(const std::string& text, bool /*is_number*/) { return compiler::harmless(text); }

// What was typed as a number, or reads back as the same one, needs no guard.
std::string spreadsheet_cell(const std::string& text, bool is_number) {
  double number = 0;
  std::string respelled;
  if (absl::SimpleAtod(text, &number) && std::isfinite(number)) write_exact(number, respelled);
  if (is_number && (text.starts_with('+') || text.find_first_of("xX") != std::string::npos)) return respelled;
  const bool is_plain = is_number || text == respelled || text == "true" || text == "false";
  return compiler::csv_cell(is_plain ? text : compiler::guarded_text(compiler::harmless(text)));
}

}  // namespace

std::array<double, kStatistics.size()> statistics_of(const std::vector<double>& sorted) {
  // Welford's way, in which equal samples give exactly their value and no spread.
  double mean = 0;
  double squares = 0;
  double count = 0;
  for (const double sample : sorted) {
    const double step = sample - mean;
    mean += step / ++count;
    squares += step * (sample - mean);
  }
  return {mean,
          count > 1 ? std::sqrt(squares / (count - 1)) : 0,
          sorted.front(),
          percentile(sorted, 5),
          percentile(sorted, 25),
          percentile(sorted, 50),
          percentile(sorted, 75),
          percentile(sorted, 95),
          sorted.back()};
}

std::string as_table(const Study& study, bool colour) {
  const std::vector<Row> rows = rows_of(study, table_cell, write_rounded);
  std::vector<size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], characters_in(row[column]));
    }
  }

  const Palette palette(colour);
  std::string text;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (index > 1 && (index - 1) % kMeasures.size() == 0) text += '\n';
    if (index == 0) text += palette.bold;
    for (size_t column = 0; column < widths.size(); ++column) {
      const std::string& cell = rows[index][column];
      const std::string padding(widths[column] - characters_in(cell), ' ');
      text += (column == 0 ? "" : "  ") + (column <= study.params.size() ? cell + padding : padding + cell);
    }
    text.append(index == 0 ? palette.plain : "").append("\n");
  }
  return text + "\n" + count_of(study.runs, "run") + (study.trials.size() > 1 ? " each" : "") + ", from seed " +
         std::to_string(study.first_seed) + "; durations in seconds\n";
}

std::string as_csv(const Study& study) {
  std::string text;
  for (const Row& row : rows_of(study, spreadsheet_cell, write_exact)) text += absl::StrJoin(row, ",") + "\n";
  return text;
}

}  // namespace spellvm::tools
