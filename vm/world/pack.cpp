#include "vm/world/pack.h"

#include <algorithm>

namespace spellvm {
namespace {

template <class Named>
std::span<spell_parameter> describe_parameters(Arena& arena, std::span<const Named> all) {
  const std::span<spell_parameter> parameters = arena.array<spell_parameter>(all.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    parameters[i] = {all[i].name.data, static_cast<spell_type>(all[i].type), nullptr};
  }
  return parameters;
}

spell_spell_info describe_spell(Arena& arena, const Code& code) {
  const std::span<spell_parameter> params = describe_parameters(arena, code.params);
  const std::span<spell_string> tags = arena.array<spell_string>(code.tags.size());
  for (size_t i = 0; i < tags.size(); ++i) tags[i] = to_string(code.tags[i]);
  return {to_string(code.name), params.data(), static_cast<uint32_t>(params.size()), tags.data(),
          static_cast<uint32_t>(tags.size())};
}

bool describe_imports(Pack& pack) {
  Vector<const Signature*> imports(pack.arena.allocator());
  for (const Code& code : pack.codes) {
    for (const Signature& import : code.imports) {
      if (!imports.push(&import)) return false;
    }
  }
  std::sort(imports.begin(), imports.end(), [](auto* a, auto* b) { return a->name.view() < b->name.view(); });
  const auto* end =
      std::unique(imports.begin(), imports.end(), [](auto* a, auto* b) { return a->name.hash == b->name.hash; });
  pack.imports = pack.arena.array<spell_signature>(static_cast<size_t>(end - imports.begin()));
  for (size_t i = 0; i < pack.imports.size(); ++i) {
    const Signature& import = *imports[i];
    const std::span<spell_parameter> parameters = describe_parameters(pack.arena, import.fields);
    pack.imports[i] = {sizeof(spell_signature),
                       import.name.data,
                       parameters.data(),
                       static_cast<uint32_t>(parameters.size()),
                       static_cast<spell_type>(import.returns),
                       import.flags & uint32_t{SPELL_OP_QUERY | SPELL_OP_OWNED | SPELL_OP_COSMETIC}};
  }
  return true;
}

bool prepare(Pack& pack) {
  const size_t count = pack.codes.size();
  pack.threaded = pack.arena.array<Threaded>(count);
  pack.digests = pack.arena.array<uint64_t>(count);
  pack.infos = pack.arena.array<spell_spell_info>(count);
  ByteWriter stored(pack.arena.allocator());
  for (size_t i = 0; i < count && !pack.arena.failed(); ++i) {
    stored.clear();
    write_spell(stored, pack.codes[i]);
    if (stored.failed() || !thread_code(pack.codes[i], pack.arena, pack.threaded[i])) return false;
    pack.digests[i] = digest_of(stored.bytes());
    pack.infos[i] = describe_spell(pack.arena, pack.codes[i]);
  }
  return describe_imports(pack) && !pack.arena.failed();
}

}  // namespace

spell_status open_pack(Bytes file, Allocator allocator, Pack*& pack, Message& error) {
  pack = allocator.create<Pack>(allocator);
  ReadResult result = pack != nullptr ? read_pack(file, pack->arena, pack->codes, error) : ReadResult::NoMemory;
  if (result == ReadResult::Ok && !prepare(*pack)) result = ReadResult::NoMemory;
  if (result == ReadResult::NoMemory) explain(result, FileKind::Pack, error);
  if (result != ReadResult::Ok) let_go(std::exchange(pack, nullptr));
  return status_of(result);
}

void hold(Pack& pack) { ++pack.holders; }

void let_go(Pack* pack) {
  if (pack != nullptr && --pack->holders == 0) pack->arena.allocator().destroy(pack);
}

spell_status status_of(ReadResult result) {
  constexpr spell_status kStatuses[] = {SPELL_OK,      SPELL_WRONG_FILE, SPELL_NEWER_FILE,
                                        SPELL_CUT_OFF, SPELL_DAMAGED,    SPELL_NO_MEMORY};
  return kStatuses[static_cast<uint8_t>(result)];
}

}  // namespace spellvm
