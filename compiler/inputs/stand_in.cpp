#include "compiler/inputs/stand_in.h"

#include "compiler/syntax/json_writer.h"
#include "vm/format/pack.h"

namespace spellvm::compiler {
namespace {

Bytes bytes_in(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

}  // namespace

bool is_pack(std::string_view bytes) { return starts_like(FileKind::Pack, bytes_in(bytes)); }

PackContents contents_of_pack(std::string_view bytes) {
  Region memory;
  std::span<const Code> codes;
  Message error;
  if (read_pack(bytes_in(bytes), memory, codes, error) != ReadResult::Ok) return {{}, error.c_str()};
  PackContents contents;
  for (const Code& code : codes) {
    PackedSpell& spell = contents.spells.emplace_back();
    spell.name = code.name.view();
    for (const Text& tag : code.tags) spell.tags.emplace_back(tag.view());
    for (const auto& param : code.params) spell.params.emplace_back(param.name.view(), param.type);
    for (const ValueFormula& value : code.values) spell.peekable[std::string(value.name.view())] = value.type;
    for (const Variable& var : code.vars) spell.peekable[std::string(var.name.view())] = var.type;
    for (const auto& [name, type] : spell.params) spell.peekable.erase(name);
  }
  return contents;
}

std::string stand_in_for(const PackedSpell& spell) {
  std::vector<std::string> tags;
  tags.reserve(spell.tags.size());
  for (const std::string& tag : spell.tags) tags.push_back(json_string(tag));
  JsonMembers params;
  for (const auto& [name, type] : spell.params) {
    params.emplace_back(name, json_object({{"type", json_string(type_name(type))}}));
  }
  JsonMembers vars;
  for (const auto& [name, type] : spell.peekable) {
    vars.emplace_back(name, json_object({{"type", json_string(type_name(type))}}));
  }
  return json_object({{"name", json_string(spell.name)},
                      {"tags", json_array(tags)},
                      {"params", json_object(params)},
                      {"vars", json_object(vars)},
                      {"steps", "[]"}});
}

}  // namespace spellvm::compiler
