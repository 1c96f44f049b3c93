// Reads a tuning table's cells by their params' types; see tuning.h.
#include <absl/strings/ascii.h>

#include <set>

#include "compiler/inputs/local_values.h"
#include "compiler/inputs/stand_in.h"
#include "compiler/inputs/tuning.h"
#include "compiler/source/text.h"
#include "compiler/syntax/json_writer.h"

namespace spellvm::compiler {
namespace {

Json json_at(const Cell& cell, decltype(Json::value) value) {
  Json json;
  json.place = cell.place;
  json.value = std::move(value);
  return json;
}

// The compiler would look for escapes in the table, unless the place is just as long as the text in quotes.
Json json_text_at(const Cell& cell) {
  Json json = json_at(cell, unguarded_text(cell.text));
  json.place.length = static_cast<uint32_t>(json.string()->size() + 2);
  return json;
}

class CellReader {
 public:
  CellReader(const TuningTable& table, const std::vector<Type>& types, Diagnostics& diagnostics)
      : separator_(table.separator), diagnostics_(diagnostics) {
    for (size_t index = 0; index < types.size(); ++index) {
      if (item_of(types[index]) == Type::String) continue;
      for (const Cell& cell : table.rows[index].values) {
        const std::optional<LocalNumber> number = read_local_number(cell.text);
        if (number && number->proves_mark != 0) proven_marks_.insert(number->proves_mark);
      }
    }
  }

  Json read(const TuningRow& row, Type type) {
    const std::vector<Cell>& cells = row.values;
    const bool is_spread_vec3 = type == Type::Vec3 && cells.size() == 3;
    if (type == list_of(Type::Number)) check_for_strays(row);
    if (is_list(type) || is_spread_vec3) {
      Json::Array items;
      for (const Cell& cell : std::span(cells).first(cells.back().text.empty() ? 0 : cells.size())) {
        items.push_back(read_cell(cell, is_spread_vec3 ? Type::Number : item_of(type), row));
      }
      return json_at(cells[0], std::move(items));
    }
    if (cells.size() > 1) {
      const bool may_be_decimals = type == Type::Number && separator_ == ',' && read_local_number(cells[1].text);
      diagnostics_.error(cells.back().place, "type",
                         in_quotes(row.param.text) + " is one " + type_name(type) + ", not a list",
                         may_be_decimals ? "put a number with a comma in quotes" : "a column of notes needs a heading");
    }
    return read_cell(cells[0], type, row);
  }

 private:
  // A list may have run on into a column of notes, or have been moved apart, and would then lose items in silence.
  void check_for_strays(const TuningRow& row) {
    for (const Cell& cell : row.others) {
      if (!read_local_number(cell.text)) continue;
      diagnostics_.error(cell.place, "bad-table", "this may be an item of " + in_quotes(row.param.text) + ", or a note",
                         R"(put the items after "value", under no heading; or write the note in words)");
    }
  }

  Json read_cell(const Cell& cell, Type type, const TuningRow& row) {
    const char* hint = "write none";
    if (type == Type::String) return json_text_at(cell);
    if (type == Type::Number) {
      if (const auto number = read_local_number(cell.text)) return json_at(cell, value_of(*number, cell));
      hint = "write one such as 1.5, in a cell that is not formatted as a date or as money";
    } else if (type == Type::Bool) {
      if (const auto flag = read_local_bool(cell.text)) return json_at(cell, *flag);
      hint = "write TRUE or FALSE, or else 1 or 0";
    } else if (type == Type::Vec3) {
      if (std::optional<Json> vector = read_vector(cell)) return std::move(*vector);
      hint = "write one such as [1.5, 0, 0]";
    } else if (const std::string word = absl::AsciiStrToLower(cell.text);
               word.empty() || word == "none" || word == "null") {
      return json_at(cell, {});
    }
    diagnostics_.error(cell.place, "type",
                       in_quotes(row.param.text) + " needs a value of type " + type_name(type) + ", not " +
                           (cell.text.empty() ? "an empty cell" : in_quotes(cell.text)),
                       hint);
    return {};
  }

  static std::optional<Json> read_vector(const Cell& cell) {
    const Source source("", cell.text);
    Diagnostics ignored;
    const std::optional<Json> json = read_json(source, ignored);
    if (!json || json->array() == nullptr || json->array()->size() != 3) return std::nullopt;
    Json::Array numbers;
    for (const Json& item : *json->array()) {
      if (item.number() == nullptr) return std::nullopt;
      numbers.push_back(json_at(cell, *item.number()));
    }
    return json_at(cell, std::move(numbers));
  }

  // The table's other numbers tell what the mark in "1,234" is. Failing that, semicolons go with decimal commas, and
  // commas with decimal points. A point is never taken to group thousands, since `spellvm params` writes decimal points
  // that a spreadsheet may leave as they are.
  double value_of(const LocalNumber& number, const Cell& cell) {
    const char mark = number.doubtful_mark;
    const char usual_mark = separator_ == ';' ? ',' : '.';
    const std::set<char> marks = proven_marks_.empty() ? std::set{usual_mark} : proven_marks_;
    if (mark == 0 || marks == std::set{mark}) return number.value;
    if (mark == ',' && separator_ != ';' && proven_marks_ == std::set{'.'}) return number.value_if_grouped;
    const std::string grouped = json_number(number.value_if_grouped);
    diagnostics_.error(cell.place, "ambiguous-number",
                       in_quotes(cell.text) + " could be " + json_number(number.value) + " or " + grouped,
                       "write " + grouped + " without a separator, or add a fourth decimal");
    return 0;
  }

  char separator_;
  Diagnostics& diagnostics_;
  std::set<char> proven_marks_;
};

// Gives Nothing for a row that is to be passed over.
Type type_of_row(const TuningRow& row, const std::function<AbsentSpell(const std::string&)>& explain_absence,
                 const SpellSet& spells, Diagnostics& diagnostics) {
  const CheckedSpell* spell = spells.find_spell(row.spell.text);
  if (spell == nullptr || spell->file->place.source->name().starts_with(kStandInPrefix)) {
    const AbsentSpell absence = explain_absence(row.spell.text);
    if (absence == AbsentSpell::IsInAPack) {
      diagnostics.error(row.spell.place, "unknown-spell",
                        in_quotes(row.spell.text) + " is in a pack, which cannot be tuned",
                        "give its spell file instead");
    } else if (absence == AbsentSpell::IsUnknown) {
      NameHint names(row.spell.text);
      if (diagnostics.worth_a_search(row.spell.place)) {
        for (const CheckedSpell* other : spells.all) names.consider(other->name());
      }
      diagnostics.error(row.spell.place, "unknown-spell", "there is no spell named " + in_quotes(row.spell.text),
                        names.text("spells"));
    }
    return Type::Nothing;
  }
  if (const auto* param = find_by_name(spell->params, row.param.text)) return param->type;
  // A spell with errors may have lost some of its params.
  if (spell->lineage.empty() || !spell->file->lost_words.empty()) return Type::Nothing;
  NameHint names(row.param.text);
  if (diagnostics.worth_a_search(row.param.place)) {
    for (const auto* other : spell->params) names.consider(other->name);
  }
  diagnostics.error(row.param.place, "unknown-param",
                    in_quotes(row.spell.text) + " has no param " + in_quotes(row.param.text), names.text("params"));
  return Type::Nothing;
}

}  // namespace

void apply_tuning_table(const TuningTable& table, const std::function<AbsentSpell(const std::string&)>& explain_absence,
                        Workspace& workspace, Diagnostics& diagnostics) {
  std::vector<Type> types;
  types.reserve(table.rows.size());
  for (const TuningRow& row : table.rows)
    types.push_back(type_of_row(row, explain_absence, workspace.spells(), diagnostics));
  CellReader reader(table, types, diagnostics);
  for (size_t index = 0; index < types.size(); ++index) {
    if (types[index] == Type::Nothing) continue;
    const TuningRow& row = table.rows[index];
    const size_t errors_before = diagnostics.error_count();
    const Json value = reader.read(row, types[index]);
    if (diagnostics.error_count() > errors_before) continue;
    workspace.replace_default({row.spell.text, row.spell.place}, {row.param.text, row.param.place}, value);
  }
}

}  // namespace spellvm::compiler
