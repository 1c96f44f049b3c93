#include <algorithm>

#include "vm/format/pack.h"

namespace spellvm {
namespace {

template <class Item, class Write>
void write_all(ByteWriter& out, std::span<const Item> items, Write write) {
  out.number(items.size());
  for (const Item& item : items) write(out, item);
}

void write_text(ByteWriter& out, const Text& text) { out.text(text.view()); }
void write_word(ByteWriter& out, uint64_t word) { out.word(word); }
void write_type(ByteWriter& out, Type type) { out.byte(static_cast<uint8_t>(type)); }

void write_variable(ByteWriter& out, const Variable& variable) {
  write_text(out, variable.name);
  write_type(out, variable.type);
  out.number(variable.index);
  write_all(out, variable.initial, write_word);
}

void write_field(ByteWriter& out, const Field& field) {
  write_text(out, field.name);
  write_type(out, field.type);
  out.number(field.changeable ? 1 : 0);
  write_all(out, field.initial, write_word);
}

void write_signature(ByteWriter& out, const Signature& signature) {
  write_text(out, signature.name);
  write_all(out, signature.fields, write_field);
  write_type(out, signature.returns);
  out.byte(signature.flags);
  out.number(signature.cost);
}

void write_argument(ByteWriter& out, const Argument& argument) {
  write_type(out, argument.type);
  out.number(argument.operand);
}

void write_instruction(ByteWriter& out, const Instruction& instruction) {
  const OpcodeInfo& info = info_of(instruction.opcode);
  out.byte(static_cast<uint8_t>(instruction.opcode));
  if (info.types != TypeRule::Untyped) write_type(out, instruction.type);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    if (info.operands[i] > OperandKind::Arguments) out.number(instruction.operands[i]);
  }
  if (info.has_arguments()) write_all(out, instruction.arguments, write_argument);
}

void write_function(ByteWriter& out, const Function& function) {
  out.number(static_cast<uint8_t>(function.kind));
  write_text(out, function.name);
  out.number(function.parent);
  write_type(out, function.returns);
  out.number(function.slots);
  out.number(function.lists);
  out.number(function.parameter_slots);
  out.number(function.parameter_lists);
  write_all(out, function.instructions, write_instruction);
}

void write_spell_header(ByteWriter& out, const Code& code) {
  write_text(out, code.name);
  write_all(out, code.tags, write_text);
  out.number(static_cast<uint8_t>(code.owner));
  out.number(static_cast<uint8_t>(code.recast));
  out.number(code.outlives_owner ? 1 : 0);
  out.number(code.per_caster ? 1 : 0);
  out.number(code.requirement);
  out.number(code.cooldown);
}

void write_position(ByteWriter& out, const SourcePosition& position) {
  out.number(position.file);
  out.number(position.line);
  out.number(position.column);
  out.number(position.inlined);
}

void write_inlined_call(ByteWriter& out, const InlinedCall& call) {
  write_text(out, call.function);
  write_position(out, call.position);
}

void write_lines(ByteWriter& out, const Code& code) {
  write_all(out, code.files, write_text);
  write_all(out, code.inlined_calls, write_inlined_call);
  for (const Function& function : code.functions) {
    for (const Instruction& instruction : function.instructions) write_position(out, instruction.position);
  }
  for (const Requirement& requirement : code.requirements) write_position(out, requirement.position);
}

void write_requirement(ByteWriter& out, const Requirement& requirement) {
  out.number(requirement.function);
  write_text(out, requirement.reason);
}

void write_value(ByteWriter& out, const ValueFormula& value) {
  write_text(out, value.name);
  write_type(out, value.type);
  out.number(value.function);
}

void write_meta_entry(ByteWriter& out, const MetaEntry& entry) {
  write_text(out, entry.name);
  write_type(out, entry.type);
  write_all(out, entry.words, write_word);
}

bool has_formulas_section(const Code& code) {
  return code.charges != 0 || !code.requirements.empty() || !code.values.empty();
}

bool has_about_section(const Code& code) {
  return code.description.size != 0 || !code.param_descriptions.empty() || !code.meta.empty();
}

// What version 2 added to each part of a spell.
bool is_new(Type type) { return item_of(type) == Type::Cast; }
bool is_new(const Variable& variable) { return is_new(variable.type); }
bool is_new(const Field& field) { return is_new(field.type); }
bool is_new(const Argument& argument) { return is_new(argument.type); }
bool is_new(const Signature& signature);
bool is_new(const Instruction& instruction);
bool is_new(const Function& function);

template <class Item>
bool any_is_new(std::span<const Item> items) {
  return std::any_of(items.begin(), items.end(), [](const Item& item) { return is_new(item); });
}

bool is_new(const Signature& signature) {
  return signature.flags >= Signature::kBuiltIn || is_new(signature.returns) || any_is_new(signature.fields);
}

bool is_new(const Instruction& instruction) {
  return instruction.opcode > Opcode::SetCooldown || is_new(instruction.type) || any_is_new(instruction.arguments);
}

bool is_new(const Function& function) { return is_new(function.returns) || any_is_new(function.instructions); }

}  // namespace

uint64_t file_version_for(const Code& code) {
  const bool uses_new = code.recast == Recast::Refresh || has_formulas_section(code) || any_is_new(code.params) ||
                        any_is_new(code.vars) || any_is_new(code.imports) || any_is_new(code.signatures) ||
                        any_is_new(code.functions);
  return uses_new ? 2 : kFirstFileVersion;
}

void write_spell(ByteWriter& out, const Code& code) {
  ByteWriter section(out.allocator());
  const auto finish = [&](SpellSection tag) {
    write_section(out, tag, section);
    section.clear();
  };
  write_spell_header(section, code);
  finish(SpellSection::Header);
  write_all(section, code.params, write_variable);
  write_all(section, code.vars, write_variable);
  finish(SpellSection::Variables);
  write_all(section, code.imports, write_signature);
  write_all(section, code.signatures, write_signature);
  finish(SpellSection::Signatures);
  write_all(section, code.constants, write_word);
  write_all(section, code.texts, write_text);
  finish(SpellSection::Constants);
  write_all(section, code.functions, write_function);
  finish(SpellSection::Functions);
  write_lines(section, code);
  finish(SpellSection::Lines);
  if (has_formulas_section(code)) {
    section.number(code.charges);
    write_all(section, code.requirements, write_requirement);
    write_all(section, code.values, write_value);
    finish(SpellSection::Formulas);
  }
  if (has_about_section(code)) {
    write_text(section, code.description);
    write_all(section, code.param_descriptions, write_text);
    write_all(section, code.meta, write_meta_entry);
    write_all(section, code.meta_texts, write_text);
    finish(SpellSection::About);
  }
  if (!code.debug.empty()) {
    section.raw(code.debug);
    finish(SpellSection::Debug);
  }
}

void write_pack(ByteWriter& out, std::span<const Code> spells, std::span<const uint64_t> events) {
  ByteWriter sections(out.allocator());
  ByteWriter spell(out.allocator());
  uint64_t version = kFirstFileVersion;
  for (const Code& code : spells) {
    version = std::max(version, file_version_for(code));
    spell.clear();
    write_spell(spell, code);
    write_section(sections, PackSection::Spell, spell);
  }
  if (!events.empty()) {
    ByteWriter words(out.allocator());
    write_all(words, events, write_word);
    write_section(sections, PackSection::Events, words);
  }
  if (sections.failed()) out.fail();
  write_header(out, FileKind::Pack, version);
  write_block(out, sections.bytes());
}

}  // namespace spellvm
