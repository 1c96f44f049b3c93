// Changes one section of a pack, save or recording, and puts the sizes and checksums around it right. Without this, a
// fuzzer would test little but the checksum.
#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include "vm/format/file.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace spellvm::fuzz {
namespace {

using Buffer = std::vector<uint8_t>;

constexpr size_t kMostGrowth = 32;

std::optional<FileKind> kind_of(Bytes bytes) {
  for (const FileKind kind : {FileKind::Pack, FileKind::Save, FileKind::Recording}) {
    ByteReader in(bytes);
    if (read_header(in, kind) == ReadResult::Ok) return kind;
  }
  return std::nullopt;
}

// None if the bytes are not one of our files.
std::vector<Section> sections_of(Bytes file) {
  std::vector<Section> sections;
  const std::optional<FileKind> kind = kind_of(file);
  if (!kind) return sections;
  ByteReader in(file);
  read_header(in, *kind);
  for (Bytes block; read_block(in, block) == ReadResult::Ok;) {
    ByteReader block_reader(block);
    for (Section section; read_section(block_reader, section);) sections.push_back(section);
  }
  return sections;
}

Buffer seal(FileKind kind, const std::vector<Section>& sections) {
  ByteWriter block;
  for (const Section& section : sections) {
    block.number(section.tag);
    block.blob(section.bytes);
  }
  ByteWriter file;
  write_header(file, kind);
  write_block(file, block.bytes());
  return {file.bytes().begin(), file.bytes().end()};
}

Buffer mutate_bytes(Bytes bytes) {
  Buffer changed(bytes.begin(), bytes.end());
  changed.resize(bytes.size() + kMostGrowth);
  changed.resize(LLVMFuzzerMutate(changed.data(), bytes.size(), changed.size()));
  return changed;
}

Buffer mutate(Bytes bytes, std::minstd_rand& random) {
  const std::optional<FileKind> kind = kind_of(bytes);
  std::vector<Section> sections = sections_of(bytes);
  const bool spoils_envelope = random() % 64 == 0;
  if (!kind || sections.empty() || spoils_envelope) return mutate_bytes(bytes);

  // The larger of two, as most of what can go wrong is in the large ones.
  const auto pick = [&] { return sections.begin() + static_cast<ptrdiff_t>(random() % sections.size()); };
  const auto chosen = std::max({pick(), pick()}, [](auto a, auto b) { return a->bytes.size() < b->bytes.size(); });
  Buffer contents;
  switch (random() % 16) {
    case 0: sections.erase(chosen); break;
    case 1: sections.insert(pick(), Section(*chosen)); break;
    default:
      contents = mutate(chosen->bytes, random);  // A section may be a whole file.
      chosen->bytes = contents;
  }
  return seal(*kind, sections);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  const Buffer changed = mutate({data, size}, random);
  size = std::min(changed.size(), max_size);
  std::copy_n(changed.begin(), size, data);
  return size;
}

}  // namespace spellvm::fuzz
