// The envelope of packs, saves and recordings:
//
//   magic (8 bytes)   version (word)   block...
//   block   = size (word), that size with its bits flipped (word), sections, XXH64 of the sections (word)
//   section = tag (number), size (number), bytes
//
// A pack or a save is one block. A recording has many, so that one cut off by a crash is whole up to the cut. A reader
// skips sections that it does not know, and ignores what follows the fields that it knows in a section.
#pragma once

#include <cstdint>

#include "vm/format/bytes.h"
#include "vm/support/message.h"

namespace spellvm {

enum class FileKind : uint8_t { Pack, Save, Recording };

// The latest version, which rises only with a change that older readers must not ignore. A file is written with the
// lowest version that can hold it, so that an older release still reads a pack that uses nothing new.
constexpr uint64_t kFileVersion = 2;
constexpr uint64_t kFirstFileVersion = 1;

enum class ReadResult : uint8_t { Ok, WrongKind, Newer, CutOff, Damaged, NoMemory };

bool starts_like(FileKind kind, Bytes bytes);

void write_header(ByteWriter& out, FileKind kind, uint64_t version = kFirstFileVersion);
void write_block(ByteWriter& out, Bytes sections);
ReadResult read_header(ByteReader& in, FileKind kind);
ReadResult read_block(ByteReader& in, Bytes& sections);

// The header and the one block of a pack or a save.
ReadResult read_file(Bytes bytes, FileKind kind, Bytes& sections);

// Says why a file was refused. What `error` already holds is kept as the detail of Damaged.
ReadResult explain(ReadResult result, FileKind kind, Message& error);

struct Section {
  uint64_t tag = 0;
  Bytes bytes;
};

template <class Tag>
void write_section(ByteWriter& out, Tag tag, const ByteWriter& contents) {
  if (contents.failed()) out.fail();
  out.number(static_cast<uint64_t>(tag));
  out.blob(contents.bytes());
}

// Returns false at the end, or if the reader has failed.
bool read_section(ByteReader& in, Section& section);

// A reader of the first section with the tag; an empty one if there is none.
ByteReader find_section(Bytes sections, uint64_t tag);

}  // namespace spellvm
