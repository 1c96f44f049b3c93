#include "vm/format/pack.h"
#include "vm/format/verifier.h"

namespace spellvm {
namespace {

// Decodes, and checks only that numbers fit their fields. What they mean is for the verifier.
class SpellReader {
 public:
  SpellReader(Bytes sections, Region& region) : sections_(sections), region_(region) {}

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
    if (open_optional(SpellSection::Debug)) code.debug = region_.copy(in_.raw(in_.remaining()));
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
    const std::span<Item> items = region_.array<Item>(in_.count());
    if (region_.failed()) in_.fail();
    for (size_t i = 0; i < items.size() && !in_.failed(); ++i) items[i] = (this->*read_one)();
    return items;
  }

  Text text() { return make_text(region_, in_.text()); }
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
  Region& region_;
  ByteReader in_;
  ByteReader lines_;
};

ReadResult read_spells(Bytes sections, Region& region, std::span<const Code>& spells, Message& error) {
  Vector<Code> found(region.allocator());
  ByteReader in(sections);
  for (Section section; read_section(in, section);) {
    if (section.tag != static_cast<uint8_t>(PackSection::Spell)) continue;
    Code code;
    const ReadResult result = read_spell(section.bytes, region, code, error);
    if (result != ReadResult::Ok) return result;
    if (!found.push(code)) return ReadResult::NoMemory;
  }
  spells = region.copy(found);
  if (region.failed()) return ReadResult::NoMemory;
  return in.failed() ? ReadResult::Damaged : ReadResult::Ok;
}

}  // namespace

ReadResult read_spell(Bytes sections, Region& region, Code& code, Message& error) {
  const bool decoded = SpellReader(sections, region).read(code);
  if (region.failed()) return ReadResult::NoMemory;
  if (!decoded) error.set("a spell cannot be decoded");
  if (decoded && verify(code, region, error)) return ReadResult::Ok;
  return region.failed() ? ReadResult::NoMemory : ReadResult::Damaged;
}

ReadResult read_pack(Bytes file, Region& region, std::span<const Code>& spells, Message& error) {
  error.clear();
  Bytes sections;
  ReadResult result = read_file(file, FileKind::Pack, sections);
  if (result == ReadResult::Ok) result = read_spells(sections, region, spells, error);
  return explain(result, FileKind::Pack, error);
}

std::span<const uint64_t> read_declared_events(Bytes sections, Region& region) {
  ByteReader in = find_section(sections, static_cast<uint8_t>(PackSection::Events));
  const std::span<uint64_t> events = region.array<uint64_t>(in.count());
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
