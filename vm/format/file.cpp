#include "vm/format/file.h"

#include <algorithm>

#include "vm/format/text.h"

namespace spellvm {
namespace {

constexpr size_t kMagicSize = 8;

// The first byte is never the start of UTF-8 text, and a changed line ending shows in the last two.
Bytes magic_of(FileKind kind) {
  static constexpr uint8_t kMagic[][kMagicSize] = {{0x89, 'S', 'P', 'A', 'C', 'K', '\r', '\n'},
                                                   {0x89, 'S', 'S', 'A', 'V', 'E', '\r', '\n'},
                                                   {0x89, 'S', 'R', 'E', 'C', 'D', '\r', '\n'}};
  return kMagic[static_cast<uint8_t>(kind)];
}

const char* name_of(FileKind kind) {
  constexpr const char* kNames[] = {"pack", "save", "recording"};
  return kNames[static_cast<uint8_t>(kind)];
}

}  // namespace

bool starts_like(FileKind kind, Bytes bytes) {
  const Bytes start = bytes.first(std::min(bytes.size(), kMagicSize));
  return !start.empty() && std::equal(start.begin(), start.end(), magic_of(kind).begin());
}

void write_header(ByteWriter& out, FileKind kind, uint64_t version) {
  out.raw(magic_of(kind));
  out.word(version);
}

void write_block(ByteWriter& out, Bytes sections) {
  out.word(sections.size());
  out.word(~uint64_t{sections.size()});
  out.raw(sections);
  out.word(hash_bytes(sections));
}

ReadResult read_header(ByteReader& in, FileKind kind) {
  if (in.at_end()) return ReadResult::CutOff;
  if (!starts_like(kind, in.raw(std::min(in.remaining(), kMagicSize)))) return ReadResult::WrongKind;
  const uint64_t version = in.word();
  if (in.failed()) return ReadResult::CutOff;
  if (version == 0) return ReadResult::Damaged;
  return version > kFileVersion ? ReadResult::Newer : ReadResult::Ok;
}

ReadResult read_block(ByteReader& in, Bytes& sections) {
  const uint64_t size = in.word();
  const uint64_t flipped = in.word();
  if (in.failed()) return ReadResult::CutOff;
  // Without this, a damaged size would look like a file that was cut off.
  if (size != ~flipped) return ReadResult::Damaged;
  sections = in.raw(size);
  const uint64_t hash = in.word();
  if (in.failed()) return ReadResult::CutOff;
  return hash == hash_bytes(sections) ? ReadResult::Ok : ReadResult::Damaged;
}

ReadResult read_file(Bytes bytes, FileKind kind, Bytes& sections) {
  ByteReader in(bytes);
  ReadResult result = read_header(in, kind);
  if (result == ReadResult::Ok) result = read_block(in, sections);
  if (result == ReadResult::Ok && !in.at_end()) return ReadResult::Damaged;
  return result;
}

ReadResult explain(ReadResult result, FileKind kind, Message& error) {
  const Message detail = error;
  switch (result) {
    case ReadResult::Ok: break;
    case ReadResult::WrongKind: error.set("this is not a spellvm ", name_of(kind)); break;
    case ReadResult::Newer: error.set("the ", name_of(kind), " was written by a newer version of spellvm"); break;
    case ReadResult::CutOff: error.set("the ", name_of(kind), " is cut off"); break;
    case ReadResult::Damaged:
      error.set("the ", name_of(kind), " is damaged", detail.empty() ? "" : ": ", detail.view());
      break;
    case ReadResult::NoMemory: error.set("out of memory while reading the ", name_of(kind)); break;
  }
  return result;
}

bool read_section(ByteReader& in, Section& section) {
  if (in.at_end()) return false;
  section.tag = in.number();
  section.bytes = in.blob();
  return !in.failed();
}

ByteReader find_section(Bytes sections, uint64_t tag) {
  ByteReader in(sections);
  for (Section section; read_section(in, section);) {
    if (section.tag == tag) return ByteReader(section.bytes);
  }
  return ByteReader();
}

}  // namespace spellvm
