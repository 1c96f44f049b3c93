#include "tools/files/packs.h"

#include <map>

#include "compiler/source/text.h"
#include "tools/play/bytes.h"
#include "vm/format/pack.h"

namespace spellvm::tools {
namespace {

compiler::Diagnostic given_twice(std::string_view spell, const PackPart& first, const PackPart& second) {
  const PackPart& pack = second.is_compiled ? first : second;
  const PackPart& other = second.is_compiled ? second : first;
  return error_in_file(
      pack.name, "name-in-use",
      "the spell " + compiler::in_quotes(spell) + " is also in " + other.name + "; give only one of them");
}

// They are not known unless every part has its own.
std::vector<uint64_t> events_declared_by(const std::vector<PackPart>& parts) {
  std::set<uint64_t> all;
  for (const PackPart& part : parts) {
    Region memory;
    Bytes sections;
    read_file(bytes_of(part.bytes), FileKind::Pack, sections);
    const std::span<const uint64_t> events = read_declared_events(sections, memory);
    if (events.empty()) return {};
    all.insert(events.begin(), events.end());
  }
  return {all.begin(), all.end()};
}

}  // namespace

PackPointer open_pack(const std::string& bytes, spell_message* error) {
  spell_pack* pack = nullptr;
  spell_pack_open(bytes.data(), bytes.size(), nullptr, &pack, error);
  return PackPointer(pack);
}

std::string join_packs(const std::vector<PackPart>& parts, std::vector<compiler::Diagnostic>& errors) {
  if (parts.size() == 1 && parts[0].left_out.empty()) return parts[0].bytes;
  Region memory;
  std::vector<Code> all;
  std::map<std::string_view, const PackPart*> homes;
  for (const PackPart& part : parts) {
    std::span<const Code> spells;
    Message error;
    if (read_pack(bytes_of(part.bytes), memory, spells, error) != ReadResult::Ok) {
      errors.push_back(error_in_file(part.name, "bad-pack", error.c_str()));
      continue;
    }
    for (const Code& spell : spells) {
      if (part.left_out.contains(spell.name.view())) continue;
      const auto [home, is_new] = homes.try_emplace(spell.name.view(), &part);
      if (is_new) all.push_back(spell);
      if (!is_new && !part.yields) errors.push_back(given_twice(spell.name.view(), *home->second, part));
    }
  }
  ByteWriter out;
  write_pack(out, all, events_declared_by(parts));
  if (out.failed()) throw std::bad_alloc();
  return std::string(text_of(out.bytes()));
}

std::string stripped(const std::string& pack) {
  Region memory;
  std::span<const Code> spells;
  Message error;
  if (read_pack(bytes_of(pack), memory, spells, error) != ReadResult::Ok) throw std::bad_alloc();
  std::vector<Code> all(spells.begin(), spells.end());
  for (Code& spell : all) spell.debug = {};
  ByteWriter out;
  write_pack(out, all, events_declared_by({{.name = "", .bytes = pack}}));
  if (out.failed()) throw std::bad_alloc();
  return std::string(text_of(out.bytes()));
}

compiler::Diagnostic error_in_file(const std::string& path, const char* code, std::string message) {
  compiler::Diagnostic error;
  error.file = path;
  error.code = code;
  error.message = std::move(message);
  return error;
}

}  // namespace spellvm::tools
