#include "vm/format/pack.h"
#include "vm/format/verifier.h"

namespace spellvm {
namespace {

// Decodes, and checks only that numbers fit their fields. What they mean is for the verifier.
class SpellReader {
 public:
  SpellReader(Bytes sections, Arena& arena) : sections_(sections), arena_(arena) {}

  bool read(Code& code) {
    open(SpellSection::Header);
    read_header(code);
    open(SpellSection::Variables);
    code.params = all(&SpellReader::variable);
    code.vars = all(&SpellReader::variable);
    open(SpellSection::Signatures);
    code.imports = all(&SpellReader::signature);
    code.signatures = all(&SpellReader::signature);
    open(SpellSection::Constants);
    code.constants = all(&SpellReader::word);
    code.texts = all(&SpellReader::text);
    open(SpellSection::Lines);
    code.files = all(&SpellReader::text);
    code.inlined_calls = all(&SpellReader::inlined_call);
    lines_ = in_;
    open(SpellSection::Functions);
    code.functions = all(&SpellReader::function);
    if (open_optional(SpellSection::Formulas)) {
      code.charges = in_.number32();
      code.requirements = all(&SpellReader::requirement);
      code.values = all(&SpellReader::value);
    }
    if (open_optional(SpellSection::About)) {
      code.description = text();
      code.param_descriptions = all(&SpellReader::text);
      code.meta = all(&SpellReader::meta_entry);
      code.meta_texts = all(&SpellReader::text);
    }
    if (open_optional(SpellSection::Debug)) code.debug = arena_.copy(in_.raw(in_.remaining()));
    return !in_.failed() && !lines_.failed();
  }

 private:
  void open(SpellSection tag) {
    if (!in_.failed()) in_ = find_section(sections_, static_cast<uint8_t>(tag));
  }

  bool open_optional(SpellSection tag) {
    open(tag);
    return !in_.at_end();
  }

  template <class Item>
  std::span<const Item> all(Item (SpellReader::*read_one)()) {
    const std::span<Item> items = arena_.array<Item>(in_.count());
    if (arena_.failed()) in_.fail();
    for (size_t i = 0; i < items.size() && !in_.failed(); ++i) items[i] = (this->*read_one)();
    return items;
  }

  Text text() { return make_text(arena_, in_.text()); }
  uint64_t word() { return in_.word(); }

  Type type() {
    const uint8_t number = in_.byte();
    if (number == 0 || is_value_type(number)) return static_cast<Type>(number);
    in_.fail();
    return Type::Nothing;
  }

  // A braced list is evaluated from left to right, which is the order in the file.
  Variable variable() { return {text(), type(), in_.number32(), all(&SpellReader::word)}; }
  Field field() { return {text(), type(), in_.flag(), all(&SpellReader::word)}; }
  Signature signature() { return {text(), all(&SpellReader::field), type(), in_.byte(), in_.number32()}; }
  Argument argument() { return {type(), in_.number32()}; }
  static SourcePosition position(ByteReader& in) {
    return {in.number32(), in.number32(), in.number32(), in.number32()};
  }
  InlinedCall inlined_call() { return {text(), position(in_)}; }
  Requirement requirement() { return {in_.number32(), text(), position(lines_)}; }
  ValueFormula value() { return {text(), type(), in_.number32()}; }
  MetaEntry meta_entry() { return {text(), type(), all(&SpellReader::word)}; }

  Instruction instruction() {
    Instruction result;
    const uint8_t number = in_.byte();
    const OpcodeInfo* info = find_opcode(number);
    if (info == nullptr) {
      in_.fail();
      return result;
    }
    result.opcode = static_cast<Opcode>(number);
    if (info->types != TypeRule::Untyped) result.type = type();
    for (size_t i = 0; i < info->operands.size(); ++i) {
      if (info->operands[i] > OperandKind::Arguments) result.operands[i] = in_.number32();
    }
    if (info->has_arguments()) result.arguments = all(&SpellReader::argument);
    result.position = position(lines_);
    return result;
  }

  Function function() {
    Function result;
    result.kind = in_.choice(FunctionKind::Formula);
    result.name = text();
    result.parent = in_.number32();
    result.returns = type();
    result.slots = in_.number32();
    result.lists = in_.number32();
    result.parameter_slots = in_.number32();
    result.parameter_lists = in_.number32();
    result.instructions = all(&SpellReader::instruction);
    return result;
  }

  void read_header(Code& code) {
    code.name = text();
    code.tags = all(&SpellReader::text);
    code.owner = in_.choice(Owner::None);
    code.recast = in_.choice(Recast::Refresh);
    code.outlives_owner = in_.flag();
    code.per_caster = in_.flag();
    code.requirement = in_.number32();
    code.cooldown = in_.number32();
  }

  Bytes sections_;
  Arena& arena_;
  ByteReader in_;
  ByteReader lines_;
};

ReadResult read_spells(Bytes sections, Arena& arena, std::span<const Code>& spells, Message& error) {
  Vector<Code> found(arena.allocator());
  ByteReader in(sections);
  for (Section section; read_section(in, section);) {
    if (section.tag != static_cast<uint8_t>(PackSection::Spell)) continue;
    Code code;
    const ReadResult result = read_spell(section.bytes, arena, code, error);
    if (result != ReadResult::Ok) return result;
    if (!found.push(code)) return ReadResult::NoMemory;
  }
  spells = arena.copy(found);
  if (arena.failed()) return ReadResult::NoMemory;
  return in.failed() ? ReadResult::Damaged : ReadResult::Ok;
}

}  // namespace

ReadResult read_spell(Bytes sections, Arena& arena, Code& code, Message& error) {
  const bool decoded = SpellReader(sections, arena).read(code);
  if (arena.failed()) return ReadResult::NoMemory;
  if (!decoded) error.set("a spell cannot be decoded");
  if (decoded && verify(code, arena, error)) return ReadResult::Ok;
  return arena.failed() ? ReadResult::NoMemory : ReadResult::Damaged;
}

ReadResult read_pack(Bytes file, Arena& arena, std::span<const Code>& spells, Message& error) {
  error.clear();
  Bytes sections;
  ReadResult result = read_file(file, FileKind::Pack, sections);
  if (result == ReadResult::Ok) result = read_spells(sections, arena, spells, error);
  return explain(result, FileKind::Pack, error);
}

std::span<const uint64_t> read_declared_events(Bytes sections, Arena& arena) {
  ByteReader in = find_section(sections, static_cast<uint8_t>(PackSection::Events));
  const std::span<uint64_t> events = arena.array<uint64_t>(in.count());
  for (uint64_t& event : events) event = in.word();
  return events;
}

uint64_t digest_of(Bytes sections) {
  uint64_t digest = 0;
  ByteReader in(sections);
  for (Section section; read_section(in, section);) {
    const bool matters = section.tag < static_cast<uint8_t>(SpellSection::Lines) ||
                         section.tag == static_cast<uint8_t>(SpellSection::Formulas);
    if (matters) digest = digest * 31 + hash_bytes(section.bytes);
  }
  return digest;
}

}  // namespace spellvm
