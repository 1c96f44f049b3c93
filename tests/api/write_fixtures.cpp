// Writes a release's files. See tests/fixtures/README.md.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "tests/api/game.h"
#include "vm/format/instruction.h"

namespace spellvm::test {
namespace {

void write(const std::string& name, const File& file) {
  const std::filesystem::path folder = spell_version();
  std::filesystem::create_directory(folder);
  std::ofstream out(folder / name, std::ios::binary);
  out << file << std::flush;
  CHECK(out.good());
}

void write_three_files(const std::string& name, const File& pack, void (*begin)(Game&)) {
  File recording;
  Game game(pack);
  REQUIRE(spell_record_start(game.world, 4, append_to_file, &recording) == SPELL_OK);
  begin(game);
  write(name + ".pack", pack);
  write(name + ".save", game.save());
  game.tick(32);
  REQUIRE(spell_record_stop(game.world) == SPELL_OK);
  write(name + ".recording", recording);
}

TEST_CASE("write the fixtures") {
  write_three_files("siege", siege_pack(), begin_siege);
  write_three_files("kit", kit_pack(), begin_kit);
  std::string opcodes;
  for (uint8_t number = 0; const OpcodeInfo* opcode = find_opcode(number); ++number) {
    opcodes += std::to_string(number) + " " + opcode->name + "\n";
  }
  write("opcodes.txt", opcodes);
}

}  // namespace
}  // namespace spellvm::test
