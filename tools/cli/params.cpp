#include <absl/algorithm/container.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <bit>

#include "compiler/inputs/csv.h"
#include "compiler/source/text.h"
#include "compiler/syntax/json_writer.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

std::string number_in(uint64_t word) { return compiler::json_number(std::bit_cast<double>(word)); }

std::string item_in(std::span<const uint64_t> words, Type type, const std::map<Name, std::string_view>& texts) {
  switch (type) {
    case Type::Number: return number_in(words[0]);
    case Type::Bool: return compiler::json_bool(words[0] != 0);
    case Type::Vec3: return compiler::json_array({number_in(words[0]), number_in(words[1]), number_in(words[2])});
    case Type::String: return texts.contains(words[0]) ? std::string(texts.at(words[0])) : "";
    default: return "none";
  }
}

void add_rows(const Code& spell, std::vector<ParamDefault>& rows) {
  std::map<Name, std::string_view> texts;
  for (const Text& text : spell.texts) texts[text.hash] = text.view();
  for (const auto& param : spell.params) {
    ParamDefault& row =
        rows.emplace_back(ParamDefault{std::string(spell.name.view()), std::string(param.name.view()), param.type, {}});
    for (size_t at = 0; at < param.initial.size(); at += width_of(item_of(param.type))) {
      row.items.push_back(item_in(param.initial.subspan(at), item_of(param.type), texts));
    }
  }
}

void print_csv(const std::vector<ParamDefault>& rows) {
  print("spell,param,value\n");
  for (const ParamDefault& row : rows) {
    std::vector<std::string> cells = {compiler::guarded_text(row.spell), compiler::guarded_text(row.param)};
    for (const std::string& item : row.items) {
      const bool is_text = item_of(row.type) == Type::String && (is_list(row.type) || !item.empty());
      cells.push_back(is_text ? compiler::guarded_text(item) : item);
    }
    if (row.items.empty()) cells.emplace_back();
    absl::c_transform(cells, cells.begin(), compiler::csv_cell);
    print(absl::StrJoin(cells, ",") + "\n");
  }
}

void print_table(const std::vector<ParamDefault>& rows) {
  size_t spell_width = 0;
  size_t param_width = 0;
  for (const ParamDefault& row : rows) {
    spell_width = std::max(spell_width, characters_in(row.spell));
    param_width = std::max(param_width, characters_in(row.param));
  }
  const auto padded = [](std::string_view text, size_t width) {
    return compiler::harmless(text) + std::string(width - characters_in(text) + 2, ' ');
  };
  for (const ParamDefault& row : rows) {
    std::vector<std::string> items = row.items;
    if (item_of(row.type) == Type::String) absl::c_transform(items, items.begin(), compiler::json_string);
    print(padded(row.spell, spell_width) + padded(row.param, param_width) +
          (is_list(row.type) ? compiler::json_array(items) : items[0]) + "\n");
  }
}

}  // namespace

Exit params(const ParamsOptions& options) {
  Files files;
  const Project project = load_project(files, sources_to_compile(files, options.paths, options.references));
  report(project);
  Region memory;
  const std::span<const Code> spells = code_of(project, memory);
  std::vector<ParamDefault> rows = project.abstract_params;
  for (const Code& spell : spells) add_rows(spell, rows);
  (options.csv ? print_csv : print_table)(rows);
  return Exit::Success;
}

}  // namespace spellvm::tools
