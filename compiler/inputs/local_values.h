// Numbers and truth values, as spreadsheets write them in different countries.
#pragma once

#include <optional>
#include <string_view>

namespace spellvm::compiler {

struct LocalNumber {
  double value = 0;

  // The decimal mark that the text shows its table to use: '.', ',' or none.
  char proves_mark = 0;

  // In "1,234" the comma may also group thousands. Then `doubtful_mark` is ',', and `value` is 1.234.
  char doubtful_mark = 0;
  double value_if_grouped = 0;
};

// Takes either decimal mark, grouped thousands, an exponent and a percent sign. Gives nothing for any other text.
std::optional<LocalNumber> read_local_number(std::string_view text);

std::optional<bool> read_local_bool(std::string_view text);

}  // namespace spellvm::compiler
