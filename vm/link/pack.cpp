#include "vm/link/pack.h"

#include <algorithm>
#include <tuple>

#include "vm/link/description.h"
#include "vm/link/value.h"
#include "vm/maths/float_modes.h"
#include "vm/support/sort.h"

namespace spellvm {
namespace {

bool describe_imports(Pack& pack) {
  Vector<const Signature*> imports(pack.region.allocator());
  for (const SharedSpell* spell : pack.spells) {
    for (const Signature& import : spell->code.imports) {
      if (!imports.push(&import)) return false;
    }
  }
  sort_compactly(imports.begin(), imports.end(), [](auto* a, auto* b) { return a->name.view() < b->name.view(); });
  const auto* end =
      std::unique(imports.begin(), imports.end(), [](auto* a, auto* b) { return a->name.hash == b->name.hash; });
  pack.imports = pack.region.array<spell_signature>(static_cast<size_t>(end - imports.begin()));
  for (size_t i = 0; i < pack.imports.size(); ++i) pack.imports[i] = describe_import(pack.region, *imports[i]);
  return true;
}

bool reaches_casts(const Decoded& decoded) {
  if (item_of(decoded.type) == Type::Cast) return true;
  if (decoded.signature == nullptr) return false;
  const auto is_cast = [](const Field& field) { return item_of(field.type) == Type::Cast; };
  const std::span<const Field> fields = decoded.signature->fields;
  return decoded.signature->has(Signature::kBuiltIn) || std::any_of(fields.begin(), fields.end(), is_cast);
}

// Notes what one instruction asks of the spell's casts.
void note_needs(PreparedSpell& spell, const Decoded& decoded) {
  spell.reaches_casts |= reaches_casts(decoded);
  switch (decoded.opcode) {
    case Opcode::This:
    case Opcode::Casts:
    case Opcode::ReadCast:
    case Opcode::Peek: spell.reaches_casts = true; break;
    case Opcode::StartCast: spell.reaches_casts = true; [[fallthrough]];
    case Opcode::Keep: spell.is_simple = false; break;
    case Opcode::Random:
    case Opcode::RandomInt:
    case Opcode::Roll:
    case Opcode::Shuffle: spell.draws_random_numbers = true; break;
    case Opcode::Call:
    case Opcode::Defer:
    case Opcode::On:
    case Opcode::Fork:
    case Opcode::Parallel:
    case Opcode::Race:
    case Opcode::WaitFor:
    case Opcode::Cast: spell.is_simple = false; break;
    case Opcode::Host: {
      const bool is_kept = decoded.operands[2] != 0 || !decoded.signature->has(Signature::kOwned);
      if (is_kept && decoded.type == Type::Handle) spell.is_simple = false;
      break;
    }
    default: break;
  }
}

void prepare_root(PreparedSpell& spell, Region& region) {
  const Routine& main = spell.routines[0];
  spell.fixed_slots = spell.root_slot(kFixedRootSlots);
  spell.root_words = main.slots + (spell.draws_random_numbers ? 1 : 0);
  spell.root_memory = main.memory;
  spell.has_root_lists = main.function->lists > 0;
  const std::span<Slot> words = region.array<Slot>(spell.root_words);
  if (region.failed()) return;
  spell.first_words = words.subspan(spell.fixed_slots);
  for (const std::span<const Variable> variables : {spell.code->params, spell.code->vars}) {
    for (const Variable& variable : variables) {
      spell.has_variables = true;
      spell.reaches_casts |= item_of(variable.type) == Type::Cast;
      spell.has_list_defaults |= is_list(variable.type) && !variable.initial.empty();
      if (is_list(variable.type)) continue;
      for (size_t i = 0; i < variable.initial.size(); ++i)
        words[spell.slot_of(variable) + i].bits = variable.initial[i];
    }
  }
}

void prepare_indexes(PreparedSpell& spell, Region& region) {
  const Code& code = *spell.code;
  const std::span<Name> tags = region.array<Name>(code.tags.size());
  for (size_t i = 0; i < tags.size(); ++i) tags[i] = code.tags[i].hash;
  const std::span<Name> sorted_tags = region.copy(tags);
  sort_compactly(sorted_tags.begin(), sorted_tags.end());
  spell.tags = tags;
  spell.sorted_tags = sorted_tags;

  const std::span<const Variable*> params = region.array<const Variable*>(code.params.size());
  for (size_t i = 0; i < params.size(); ++i) params[i] = &code.params[i];
  if (params.size() > PreparedSpell::kFewParams) {
    sort_compactly(params.begin(), params.end(), [](const Variable* a, const Variable* b) {
      return a->name.hash != b->name.hash ? a->name.hash < b->name.hash : a < b;
    });
  }
  spell.param_index = params;
}

void prepare_readables(PreparedSpell& spell, Region& region) {
  const Code& code = *spell.code;
  const std::span<Readable> readables =
      region.array<Readable>(code.params.size() + code.vars.size() + code.values.size());
  if (readables.empty()) return;
  Readable* next = readables.data();
  for (const std::span<const Variable> variables : {code.params, code.vars}) {
    for (const Variable& variable : variables)
      *next++ = {variable.name.hash, spell.slot_of(variable), variable.type, false};
  }
  for (const ValueFormula& value : code.values) *next++ = {value.name.hash, value.function, value.type, true};
  sort_compactly(readables.begin(), readables.end(), [](const Readable& a, const Readable& b) {
    return std::tie(a.name, a.is_value, a.place) < std::tie(b.name, b.is_value, b.place);
  });
  spell.readables = readables;
}

// `stored` is only working space. Returns false if memory ran out.
bool prepare(SharedSpell& shared, ByteWriter& stored) {
  const Code& code = shared.code;
  PreparedSpell& spell = shared.prepared;
  stored.clear();
  write_spell(stored, code);
  if (stored.failed() || !thread_code(code, shared.region, spell)) return false;
  spell.name = code.name.hash;
  spell.digest = digest_of(stored.bytes());
  spell.owner = code.owner;
  spell.owner_slot = code.owner == Owner::Target ? kTargetSlot : kCasterSlot;
  spell.owner_mask = code.owner == Owner::None ? 0 : UINT64_MAX;
  spell.recast = code.recast;
  spell.has_start_formulas =
      code.requirement != 0 || !code.requirements.empty() || code.cooldown != 0 || code.charges != 0;
  for (const Decoded& decoded : spell.instructions) note_needs(spell, decoded);
  prepare_root(spell, shared.region);
  prepare_indexes(spell, shared.region);
  prepare_readables(spell, shared.region);
  shared.info = describe_spell(shared.region, code);
  return !shared.region.failed();
}

ReadResult read_spells(Bytes sections, Pack& pack, Message& error) {
  const Allocator& allocator = pack.region.allocator();
  ByteWriter stored(allocator);
  ByteReader in(sections);
  for (Section section; read_section(in, section);) {
    if (section.tag != static_cast<uint8_t>(PackSection::Spell)) continue;
    auto* spell = pack.spells.reserve(pack.spells.size() + 1) ? allocator.create<SharedSpell>(allocator) : nullptr;
    if (spell == nullptr || !pack.spells.push(spell)) return ReadResult::NoMemory;
    const ReadResult result = read_spell(section.bytes, spell->region, spell->code, error);
    if (result != ReadResult::Ok) return result;
    if (!prepare(*spell, stored)) return ReadResult::NoMemory;
  }
  if (in.failed()) return ReadResult::Damaged;
  return describe_imports(pack) && !pack.region.failed() ? ReadResult::Ok : ReadResult::NoMemory;
}

}  // namespace

spell_status open_pack(Bytes file, Allocator allocator, Pack*& pack, Message& error) {
  const DefaultFloatModes modes;  // Threading turns constant waits into flicks.
  error.clear();
  Bytes sections;
  pack = allocator.create<Pack>(allocator);
  ReadResult result = pack != nullptr ? read_file(file, FileKind::Pack, sections) : ReadResult::NoMemory;
  if (result == ReadResult::Ok) result = read_spells(sections, *pack, error);
  if (result == ReadResult::Ok) pack->declared_events = read_declared_events(sections, pack->region);
  if (result == ReadResult::Ok && pack->region.failed()) result = ReadResult::NoMemory;
  if (result != ReadResult::Ok) close_pack(std::exchange(pack, nullptr));
  return status_of(explain(result, FileKind::Pack, error));
}

void close_pack(Pack* pack) {
  if (pack != nullptr) pack->region.allocator().destroy(pack);
}

void hold(SharedSpell& spell) { ++spell.holders; }

void let_go(SharedSpell& spell) {
  if (--spell.holders == 0) spell.region.allocator().destroy(&spell);
}

spell_status status_of(ReadResult result) {
  constexpr spell_status kStatuses[] = {SPELL_OK,      SPELL_WRONG_FILE, SPELL_NEWER_FILE,
                                        SPELL_CUT_OFF, SPELL_DAMAGED,    SPELL_NO_MEMORY};
  return kStatuses[static_cast<uint8_t>(result)];
}

}  // namespace spellvm

spell_pack::~spell_pack() {
  for (spellvm::SharedSpell* spell : spells) spellvm::let_go(*spell);
}
