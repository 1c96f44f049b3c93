// Spells to bytes and back. docs/formats.md describes the layout.
#pragma once

#include <span>

#include "vm/format/bytes.h"
#include "vm/format/code.h"
#include "vm/format/file.h"

namespace spellvm {

enum class PackSection : uint8_t { Spell = 1, Events };
enum class SpellSection : uint8_t {
  Header = 1,
  Variables,
  Signatures,
  Constants,
  Functions,
  Lines,
  Formulas,
  About,
  Debug
};

// The lowest file version whose readers can run the spell.
uint64_t file_version_for(const Code& code);

// Stands for an event that a host file declares, or for one of its fields.
inline uint64_t declaration_of(Name event, Name field = 0, Type type = Type::Nothing) {
  const uint64_t words[] = {event, field, static_cast<uint64_t>(type)};
  return hash_bytes({reinterpret_cast<const uint8_t*>(words), sizeof words});
}

// A whole pack file. `events` has declaration_of() each event and field of its host files, or is empty if they are not
// known.
void write_pack(ByteWriter& out, std::span<const Code> spells, std::span<const uint64_t> events = {});

// Reads those back from a pack's sections. The result points into the region.
std::span<const uint64_t> read_declared_events(Bytes sections, Region& region);

// One spell's sections, as packs, saves and recordings embed them.
void write_spell(ByteWriter& out, const Code& code);

// Each reads and verifies. The results point into the region, not into the bytes.
ReadResult read_pack(Bytes file, Region& region, std::span<const Code>& spells, Message& error);
ReadResult read_spell(Bytes sections, Region& region, Code& code, Message& error);

// Identifies what a spell does: the same whichever folder it was compiled in, and however its file is laid out.
uint64_t digest_of(Bytes sections);

}  // namespace spellvm
