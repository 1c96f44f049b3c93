#include "compiler/emit/emit.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <new>

#include "compiler/emit/emitter.h"
#include "compiler/source/text.h"
#include "vm/format/pack.h"
#include "vm/format/verifier.h"

namespace spellvm::compiler {
namespace {

// The words of a constant in `meta`. Its strings stay out of the spell's own tables, which the digest covers.
void flatten_meta(const Expr& constant, Tables& tables, std::vector<uint64_t>& words, std::vector<Text>& texts) {
  if (item_of(constant.type) != Type::String) return tables.flatten(constant, words);
  for (const Expr& item : is_list(constant.type) ? std::span(constant.operands) : std::span(&constant, 1)) {
    words.push_back(texts.size());
    texts.push_back(tables.text(item.text));
  }
}

void describe(const CheckedSpell& spell, Tables& tables, Code& code) {
  code.description = tables.text(spell.file->description);
  if (absl::c_any_of(spell.params, [](const CheckedVariable* param) { return !param->description.empty(); })) {
    std::vector<Text> descriptions;
    for (const CheckedVariable* param : spell.params) descriptions.push_back(tables.text(param->description));
    code.param_descriptions = tables.region().copy(descriptions);
  }
  std::vector<MetaEntry> meta;
  std::vector<Text> texts;
  for (const NamedExpr& entry : spell.meta) {
    std::vector<uint64_t> words;
    flatten_meta(entry.value, tables, words, texts);
    meta.push_back({tables.text(entry.name), entry.value.type, tables.region().copy(words)});
  }
  code.meta = tables.region().copy(meta);
  code.meta_texts = tables.region().copy(texts);
}

Code emit_spell(const SpellSet& spells, const CheckedSpell& spell, Region& region) {
  SpellEmission emission(spells, spell, region);
  Code code;
  code.name = emission.tables.text(spell.name());
  std::vector<Text> tags;
  for (const std::string& tag : spell.tags) tags.push_back(emission.tables.text(tag));
  code.tags = region.copy(tags);
  code.owner = spell.owner;
  code.recast = spell.recast;
  code.outlives_owner = spell.outlives_owner;
  code.per_caster = spell.per_caster;
  describe(spell, emission.tables, code);

  Emitter::emit_main(emission, code);
  for (size_t i = 0; i < emission.queue.size(); ++i) Emitter::emit_called(emission, *emission.queue[i]);
  code.functions = region.copy(emission.functions);
  emission.tables.fill(code);
  code.debug = emission.debug.finish(region);
  if (region.failed()) throw std::bad_alloc();
  return code;
}

// The result is empty if the format can hold the code.
std::string why_too_large(const Code& code, Region& region) {
  for (const Function& function : code.functions) {
    if (function.slots + function.lists <= kMaxFrameSlots) continue;
    return absl::StrCat(in_quotes(function.name.view()), " holds more values at once than the limit of ",
                        kMaxFrameSlots);
  }
  if (code.constants.size() > kMaxOperandIndex) {
    return absl::StrCat("the spell has more constants than the limit of ", kMaxOperandIndex);
  }
  Message fault;
  return verify(code, region, fault) ? "" : fault.c_str();
}

// A strict world checks the game's events against these.
std::vector<uint64_t> declarations_of_events(const Host& host) {
  std::vector<uint64_t> all;
  for (const auto& [name, event] : host.events) {
    all.push_back(declaration_of(hash_name(name)));
    for (const HostParam& field : event.params)
      all.push_back(declaration_of(hash_name(name), hash_name(field.name), field.type));
  }
  std::sort(all.begin(), all.end());
  return all;
}

}  // namespace

std::optional<std::vector<uint8_t>> emit_pack(const SpellSet& spells, const Words& left_out, Diagnostics& diagnostics) {
  Region region;
  std::vector<Code> codes;
  for (const CheckedSpell* spell : spells.all) {
    if (spell->file->abstract || left_out.contains(spell->name())) continue;
    codes.push_back(emit_spell(spells, *spell, region));
    if (std::string reason = why_too_large(codes.back(), region); !reason.empty()) {
      diagnostics.error(spell->file->place, "limit", std::move(reason), "split it into smaller parts");
    }
  }
  if (diagnostics.error_count() > 0) return std::nullopt;
  ByteWriter pack;
  write_pack(pack, codes, declarations_of_events(spells.host));
  if (pack.failed()) throw std::bad_alloc();
  return std::vector<uint8_t>(pack.bytes().begin(), pack.bytes().end());
}

}  // namespace spellvm::compiler
